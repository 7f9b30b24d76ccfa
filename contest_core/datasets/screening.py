"""The columns that are no field: ids, dates, free text and constants."""

import re
from itertools import islice

import numpy as np

from contest_core.datasets import hints, notation
from contest_core.datasets.history import Column
from contest_core.datasets.inference import FEW
from contest_core.schema.cells import as_text
from contest_core.wording import Text


def is_unique(column: Column) -> bool:
    return len(column.counts) >= 0.95 * len(column.cells)


def is_unnamed(column: Column) -> bool:
    return bool(re.fullmatch(r"column \d+|unnamed: \d+|index|level_0", column.name.casefold()))


def like_an_id(column: Column, headed: bool) -> str:
    """The evidence, if any, that a column names applications or people. `headed`: the table has a header."""
    rows = len(column.cells)
    distinct = len(column.counts)
    facts = {"name": column.name, "distinct": distinct, "rows": rows}
    named = hints.is_identifier(column.name) or (hints.is_numbered(column.name) and distinct > min(rows / 2, 100))
    if distinct <= FEW or (column.numbers is not None and column.unit) or (not named and _holds_dates(column)):
        return ""
    if named:
        return Text("tables.id.by-name", **facts)
    if column.numbers is None:
        coded = all(re.fullmatch(r"(?=.*\d)(?=.*[a-z_/-])\w[\w/-]*", as_text(cell)) for cell in column.counts)
        if coded and is_unique(column):
            return Text("tables.id.by-codes", **facts)
        return ""
    values = np.array([column.numbers.get(cell, {}).get(".", np.nan) for cell in column.cells])
    if not (values % 1 == 0).all() or values.min() < 0:
        return ""
    if headed and is_unnamed(column) and distinct > rows / 4:
        return Text("tables.id.unnamed", **facts)
    if not is_unique(column) or hints.direction(column.name):
        return ""
    if (np.diff(values) > 0).all() or np.ptp(values) < 2 * rows:
        return Text("tables.id.counts-rows", **facts)
    digits = {len(as_text(cell)) for cell in column.counts}
    if len(digits) == 1 and max(digits) > 6:
        return Text("tables.id.by-length", digits=max(digits), **facts)
    return ""


def _holds_dates(column: Column) -> bool:
    return notation.are_dates(islice(column.counts, 200))


def _holds_day_numbers(column: Column) -> bool:
    """All are days from 1990 to 2039, and nothing says that they are amounts or codes."""
    name = column.name
    if not column.numbers or column.unit or hints.direction(name) or hints.is_coded(name) or hints.is_irrelevant(name):
        return False
    return all(32_874 <= number < 51_136 for read in column.numbers.values() for number in read.values())


def useless(column: Column) -> str:
    """Why the column can be no field, if it cannot."""
    distinct = len(column.numbers if column.numbers is not None else set(column.spelled().values()))
    if distinct < 2 and (not distinct or column.counts.total() == len(column.cells)):
        return Text("tables.useless.constant", name=column.name)
    if _holds_dates(column) and not (column.numbers and hints.direction(column.name)):
        return Text("tables.useless.dates", name=column.name)
    if distinct > 2 and _holds_day_numbers(column):
        return Text("tables.useless.day-numbers", name=column.name)
    if column.numbers is None and distinct > max(FEW, column.counts.total() / 2):
        return Text("tables.useless.free-text", name=column.name, distinct=distinct)
    return ""
