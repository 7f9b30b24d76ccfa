"""What a model may have been given for one field, when its lender prepared the table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from contest_core.models.foreign.adapters import Form
from contest_core.models.foreign.layout import Cell, InputColumn
from contest_core.schema import Array, Field
from contest_core.schema.cells import BLANKS, as_text
from contest_core.wording import Text

#: pandas reads these as blanks, unless it is told not to.
_READ_AS_BLANK = {"#N/A", "#NA", "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}
Numbering = Literal["alphabet", "appearance", "list", "reverse"]
#: How another way stands against the likeliest. Far: only the lender's scores could show it. Remote: so could the
#: outcomes, or the model. Open: it stands until one of these two speaks against it. Firm: until the model does.
#: Shown: the model holds both ways. Blind: the first is no likelier.
Doubt = Literal["far", "remote", "open", "firm", "shown", "blind"]
#: What a lender puts for a blank in a column of text.
FILLERS = ("nan", "None", "NA", "N/A", "", "-", "?", "missing", "Missing", "MISSING", "unknown", "Unknown", "UNKNOWN")
_MOST_CODES_COMBINED = 4


class Way(NamedTuple):
    words: Text
    #: As in an `InputColumn`, and so are `blank`, the two flags and `blanked`.
    values: tuple[Cell, ...] | None = None
    blank: Cell = None
    doubt: Doubt = "remote"
    blank_is_none: bool = False
    without_code: bool = False
    blanked: tuple[float, ...] = ()
    #: What a lender states with `--reading` to choose it.
    options: tuple[str, ...] = ()

    def on(self, column: InputColumn, *, category: bool) -> InputColumn:
        settings = {name: value for name, value in self._asdict().items() if name in InputColumn.model_fields}
        return column.model_copy(update=settings | {"category": category})


def number_ways(field: Field, values: Array, *, own_preprocessing: bool) -> Iterator[Way]:
    """The likeliest comes first, here and below."""
    yield Way(Text("models.given.numbers"))
    if np.isnan(values).any():
        yield from _fills(values)
    kept = tuple(code for code in field.kept_codes if code in values)
    if not (codes := (*field.special_codes, *kept)):
        return
    doubt: Doubt = "open"
    if own_preprocessing:
        doubt = "remote"
    elif kept and np.isnan(values).any():  # lumped with true blanks, the codes can fit the outcomes worse
        doubt = "firm"
    words = _as_blanks(field, codes)
    yield Way(words, doubt=doubt, without_code=True, blanked=kept, options=("codes-as-blanks",))
    for fill in _fills(field.numbers(values)):
        both = Text("models.given.several", ways=[words, fill.words])
        yield fill._replace(words=both, blanked=kept, options=("codes-as-blanks", *fill.options))
    if len(kept) <= _MOST_CODES_COMBINED:
        for count in range(1, len(kept)):
            for some in combinations(kept, count):
                yield Way(_as_blanks(field, some), doubt="remote" if count == 1 else "far", blanked=some)


def _as_blanks(field: Field, codes: Sequence[float]) -> Text:
    return Text("models.given.codes-as-blanks", codes=[str(field.decode(code)) for code in codes])


def _fills(values: Array) -> Iterator[Way]:
    if np.isnan(values).all():
        return
    for number in (0, -1, -999):
        words = Text("models.given.number-for-blank", number=number)
        yield Way(words, blank=float(number), options=_filled_with(number))
    yield Way(Text("models.given.median-for-blank"), blank=float(np.nanmedian(values)), options=("fill=median",))
    yield Way(Text("models.given.mean-for-blank"), blank=float(np.nanmean(values)), options=("fill=mean",))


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

    @property
    def spellings(self) -> list[str]:
        """All words that a model might know for this field."""
        spellings = [*self.raw, *self.names, *self.written.values(), *FILLERS]
        for name in self.names:
            spellings += [f"{name}.0", f" {name}", name.lower(), name.upper(), name.capitalize()]
        return list(dict.fromkeys(spellings))

    def vocabulary(self, among: Sequence[Sequence[Any]]) -> Sequence[Any]:
        """The model's list of levels that belongs to this field, if one does and holds text."""
        keys = set(map(_key, self.names))

        def fit(words: Sequence[Any]) -> tuple[float, int]:
            own = {_key(str(word)) for word in words if word is not None and word == word}
            shared = len(own & keys)
            likeness = shared / max(1, min(len(own), len(keys))) + shared / len(own | keys)
            return likeness, sum(word in self.raw for word in words)

        best = max(among, key=fit, default=())
        if fit(best)[0] > 0.75 and any(isinstance(word, str) for word in best):
            return best
        return ()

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
        taken = set(map(_key, self.names))
        own = self.written.get("")
        spare = [word for word in words if isinstance(word, str) and _key(word) not in taken]
        return sorted((w for w in spare if w == own or as_text(w) in BLANKS), key=lambda word: word != own)

    def ways(self, form: Form, words: Sequence[Any]) -> Iterator[Way]:
        if self.numbers and (form == "number" or (form == "category" and not words)):
            numbers = tuple(self.numbers)
            yield Way(Text("models.given.levels"), numbers)
            if form == "number":
                filled = _fills(self.past) if np.isnan(self.past).any() else ()
                yield from (way._replace(values=numbers) for way in filled)
                likeliest, *others = self._coded()
                yield likeliest._replace(doubt="remote")
                yield from (way._replace(doubt="far") for way in others)
        elif form == "number":
            yield from self._coded()
        elif words:
            yield from self._known(words, form)
        else:
            yield from self._unknown()

    def dummy_ways(self, words: Sequence[str]) -> Iterator[Way]:
        """A level without a column was the one dropped, or else a blank."""
        yield from self._known(words, "text")
        blank = next(iter(self.blanks_among(words)), None)
        options = ("none-as-level",)
        yield Way(Text("models.given.none-as-level"), tuple(self.spelled_by(words)), blank, "open", options=options)

    def misfits(self, words: Sequence[Any]) -> Iterator[Text]:
        texts = [word for word in words if isinstance(word, str)]
        name = self.field.name
        alike = [[word for word in texts if _key(word) == _key(level)] for level in self.names]
        blanks = self.blanks_among(words) if self.written.get("") in texts else []
        knows_nan = any(word != word for word in words)
        if not knows_nan:
            alike.append(blanks)
        for same in alike:
            if len(same) > 1:
                yield Text("models.told-apart", field=name, word=same[0], others=same[1:])
        if blanks and knows_nan:
            yield Text("models.told-from-blank", field=name, words=blanks)
        known = [*map(_key, self.names), *map(_key, self.blanks_among(words))]
        if lacking := [word for word in texts if _key(word) not in known]:
            yield Text("models.levels-lacking", field=name, levels=lacking[:10])

    def _blanked(self, cells: Sequence[Cell]) -> tuple[Cell, ...]:
        return tuple(None if raw in _READ_AS_BLANK else cell for raw, cell in zip(self.raw, cells, strict=True))

    def _known(self, words: Sequence[Any], form: Form) -> Iterator[Way]:
        """A level that the model lacks was a blank to it, if pandas reads it as one."""
        spelled = self.spelled_by(words)
        lacking = self._blanked(self.raw) if form == "text" else [None] * len(self.raw)
        values = [own if word is None else word for word, own in zip(spelled, lacking, strict=True)]
        none = any(word is None for word in words)
        blanks: list[Cell] = [*self.blanks_among(words)]
        # Where it knows NaN as well, a word like "unknown" is one of its levels.
        first = None
        if blanks and all(word == word for word in words) and not none:
            first = blanks[0]
        for blank in (first, None, *blanks):
            given = tuple(blank if value is None else value for value in values)
            doubt: Doubt = "shown" if blank is not None and self.written.get("") in blanks else "remote"
            yield Way(_for_blank(blank), given, blank, doubt, blank_is_none=none, options=_filled_with(blank))
        usual = [first if value is None else value for value in values]
        for at, name in enumerate(self.names):
            for word in words:
                if isinstance(word, str) and _key(word) == _key(name) and word != usual[at]:
                    respelled = (*usual[:at], word, *usual[at + 1 :])
                    way = Text("models.given.other-spelling", word=word, usual=usual[at])
                    yield Way(way, respelled, first, "shown", blank_is_none=none)
        if None in values or np.isnan(self.past).any():
            for word in filter(None, values):
                yield Way(_for_blank(word), tuple(value or word for value in values), word, options=_filled_with(word))

    def _unknown(self) -> Iterator[Way]:
        blank = self.written.get("")
        yield Way(Text("models.given.as-spelled"), tuple(self.raw), blank)
        if self.numbers:
            return
        read = self._blanked(self.raw)
        word = None if blank in _READ_AS_BLANK else blank
        yield Way(Text("models.given.as-pandas-reads"), read, word, "open", options=("none-as-blank",))
        yield Way(Text("models.given.unpadded"), tuple(self.names), doubt="open", options=("unpadded",))
        yield Way(Text("models.given.space-in-front"), tuple(f" {raw}" for raw in self.raw), options=("padded",))
        yield Way(_for_blank("nan"), tuple(cell or "nan" for cell in read), "nan", options=_filled_with("nan"))

    def _coded(self) -> Iterator[Way]:
        """Levels numbered by `.cat.codes`, `factorize`, `LabelEncoder` or their rank."""
        places = np.where(np.isnan(self.past), -1, self.past).astype(int).tolist()
        blanks: dict[Cell, Text] = {
            -1: Text("models.given.blank-below"),
            None: _for_blank(None),
            "\U0010ffff": Text("models.given.blank-after"),
            **{word: Text("models.given.blank-as-word", word=word) for word in ("nan", "Missing", "Unknown")},
        }
        spellings = {True: self._blanked(self.raw), False: self.raw}
        for as_read, order, blank, start in product((True, False), get_args(Numbering), blanks, (0, 1)):
            read: list[Any] = [*spellings[as_read], None]
            word = blank if isinstance(blank, str) else None
            cells = [word if cell is None else cell for cell in read]
            seen = [cell for cell in dict.fromkeys(cells[place] for place in places) if cell is not None]
            listed = [cell for cell in dict.fromkeys(cells) if cell in seen]
            ranked = {"alphabet": sorted(seen), "appearance": seen, "list": listed, "reverse": listed[::-1]}[order]
            codes: dict[Any, Cell] = {cell: start + at for at, cell in enumerate(ranked)}
            unseen = None if blank is None else start - 1
            *values, for_blank = (codes.get(cell, unseen) for cell in cells)
            ways = [_numbered(order, start), blanks[blank]]
            if not as_read:
                ways.append(Text("models.given.none-as-level"))
            yield Way(Text("models.given.several", ways=ways), tuple(values), for_blank, "blind")


def _filled_with(word: Cell) -> tuple[str, ...]:
    return () if word is None else (f"fill={word}",)


def _numbered(order: Numbering, start: int) -> Text:
    return Text(f"models.given.numbered.{order}", start=start)


def _for_blank(word: Cell) -> Text:
    if word is None:
        return Text("models.given.blank")
    return Text("models.given.word-for-blank", word=word)


def _key(word: str) -> str:
    return re.sub(r"(?<=\d)\.0+$", "", as_text(word))
