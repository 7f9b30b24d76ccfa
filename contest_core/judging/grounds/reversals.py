"""Two records that differ in one entry, and whose scores or decisions are in the wrong order for a rule."""

from dataclasses import dataclass, replace

import numpy as np

from contest_core.explainers.counterfactual import Counterfactual, Search, nearest
from contest_core.explainers.counterfactual.limits import whole_room
from contest_core.explainers.curve import Curve
from contest_core.explainers.subject import Subject
from contest_core.judging.rules import Monotonicity
from contest_core.models import approves
from contest_core.schema import Array

#: Forests wiggle everywhere, so a smaller reversal counts only if it flips the decision.
LEAST_REVERSAL = 0.05
#: Below this, two scores differ by rounding alone.
ANY_REVERSAL = 1e-9
_MIXTURES = 400


@dataclass(frozen=True)
class Reversal:
    """By the rule, `better` should score at least as high as `worse`."""

    better: float
    worse: float
    better_score: float
    worse_score: float
    flips: bool

    @property
    def size(self) -> float:
        return self.worse_score - self.better_score


def find_reversal(curve: Curve, sign: int, threshold: float, least: float = LEAST_REVERSAL) -> Reversal | None:
    """The largest reversal in the neighbourhood, and one that flips the decision if there is one."""
    values = curve.values[curve.near][::sign]
    scores = curve.scores[curve.near][::sign]
    highest = np.maximum.accumulate(scores)  # among the values that are no better
    drop = highest - scores
    flips = approves(highest, threshold) & ~approves(scores, threshold)
    counted = flips if flips.any() else drop >= least - 1e-12
    if not counted.any():
        return None
    better = int(np.where(counted, drop, 0).argmax())
    worse = np.flatnonzero(scores[:better] == highest[better])[-1]
    return Reversal(
        float(values[better]), float(values[worse]), float(scores[better]), float(scores[worse]), bool(flips.any())
    )


def on_curve(subject: Subject, rule: Monotonicity, curve: Curve, least: float = LEAST_REVERSAL) -> Reversal | None:
    """For a rule on a level, one of the two levels compared is the person's own."""
    if rule.level is None:
        return find_reversal(curve, rule.sign, subject.decision.threshold, least)
    level = int(subject.schema[rule.field].encode(rule.level))
    own = int(subject.point[subject.schema.column(rule.field)])
    others = np.flatnonzero(curve.near) if own == level else [own]
    pair = [max(others, key=lambda other: rule.sign * curve.scores[other], default=level), level]
    both = Curve(rule.field, curve.values[pair], curve.scores[pair], np.ones(2, dtype=bool))
    return find_reversal(both, rule.sign, subject.decision.threshold, least)


def order(subject: Subject, rule: Monotonicity, first: Array, second: Array) -> Array:
    """1 where the rule ranks the `first` value higher, -1 where the `second`, and 0 where it says nothing."""
    field = subject.schema[rule.field]
    gap = field.numbers(first) - field.numbers(second)
    if rule.level is not None:
        level = field.encode(rule.level)
        gap = np.where(np.isnan(gap), 0, np.equal(first, level) * 1.0 - np.equal(second, level))
    return rule.sign * np.sign(np.nan_to_num(gap))


def wrong_way_flip(subject: Subject, rule: Monotonicity) -> Search:
    """The nearest value, however far, that gets the other decision although the rule says that it should not."""
    subject = subject.unrelated
    column = subject.schema.column(rule.field)
    room = whole_room(subject, column)
    wrong = 1 if subject.decision.approved else -1
    if room.levels is None:
        return nearest(subject, [room.towards("up" if wrong == rule.sign else "down")], 1)
    levels = np.array(room.levels)
    against = levels[order(subject, rule, levels, subject.point[column]) == wrong]
    search = nearest(subject, [replace(room, levels=tuple(against))], 1)
    return search if search.found else Search((), "none_exists")  # every level was scored


def of_flip(subject: Subject, rule: Monotonicity, flip: Counterfactual) -> Reversal:
    own = float(subject.point[subject.schema.column(rule.field)])
    other = subject.schema[rule.field].encode(flip.changes[rule.field])
    if subject.decision.approved:
        return Reversal(other, own, flip.probability_good, subject.decision.probability_good, flips=True)
    return Reversal(own, other, subject.decision.probability_good, flip.probability_good, flips=True)


def among(subject: Subject, rule: Monotonicity, rows: Array, donors: Array) -> tuple[Reversal | None, float]:
    """Score each row with the person's own value, and with the one in the same row of `donors`.

    Gives the largest reversal, and the mean gap in score in the direction that the rule expects.
    """
    column = subject.schema.column(rule.field)
    own = subject.point[column]
    others = donors[:, column]
    subject.foresee(
        (rows.tobytes(), donors.tobytes()),
        lambda: np.concatenate([_both_ways(subject, each, rows, donors) for each in subject.columns]),
    )
    own_scores, other_scores = np.split(subject.model.score(_both_ways(subject, column, rows, donors)), 2)
    ranks = order(subject, rule, own, others)
    gaps = ranks * (own_scores - other_scores)
    at = int(gaps.argmin())
    if gaps[at] > -ANY_REVERSAL:
        return None, float(gaps.mean())
    if ranks[at] > 0:
        worst = Reversal(float(own), float(others[at]), float(own_scores[at]), float(other_scores[at]), flips=False)
    else:
        worst = Reversal(float(others[at]), float(own), float(other_scores[at]), float(own_scores[at]), flips=False)
    return worst, float(gaps.mean())


def _both_ways(subject: Subject, column: int, rows: Array, donors: Array) -> Array:
    both = np.concatenate([rows, rows])
    both[: len(rows), column] = subject.point[column]
    both[len(rows) :, column] = donors[:, column]
    return both


def leans_against(subject: Subject, rule: Monotonicity, rng: np.random.Generator) -> bool:
    """Whether the rule is broken on the whole among the records on which the main reasons are measured."""
    past = subject.space.rows[rng.integers(len(subject.space.rows), size=_MIXTURES)]
    mixtures = np.where(rng.random(past.shape) < rng.random((_MIXTURES, 1)), subject.point, past)
    _, mean_gap = among(subject, rule, mixtures, past)
    return mean_gap < -ANY_REVERSAL
