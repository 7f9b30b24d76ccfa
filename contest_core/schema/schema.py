"""All fields of a record, and how a record is encoded and its derived fields worked out."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from contest_core.errors import InputError, unknown
from contest_core.schema.fields import Array, Field, Value, name_key
from contest_core.schema.formula import Formula
from contest_core.schema.formula_reading import read_formula
from contest_core.schema.frozen import Frozen
from contest_core.wording import Text


class Schema(Frozen):
    fields: tuple[Field, ...]
    #: The name of the code table that the levels' labels come from.
    table: str = "default"
    #: The column that holds an application's id.
    identifier: str = ""

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    @cached_property
    def tables(self) -> tuple[str, ...]:
        others = {name for field in self.fields for level in field.levels for name in level.named}
        return (self.table, *sorted(others - {self.table}))

    @cached_property
    def _by_key(self) -> dict[str, Field]:
        return {name_key(f.label): f for f in self.fields} | {name_key(f.name): f for f in self.fields}

    def find(self, name: object) -> Field | None:
        """The field with this name or label, in any letter case or spacing."""
        return self._by_key.get(name_key(name))

    def __getitem__(self, name: str) -> Field:
        field = self.fields[self.names.index(name)] if name in self.names else self.find(name)
        if field is None:
            raise unknown("field", name, self.names)
        return field

    def column(self, name: str) -> int:
        return self.names.index(self[name].name)

    def encode(self, values: Mapping[str, Value]) -> Array:
        return self.derived(np.array([field.encode(values.get(field.name)) for field in self.fields]))

    def stated(self, name: str) -> Field:
        """The field, unless it is a derived one."""
        if (field := self[name]).formula:
            parts = [self.names[column] for column in self.parts([self.column(name)])]
            raise InputError(Text("fields.is-derived", name=field.name, parts=parts))
        return field

    def formula(self, text: str, *, two_valued: bool = False) -> Formula:
        key = (text, two_valued)
        if key not in self._read:
            formula = read_formula(text, self.fields, two_valued=two_valued)
            self._read[key] = formula.in_plain_floats() if any(f.plain_floats for f in self.fields) else formula
        return self._read[key]

    @cached_property
    def _read(self) -> dict[tuple[str, bool], Formula]:
        return {}

    @cached_property
    def formulas(self) -> dict[int, Formula]:
        """By the column of each derived field."""
        return {
            column: self.formula(field.formula, two_valued=field.two_valued)
            for column, field in enumerate(self.fields)
            if field.formula
        }

    def parts(self, columns: Iterable[int]) -> tuple[int, ...]:
        """The stated fields that these are, or are worked out from."""
        parts = list[int]()
        for column in columns:
            if column in self.formulas:
                parts += self.formulas[column].columns
            else:
                parts.append(column)
        return tuple(dict.fromkeys(parts))

    def derived(self, rows: Array) -> Array:
        """One record or several, with each derived field following its parts."""
        if self.formulas:
            rows = rows.copy("K")
        for column, formula in self.formulas.items():
            rows[..., column] = formula.of(rows)
        return rows

    def completed(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """With each derived field whose parts are all known."""
        known = [
            c for c, formula in self.formulas.items() if all(self.names[part] in values for part in formula.columns)
        ]
        if not known:
            return dict(values)
        point = self.encode(values)
        return {**values, **{self.names[column]: self.fields[column].decode(point[column]) for column in known}}

    def decode(self, point: Array) -> dict[str, Value]:
        return {field.name: field.decode(number) for field, number in zip(self.fields, point, strict=True)}

    def labelled(self, table: str) -> "Schema":
        """The same schema, showing the labels of another code table."""

        def relabel(field: Field) -> Field:
            levels = (level.model_copy(update={"label": level.named.get(table, level.label)}) for level in field.levels)
            return field.model_copy(update={"levels": tuple(levels)})

        if table == self.table:
            return self
        return Schema(fields=tuple(map(relabel, self.fields)), table=table, identifier=self.identifier)
