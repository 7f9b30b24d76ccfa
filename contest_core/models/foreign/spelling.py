"""What a model may have been given for one field, when its lender prepared the table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Literal, NamedTuple

import numpy as np

from contest_core.models.foreign.formats import Form
from contest_core.models.foreign.layout import Cell
from contest_core.schema import Array, Field
from contest_core.schema.cells import BLANKS, as_text

#: pandas reads these as blanks, unless it is told not to.
_READ_AS_BLANK = {"#N/A", "#NA", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}
Doubt = Literal["far", "remote", "open", "blind"]


class Way(NamedTuple):
    #: Completes "if it was given ...".
    words: str
    #: Settings of a `Column`.
    settings: dict[str, Any]
    #: How it stands against the first way. Far: only the lender's scores could show it. Remote: so could the
    #: outcomes. Open: nothing speaks against it. Blind: the first is no likelier.
    doubt: Doubt = "remote"


def number_ways(field: Field, values: Array) -> Iterator[Way]:
    """The likeliest comes first, here and below."""
    yield Way("numbers as they are", {})
    if field.unknown_code is not None:
        yield Way("a blank for the code that means unknown", {"without_code": True})
    if (blank := np.isnan(values)).any() and not blank.all():
        fills: dict[str, Any] = {
            "0": 0,
            "-1": -1,
            "-999": -999,
            "the median": np.nanmedian(values),
            "the mean": np.nanmean(values),
        }
        yield from (Way(f"{name} for a blank", {"blank": float(fill)}) for name, fill in fills.items())


@dataclass(frozen=True, eq=False)
class Levels:
    """A field of levels, as the lender's table had it."""

    field: Field
    #: Each level's name, tidied.
    names: Sequence[str]
    #: The table's own spelling of a name, where it differs. That of a blank is under "".
    written: Mapping[str, str]
    #: The past applications' values.
    past: Array

    @cached_property
    def raw(self) -> list[str]:
        return [self.written.get(name, name) for name in self.names]

    @cached_property
    def numbers(self) -> list[Cell] | None:
        """The levels as pandas reads them, if that is not as text."""
        if all(name.casefold() in ("true", "false") for name in self.names):
            return [name.casefold() == "true" for name in self.names]
        if all(re.fullmatch(r"-?\d*\.?\d+", name) for name in self.names):
            return [float(name) if "." in name else int(name) for name in self.names]
        return None

    def vocabulary(self, among: Sequence[Sequence[Any]]) -> Sequence[Any]:
        """The model's list of levels that belongs to this field, if one does and holds text."""
        keys = set(map(_key, self.names))

        def fit(words: Sequence[Any]) -> tuple[float, int]:
            own = {_key(str(word)) for word in words if word is not None and word == word}
            shared = len(own & keys)
            likeness = shared / max(1, min(len(own), len(keys))) + shared / len(own | keys)
            return likeness, sum(word in self.raw for word in words)

        best = max(among, key=fit, default=())
        return best if fit(best)[0] > 0.75 and any(isinstance(word, str) for word in best) else ()

    def spelled_by(self, words: Sequence[Any]) -> list[str | None]:
        """Each level among the model's words, or None if it is not there."""
        texts = [word for word in words if isinstance(word, str)]
        return [
            min(
                (word for word in texts if _key(word) == _key(name)),
                key=lambda word: (word != raw, word.lstrip() != raw, word.split() != raw.split()),
                default=None,
            )
            for name, raw in zip(self.names, self.raw, strict=True)
        ]

    def blanks_among(self, words: Sequence[Any]) -> list[str]:
        """The model's words that are no level, and may stand for a blank."""
        taken, own = set(map(_key, self.names)), self.written.get("")
        spare = [word for word in words if isinstance(word, str) and _key(word) not in taken]
        return sorted((w for w in spare if w == own or as_text(w) in BLANKS), key=lambda word: word != own)

    def ways(self, form: Form, words: Sequence[Any]) -> Iterator[Way]:
        if self.numbers and (form == "number" or (form == "category" and not words)):
            yield Way("levels as they are", {"values": tuple(self.numbers)})
            if form == "number":
                yield from (Way(w.words, w.settings | {"values": tuple(self.numbers)}) for w in self._filled())
                yield from (way._replace(doubt="far" if at else "remote") for at, way in enumerate(self._coded()))
        elif form == "number":
            yield from self._coded()
        else:
            yield from self._known(words, form) if words else self._unknown()

    def dummy_ways(self, words: Sequence[str]) -> Iterator[Way]:
        """A level without a column was the one dropped, or else a blank."""
        yield from self._known(words, "text")
        blank = next(iter(self.blanks_among(words)), None)
        yield Way("None and NA as levels", {"values": tuple(self.spelled_by(words)), "blank": blank}, "open")

    def misfits(self, words: Sequence[Any]) -> Iterator[str]:
        texts, name = [word for word in words if isinstance(word, str)], self.field.name
        alike = [[repr(word) for word in texts if _key(word) == _key(level)] for level in self.names]
        if self.written.get("") in texts:
            alike.append([*map(repr, self.blanks_among(words)), *("a blank" for word in words if word != word)])
        for same in alike:
            if len(same) > 1:
                yield (
                    f"{name}: the model tells {' from '.join(same)}, and to Contest they are the same, so some people "
                    "get another score than yours. Spell them alike, and train the model again."
                )
        known = [*map(_key, self.names), *map(_key, self.blanks_among(words))]
        if lacking := [repr(word) for word in texts if _key(word) not in known]:
            yield f"{name}: the model knows levels that the table lacks: {', '.join(lacking[:10])}. Were they renamed?"

    def _filled(self) -> Iterator[Way]:
        return (way for way in number_ways(self.field, self.past) if way.settings)

    def _blanked(self, cells: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(None if raw in _READ_AS_BLANK else cell for raw, cell in zip(self.raw, cells, strict=True))

    def _known(self, words: Sequence[Any], form: Form) -> Iterator[Way]:
        """A level that the model lacks was a blank to it, if pandas reads it as one."""
        spelled, lacking = self.spelled_by(words), self._blanked(self.raw) if form == "text" else [None] * len(self.raw)
        values = [own if word is None else word for word, own in zip(spelled, lacking, strict=True)]
        none = any(word is None for word in words)
        blanks: list[Cell] = [*self.blanks_among(words)]
        # Where it knows NaN as well, a word like "unknown" is one of its levels.
        first = blanks[0] if blanks and all(word == word for word in words) and not none else None
        for blank in (first, None, *blanks):
            given = tuple(blank if value is None else value for value in values)
            name = "a blank as it is" if blank is None else f"{blank!r} for a blank"
            yield Way(name, {"values": given, "blank": blank, "blank_is_none": none})
        for word in filter(None, values) if None in values or np.isnan(self.past).any() else ():
            yield Way(f"{word!r} for a blank", {"values": tuple(v or word for v in values), "blank": word})

    def _unknown(self) -> Iterator[Way]:
        blank = self.written.get("")
        yield Way("levels as the table spells them", {"values": tuple(self.raw), "blank": blank})
        if self.numbers:
            return
        read, word = self._blanked(self.raw), None if blank in _READ_AS_BLANK else blank
        yield Way("a blank for None, NA and the like, as pandas reads them", {"values": read, "blank": word}, "open")
        yield Way("levels without their padding", {"values": tuple(self.names)}, "open")
        yield Way("levels with a space in front", {"values": tuple(f" {raw}" for raw in self.raw)})
        yield Way("'nan' for a blank", {"values": tuple(cell or "nan" for cell in read), "blank": "nan"})

    def _coded(self) -> Iterator[Way]:
        """Levels numbered by `.cat.codes`, `factorize`, `LabelEncoder` or their rank."""
        places = np.where(np.isnan(self.past), -1, self.past).astype(int).tolist()
        for as_read, order, blank, start in product((True, False), _ORDERS, _BLANK_CODES, (0, 1)):
            read: list[Any] = [*(self._blanked(self.raw) if as_read else self.raw), None]
            word = blank if isinstance(blank, str) else None
            cells = [word if cell is None else cell for cell in read]
            seen = [cell for cell in dict.fromkeys(cells[place] for place in places) if cell is not None]
            listed = [cell for cell in dict.fromkeys(cells) if cell in seen]
            ranked = {"alphabet": sorted(seen), "appearance": seen, "list": listed, "reverse": listed[::-1]}[order]
            codes: dict[Any, Cell] = {cell: start + at for at, cell in enumerate(ranked)}
            unseen = None if blank is None else start - 1
            *values, for_blank = (codes.get(cell, unseen) for cell in cells)
            words = f"levels numbered from {start} {_ORDERS[order]}, with {_BLANK_CODES[blank]}"
            words += "" if as_read else ", where None and NA are levels"
            yield Way(words, {"values": tuple(values), "blank": for_blank}, "blind")


_ORDERS = {
    "alphabet": "in alphabetical order",
    "appearance": "in the order of their first rows",
    "list": "as the description lists them",
    "reverse": "against the description's order",
}
_BLANK_CODES: dict[Cell, str] = {
    -1: "a blank below them",
    None: "a blank as it is",
    "\U0010ffff": "a blank as a level after them",
    **{word: f"a blank as the level {word!r}" for word in ("nan", "Missing", "Unknown")},
}


def _key(word: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", as_text(word))
