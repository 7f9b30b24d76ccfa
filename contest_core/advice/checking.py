"""Which entries to check first: those in which a plausible error would most likely have decided the case."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from contest_core.datasets import hints
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Flags
from contest_core.wording import Text

_NEIGHBOURS = 60
_POOL = 3000
_MOST = 5
#: Numbers within this many standard deviations count as alike.
_ALIKE = 0.25


@dataclass(frozen=True)
class Suspect:
    field: str
    #: Its part of the weight of all entries.
    share: float
    document: str


def check_first(subject: Subject, often_wrong: Mapping[str, int]) -> list[Suspect]:
    """The true value is taken to be like that of a borrower who is alike in all else, or one digit off.

    An entry weighs by how many such values would get the loan, how unusual its own is among them, and how often the
    desk has found it wrong (by name). An entry in which no such error decides is left out.
    """
    space = subject.space
    columns = subject.columns
    point = subject.point
    pool = space.rows[:_POOL]
    squares = np.array([space.steps(column, point[column], pool[:, column]) ** 2 for column in columns])
    near = np.argsort(squares.sum(axis=0) - squares, axis=1, kind="stable")[:, :_NEIGHBOURS]
    tried = [np.append(pool[rows, column], _slips(subject, column)) for column, rows in zip(columns, near, strict=True)]
    rows = subject.copies(sum(map(len, tried)))
    sizes = list(map(len, tried))
    rows[np.arange(len(rows)), np.repeat(columns, sizes)] = np.concatenate(tried)
    weights = {}
    usual = max(1, sum(often_wrong.values()) / len(columns))
    for at, flips in enumerate(np.split(_is_better(subject, rows), np.cumsum(sizes)[:-1])):
        field = space.schema.fields[columns[at]]
        count = near.shape[1]
        alike = np.mean(squares[at, near[at]] <= _ALIKE**2)
        chance = flips[:count].mean() + 0.1 * flips[count:].sum() / max(1, len(flips) - count)
        weights[field.name] = chance / np.sqrt(alike + 0.02) * (usual + often_wrong.get(field.name, 0))
    ranked = sorted(filter(weights.get, weights), key=lambda name: -weights[name])[:_MOST]
    return [Suspect(name, float(weights[name] / sum(weights.values())), _document(subject, name)) for name in ranked]


def _is_better(subject: Subject, rows: Array) -> Flags:
    """To be referred to a person is better than to be refused, and a correction that does it is a ground."""
    if subject.decision.band is None or subject.decision.referred:
        return ~subject.agrees(rows)
    return (subject.model.score(rows) >= subject.decision.band) & ~subject.model.fired(rows).any(axis=1)


def _slips(subject: Subject, column: int) -> Array:
    field = subject.schema.fields[column]
    own = subject.numbers[column]
    seen = subject.space.seen[column]
    if field.levels or not len(seen):
        return seen[:30]
    values = np.round([own * 10, own / 10, own + 1, own - 1, *np.quantile(seen, [0.05, 0.5, 0.95])], field.decimals)
    return values[(values >= seen[0]) & (values <= seen[-1])]


def _document(subject: Subject, name: str) -> Text:
    source = hints.source(f"{name} {subject.schema[name].label}")
    return Text(f"advice.document.{source}")
