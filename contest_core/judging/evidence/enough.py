"""The values of one entry that get the loan, with all else as it is."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Value

_VALUES = 2000
#: A forest can approve many narrow runs of a number. Only those of most past borrowers are offered.
_MOST_RUNS = 2


@dataclass(frozen=True)
class Enough:
    """A run of values, or one level."""

    low: Value
    high: Value
    #: The end that is nearer to the present value.
    nearest: Value


def enough(subject: Subject) -> dict[str, list[Enough]]:
    """By field, for those that have such a value."""
    found = {}
    for column in subject.columns:
        field = subject.schema.fields[column]
        runs = approving_values(subject, field.name)
        runs = sorted(runs if field.levels else runs[:_MOST_RUNS], key=lambda run: field.encode(run[0]))
        own = subject.numbers[column]
        if runs:
            found[field.name] = [Enough(low, high, high if own > field.encode(high) else low) for low, high in runs]
    return found


def approving_values(subject: Subject, name: str) -> list[tuple[Value, Value]]:
    """The first and last of each run of values that is approved. Those of most past borrowers come first."""
    column = subject.schema.column(name)
    field = subject.schema[name]
    known = subject.space.known[column]
    values = np.unique(known) if field.levels else _round_values(known, field.floor)
    if column in subject.model.divisors:
        values = values[values != 0]
    rows = subject.copies(len(values))
    rows[:, column] = values
    approved = subject.model.approves(rows)
    if field.levels:
        ends = [(value, value) for value in values[approved]]
    else:
        runs = [list(run) for yes, run in groupby(range(len(values)), approved.__getitem__) if yes]
        ends = [(values[run[0]], values[run[-1]]) for run in runs]
    ends.sort(key=lambda pair: -((known >= pair[0]) & (known <= pair[1])).sum())
    return [(field.decode(low), field.decode(high)) for low, high in ends]


def _round_values(known: Array, legal: Callable[[Array], Array]) -> Array:
    """Past values and even steps between them, to three digits, so that each end that is shown was itself scored."""
    if not len(known):
        return known
    values = np.concatenate([known[:: len(known) // _VALUES + 1], np.linspace(known[0], known[-1], _VALUES)])
    rounded = legal(np.array([float(f"{value:.3g}") for value in values]))
    inside = rounded[(rounded >= known[0]) & (rounded <= known[-1])]
    return np.unique(inside if len(inside) else known)
