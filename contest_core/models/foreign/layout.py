"""How a lender's model wants its table: which column comes from which field, and in which spelling."""

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from contest_core.models.foreign.adapters import Foreign
from contest_core.schema import Array, Field, Frozen, Schema

Cell = bool | int | float | str | None


class InputColumn(Frozen):
    name: str
    field: str
    #: Set for a one-hot column: its level's code, or empty for a blank.
    level: str | None = None
    #: What the model gets for each level. None is a blank. Without them, `level` and the layout's `dress` decide.
    values: tuple[Cell, ...] | None = None
    #: What it gets for a blank, if that is not NaN or the field's code for unknown.
    blank: Cell = None
    #: Whether a blank is Python's None, which an encoder tells from NaN.
    blank_is_none: bool = False
    #: Whether the field's code for unknown is a blank to the model too.
    without_code: bool = False
    category: bool = False


class Layout(Frozen):
    columns: tuple[InputColumn, ...]
    #: Without names, the model gets a bare array.
    named: bool = True
    #: The code table whose labels the model knows, if it does not know the codes.
    table: str | None = None
    #: Which fields of levels it gets as pandas categories, or as text although they are digits.
    dress: Literal["plain", "text categories", "categories", "text"] = "plain"
    #: A number that the model takes for a blank, in any column.
    missing: float | None = None
    #: Whether repayment is the model's second class.
    second_is_good: bool = True

    def frame(self, schema: Schema, rows: Array) -> Any:
        import pandas as pd

        cells = {c.name: self._cells(c, schema[c.field], rows[:, schema.column(c.field)]) for c in self.columns}
        if self.missing is not None:
            cells = {
                column.name: given if column.category else np.where(given == self.missing, np.nan, given)
                for column, given in zip(self.columns, cells.values(), strict=True)
            }
        return pd.DataFrame(cells) if self.named else pd.DataFrame(cells).to_numpy()

    def _cells(self, column: InputColumn, field: Field, values: Array) -> Any:
        import pandas as pd

        if column.values is not None:
            return _spelled(column, column.values, values)
        if column.level is not None:
            return (values == field.encode(column.level) if column.level else np.isnan(values)).astype(float)
        if not field.levels:
            blank: Any = field.unknown_code if column.blank is None and not column.without_code else column.blank
            values = values if blank is None else np.where(np.isnan(values), blank, values)
            return pd.Categorical(values) if column.category else values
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


def _spelled(column: InputColumn, levels: tuple[Cell, ...], values: Array) -> Any:
    import pandas as pd

    known: list[Any] = [*levels, column.blank]
    table = np.array([np.nan if cell is None and not column.blank_is_none else cell for cell in known], object)
    cells = pd.Series(table[np.where(np.isnan(values), -1, values).astype(np.intp)], dtype=object)
    if column.category:
        return cells.astype(pd.CategoricalDtype(sorted(set(known) - {None})))
    return cells if any(isinstance(cell, str) for cell in known) else cells.infer_objects()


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
