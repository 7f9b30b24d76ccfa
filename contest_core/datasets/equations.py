"""Find the columns that are a ratio, a sum or a difference of two others, up to rounding."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from contest_core.datasets import hints
from contest_core.schema import Array, Schema
from contest_core.schema.relations import Equation

_NEARLY_ALL = 0.98
_FEWEST_ROWS = 20
#: With any one of its fields shuffled, an equation must fail in this share of the rows. Else that field is idle in it.
_NEEDED = 0.1
#: Every pair of fields is first tried on so many rows, and dropped once it has missed more than so many.
_SCREENED = 24
_MISSES = 5
_FEWEST_HITS = 3
_MOST_DECIMALS = 9
#: A result that varies by this many of its last digit may be off by a whole one: it was cut off, or its parts rounded.
_FINE = 20


class _Form(NamedTuple):
    kind: Literal["ratio", "sum", "difference"]
    times: int = 1

    def of(self, first: Array, second: Array) -> Array:
        with np.errstate(all="ignore"):
            if self.kind == "sum":
                return first + second
            if self.kind == "difference":
                return first - second
            return np.where(second == 0, np.nan, first / second * self.times)


_FORMS = (_Form("sum"), _Form("difference"), *(_Form("ratio", times) for times in (1, 100, 12, 1200)))


def equations_in(schema: Schema, amounts: dict[str, Array]) -> Iterator[Equation]:
    """One for each three fields, since a sum is also two differences."""
    ways: dict[str, list[Equation]] = {}
    for result in amounts:
        for equation in _giving(result, amounts):
            ways.setdefault(equation.key, []).append(equation)
    for found in ways.values():
        yield max(found, key=lambda equation: _naturalness(schema, equation))


def _naturalness(schema: Schema, equation: Equation) -> tuple[bool, ...]:
    """The result is the field that sounds worked out, or that nobody changes by itself, or that comes last."""
    result = schema[equation.result]
    moves = bool(result.change or result.per_year)
    last = equation.result == max(equation.fields, key=schema.column)
    return hints.is_worked_out(result.name), not moves, last, equation.kind == "sum"


def _decimals(values: Array) -> int:
    digits = range(_MOST_DECIMALS)
    return next((n for n in digits if np.mean(values.round(n) == values) >= _NEARLY_ALL), _MOST_DECIMALS)


def _giving(result: str, amounts: dict[str, Array]) -> Iterator[Equation]:
    target = amounts[result]
    known = target[~np.isnan(target)]
    names = [name for name in amounts if name != result]
    if len(known) < _FEWEST_ROWS or len(names) < 2:
        return
    decimals = _decimals(known)
    unit = 10.0**-decimals
    # The second term allows for a table that was worked out in single precision.
    slacks = [part * unit * (1 + 1e-6) + 2e-7 * float(np.median(np.abs(known))) for part in (0.5, 1)]
    if known.std() < _FINE * unit:
        slacks.pop()
    values, counts = np.unique(known, return_counts=True)
    telling = np.flatnonzero(~np.isnan(target) & (target != values[counts.argmax()]))[: 20 * _SCREENED]
    sample = np.array([amounts[name][telling] for name in names]).T
    fullest = np.argsort(np.isnan(sample).sum(axis=1), kind="stable")[:_SCREENED]
    for form in _FORMS:
        for first, second in _screened(form, sample[fullest], target[telling][fullest], slacks[-1]):
            parts = amounts[names[first]], amounts[names[second]]
            slack = next((slack for slack in slacks if _explains(form, target, *parts, slack)), None)
            if slack is not None:
                fields = {"result": result, "first": names[first], "second": names[second]}
                yield Equation(kind=form.kind, times=form.times, decimals=decimals, slack=slack, **fields)


def _screened(form: _Form, sample: Array, results: Array, slack: float) -> list[tuple[int, int]]:
    """The pairs of columns that give `results` in nearly all of these few rows."""
    size = sample.shape[1]
    different = np.triu(np.ones((size, size)), 1) if form.kind == "sum" else 1 - np.eye(size)
    first, second = np.nonzero(different)
    misses = np.zeros(len(first), int)
    hits = np.zeros(len(first), int)
    for row, result in zip(sample, results, strict=True):
        gaps = np.abs(form.of(row[first], row[second]) - result)
        misses += gaps > slack
        hits += gaps <= slack
        left = misses <= _MISSES
        first, second, misses, hits = (each[left] for each in (first, second, misses, hits))
        if not len(first):
            break
    shown = hits >= _FEWEST_HITS
    return list(zip(first[shown].tolist(), second[shown].tolist(), strict=True))


def _explains(form: _Form, result: Array, first: Array, second: Array, slack: float) -> bool:
    known = ~np.isnan(result - form.of(first, second))
    result, first, second = (values[known] for values in (result, first, second))

    def share_off(result: Array, first: Array, second: Array) -> float:
        return float(np.mean(np.abs(result - form.of(first, second)) > slack))

    if len(result) < _FEWEST_ROWS or share_off(result, first, second) > 1 - _NEARLY_ALL:
        return False
    shuffled = (
        share_off(np.roll(result, 1), first, second),
        share_off(result, np.roll(first, 1), second),
        share_off(result, first, np.roll(second, 1)),
    )
    return min(shuffled) >= _NEEDED
