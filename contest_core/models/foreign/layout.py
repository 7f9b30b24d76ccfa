"""How a lender's model wants its table: which column comes from which field, and in which spelling."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from contest_core.errors import InputError
from contest_core.models.foreign.formats import Foreign
from contest_core.schema import Array, Field, Frozen, Schema
from contest_core.schema.fields import name_key


class Column(Frozen):
    name: str
    field: str
    #: Set for a one-hot column: its level's code, or empty for a blank.
    level: str | None = None


class Layout(Frozen):
    columns: tuple[Column, ...]
    #: Without names, the model gets a bare array.
    named: bool = True
    #: The code table whose labels the model knows, if it does not know the codes.
    table: str | None = None
    #: Which fields of levels it gets as pandas categories, or as text although they are digits.
    dress: Literal["plain", "text categories", "categories", "text"] = "plain"
    #: Whether repayment is the model's second class.
    second_is_good: bool = True

    def frame(self, schema: Schema, rows: Array) -> Any:
        import pandas as pd

        cells = {c.name: self._cells(c, schema[c.field], rows[:, schema.column(c.field)]) for c in self.columns}
        return pd.DataFrame(cells) if self.named else pd.DataFrame(cells).to_numpy()

    def _cells(self, column: Column, field: Field, values: Array) -> Any:
        import pandas as pd

        if column.level is not None:
            return (values == field.encode(column.level) if column.level else np.isnan(values)).astype(float)
        if not field.levels:
            return values if field.unknown_code is None else np.where(np.isnan(values), field.unknown_code, values)
        raw: list[Any] = [
            level.named.get(self.table, level.label) if self.table else level.code for level in field.levels
        ]
        if self.dress != "text" and all(re.fullmatch(r"-?[\d.]*\d|True|False", code) for code in raw):
            raw = [float(code) if "." in code else code == "True" if code.isalpha() else int(code) for code in raw]
        places = np.where(np.isnan(values), -1, values).astype(np.intp)
        cells = pd.Series(np.array([*raw, np.nan], object)[places], dtype=object)
        if self.dress == "categories" or (self.dress == "text categories" and isinstance(raw[0], str)):
            return cells.astype(pd.CategoricalDtype(sorted(raw)))
        return cells if isinstance(raw[0], str) else cells.infer_objects()


@dataclass(frozen=True, eq=False)
class ForeignModel:
    """A black box that scores the schema's rows."""

    foreign: Foreign
    layout: Layout
    schema: Schema
    columns: tuple[int, ...] = ()
    fingerprint: str = ""

    def score(self, rows: Array) -> Array:
        if not len(rows):
            return np.empty(0)
        second = np.asarray(self.foreign.predict(self.layout.frame(self.schema, rows)), float)
        return second if self.layout.second_is_good else 1 - second


def layouts(foreign: Foreign, schema: Schema, notes: list[str]) -> Iterator[Layout]:
    """The ways that the model might want its table, likeliest first."""
    inputs = foreign.inputs
    if isinstance(inputs, list):
        columns = [column for name in inputs if (column := _column(name, schema))]
        if strangers := [name for name in inputs if name not in [column.name for column in columns]]:
            notes.append(f"The model names inputs that are no field: {', '.join(strangers[:10])}.")
        if not columns:
            raise InputError(notes[-1], f"The fields are: {', '.join(schema.names)}.")
    else:
        fields = [field for field in schema.fields if inputs in (None, len(schema.fields)) or field.use == "model"]
        if inputs not in (None, len(fields)):
            raise InputError(
                f"The model takes {inputs} unnamed inputs, and the data has {len(schema.fields)} fields. Train it on a "
                "DataFrame, or in a pipeline that does the encoding."
            )
        columns = [Column(name=field.name, field=field.name) for field in fields]
        if inputs:
            notes.append("The model does not name its inputs, so it gets the fields in the order of the table.")
    for table in (None, *(schema.tables if len(schema.tables) > 1 else ())):
        for dress in ("plain", "text categories", "categories", "text"):
            chosen = {"columns": columns, "named": not isinstance(inputs, int), "table": table, "dress": dress}
            yield Layout.model_validate(chosen)


def _column(name: str, schema: Schema) -> Column | None:
    """A field by its name, or one of its levels as `pandas.get_dummies` names it."""
    if field := schema.find(name):
        return Column(name=name, field=field.name)
    dummies = [(field, code) for field in schema.fields if field.levels for code in (*field.codes, "")]
    for spell in (str, name_key):
        for field, code in dummies:
            if spell(name) in (spell(f"{field.name}_{code or 'nan'}"), spell(f"{field.name}_{code}.0")):
                return Column(name=name, field=field.name, level=code)
    return None
