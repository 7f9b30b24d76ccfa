"""The numeric inputs that an estimator sees. Levels are encoded here and nowhere else."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from contest_core.schema import Array, Field, Frozen, Space


class Input(Frozen):
    """One input of an estimator, made from one column of the schema."""

    column: int
    #: The input's value for each level. Without it, the number or rank passes as it is.
    by_level: tuple[float, ...] | None = None
    #: Its value for a blank. None passes the blank on, as NaN.
    if_blank: float | None = None
    #: Special codes that count as blanks here.
    codes: tuple[float, ...] = ()
    #: Set for the indicator of one such code.
    indicates: float | None = None

    def of(self, values: Array) -> Array:
        if self.indicates is not None:
            return (values == self.indicates).astype(float)
        if self.codes:
            values = np.where(np.isin(values, self.codes), np.nan, values)
        blank = np.nan if self.if_blank is None else self.if_blank
        if self.by_level is None:
            return np.where(np.isnan(values), blank, values)
        return np.array([*self.by_level, blank])[np.where(np.isnan(values), -1, values).astype(np.intp)]


class Encoder(Frozen):
    inputs: tuple[Input, ...]

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(entry.column for entry in self.inputs))

    def transform(self, rows: Array) -> Array:
        encoded = np.empty((len(rows), len(self.inputs)))
        for at, entry in enumerate(self.inputs):
            encoded[:, at] = entry.of(rows[:, entry.column])
        return encoded


def one_hot(space: Space, columns: Iterable[int]) -> Encoder:
    """Numbers and ranks as they are, and an indicator for each special code and each unordered level seen."""
    inputs = []
    for column in columns:
        field = space.schema.fields[column]
        if field.has_order:
            inputs.append(Input(column=column, codes=field.kept_codes))
            inputs += [Input(column=column, indicates=code) for code in field.kept_codes]
            continue
        for level in space.seen[column]:
            indicator = tuple(float(position == level) for position in range(len(field.levels)))
            inputs.append(Input(column=column, by_level=indicator, if_blank=0))
        if len(space.known[column]) < len(space.rows):
            inputs.append(Input(column=column, by_level=(0.0,) * len(field.levels), if_blank=1))
    return Encoder(inputs=tuple(inputs))


def alphabetical(space: Space, columns: Iterable[int], table: str) -> Encoder:
    """Levels numbered in the alphabetical order of their labels, as scikit-learn's `LabelEncoder` does."""

    def numbers(field: Field, seen: Array) -> tuple[float, ...] | None:
        labels = [level.named.get(table, level.label) for level in field.levels]
        if all(label.isdigit() for label in labels):  # bands are numbers already
            return tuple(map(float, labels)) or None
        occurring = sorted(labels[int(position)] for position in seen)
        return tuple(float(bisect_left(occurring, label)) for label in labels)

    fields = space.schema.fields
    return Encoder(inputs=tuple(Input(column=c, by_level=numbers(fields[c], space.seen[c])) for c in columns))
