"""The main reasons for a score: each field's Shapley value against the training rows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from contest_core.explainers.subject import Subject
from contest_core.models.decision import Decision, Points
from contest_core.schema import Value

#: A smaller effect reads as 0.00.
LEAST_EFFECT = 0.005
#: With the policy's and the lender's own. Regulation B discourages more.
MOST_REASONS = 4


@dataclass(frozen=True)
class Reason:
    field: str
    value: Value
    #: How far this value moves the score from that of an average applicant. For a scorecard it is in points.
    effect: float

    @property
    def helps(self) -> bool:
        return self.effect > 0


@dataclass(frozen=True)
class Reasons:
    #: Effects sum to the person's score minus `average`. The most harmful comes first.
    effects: tuple[Reason, ...]
    average: float


def main_reasons(effects: Iterable[Reason], decision: Decision, own_reasons: int = 0) -> tuple[Reason, ...]:
    """The entries that did most for the model's outcome, the strongest first. Nothing else chooses them.

    The strongest is given however small it is, since a refused person is owed a reason. Policy rules that fired and
    the lender's `own_reasons` come before these, and leave room for fewer.
    """
    if decision.by_rule_alone:
        return ()
    pushing = [reason for reason in effects if reason.effect and reason.helps == decision.approved]
    ranked = sorted(pushing, key=lambda reason: -abs(reason.effect))
    clear = [reason for reason in ranked if abs(reason.effect) >= LEAST_EFFECT]
    room = max(1, MOST_REASONS - len(decision.rules) - own_reasons)
    return tuple((clear or ranked[:1])[:room])


def largest_effects(effects: Iterable[Reason], count: int) -> list[Reason]:
    """For a chart of both directions, the largest first."""
    visible = [reason for reason in effects if abs(reason.effect) >= LEAST_EFFECT]
    return sorted(visible, key=lambda reason: -abs(reason.effect))[:count]


def effects_of(subject: Subject, rng: np.random.Generator, orders: int | None = None) -> Reasons:
    """Turn training rows into the person, one field at a time in random order, and credit each change."""
    if scale := subject.decision.scale:
        return _points_lost(subject, scale)
    columns = np.array(subject.columns)
    orders = orders or min(800, max(120, 20_000 // len(columns)))  # each takes a score for every field
    half = np.argsort(rng.random((orders // 2, len(columns))), axis=1)
    turn = np.concatenate([half, len(columns) - 1 - half])  # each order and its reverse, to halve the noise
    starts = subject.space.rows[np.resize(rng.permutation(len(subject.space.rows)), len(turn))]
    when = np.full(starts.shape, len(columns))
    when[:, columns] = turn
    stages = np.where(when[:, None] < np.arange(len(columns) + 1)[:, None], subject.point, starts[:, None])
    scores = subject.model.score(stages.reshape(-1, len(subject.point))).reshape(len(turn), -1)
    effects = np.take_along_axis(np.diff(scores, axis=1), turn, axis=1).mean(axis=0)
    fields = [subject.schema.fields[column] for column in columns]
    reasons = [
        Reason(field.name, field.decode(subject.point[column]), float(effect))
        for field, column, effect in zip(fields, columns, effects, strict=True)
    ]
    return Reasons(tuple(sorted(reasons, key=lambda reason: reason.effect)), float(scores[:, 0].mean()))


def _points_lost(subject: Subject, scale: Points) -> Reasons:
    """Each field's points against their mean over the training rows. Points add up, so these are exact.

    A derived field has points of its own, so here alone the card is read apart from the formulas.
    """
    sign = -1 if scale.higher_is_riskier else 1  # an effect below 0 counts against the applicant
    own = float(scale.of(subject.decision.probability_good))
    reasons = []
    for column in subject.model.scorer.columns:
        values, counts = np.unique(subject.space.rows[:, column], return_counts=True)
        rows = subject.copies(len(values))
        field = subject.schema.fields[column]
        rows[:, column] = values
        usual = float(np.average(scale.of(subject.model.scorer.score(rows)), weights=counts))
        reasons.append(Reason(field.name, field.decode(subject.point[column]), round(sign * (own - usual), 6)))
    return Reasons(tuple(sorted(reasons, key=lambda r: r.effect)), own - sign * sum(each.effect for each in reasons))
