"""Train a scorecard: bins from a small tree, weights of evidence, and a logistic regression on those."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from contest_core.models.compiled import CompiledModel
from contest_core.models.decision import Points
from contest_core.models.flat import FlatModels
from contest_core.models.panel import Panel
from contest_core.models.process import Process
from contest_core.models.resampling import Refits
from contest_core.models.scorecards.steps import Steps, as_model, in_points
from contest_core.models.training import Progress, select_refits
from contest_core.schema import Array, Field, Flags, Schema, Space

#: 600 points stand for odds of 50 to 1, and every 20 points double the odds.
SCALE = Points(even=600 - 20 * math.log2(50), per_log_odds=20 / math.log(2))
PROCESS = Process(families={"card": {}})
_BINS = 6
_SMALLEST_BIN = 0.05


@dataclass(frozen=True, eq=False)
class CardRecipe:
    schema: Schema
    columns: Sequence[int]
    #: For a column in which the points may only rise or only fall, 1 or -1.
    signs: Mapping[int, int]

    def __call__(self, rows: Array, repaid: Flags, _seed: int = 0) -> CompiledModel:
        binned = [_binned(self.schema.fields[c], c, rows[:, c], repaid, self.signs.get(c, 0)) for c in self.columns]
        base, *weights = _weights(np.column_stack([_lookup(steps, rows) for steps in binned]), repaid)

        def whole(steps: Steps, weight: float) -> Steps:
            runs = [(end, round(weight * evidence, 0)) for end, evidence in steps.runs]
            return Steps(steps.column, runs, round(weight * steps.blank))

        scaled = [whole(steps, SCALE.per_log_odds * weight) for steps, weight in zip(binned, weights, strict=True)]
        return as_model(self.schema, scaled, round(SCALE.even + SCALE.per_log_odds * base), SCALE)

    def panel(self, space: Space, size: int, progress: Progress | None) -> Panel:
        """Each card is binned and weighted on its own resample."""
        selection, flats = select_refits(PROCESS, Refits(self, space, True), attrgetter("flat"), size, progress)
        encoder, _ = in_points([Steps(column, [(0, 0)], 0) for column in self.columns], 0)
        return Panel(encoder, FlatModels.join(flats), selection)


def _lookup(steps: Steps, rows: Array) -> Array:
    ends, values = np.array(steps.runs).T
    column = rows[:, steps.column]
    return np.where(np.isnan(column), steps.blank, values[np.searchsorted(ends[:-1], column)])


def _binned(field: Field, column: int, values: Array, repaid: Flags, sign: int) -> Steps:
    """Each bin's weight of evidence. A blank and each special code have a bin of their own."""
    share = (repaid.sum() + 1) / (len(repaid) + 2)

    def evidence(rate: float, count: float) -> float:
        """As if ten more borrowers of the usual kind were in the bin, so that a rare value counts little."""
        smoothed = (rate * count + 10 * share) / (count + 10)
        return math.log(smoothed / (1 - smoothed) * (1 - share) / share)

    def among(chosen: Flags) -> float:
        return evidence(repaid[chosen].sum() / max(chosen.sum(), 1), chosen.sum())

    blank = among(np.isnan(values))
    if not field.has_order:
        return Steps(column, [(at + 0.5, among(values == at)) for at in range(len(field.levels))], blank)
    numbers = field.numbers(values)
    known = ~np.isnan(numbers)
    ends = _ends(field, numbers[known], repaid[known], sign)
    found = np.array([among(known & (np.searchsorted(ends, numbers) == at)) for at in range(len(ends) + 1)])
    if sign:  # smoothing can swap two neighbours
        found = sign * np.maximum.accumulate(sign * found)
    steps = Steps(column, list(zip([*ends, math.inf], found.tolist(), strict=True)), blank)
    runs = dict(steps.runs)
    for code in field.kept_codes:
        runs |= {math.nextafter(code, -math.inf): steps.at(code), code: among(values == code)}
    return steps._replace(runs=sorted(runs.items()))


def _ends(field: Field, numbers: Array, repaid: Flags, sign: int) -> list[float]:
    from sklearn.tree import DecisionTreeClassifier

    if len(np.unique(repaid)) < 2:
        return []
    settings = {"max_leaf_nodes": _BINS, "min_samples_leaf": _SMALLEST_BIN, "monotonic_cst": [sign], "random_state": 0}
    tree = DecisionTreeClassifier(**settings).fit(numbers[:, None], repaid).tree_
    return np.unique(field.floor(tree.threshold[tree.feature >= 0])).tolist()


def _weights(evidence: Array, repaid: Flags) -> list[float]:
    """The intercept comes first. No other weight is negative, so the points keep the order of their bins."""
    from scipy.optimize import minimize
    from scipy.special import expit

    inputs = np.column_stack([np.ones(len(repaid)), evidence])

    def loss(weights: Array) -> tuple[float, Array]:
        odds = inputs @ weights
        penalised = np.r_[0, weights[1:]]
        value = np.logaddexp(0, odds).sum() - odds @ repaid + penalised @ penalised / 2
        return value, inputs.T @ (expit(odds) - repaid) + penalised

    bounds = [(None, None), *[(0, None)] * evidence.shape[1]]
    return minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x.tolist()
