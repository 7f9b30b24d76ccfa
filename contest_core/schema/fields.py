"""One field of a record: its legal values, and their names in plain words."""

import math
import re
from typing import Any, Final, Literal, Self, TypeAlias
from unicodedata import normalize

import numpy as np
import pydantic
from numpy.typing import NDArray

from contest_core.errors import InputError
from contest_core.schema.frozen import Frozen, Translatable
from contest_core.wording import Label, Text

#: A number, a level's code, or None for a blank.
Value: TypeAlias = int | float | str | None
#: Records in bulk: one column for each field, levels as their position, blanks as NaN.
Array: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
#: The units whose singular is known.
_TIME_UNITS: Final = ("hours", "days", "weeks", "months", "years")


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


class StatedReason(Frozen):
    """How a notice words it that a field counted against somebody. Fields with one code give one reason."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    #: `high`, `low`, `blank`, or the code of a level or special value. Empty is any other amount or level.
    when: str = ""
    code: str = ""
    text: Translatable


class Unscored(Frozen):
    """The values of a field that a scorecard has no points for."""

    #: Each from its lowest number to its highest.
    stretches: tuple[tuple[float, float], ...] = ()
    #: For a derived field. Whether any other takes a blank is in the field itself.
    blank: bool = False

    def holds(self, number: float) -> bool:
        if math.isnan(number):
            return self.blank
        return any(low <= number <= high for low, high in self.stretches)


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
    reasons: tuple[StatedReason, ...] = ()
    may_be_blank: bool = False
    #: A number that the lender's tables hold in place of a blank.
    unknown_code: float | None = None
    #: Further such numbers.
    other_codes: tuple[float, ...] = ()
    #: Numbers that each say something of their own, such as "no record". Any that is not listed above stays as it is.
    special: tuple[Level, ...] = ()
    #: Set for a field that is worked out from others, and that nobody can state or change by itself.
    formula: str = ""
    #: Whether `not` holds wherever its comparison does not, and so on a blank, as in the first stored formulas.
    two_valued: bool = False
    #: Whether formulas keep the noise of binary fractions, as the first stored ones did. All fields or none have it.
    plain_floats: bool = False
    #: Set by the model in use, and no part of a description.
    unscored: Unscored | None = pydantic.Field(default=None, exclude=True)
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
    #: Whether it is a term of the loan, such as its amount, which the lender could offer otherwise.
    loan_term: bool = False
    #: The marks above as the lender last confirmed them: see `datasets.confirmation`.
    confirmed: str = ""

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
    def runs_with_time(self) -> bool:
        return self.per_year > 0 and not (self.levels or self.formula)

    @property
    def takes_blank(self) -> bool:
        """Whether a record is accepted with a blank here."""
        return self.may_be_blank or "filled" in self.inferred

    @property
    def special_codes(self) -> tuple[float, ...]:
        if self.unknown_code is None:
            return ()
        return (self.unknown_code, *self.other_codes)

    @property
    def kept_codes(self) -> tuple[float, ...]:
        """The special codes that a record holds as they are. They are no amounts, so nothing moves along them."""
        return tuple(code for level in self.special if (code := float(level.code)) not in self.special_codes)

    @property
    def named(self) -> tuple[Level, ...]:
        """All values that can have a label."""
        if self.levels or self.special:
            return self.levels or self.special
        if self.unknown_code is None or self.other_codes:
            return ()
        code = str(self.decode(self.unknown_code))
        return (Level(code=code, label=code),)

    def without(self, unscored: Unscored) -> "Field":
        """For a model that cannot score these values. The bounds shrink, so that no search goes beyond its edges."""
        lowest = self.minimum
        highest = self.maximum
        for low, high in unscored.stretches:
            if low <= lowest <= high < highest:
                lowest = float(self.ceil(math.nextafter(high, math.inf)))
            elif lowest < low <= highest <= high:
                highest = float(self.floor(math.nextafter(low, -math.inf)))
        return self.model_copy(update={"unscored": unscored, "minimum": lowest, "maximum": highest})

    def require_scored(self, number: float) -> None:
        if self.unscored and self.unscored.holds(number):
            raise InputError(Text("fields.unscored", field=self.name, value=self.show(self.decode(number))))

    def numbers(self, values: Any) -> Any:
        """With a blank in place of each special code."""
        if self.special:
            return np.where(np.isin(values, self.kept_codes), np.nan, values)
        return values

    @property
    def bounds(self) -> tuple[float, float]:
        """The lowest and highest encoded value."""
        if self.levels:
            return (0, len(self.levels) - 1)
        return (self.minimum, self.maximum)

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
        if self.levels:
            return float(self.codes.index(str(value)))
        return float(value)

    def decode(self, number: float) -> Value:
        if math.isnan(number):
            return None
        if self.levels:
            return self.levels[int(number)].code
        if float(number).is_integer():
            return int(number)
        return float(number)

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
        apart = (n for n in range(max(self.decimals, 2), 17) if all(round(number, n) != round(o, n) for o in others))
        enough = (n for n in apart if not _passes_for_round(number, n))
        whole, _, part = f"{abs(number):,.{next(enough, 17)}f}".rstrip("0").partition(".")
        sign = "-" if number < 0 else ""
        unit_leads = self.unit.endswith(("$", "£", "¥", "₹"))
        if part and unit_leads:
            part = part.ljust(2, "0")
        digits = f"{whole}.{part}".removesuffix(".")
        if unit_leads:
            return Text("fields.money", sign=sign, unit=self.unit, digits=digits)
        if digits == "1" and with_unit:
            for unit in _TIME_UNITS:
                if self.unit.casefold() == unit:
                    return Text(f"fields.one-of.{unit}", digits=sign + digits)
        if self.unit and with_unit:
            return Text("fields.amount", digits=sign + digits, unit=self.unit)
        return Text("common.number", digits=sign + digits, unit=self.unit)


def _passes_for_round(number: float, decimals: int) -> bool:
    """Rules and cards have their edges at round numbers, so 99.999 must not be shown as 100, nor 1.0501 as 1.05."""
    round_endings = "05" if decimals < 5 else "0"
    return f"{number:.{decimals}f}"[-1] in round_endings and not math.isclose(
        round(number, decimals), number, rel_tol=1e-9
    )
