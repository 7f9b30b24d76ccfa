"""Find the relations that hold in nearly all past rows, and that chance does not explain."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any

import numpy as np

from contest_core.datasets import equations
from contest_core.schema import Array, Field, Schema
from contest_core.schema.relations import Code, Order, Pairing, Relation

_MOST_ROWS = 5000
#: The share of the rows concerned that may break an order or a pairing.
_EXCEPTIONS = 0.01
#: Unrelated fields would break it this many times as often, and by this many standard deviations more.
_TIMES_RARER = 5
_BEYOND_CHANCE = 3.5
_FEWEST_ROWS = 20


def relations_in(schema: Schema, rows: Array) -> tuple[Relation, ...]:
    """`rows` are in random order. A derived field follows its formula already, and takes no part."""
    rows = rows[:_MOST_ROWS]
    stated = {field.name: rows[:, column] for column, field in enumerate(schema.fields) if not field.formula}
    amounts = {name: schema[name].numbers(values) for name, values in stated.items() if not schema[name].levels}
    sums_and_ratios = list(equations.equations_in(schema, amounts))
    orders = list(_orders(amounts))
    between_amounts: list[Relation] = [*sums_and_ratios, *orders]
    explained = [set(relation.fields) for relation in between_amounts]

    def is_news(pairing: Pairing) -> bool:
        """Where a part is 0 so is its ratio, and where the larger is 0 so is the smaller."""
        of_amounts = all(_is_amount(schema[code.field], code) for code in pairing.codes)
        return not (of_amounts and any(set(pairing.fields) <= fields for fields in explained))

    return (*between_amounts, *filter(is_news, _pairings(schema, stated)))


def _is_amount(field: Field, code: Code) -> bool:
    return not field.levels and not np.isnan(field.numbers(field.encode(code.value)))


def _holds(broken: Any, concerned: Any, by_chance: Any) -> Any:
    """All three count rows: those that break it, those that could, and those that would by chance."""
    nearly_all = (concerned >= _FEWEST_ROWS) & (broken <= _EXCEPTIONS * concerned)
    rarer = broken * _TIMES_RARER <= by_chance
    return nearly_all & rarer & (by_chance - broken > _BEYOND_CHANCE * np.sqrt(by_chance))


def _orders(amounts: dict[str, Array]) -> Iterator[Order]:
    known = {name: ~np.isnan(values) for name, values in amounts.items()}
    for lower, upper in permutations(amounts, 2):
        broken = np.count_nonzero(amounts[lower] > amounts[upper])
        if broken > _EXCEPTIONS * len(known[lower]):
            continue
        both = known[lower] & known[upper]
        low = amounts[lower][both]
        high = amounts[upper][both]
        if not len(low) or low.max() <= high.min():
            continue
        by_chance = np.searchsorted(np.sort(high), low).mean()
        if _holds(broken, len(low), by_chance):
            yield Order(lower=lower, upper=upper)


def _code_values(field: Field, values: Array) -> list[float]:
    """The values that may stand for something: levels, special codes, a blank, 0, and the commonest number."""
    seen, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if field.levels or len(seen) <= 2:
        return [*seen, np.nan]
    return [*sorted({0.0, seen[counts.argmax()], *field.kept_codes}), np.nan]


def _pairings(schema: Schema, stated: dict[str, Array]) -> Iterator[Pairing]:
    codes = []
    holders = []
    for name, values in stated.items():
        for value in _code_values(schema[name], values):
            held = np.isnan(values) if np.isnan(value) else values == value
            if held.sum() >= _FEWEST_ROWS:
                codes.append(Code(field=name, value=schema[name].decode(value)))
                holders.append(held)
    if not codes:
        return
    table = np.array(holders, np.float32)
    counts = table.sum(axis=1, keepdims=True)
    names = np.array([code.field for code in codes])
    implies = _holds(counts - table @ table.T, counts, counts * (1 - counts.T / table.shape[1]))
    implies &= names[:, None] != names

    groups = _groups(implies & implies.T)
    for group in groups:
        if len(group) > 1:
            yield Pairing(kind="together", codes=tuple(codes[at] for at in group))
    for one, other in combinations(groups, 2):
        for given, then in ((one[0], other[0]), (other[0], one[0])):
            if implies[given, then]:
                yield Pairing(kind="implies", codes=(codes[given], codes[then]))


def _groups(mutual: Any) -> list[list[int]]:
    """Each code joins the first group with all of whose members it goes both ways."""
    groups: list[list[int]] = []
    for code in range(len(mutual)):
        fitting = (group for group in groups if mutual[code, group[0]] and mutual[code, group].all())
        if joined := next(fitting, None):
            joined.append(code)
        else:
            groups.append([code])
    return groups
