"""What a record holds: its fields, their legal values, and their names in plain words."""

import math
import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias
from unicodedata import normalize

import numpy as np
import pydantic
from numpy.typing import NDArray

from contest_core.errors import InputError, unknown
from contest_core.schema.formula import Formula
from contest_core.schema.frozen import Frozen, Translatable
from contest_core.wording import Label, Text

#: A number, a level's code, or None for a blank.
Value: TypeAlias = int | float | str | None
#: Records in bulk: one column for each field, levels as their position, blanks as NaN.
Array: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]


def name_key(name: object) -> str:
    """Make `Credit Amount`, `credit_amount` and `creditAmount` the same name."""
    return re.sub(r"[\W_]+", "", normalize("NFC", str(name).casefold()))


class Level(Frozen):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    code: str
    label: Translatable
    #: The level's name in other code tables, by table.
    named: dict[str, Translatable] = {}
    #: Further spellings that belong to the same table as `label`.
    aliases: tuple[str, ...] = ()

    def __hash__(self) -> int:
        return hash(self.code)


class Field(Frozen):
    name: str
    label: Translatable
    kind: Literal["number", "ordered", "unordered"]
    levels: tuple[Level, ...] = ()
    minimum: float = -1e12
    maximum: float = 1e12
    decimals: int = pydantic.Field(default=0, ge=0, le=9)
    unit: Translatable = ""
    #: The unit that the lender's tables write beside the numbers, which is read whatever `unit` becomes.
    written_unit: str = ""
    #: How to say a step up and a step down, as in "a longer duration".
    more: Translatable = Label("higher")
    less: Translatable = Label("lower")
    note: Translatable = ""
    may_be_blank: bool = False
    #: A number that the lender's tables hold in place of a blank.
    unknown_code: float | None = None
    #: Further such numbers.
    other_codes: tuple[float, ...] = ()
    #: Numbers that each say something of their own, such as "no record". Any that is not listed above stays as it is.
    special: tuple[Level, ...] = ()
    #: Set for a field that is worked out from others, and that nobody can state or change by itself.
    formula: str = ""
    #: The limits that were only seen to hold in past rows. They guide searches, and refuse nobody's record.
    inferred: tuple[Literal["bounds", "decimals", "filled"], ...] = ()
    #: For the next model: shown to it, held back as evidence, or only kept in the record.
    use: Literal["model", "evidence", "record"] = "model"
    protected: bool = False
    #: Whether the field bears on repayment, and is no mere correlate.
    relevant: bool = True
    #: How a person can change it, if at all, and (for levels) into what.
    change: Literal["up", "down", "any"] | None = None
    change_to: tuple[str, ...] | None = None
    #: For a number that only time raises: by how much in a year.
    per_year: float = pydantic.Field(default=0, ge=0)

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        if (self.kind == "number") == bool(self.levels):
            raise ValueError(Text("fields.levels-misfit", name=self.name))
        if len(set(self.codes)) < len(self.codes):
            raise ValueError(Text("fields.code-twice", name=self.name))
        if strangers := set(self.change_to or ()) - set(self.codes):
            raise ValueError(Text("fields.change-to-unknown", name=self.name, code=strangers.pop()))
        if (self.levels and (self.formula or self.special)) or (self.formula and (self.special or self.special_codes)):
            raise ValueError(Text("fields.number-only", name=self.name))
        if not all(re.fullmatch(r"-?\d{1,15}(\.\d+)?", level.code) for level in self.special):
            raise ValueError(Text("fields.special-no-number", name=self.name))
        if self.minimum > self.maximum:
            raise ValueError(Text("fields.limits-crossed", name=self.name))
        return self

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(level.code for level in self.levels)

    @property
    def has_order(self) -> bool:
        return self.kind != "unordered"

    @property
    def should_matter(self) -> bool:
        return self.relevant and not self.protected

    @property
    def takes_blank(self) -> bool:
        """Whether a record is accepted with a blank here."""
        return self.may_be_blank or "filled" in self.inferred

    @property
    def special_codes(self) -> tuple[float, ...]:
        return () if self.unknown_code is None else (self.unknown_code, *self.other_codes)

    @property
    def kept_codes(self) -> tuple[float, ...]:
        """The special codes that a record holds as they are. They are no amounts, so nothing moves along them."""
        return tuple(code for level in self.special if (code := float(level.code)) not in self.special_codes)

    @property
    def named(self) -> tuple[Level, ...]:
        """All values that can have a label."""
        alone = [str(self.decode(code)) for code in self.special_codes[:1] if not (self.other_codes or self.special)]
        return self.levels or self.special or tuple(Level(code=code, label=code) for code in alone)

    def numbers(self, values: Any) -> Any:
        """With a blank in place of each special code."""
        return np.where(np.isin(values, self.kept_codes), np.nan, values) if self.special else values

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest encoded value."""
        return (0, len(self.levels) - 1) if self.levels else (self.minimum, self.maximum)

    @property
    def step(self) -> float:
        return 10.0**-self.decimals

    def floor(self, values: Any) -> Any:
        """The largest legal value at or below each of `values`."""
        nearest = np.round(values, self.decimals)
        return np.round(nearest - self.step * (nearest > values), self.decimals)

    def ceil(self, values: Any) -> Any:
        return 0.0 - self.floor(-np.asarray(values))

    def grid(self, low: float, high: float, most: int) -> Array:
        """The legal values from `low` to `high`, thinned evenly if there are more than `most`."""
        low = self.ceil(max(low, self.bounds[0]))
        high = self.floor(min(high, self.bounds[1]))
        count = max(0, min(most, round((high - low) / self.step) + 1))
        return np.round(np.linspace(low, high, count), self.decimals)

    def encode(self, value: Value) -> float:
        if value is None:
            return math.nan
        return float(self.codes.index(str(value))) if self.levels else float(value)

    def decode(self, number: float) -> Value:
        if math.isnan(number):
            return None
        if self.levels:
            return self.levels[int(number)].code
        return int(number) if float(number).is_integer() else float(number)

    def show(self, value: Value, beside: Value = None, *, with_unit: bool = True) -> str:
        """A value in plain words. A number keeps the decimals of a change, and any that tell it from `beside`."""
        code = self.unknown_code if value is None and not self.other_codes else value
        named = next((level for level in self.special if float(level.code) == code), None)
        if named and named.label != named.code:
            return named.label
        if named and value is not None:
            return Text("fields.special", code=named.code)
        if value is None:
            return Text("fields.blank" if self.unknown_code is None else "fields.unknown")
        if self.levels:
            return self.levels[self.codes.index(str(value))].label
        return self.amount(float(value), beside, with_unit=with_unit)

    def amount(self, number: float, beside: Value = None, *, with_unit: bool = True) -> str:
        others = {0.0, float(beside or 0)} - {number}
        enough = (n for n in range(max(self.decimals, 2), 17) if all(round(number, n) != round(o, n) for o in others))
        whole, _, part = f"{abs(number):,.{next(enough, 17)}f}".rstrip("0").partition(".")
        sign = "-" * (number < 0)
        leads = self.unit.endswith(("$", "£", "¥", "₹"))
        digits = f"{whole}.{part.ljust(2 if leads else 0, '0')}" if part else whole
        if leads:
            return Text("fields.money", sign=sign, unit=self.unit, digits=digits)
        return Text(
            "fields.amount" if self.unit and with_unit else "common.number", digits=sign + digits, unit=self.unit
        )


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

    def formula(self, text: str) -> Formula:
        from contest_core.schema.formula_reading import read_formula

        if text not in self._read:
            self._read[text] = read_formula(text, self.fields)
        return self._read[text]

    @cached_property
    def _read(self) -> dict[str, Formula]:
        return {}

    @cached_property
    def formulas(self) -> dict[int, Formula]:
        """By the column of each derived field."""
        return {column: self.formula(field.formula) for column, field in enumerate(self.fields) if field.formula}

    def parts(self, columns: Iterable[int]) -> tuple[int, ...]:
        """The stated fields that these are, or are worked out from."""
        each = (self.formulas[column].columns if column in self.formulas else [column] for column in columns)
        return tuple(dict.fromkeys(part for parts in each for part in parts))

    def derived(self, rows: Array) -> Array:
        """One record or several, with each derived field following its parts."""
        rows = rows.copy("K") if self.formulas else rows
        for column, formula in self.formulas.items():
            rows[..., column] = formula.of(rows)
        return rows

    def completed(self, values: Mapping[str, Value]) -> dict[str, Value]:
        """With each derived field whose parts are all known."""
        known = [
            c for c, formula in self.formulas.items() if all(self.names[part] in values for part in formula.columns)
        ]
        point = self.encode(values) if known else np.empty(0)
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
