"""Known figures about German Credit and the paper's trees, beside what this installation computes."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from contest_core.judging.evidence.track_record import auc
from contest_core.judging.grounds.judging import judge
from contest_core.models import approves
from contest_core.models.training import fit
from contest_core.schema import Condition
from contest_core.wording import Text
from contest_core.workshop.lessons.figure_one import AMOUNT, FigureOne, figure_one
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

_LEVEL = "somewhere_contestable"


@dataclass(frozen=True)
class Figure:
    name: str
    #: `paper` only where the paper prints the expected value. The others were measured for Contest.
    source: Literal["paper", "contest"]
    #: A string is a notation in field names and codes, the same for every reader.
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
        return asdict(self) | {"matches": self.matches}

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
    yield Figure(Text("lessons.figure.good-loans"), "paper", 700, int(data.repaid.sum()))
    yield Figure(Text("lessons.figure.bad-loans"), "paper", 300, int((~data.repaid).sum()))
    yield Figure(Text("lessons.figure.rows-a201"), "contest", 963, int((~foreign).sum()))
    yield Figure(Text("lessons.figure.rows-a202"), "contest", 37, int(foreign.sum()))
    yield Figure(Text("lessons.figure.training-rows"), "contest", 800, len(data.split[0]))
    yield Figure(Text("lessons.figure.test-rows"), "contest", 200, len(data.split[1]))


def _trees(one: FigureOne) -> Iterator[Figure]:
    published = {"shallow": (one.shallow, 0.730, 0.071), "deep": (one.deep, 0.680, 0.264)}
    for name in ("shallow", "deep"):
        tree, accuracy, missed = published[name]
        approved = approves(tree.others.test_scores, 0.5)
        repaid = tree.test.repaid
        right = float(np.mean(approved == repaid))
        refused = float(np.mean(~approved[repaid]))
        yield Figure(Text(f"lessons.figure.accuracy.{name}"), "paper", accuracy, right, 0.0005)
        yield Figure(Text(f"lessons.figure.missed.{name}"), "paper", missed, refused, 0.0005)
    yield Figure(Text("lessons.figure.depth"), "paper", 16, _depth(one.deep, 0))
    yield Figure(Text("lessons.figure.refused"), "contest", 70, len(one.refused))
    yield Figure(Text("lessons.figure.false-negatives"), "contest", 37, len(one.false_negatives))


def _depth(tree: Deployment, node: int) -> int:
    flat = tree.compiled.flat
    if flat.input[node] < 0:
        return 0
    return 1 + max(_depth(tree, flat.left[node]), _depth(tree, flat.right[node]))


def _twin(one: FigureOne) -> Iterator[Figure]:
    row, twin = one.nearest_twin
    ((name, value),) = twin.changes.items()
    yield Figure(Text("lessons.figure.twin-row"), "contest", 929, row)
    own = one.deep.dataset.applicant(row).values[name]
    yield Figure(Text("lessons.figure.twin-change"), "paper", f"{AMOUNT} 1344 to 1382", f"{name} {own} to {value}")
    yield Figure(Text("lessons.figure.twin-distance"), "paper", 0.0137, twin.distance, 0.00005)
    yield Figure(Text("lessons.figure.twin-rivals"), "contest", 0, one.twin_case.vote.approval.hits)
    yield Figure(
        Text("lessons.figure.twin-verdict"), "contest", _LEVEL, judge(one.twin_case, in_full=False).level.value
    )


def _lime(one: FigureOne) -> Iterator[Figure]:
    weights = one.weights_by_seed
    yield Figure(Text("lessons.figure.lime-weight"), "paper", 0.0614, one.paper_weight, 0.00005)
    yield Figure(Text("lessons.figure.lime-mean"), "contest", 0.026, float(weights.mean()), 0.0005)
    yield Figure(Text("lessons.figure.lime-deviation"), "contest", 0.015, float(weights.std()), 0.0005)
    yield Figure(Text("lessons.figure.lime-positive"), "contest", 95, int((weights > 0).sum()))


def _anchor(one: FigureOne) -> Iterator[Figure]:
    conditions = " and ".join(map(_short, one.anchor_case.explanations.anchor.conditions))
    yield Figure(Text("lessons.figure.anchor"), "paper", "checking_status in A11, A12 and duration > 31.5", conditions)
    if counts := one.reason.counts:
        yield Figure(Text("lessons.figure.anchor-rows"), "paper", 83, counts.anchor)
        yield Figure(Text("lessons.figure.rule-rows"), "paper", 29, counts.rule)
        yield Figure(Text("lessons.figure.rule-repaid"), "contest", 23, counts.rule_repaid)
        yield Figure(Text("lessons.figure.overlap"), "paper", 10, counts.both)
    yield Figure(
        Text("lessons.figure.anchor-verdict"), "contest", _LEVEL, judge(one.anchor_case, in_full=False).level.value
    )


def _short(condition: Condition) -> str:
    if condition.levels:
        return f"{condition.field} in {', '.join(condition.levels)}"
    ends = {">": condition.above, "<=": condition.at_most}
    return " and ".join(f"{condition.field} {sign} {end:g}" for sign, end in ends.items() if end is not None)


def _held_back(workspace: WorkspaceFolder) -> Iterator[Figure]:
    """The expected values came from other folds and another forest, so these two can agree only roughly."""
    standard = workspace.deployment("standard")
    without = _cross_validated(standard, tuple(standard.fields))
    yield Figure(Text("lessons.figure.auc.without"), "contest", 0.781, without, 0.01)
    with_evidence = _cross_validated(standard, (*standard.fields, *standard.spec.evidence))
    yield Figure(Text("lessons.figure.auc.with"), "contest", 0.791, with_evidence, 0.01)


def _cross_validated(deployment: Deployment, fields: tuple[str, ...]) -> float:
    from sklearn.model_selection import StratifiedKFold

    inputs = deployment.fitting.encoder(fields).transform(deployment.dataset.rows)
    repaid = deployment.dataset.repaid
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(inputs, repaid)
    aucs = []
    for training, test in folds:
        model = fit(deployment.fitting.recipe, inputs[training], repaid[training])
        aucs.append(auc(model.score(inputs[test])[0], repaid[test]))
    return float(np.mean(aucs))
