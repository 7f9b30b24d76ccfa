"""What one entry does by itself. A rule can be precise enough, and still mislead about a rare value."""

from collections.abc import Sequence

import numpy as np

from contest_core.explainers.anchors.measure import covered_sample
from contest_core.explainers.sampling import Sampler
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Condition, Field

_SAMPLES = 1000
#: An entry matters if other values in its place change the decision for more than this share of the samples.
_LEAST_SHARE = 0.01


def _named_values(field: Field) -> list[float]:
    """Its levels, its special codes and a blank: all that a condition can name one by one."""
    values = [*map(float, range(len(field.levels))), *field.kept_codes]
    if field.may_be_blank:
        values.append(np.nan)
    return values


def deciding_values(subject: Subject) -> dict[int, list[float]]:
    """For each column, the levels, special codes and blanks that alone give this person the other decision."""
    trials = [(column, value) for column in subject.columns for value in _named_values(subject.schema.fields[column])]
    deciding: dict[int, list[float]] = {column: [] for column in subject.columns}
    if not trials:
        return deciding
    rows = subject.copies(len(trials))
    for row, (column, value) in zip(rows, trials, strict=True):
        row[column] = value
    for (column, value), agrees in zip(trials, subject.agrees(rows), strict=True):
        if not agrees:
            deciding[column].append(value)
    return deciding


def own_code(field: Field, value: float) -> Condition:
    """That the entry holds this special code, or this blank."""
    codes = tuple(level.code for level in field.special if float(level.code) == value)
    return Condition(field=field.name, blank="only", levels=codes or None)


def with_own_codes(
    subject: Subject, rule: Sequence[Condition], sampler: Sampler, rng: np.random.Generator
) -> tuple[Condition, ...]:
    """Nothing is near a special code, so no search varies one. Name those that the decision rests on.

    Every sample holds them already, so precision and coverage stay as they were measured.
    """
    if sampler.joint:
        return tuple(rule)
    named = {condition.field for condition in rule}
    fields = subject.schema.fields
    coded = [
        column
        for column in subject.columns
        if np.isnan(subject.numbers[column])
        and (fields[column].special or fields[column].special_codes)
        and fields[column].name not in named
    ]
    if not coded:
        return tuple(rule)
    trials = np.array([_trials(subject, column, rule, sampler, rng) for column in coded])
    agreeing = subject.agrees(trials.reshape(-1, len(fields))).reshape(trials.shape[:3]).mean(axis=2)
    codes = [
        own_code(fields[column], subject.point[column])
        for column, (alone, before, after) in zip(coded, agreeing, strict=True)
        if alone < 1 or before - after > _LEAST_SHARE
    ]
    return (*codes, *rule)


def _trials(
    subject: Subject, column: int, rule: Sequence[Condition], sampler: Sampler, rng: np.random.Generator
) -> list[Array]:
    """The person with past borrowers' values in this entry, and those covered without and with these values."""
    past = rng.choice(subject.space.rows[:, column], _SAMPLES)
    alone = subject.copies(_SAMPLES)
    alone[:, column] = past
    before = covered_sample(subject, rule, sampler, _SAMPLES, rng)
    after = before.copy()
    after[:, column] = past
    return [alone, before, after]
