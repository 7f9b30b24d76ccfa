"""A scorecard as its file states it, before it meets the data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from contest_core.schema import Field, Value

MAX_BYTES = 5_000_000
MAX_BINS = 3000
MAX_POINTS = 1e6


class Test(NamedTuple):
    holds: Callable[[Value], bool]
    #: The numbers at which the answer can change.
    edges: tuple[float, ...] = ()
    #: A `special` value is taken out of the range around it, and the `rest` is what no other bin holds.
    rank: int = 1
    #: Whether it names a level that the field does not have.
    stray: bool = False


SPECIAL = 0
REST = 2


@dataclass(frozen=True)
class Bin:
    #: As the file writes it, for messages.
    text: str
    points: float
    #: What a bin says depends on its field: "1-3" is a range of numbers, or the name of a level.
    test: Callable[[Field], Test]


class Characteristic(NamedTuple):
    name: str
    bins: list[Bin]


@dataclass(frozen=True)
class Card:
    base: float
    characteristics: list[Characteristic]
    #: In PMML the first bin that holds counts, so bins may overlap.
    first_match: bool = False
    notes: tuple[str, ...] = ()

    @property
    def inputs(self) -> list[str]:
        return [characteristic.name for characteristic in self.characteristics]


def tidy(text: object) -> str:
    return " ".join(normalize("NFC", str(text)).casefold().split())


def level_named(field: Field, text: str) -> str | None:
    """A level's code, by any of its names."""
    names = {tidy(name): level.code for level in field.levels for name in (*level.aliases, level.label)}
    names |= {tidy(code): code for code in field.codes}
    if text in field.codes:
        return text
    return names.get(tidy(text)) or names.get(tidy(text).removesuffix(".0"))


def number_of(value: Value) -> float | None:
    """A level whose code is a number can lie in a range."""
    try:
        return None if value is None else float(value)
    except ValueError:
        return None
