"""One person's record, checked against the schema."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from contest_core.errors import InputError
from contest_core.schema.cells import Spelling, read_cell
from contest_core.schema.fields import Value
from contest_core.schema.schema import Schema
from contest_core.schema.settling import settle
from contest_core.wording import Text


@dataclass(frozen=True)
class Applicant:
    """`values` leaves out fields that are not known; None is a field that the record holds as blank."""

    values: Mapping[str, Value]
    id: str = ""
    #: Its row in the data set, if it is a past borrower.
    row: int | None = None

    def changed(self, changes: Mapping[str, Value]) -> "Applicant":
        return Applicant({**self.values, **changes}, self.id, self.row)


def read_values(
    schema: Schema,
    cells: Mapping[str, object],
    *,
    needed: Collection[str] | None = None,
    table: str | None = None,
    spelling: Spelling | None = None,
) -> dict[str, Value]:
    """Check every cell, and report all faults at once.

    With `needed`, the cells are somebody's record, and the other fields may be left empty. A derived field
    follows its parts, whatever its own cell says.
    """
    if not hasattr(cells, "items"):
        raise InputError(Text("notebook.not-values"))
    known = {name: cell for name, cell in cells.items() if schema.find(name)}
    spelling = spelling or settle(schema, {name: [cell] for name, cell in known.items()}, table)
    values: dict[str, Value] = {}
    problems: list[str] = []
    absent = [name for name in needed or () if name not in {schema[given].name for given in known}]
    for name, cell in [*cells.items(), *((name, None) for name in absent)]:
        try:
            field = schema.stated(name) if needed is None else schema[name]
            if field.formula:
                continue
            if field.name in values:
                raise InputError(Text("fields.given-twice", field=field.name))
            value = read_cell(field, cell, spelling, on_record=needed is not None)
            if value is not None:
                field.require_scored(field.encode(value))
            stated = field.name in (needed or ()) and name not in absent
            blank_counts = field.may_be_blank or (stated and field.takes_blank)
            if value is not None or blank_counts:
                values[field.name] = value
            elif needed is None or field.name in needed:
                raise InputError(Text("fields.value-needed", field=field.name))
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(*problems)
    if needed is not None:
        values = schema.completed(values)
        for name in values.keys() & {field.name for field in schema.fields if field.formula}:
            schema[name].require_scored(schema[name].encode(values[name]))
    return values


def read_applicant(
    schema: Schema, cells: Mapping[str, object], needed: Collection[str], table: str | None = None
) -> Applicant:
    return Applicant(read_values(schema, cells, needed=needed, table=table))
