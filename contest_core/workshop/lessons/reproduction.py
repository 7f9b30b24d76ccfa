"""Known figures about German Credit and the paper's trees, beside what this installation computes."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from contest_core.evidence.track_record import auc
from contest_core.models import approves
from contest_core.models.training import fit
from contest_core.schema import Condition
from contest_core.workshop.lessons.figure_one import AMOUNT, FigureOne, figure_one
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder


@dataclass(frozen=True)
class Figure:
    name: str
    #: `paper` only where the paper prints the expected value. The others were measured for Contest.
    source: Literal["paper", "contest"]
    expected: float | str
    ours: float | str
    #: The default asks for equality. A figure given to three decimals gets 0.0005.
    tolerance: float = 0

    @property
    def matches(self) -> bool:
        if isinstance(self.expected, str) or isinstance(self.ours, str):
            return self.expected == self.ours
        return abs(self.expected - self.ours) <= self.tolerance

    def as_data(self) -> dict[str, object]:
        """`paper` is the older name of `expected`, which scripts may read."""
        return asdict(self) | {"paper": self.expected, "matches": self.matches}

    def as_text(self) -> dict[str, object]:
        data = self.as_data()
        return data | {key: f"{value:.5f}".rstrip("0") for key, value in data.items() if isinstance(value, float)}


def of_figure_one(one: FigureOne) -> list[Figure]:
    return [*_trees(one), *_twin(one), *_lime(one), *_anchor(one)]


def everything(workspace: WorkspaceFolder) -> list[Figure]:
    return [*_data(workspace.deployment("standard")), *of_figure_one(figure_one(workspace)), *_held_back(workspace)]


def _data(deployment: Deployment) -> Iterator[Figure]:
    data = deployment.dataset
    foreign = data.rows[:, data.schema.column("foreign_worker")] == data.schema["foreign_worker"].encode("A202")
    yield Figure("Good loans", "paper", 700, int(data.repaid.sum()))
    yield Figure("Bad loans", "paper", 300, int((~data.repaid).sum()))
    yield Figure("Rows with foreign_worker A201", "contest", 963, int((~foreign).sum()))
    yield Figure("Rows with foreign_worker A202", "contest", 37, int(foreign.sum()))
    yield Figure("Training rows", "contest", 800, len(data.split[0]))
    yield Figure("Test rows", "contest", 200, len(data.split[1]))


def _trees(one: FigureOne) -> Iterator[Figure]:
    for name, tree, accuracy, missed in (("Shallow", one.shallow, 0.730, 0.071), ("Deep", one.deep, 0.680, 0.264)):
        approved, repaid = approves(tree.test_scores, 0.5), tree.test.repaid
        yield Figure(f"{name} tree: accuracy", "paper", accuracy, float(np.mean(approved == repaid)), 0.0005)
        yield Figure(f"{name} tree: false-negative rate", "paper", missed, float(np.mean(~approved[repaid])), 0.0005)
    yield Figure("Deep tree: depth", "paper", 16, _depth(one.deep, 0))
    yield Figure("Deep tree: test rows refused", "contest", 70, len(one.refused))
    yield Figure("Deep tree: false negatives", "contest", 37, len(one.false_negatives))


def _depth(tree: Deployment, node: int) -> int:
    flat = tree.compiled.flat
    return 0 if flat.input[node] < 0 else 1 + max(_depth(tree, flat.left[node]), _depth(tree, flat.right[node]))


def _twin(one: FigureOne) -> Iterator[Figure]:
    row, twin = one.nearest_twin
    ((name, value),) = twin.changes.items()
    yield Figure("Nearest counterfactual: row", "contest", 929, row)
    own = one.deep.dataset.applicant(row).values[name]
    yield Figure("Nearest counterfactual: change", "paper", f"{AMOUNT} 1344 to 1382", f"{name} {own} to {value}")
    yield Figure("Nearest counterfactual: distance", "paper", 0.0137, twin.distance, 0.00005)
    yield Figure("Row 929: rivals that approve", "contest", 0, one.twin_case.vote.approval.hits)
    yield Figure("Row 929: verdict", "contest", "somewhere_contestable", one.twin_case.verdict.level.value)


def _lime(one: FigureOne) -> Iterator[Figure]:
    weights = one.weights_by_seed
    yield Figure("Row 929: LIME weight of the amount", "paper", 0.0614, one.paper_weight, 0.00005)
    yield Figure("LIME weight over 100 seeds: mean", "contest", 0.026, float(weights.mean()), 0.0005)
    yield Figure("LIME weight over 100 seeds: standard deviation", "contest", 0.015, float(weights.std()), 0.0005)
    yield Figure("LIME weight over 100 seeds: positive", "contest", 95, int((weights > 0).sum()))


def _anchor(one: FigureOne) -> Iterator[Figure]:
    conditions = " and ".join(map(_short, one.anchor_case.explanations.anchor.conditions))
    yield Figure("Row 735: anchor", "paper", "checking_status in A11, A12 and duration > 31.5", conditions)
    if counts := one.reason.counts:
        yield Figure("Anchor: training rows", "paper", 83, counts.anchor)
        yield Figure("Reason rule: training rows", "paper", 29, counts.rule)
        yield Figure("Reason rule: of those, repaid", "contest", 23, counts.rule_repaid)
        yield Figure("Anchor and reason rule: overlap", "paper", 10, counts.both)
    yield Figure("Row 735: verdict", "contest", "somewhere_contestable", one.anchor_case.verdict.level.value)


def _short(condition: Condition) -> str:
    if condition.levels:
        return f"{condition.field} in {', '.join(condition.levels)}"
    ends = {">": condition.above, "<=": condition.at_most}
    return " and ".join(f"{condition.field} {sign} {end:g}" for sign, end in ends.items() if end is not None)


def _held_back(workspace: WorkspaceFolder) -> Iterator[Figure]:
    """The expected values came from other folds and another forest, so these two can agree only roughly."""
    standard = workspace.deployment("standard")
    for name, more, stated in (("without", (), 0.781), ("with", standard.spec.evidence, 0.791)):
        title = f"Cross-validated AUC {name} savings and guarantors"
        yield Figure(title, "contest", stated, _cross_validated(standard, (*standard.fields, *more)), 0.01)


def _cross_validated(deployment: Deployment, fields: tuple[str, ...]) -> float:
    from sklearn.model_selection import StratifiedKFold

    inputs, repaid = deployment.encoder(fields).transform(deployment.dataset.rows), deployment.dataset.repaid
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(inputs, repaid)
    aucs = [auc(fit(deployment.recipe, inputs[a], repaid[a]).score(inputs[b])[0], repaid[b]) for a, b in folds]
    return float(np.mean(aucs))
