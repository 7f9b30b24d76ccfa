"""Settle the conventions of a whole file from all its cells."""

from collections.abc import Iterable, Mapping

from contest_core.errors import InputError, unknown
from contest_core.schema.cells import Spelling, as_text, field_readings, level_code, number_fault
from contest_core.schema.fields import Field
from contest_core.schema.schema import Schema
from contest_core.wording import Text


def settle(schema: Schema, columns: Mapping[str, Iterable[object]], table: str | None = None) -> Spelling:
    """Work out one code table and decimal mark from all cells, since a single cell can fit several."""
    if table is not None and table not in schema.tables:
        raise unknown("table", table, schema.tables)
    fits = dict.fromkeys([table] if table else schema.tables, 0)
    marks: set[str] = set()
    unsettled: list[tuple[Field, list[str]]] = []
    for name, cells in columns.items():
        field = schema[name]
        own = set[str]()
        texts = [as_text(cell) for cell in dict.fromkeys(cell for cell in cells if isinstance(cell, str))]
        for text in set(texts):
            if field.levels:
                for candidate in fits:
                    fits[candidate] += level_code(field, text, candidate) is not None
            elif len(found := field_readings(field, text, ".,")) == 1:
                own.update(found)
        marks |= own
        if not (own or field.levels or field.decimals):
            unsettled.append((field, texts))
    if len(marks) == 1:
        [mark] = marks
        if doubts := list(filter(None, (_doubt(field, texts, mark) for field, texts in unsettled))):
            raise InputError(*doubts)
    best = tuple(name for name, count in fits.items() if count == max(fits.values()))
    if len(marks) == 1:
        return Spelling(best, marks.pop())
    return Spelling(best)


def _doubt(field: Field, texts: list[str], mark: str) -> str:
    """The other columns' decimal mark does not settle 27.900 in a field of whole numbers."""
    for text in texts:
        read = field_readings(field, text, ".,")
        if len(read) == 2 and not read[mark].is_integer() and not number_fault(field, max(read.values(), key=abs)):
            either = map(field.decode, sorted(read.values()))
            return Text("fields.column-ambiguous", field=field.name, cell=text, either=either, mark=mark)
    return ""
