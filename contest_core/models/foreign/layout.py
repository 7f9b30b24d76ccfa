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
    #: The special codes that it gets as it would a blank.
    blanked: tuple[float, ...] = ()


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

    def cells(self, schema: Schema, rows: Array) -> dict[str, Any]:
        """By the name of each column."""
        cells = {}
        for column in self.columns:
            given = self._cells(column, schema[column.field], rows[:, schema.column(column.field)])
            if self.missing is not None and not column.category:
                given = np.where(given == self.missing, np.nan, given)
            cells[column.name] = given
        return cells

    def frame(self, schema: Schema, rows: Array) -> Any:
        import pandas as pd

        table = pd.DataFrame(self.cells(schema, rows))
        return table if self.named else table.to_numpy()

    def _cells(self, column: InputColumn, field: Field, values: Array) -> Any:
        if column.values is not None:
            return _spelled(column, column.values, values)
        if column.level:
            return (values == field.encode(column.level)).astype(float)
        if column.level is not None:
            return np.isnan(values).astype(float)
        if field.levels:
            return self._dressed(field, values)
        return _numbers(column, field, values)

    def _dressed(self, field: Field, values: Array) -> Any:
        import pandas as pd

        raw: list[Any] = level_names(field, self.table)
        if self.dress != "text" and all(re.fullmatch(r"-?[\d.]*\d|True|False", code) for code in raw):
            raw = list(map(_as_pandas_reads, raw))
        cells = _looked_up([*raw, np.nan], values)
        is_text = isinstance(raw[0], str)
        if self.dress == "categories" or (self.dress == "text categories" and is_text):
            return cells.astype(pd.CategoricalDtype(sorted(raw)))
        if is_text:
            return cells
        return cells.infer_objects()


def level_names(field: Field, table: str | None) -> list[str]:
    """The labels in a code table, or without one the codes."""
    if table:
        return [level.named.get(table, level.label) for level in field.levels]
    return [level.code for level in field.levels]


def _as_pandas_reads(code: str) -> Cell:
    if "." in code:
        return float(code)
    if code.isalpha():
        return code == "True"
    return int(code)


def _numbers(column: InputColumn, field: Field, values: Array) -> Any:
    import pandas as pd

    if column.blanked:
        values = np.where(np.isin(values, column.blanked), np.nan, values)
    blank: Any = column.blank
    if blank is None and not column.without_code:
        blank = field.unknown_code
    if blank is not None:
        values = np.where(np.isnan(values), blank, values)
    if column.category:
        return pd.Categorical(values)
    return values


def _looked_up(cells: list[Any], values: Array) -> Any:
    """Each level's cell. The last cell is that of a blank."""
    import pandas as pd

    places = np.where(np.isnan(values), -1, values).astype(np.intp)
    return pd.Series(np.array(cells, object)[places], dtype=object)


def _spelled(column: InputColumn, levels: tuple[Cell, ...], values: Array) -> Any:
    import pandas as pd

    known: list[Any] = [*levels, column.blank]
    cells = _looked_up([np.nan if cell is None and not column.blank_is_none else cell for cell in known], values)
    if column.category:
        return cells.astype(pd.CategoricalDtype(sorted(set(known) - {None})))
    if any(isinstance(cell, str) for cell in known):
        return cells
    return cells.infer_objects()


@dataclass(frozen=True, eq=False)
class ForeignModel:
    """A black box that scores the schema's rows."""

    foreign: Foreign
    layout: Layout
    schema: Schema
    columns: tuple[int, ...] = ()
    fingerprint: str = ""

    @property
    def is_costly(self) -> bool:
        """A function may ask a service."""
        return self.foreign.kind == "function"

    def score(self, rows: Array) -> Array:
        if not len(rows):
            return np.empty(0)
        second = np.asarray(self.foreign.predict(self.layout.frame(self.schema, rows)), float)
        if self.layout.second_is_good:
            return second
        return 1 - second
