"""Theorem 5: score the corrected record with the same model and threshold."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from contest_core.explainers.subject import Subject
from contest_core.models import Decision
from contest_core.models.decision import DecisionModel
from contest_core.schema import Array, Flags, Schema, Value

_MOST_SETS = 20_000


@dataclass(frozen=True)
class CorrectedEntry:
    field: str
    recorded: Value
    claimed: Value
    used: bool
    #: The change in score from this correction alone.
    effect: float
    #: Whether the decision flips with all corrections, but not without this one.
    decisive: bool
    #: Whether the model uses the field, and training held no such value.
    unseen: bool


@dataclass(frozen=True)
class Corrected:
    before: Decision
    after: Decision
    corrections: tuple[CorrectedEntry, ...]
    #: The sets that flip the decision and hold no smaller such set: proof of any one is enough.
    smallest_sets: tuple[tuple[str, ...], ...]
    #: False if there were too many sets to try the larger ones.
    all_sets_tried: bool

    @property
    def flips(self) -> bool:
        return self.after.approved != self.before.approved

    @property
    def is_ground(self) -> bool:
        """It flips the decision, or takes a refusal into the band, where a person should have decided."""
        return self.flips or (self.after.referred and self.before.outcome == "refused")


def _goes_as_far(model: DecisionModel, before: Decision, after: Decision) -> Callable[[Array], Flags]:
    if after.referred and before.outcome == "refused":
        return lambda rows: np.array([decision.outcome != "refused" for decision in model.decisions(rows)])
    return lambda rows: model.approves(rows) != before.approved


def with_values(schema: Schema, rows: Array, values: Mapping[str, Value]) -> Array:
    """A copy of one row or several, with these fields set. Derived fields follow."""
    changed = rows.copy()
    for name, value in values.items():
        changed[..., schema.column(name)] = schema[name].encode(value)
    return schema.derived(changed)


def correct(subject: Subject, claims: Mapping[str, Value]) -> Corrected:
    schema = subject.schema
    before = subject.decision
    recorded = schema.decode(subject.point)
    claims = {name: value for name, value in claims.items() if value != recorded[name]}

    def decide(names: list[str]) -> Decision:
        return subject.model.decide(with_values(schema, subject.point, {name: claims[name] for name in names}))

    after = decide(list(claims))
    corrections = tuple(
        CorrectedEntry(
            field=name,
            recorded=recorded[name],
            claimed=value,
            used=schema.column(name) in subject.columns,
            effect=decide([name]).probability_good - before.probability_good,
            decisive=after.approved != before.approved == decide([n for n in claims if n != name]).approved,
            unseen=schema.column(name) in subject.columns
            and subject.space.is_unseen(schema.column(name), schema[name].encode(value)),
        )
        for name, value in claims.items()
    )
    used = {c.field: c.claimed for c in corrections if c.used}
    return Corrected(
        before, after, corrections, *_smallest_sets(subject, used, _goes_as_far(subject.model, before, after))
    )


def _smallest_sets(
    subject: Subject, claims: Mapping[str, Value], is_enough: Callable[[Array], Flags]
) -> tuple[tuple[tuple[str, ...], ...], bool]:
    columns = {name: subject.schema.column(name) for name in claims}
    corrected = with_values(subject.schema, subject.point, claims)
    found: list[tuple[str, ...]] = []
    tried = 0
    for size in range(1, len(claims) + 1):
        if (tried := tried + math.comb(len(claims), size)) > _MOST_SETS:
            return tuple(found), False
        smaller = [set(names) for names in found]
        sets = [names for names in combinations(claims, size) if not any(s.issubset(names) for s in smaller)]
        if not sets:
            break
        chosen = np.zeros((len(sets), len(corrected)), dtype=bool)
        np.put_along_axis(chosen, np.array([[columns[name] for name in names] for names in sets]), True, axis=1)
        enough = is_enough(np.where(chosen, corrected, subject.point))
        found += [names for names, does in zip(sets, enough, strict=True) if does]
    return tuple(found), True
