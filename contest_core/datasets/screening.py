"""The columns that are no field: ids, dates, free text and constants."""

import re
from itertools import islice

import numpy as np

from contest_core.datasets import hints, notation
from contest_core.datasets.history import Column
from contest_core.datasets.inference import FEW
from contest_core.schema.cells import as_text


def is_unique(column: Column) -> bool:
    return len(column.counts) >= 0.95 * len(column.cells)


def is_unnamed(column: Column) -> bool:
    return bool(re.fullmatch(r"column \d+|unnamed: \d+|index|level_0", column.name.casefold()))


def like_an_id(column: Column, headed: bool) -> str:
    """The evidence, if any, that a column names applications or people. `headed`: the table has a header."""
    rows, distinct = len(column.cells), len(column.counts)
    spread = f"{distinct:,} different values in {rows:,} rows"
    named = hints.is_identifier(column.name) or (hints.is_numbered(column.name) and distinct > min(rows / 2, 100))
    if distinct <= FEW or (column.numbers is not None and column.unit) or (not named and _holds_dates(column)):
        return ""
    if named:
        return f"its name says so, and it has {spread}"
    if column.numbers is None:
        coded = all(re.fullmatch(r"(?=.*\d)(?=.*[a-z_/-])\w[\w/-]*", as_text(cell)) for cell in column.counts)
        return f"it has {spread}" if coded and is_unique(column) else ""
    values = np.array([column.numbers.get(cell, {}).get(".", np.nan) for cell in column.cells])
    if not (values % 1 == 0).all() or values.min() < 0:
        return ""
    if headed and is_unnamed(column) and distinct > rows / 4:
        return f"it has no name, and {spread}"
    if not is_unique(column) or hints.direction(column.name):
        return ""
    if (np.diff(values) > 0).all() or np.ptp(values) < 2 * rows:
        return f"its {distinct:,} different whole numbers count the rows"
    digits = {len(as_text(cell)) for cell in column.counts}
    return f"it has {spread}, all of {max(digits)} digits" if len(digits) == 1 and max(digits) > 6 else ""


def _holds_dates(column: Column) -> bool:
    return notation.are_dates(islice(column.counts, 200))


def useless(column: Column) -> str:
    """Why the column can be no field, if it cannot."""
    distinct = len(column.numbers if column.numbers is not None else set(column.spelled().values()))
    if distinct < 2 and (not distinct or column.counts.total() == len(column.cells)):
        return "it is the same in every row"
    if _holds_dates(column) and not (column.numbers and hints.direction(column.name)):
        return "it holds dates. To use them, add a column of days or years"
    if column.numbers is None and distinct > max(FEW, column.counts.total() / 2):
        return f"its {distinct:,} different values are names or free text, or amounts in more than one unit"
    return ""
