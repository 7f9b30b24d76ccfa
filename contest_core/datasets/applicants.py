"""Read a table of people against a schema."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import mode
from typing import TYPE_CHECKING

from contest_core.datasets.files import Line, is_filled
from contest_core.errors import InputError
from contest_core.schema import Applicant, Schema, Value, read_values
from contest_core.schema.cells import settle
from contest_core.schema.fields import name_key

if TYPE_CHECKING:
    import pandas as pd

_ID_NAMES = ("id", "applicantid", "row")
_HEADER_WITHIN = 50


@dataclass(frozen=True)
class People:
    applicants: list[Applicant]
    #: Named columns that are no field of the schema.
    ignored: list[str]


def frame_lines(frame: "pd.DataFrame") -> list[Line]:
    """A DataFrame as lines, with its index as the identifier unless it has an `id` column."""
    cells = frame.astype(object).where(frame.notna(), None).itertuples(name=None)
    return [Line(0, ["", *frame.columns]), *(Line(number, row) for number, row in enumerate(cells, 1))]


def read_people(lines: list[Line], schema: Schema, needed: Collection[str], table: str | None = None) -> People:
    """Every line becomes an applicant or is named as a fault; none is dropped."""
    header, body = _header(lines, schema)
    places = _places(header, schema, needed)
    body = [line for line in body if list(line.cells) != list(header)]  # pasted exports repeat it
    if not body:
        raise InputError("The table has a header but no applicants.")
    usual = mode(len(line.cells) for line in body)
    fitting = [line for line in body if not _misfit(line, header, usual)]
    spelling = settle(schema, {name: {line.cells[at] for line in fitting} for name, at in places.items()}, table)
    id_at = _id_place(header)

    @cache
    def read(name: str, cell: object) -> dict[str, Value]:
        return read_values(schema, {name: cell}, needed=[name] if name in needed else [], spelling=spelling)

    applicants, problems = [], []
    for row, line in enumerate(body):
        where = f"Row {row} (line {line.number})"
        if fault := _misfit(line, header, usual):
            problems.append(f"{where} {fault}")
            continue
        values: dict[str, Value] = {}
        for name, at in places.items():
            try:
                values |= read(name, line.cells[at])
            except InputError as error:
                problems.append(f"{where}, {error}")
        applicants.append(Applicant(values, _identifier(line, id_at, row)))
    if problems:
        raise InputError(*problems)
    ignored = [str(n).strip() for at, n in enumerate(header) if is_filled(n) and at not in (*places.values(), id_at)]
    return People(applicants, ignored)


def _header(lines: list[Line], schema: Schema) -> tuple[Sequence[object], list[Line]]:
    """The line that names most fields. A table without one must hold all fields, in the schema's order."""
    named = [sum(schema.find(cell) is not None for cell in line.cells) for line in lines[:_HEADER_WITHIN]]
    if max(named) >= min(2, len(schema.fields)):
        at = named.index(max(named))
        return lines[at].cells, lines[at + 1 :]
    spare = len(_trimmed(lines[0].cells)) - len(schema.fields)
    if spare in (0, 1):  # one more is the outcome
        return [*schema.names, *[""] * spare], lines
    raise InputError(f"No header was found. The table needs a line that names its columns: {', '.join(schema.names)}.")


def _places(header: Sequence[object], schema: Schema, needed: Collection[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, cell in enumerate(header):
        if (field := schema.find(cell)) and places.setdefault(field.name, at) != at:
            raise InputError(f"{field.name}: the table has two columns of this name.")
    if missing := [name for name in needed if name not in places]:
        others = [repr(str(cell)) for cell in header if is_filled(cell) and not schema.find(cell)]
        hint = f" Columns that are no known field: {', '.join(others)}." if others else ""
        raise InputError(f"The table has no column for: {', '.join(missing)}.{hint}")
    return places


def _trimmed(cells: Sequence[object]) -> Sequence[object]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if is_filled(cell)), default=0)]


def _misfit(line: Line, header: Sequence[object], usual: int) -> str:
    """A line of the wrong length may have its values under the wrong names, even if its last cell is empty.

    Only a trailing separator on the header alone, or on the `usual` line, is harmless.
    """
    length, named = len(line.cells), len(_trimmed(header))
    if length == len(header) or length == usual >= named >= len(_trimmed(line.cells)):
        return ""
    return f"has {length} cells, but the header has {len(header)}."


def _id_place(header: Sequence[object]) -> int | None:
    keys = [name_key(cell or "") for cell in header]
    named = [keys.index(name) for name in _ID_NAMES if name in keys]
    return named[0] if named else 0 if keys[0] in ("", "unnamed0") else None


def _identifier(line: Line, at: int | None, row: int) -> str:
    cell = line.cells[at] if at is not None and is_filled(line.cells[at]) else row
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
