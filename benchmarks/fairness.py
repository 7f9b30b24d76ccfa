"""One round of a fairness review, from the answer to the next explained question, against a bare refit."""

import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.common import HOME, machine, print_table, timed
from contest_core.desk.acting import OPERATOR, Desk
from contest_core.models.training import fitted
from contest_core.oversight.fairness import reviews
from contest_core.schema import Condition
from contest_core.workspace.folder import WorkspaceFolder

ROUNDS = 20


def main() -> None:
    _ = WorkspaceFolder(HOME).deployment("standard").model
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "models").symlink_to(HOME / "models")
        desk = Desk.of(WorkspaceFolder(folder), OPERATOR)
        ratios = []
        number = reviews.start(desk, [Condition(field="age", at_most=25)]).number
        course = reviews.resume(desk, number)

        def one_round() -> None:
            nonlocal course
            reviews.answer(desk, course, "biased")
            course = reviews.resume(desk, number)
            _ = course.question

        one_round()
        for _ in range(ROUNDS):
            ours = timed(one_round)[1]
            deployment = course.deployment
            space = course.learned()
            inputs = deployment.fitting.encoder(deployment.fields).transform(space.rows)
            ratios.append((ours, ours / timed(partial(fitted, deployment.fitting.recipe, inputs, space.repaid))[1]))
    row = f"{1000 * median(time for time, _ in ratios):.0f} ms", f"{median(ratio for _, ratio in ratios):.2f}×"
    print_table(f"A fairness round ({machine()})", ["Median CPU time", "Against scikit-learn's fit alone"], [row])


if __name__ == "__main__":
    main()
