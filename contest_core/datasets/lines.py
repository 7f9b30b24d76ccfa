"""The lines of a table, and which of them are its header."""

import re
from collections.abc import Sequence
from statistics import mode
from typing import NamedTuple

from contest_core.schema.cells import BLANKS, as_text, readings
from contest_core.schema.fields import name_key

HEADER_WITHIN = 50
_TOTALS = ("total", "totals", "grandtotal", "sum", "summe", "gesamt")
_AVERAGES = ("average", "averages", "avg", "mean", "median", "durchschnitt", "mittelwert")
_PLACEHOLDER = re.compile(r"(([a-z]|var|col|column|field|feature|attr|attribute|unnamed:)?[ _]?\d+)?")


class Line(NamedTuple):
    number: int
    cells: Sequence[object]


class Heading(NamedTuple):
    #: None if the table has no header.
    names: Line | None
    #: A second header, such as codes above the names or units below them.
    spare: Line | None
    #: How many lines come before the first row.
    length: int


def is_filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def heading(lines: Sequence[Line]) -> Heading:
    """The header is the first line that is about as full as the rest. If it holds numbers, there is none."""
    lines = lines[: 2 * HEADER_WITHIN]
    filled = [sum(map(is_filled, line.cells)) for line in lines]
    enough = 0.7 * max(mode(filled), min(2, max(filled)))
    with_index = [
        count + (count > 1 and not is_filled(line.cells[0])) for count, line in zip(filled, lines, strict=True)
    ]
    at = next(at for at, count in enumerate(with_index) if count >= enough)
    first = lines[at]
    below = lines[at + 1 :]
    if below and is_second_header(first.cells, below[0], below[1:]):
        names, spare = sorted([first, below[0]], key=lambda line: -_names(line))
        return Heading(names, spare, at + 2)
    if 4 * sum(map(_is_number, first.cells)) > filled[at]:
        return Heading(None, None, at)
    return Heading(first, None, at + 1)


def is_second_header(header: Sequence[object], line: Line, rows: Sequence[Line]) -> bool:
    """It has words where the rows have numbers, and no number, and no value that a row has."""
    columns = list(zip(line.cells, *(row.cells for row in rows[:HEADER_WITHIN]), strict=False))
    said = [(as_text(cell), below) for cell, *below in columns if as_text(cell) not in BLANKS]
    if list(line.cells) == list(header):
        return False
    if any(re.match(r"\W*\d", text) or text in map(as_text, below) for text, below in said):
        return False
    return any(2 * sum(map(_is_number, below)) > len(below) for _, below in said)


def totals_label(rows: Sequence[Line]) -> str:
    """The word that the last row starts with, if it is one for totals or averages."""
    if len(rows) < 2:
        return ""
    label = name_key(next(filter(is_filled, rows[-1].cells), ""))
    if label in _TOTALS + _AVERAGES:
        return label
    return ""


def first_filled(line: Line) -> int:
    return next(at for at, cell in enumerate(line.cells) if is_filled(cell))


def starts_like_others(rows: Sequence[Line]) -> bool:
    """Whether the last row's first word is a usual value of its column, as a rating of "average" is."""
    at = first_filled(rows[-1])
    word = name_key(rows[-1].cells[at])
    return any(name_key(cell) == word for row in rows[:-1] for cell in row.cells[at : at + 1])


def _is_number(cell: object) -> bool:
    return bool(readings(as_text(cell), ".,"))


def _names(line: Line) -> int:
    """How many columns it tells apart by a word."""
    return len({text for text in map(as_text, line.cells) if not _PLACEHOLDER.fullmatch(text)})
