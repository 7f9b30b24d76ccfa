"""Read a table of people against a schema."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mode
from typing import TYPE_CHECKING

import numpy as np

from contest_core.datasets.deriving import disagree
from contest_core.datasets.files import fits, refuse_or_list, trimmed
from contest_core.datasets.lines import (
    HEADER_WITHIN,
    Line,
    first_filled,
    is_filled,
    is_second_header,
    starts_like_others,
    totals_label,
)
from contest_core.errors import InputError
from contest_core.schema import Applicant, Array, Schema, read_values
from contest_core.schema.cells import BLANKS, Spelling, as_text, readings
from contest_core.schema.fields import name_key
from contest_core.schema.settling import settle
from contest_core.wording import Text

if TYPE_CHECKING:
    import pandas as pd

_ID_NAMES = ("id", "applicantid", "applicationid", "application", "row")


@dataclass(frozen=True, eq=False)
class People:
    schema: Schema
    ids: list[str]
    rows: Array
    #: The fields that the table has.
    given: Collection[str]
    has_ids: bool = True
    #: The cells of the named columns that are no field.
    others: dict[str, list[object]] = field(default_factory=dict)
    #: One sentence for each row that was skipped, and for each derived figure that was not taken.
    skipped: Sequence[str] = ()
    #: The line that each person came from.
    lines: Sequence[int] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Applicant]:
        return map(self.applicant, range(len(self)))

    def applicant(self, at: int) -> Applicant:
        values = self.schema.decode(self.rows[at])
        known = [name for name in self.given if values[name] is not None or self.schema[name].takes_blank]
        return Applicant({name: values[name] for name in known}, self.ids[at])

    @staticmethod
    def of(schema: Schema, applicants: Sequence[Applicant]) -> "People":
        given = [name for name in schema.names if all(name in applicant.values for applicant in applicants)]
        rows = np.array([schema.encode(applicant.values) for applicant in applicants])
        return People(schema, [applicant.id for applicant in applicants], rows, given)


def frame_lines(frame: "pd.DataFrame") -> list[Line]:
    """A DataFrame as lines, with its index as the identifier unless it has an `id` column."""
    cells = frame.astype(object).where(frame.notna(), None).itertuples(name=None)
    return [Line(0, ["", *frame.columns]), *(Line(number, row) for number, row in enumerate(cells, 1))]


def read_people(
    lines: list[Line], schema: Schema, needed: Collection[str], table: str | None = None, *, skip_bad_rows: bool = False
) -> People:
    """Every line becomes an applicant or is named as a fault; none is dropped."""
    header, body = _header(lines, schema, needed)
    places = _places(header, schema, needed)
    id_at = id_place(header, schema)
    derived = {name: places.pop(name) for name in list(places) if schema[name].formula}
    body = [line for line in body if list(line.cells) != list(header)]  # pasted exports repeat it
    spare = []
    if body and is_second_header(header, body[0], body[1:]):
        spare.append(body.pop(0))
    numbered = _only_counts(header, body, id_at)
    body, nobody = _without_blank_rows(body, schema, {name: places[name] for name in needed})
    while _ends_in_totals(header, body, schema, id_at):
        nobody.append(Text("tables.skipped-totals-of-people", line=body.pop().number))
    if not body:
        raise InputError(*nobody, Text("tables.no-applicants"))
    usual = mode(len(line.cells) for line in body)
    faults: dict[int, list[str]] = {
        row: [Text("tables.row-misfit", row=row, line=line.number, n=len(line.cells), header=len(header))]
        for row, line in enumerate(body)
        if not fits(line, header, usual)
    }
    fitting = [row for row in range(len(body)) if row not in faults]
    spelling = settle(schema, {name: [body[row].cells[at] for row in fitting] for name, at in places.items()}, table)
    rows = np.full((len(body), len(schema.fields)), np.nan)
    for name, at in places.items():
        known: dict[object, float] = {}
        column = rows[:, schema.column(name)]
        need = {name}.intersection(needed)
        for row in fitting:
            try:
                cell = body[row].cells[at]
                if cell not in known:
                    value = read_values(schema, {name: cell}, needed=need, spelling=spelling).get(name)
                    known[cell] = schema[name].encode(value)
                column[row] = known[cell]
            except InputError as error:
                fault = Text("tables.in-row", row=row, line=body[row].number, faults=error.problems)
                faults.setdefault(row, []).append(fault)
    rows = schema.derived(rows)
    for row, beyond in _unscored(schema, rows, [row for row in fitting if row not in faults], places):
        faults.setdefault(row, []).append(Text("tables.in-row", row=row, line=body[row].number, faults=[beyond]))
    notes = list(_stale(schema, body, fitting, derived, rows, spelling))
    problems = [fault for row in sorted(faults) for fault in faults[row]]
    kept = [row for row in fitting if row not in faults]
    skipped = refuse_or_list(problems, skip_bad_rows and bool(kept))
    skipped += [Text("tables.skipped-header", line=line.number) for line in spare]
    others = {
        str(name).strip(): [body[row].cells[at] for row in kept]
        for at, name in enumerate(header)
        if is_filled(name) and at not in (*places.values(), *derived.values(), id_at)
    }
    ids = [_identifier(body[row], id_at, row) for row in kept]
    given = [name for at, name in enumerate(schema.names) if all(schema.names[p] in places for p in schema.parts([at]))]
    has_ids = not (numbered or _only_counts(header, body, id_at))
    return People(
        schema, ids, rows[kept], given, has_ids, others, skipped + nobody + notes, [body[row].number for row in kept]
    )


def _unscored(schema: Schema, rows: Array, sound: list[int], given: Collection[str]) -> Iterator[tuple[int, str]]:
    """The rows in which a derived field comes to a value that the model cannot score."""
    for column in schema.formulas:
        derived = schema.fields[column]
        if not derived.unscored or any(schema.names[part] not in given for part in schema.parts([column])):
            continue
        for row in sound:
            try:
                derived.require_scored(rows[row, column])
            except InputError as error:
                yield row, error.problems[0]


def _stale(
    schema: Schema, body: list[Line], fitting: list[int], places: dict[str, int], rows: Array, spelling: Spelling
) -> Iterator[str]:
    """A word on each column of a derived field that its own parts contradict."""
    for name, at in places.items():
        read = (readings(as_text(body[row].cells[at]), spelling.decimal_marks, schema[name].unit) for row in fitting)
        given = np.array([found.get(".", found.get(",", np.nan)) for found in read])
        if len(wrong := np.flatnonzero(disagree(given, rows[fitting, schema.column(name)]))):
            yield Text("formulas.stale", name=name, n=len(wrong), line=body[fitting[wrong[0]]].number)


def _without_blank_rows(body: list[Line], schema: Schema, places: dict[str, int]) -> tuple[list[Line], list[str]]:
    """A footer, a subheading or a row of units would pass for a person of whom nothing is known."""
    blanks = {at: BLANKS - set(map(as_text, schema[name].codes)) for name, at in places.items()}
    kept = []
    notes = list[str]()
    for line in body:
        if blanks and all(at < len(line.cells) and as_text(line.cells[at]) in blanks[at] for at in blanks):
            notes.append(Text("tables.skipped-blank-row", line=line.number))
        else:
            kept.append(line)
    return kept, notes


def _only_counts(header: Sequence[object], body: list[Line], id_at: int | None) -> bool:
    """An index without a name, which runs from 0 or 1, tells nobody apart from those in another file."""
    if id_at is None or name_key(header[id_at] or "") not in ("", "unnamed0", "row"):
        return id_at is None
    cells = [as_text(cell) for line in body for cell in line.cells[id_at : id_at + 1]]
    return any(cells == list(map(str, range(start, start + len(cells)))) for start in (0, 1))


def _ends_in_totals(header: Sequence[object], body: list[Line], schema: Schema, id_at: int | None) -> bool:
    if not (label := totals_label(body)):
        return False
    at = first_filled(body[-1])
    if at < len(header) and (found := schema.find(header[at])):
        return not any(label in (name_key(level.code), name_key(level.label)) for level in found.levels)
    return at == id_at or not starts_like_others(body)


def _header(lines: list[Line], schema: Schema, needed: Collection[str]) -> tuple[Sequence[object], list[Line]]:
    """The line that names most fields. A table without one must hold all fields, in the schema's order."""
    named = [sum(schema.find(cell) is not None for cell in line.cells) for line in lines[:HEADER_WITHIN]]
    if max(named) >= min(2, len(needed) or len(schema.fields)):
        at = named.index(max(named))
        return lines[at].cells, lines[at + 1 :]
    stated = [field.name for field in schema.fields if not field.formula]
    spare = len(trimmed(lines[0].cells)) - len(stated)
    if spare in (0, 1):  # one more is the outcome
        return [*stated, *[""] * spare], lines
    raise InputError(Text("tables.no-header", names=stated))


def _places(header: Sequence[object], schema: Schema, needed: Collection[str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, cell in enumerate(header):
        if (found := schema.find(cell)) and places.setdefault(found.name, at) != at:
            raise InputError(Text("tables.column-twice", field=found.name))
    if missing := [name for name in needed if name not in places]:
        others = [str(cell) for cell in header if is_filled(cell) and not schema.find(cell)]
        if others:
            raise InputError(Text("tables.columns-unknown", missing=missing, others=others))
        raise InputError(Text("tables.columns-missing", missing=missing, others=others))
    return places


def id_place(header: Sequence[object], schema: Schema) -> int | None:
    keys = [name_key(cell or "") for cell in header]
    usual = [name for name in _ID_NAMES if not schema.find(name)]
    names = [name for name in (name_key(schema.identifier), *usual) if name and name in keys]
    if names:
        return keys.index(names[0])
    if keys and keys[0] in ("", "unnamed0"):
        return 0
    return None


def _identifier(line: Line, at: int | None, row: int) -> str:
    if at is None or not is_filled(line.cells[at]):
        return str(row)
    return identifier_text(line.cells[at])


def identifier_text(cell: object) -> str:
    """A column of whole numbers is often saved with decimals, as 7000.0."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return re.sub(r"^([1-9][0-9]*)\.0$", r"\1", str(cell).strip())
