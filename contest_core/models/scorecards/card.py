"""A scorecard as its file states it, before it meets the data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from contest_core.schema import Field, Value

MAX_BYTES = 5_000_000
MAX_BINS = 3000
MAX_CHARACTERISTICS = 200
MAX_POINTS = 1e6
#: Of a field's name.
MAX_NAME = 200


class CardReading(StrEnum):
    """What a lender can state where its file does not."""

    HIGHER_IS_RISKIER = "higher-is-riskier"
    EXACT_EDGES = "exact-edges"
    EDGE_IN_LOWER_BIN = "edge-in-lower-bin"
    EDGE_IN_UPPER_BIN = "edge-in-upper-bin"
    CODES_ARE_SPECIAL = "codes-are-special"
    CODES_ARE_MISSING = "codes-are-missing"
    CODES_ARE_NUMBERS = "codes-are-numbers"
    RAW_SCORE = "raw-score"


EDGE_READINGS = (CardReading.EDGE_IN_UPPER_BIN, CardReading.EDGE_IN_LOWER_BIN)
CODE_READINGS = (CardReading.CODES_ARE_SPECIAL, CardReading.CODES_ARE_MISSING, CardReading.CODES_ARE_NUMBERS)

#: Of the bins that hold a value, the one with the lowest rank counts. A single value is taken out of the range
#: around it, and the rest is what no other bin holds.
SPECIAL = 0
USUAL = 1
REST = 2


class Test(NamedTuple):
    """Which of one field's values a bin holds."""

    holds: Callable[[Value], bool]
    #: The numbers at which the answer can change.
    edges: tuple[float, ...] = ()
    rank: int = USUAL
    #: Whether it names a level that the field does not have.
    stray: bool = False
    #: The field's levels that it names, whether to hold them or to leave them out.
    levels: frozenset[str] = frozenset()
    #: The edges that do not say whether they belong to it, as in 25-35.
    loose: tuple[float, ...] = ()
    #: The decimals of its edges, where a program may have rounded them.
    decimals: int | None = None
    #: Whether it is a row "Special", which does not say what it holds.
    unnamed: bool = False


@dataclass(frozen=True)
class Bin:
    #: As the file writes it, for messages.
    text: str
    points: float
    #: What a bin says depends on its field: "1-3" is a range of numbers, or the name of a level.
    test: Callable[[Field], Test]
    #: How many borrowers the file says that it held.
    count: float | None = None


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
    #: Whether its edges are printed as optbinning prints them, which rounds them.
    rounded: bool = False
    #: The name of an output that the file works out from the points, and that the cut-off may be meant for.
    transformed: str = ""

    @property
    def inputs(self) -> list[str]:
        return [characteristic.name for characteristic in self.characteristics]


def tidy(text: object) -> str:
    return " ".join(normalize("NFC", str(text)).casefold().split())


def level_finder(field: Field) -> Callable[[str], str | None]:
    """Gives a level's code by any of its names."""
    codes = set(field.codes)
    names = _tidy_names(tuple((level.code, level.label, level.aliases) for level in field.levels))

    def find(text: str) -> str | None:
        if text in codes:
            return text
        text = tidy(text)
        return names.get(text) or names.get(text.removesuffix(".0"))

    return find


@lru_cache(maxsize=8)
def _tidy_names(levels: tuple[tuple[str, str, tuple[str, ...]], ...]) -> Mapping[str, str]:
    names = {tidy(name): code for code, label, aliases in levels for name in (*aliases, label)}
    return names | {tidy(code): code for code, _, _ in levels}


def number_of(value: Value) -> float | None:
    """A level whose code is a number can lie in a range."""
    if value is None:
        return None
    try:
        return float(value)
    except ValueError:
        return None
