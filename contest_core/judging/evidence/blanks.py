"""A figure that the lender lacked and that counted against the person, with the values that would get the loan."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from contest_core.explainers.reasons import Reason
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Value

_VALUES = 2000


@dataclass(frozen=True)
class Lack:
    field: str
    #: The first and last of each run of values that the model approves. Those of most past borrowers come first.
    approving: tuple[tuple[Value, Value], ...]


def lacks(subject: Subject, main_reasons: Iterable[Reason]) -> Iterator[Lack]:
    """For a refusal, the most harmful first."""
    for reason in main_reasons:
        if reason.value is None and not subject.schema[reason.field].formula:
            yield Lack(reason.field, tuple(_approving(subject, reason.field)))


def _approving(subject: Subject, name: str) -> list[tuple[Value, Value]]:
    column = subject.schema.column(name)
    field = subject.schema[name]
    known = subject.space.known[column]
    values = np.unique(known) if field.levels else _round_values(known, field.floor)
    rows = subject.copies(len(values))
    rows[:, column] = values
    approved = subject.model.approves(rows)
    runs = [list(run) for yes, run in groupby(range(len(values)), approved.__getitem__) if yes]
    ends = [(v, v) for v in values[approved]] if field.levels else [(values[run[0]], values[run[-1]]) for run in runs]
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
