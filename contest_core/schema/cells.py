"""Turn what a person typed into a field's value."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Literal
from unicodedata import normalize

from contest_core.errors import InputError, unknown
from contest_core.schema.fields import Field, Schema, Value
from contest_core.wording import Text, worded
from contest_core.wording import number as in_notation

# A level of the same spelling wins, so a level called "None" or "NA" stays a level.
BLANKS = frozenset(
    {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none", "blank", "<na>", ".", "unknown", "missing"}
    | {"--", "n.a.", "n/d", "k.a.", "not available", "keine angabe", "unbekannt", "inconnu", "desconocido"}
)
LARGEST = 1e15
_SPACES = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:(?:\{group}\d{{3}})+|(?:\{group}\d\d)+\{group}\d{{3}})|\d*)(?:\{mark}\d+)?(?:e[+-]?\d+)?"
    )
    for mark, group in [(".", ","), (",", ".")]
}


@dataclass(frozen=True)
class Spelling:
    """Conventions that hold for a whole file, where they could be settled."""

    #: The code tables that the file's labels may come from.
    tables: tuple[str, ...]
    decimal_marks: str = ".,"


def settle(schema: Schema, columns: Mapping[str, Iterable[object]], table: str | None = None) -> Spelling:
    """Work out one code table and decimal mark from all cells, since a single cell can fit several."""
    if table is not None and table not in schema.tables:
        raise unknown("table", table, schema.tables)
    fits = dict.fromkeys([table] if table else schema.tables, 0)
    marks: set[str] = set()
    unsettled: list[tuple[Field, list[str]]] = []
    for name, cells in columns.items():
        field = schema[name]
        own = set[str]()
        texts = [as_text(cell) for cell in dict.fromkeys(cell for cell in cells if isinstance(cell, str))]
        for text in set(texts):
            if field.levels:
                for candidate in fits:
                    fits[candidate] += _level(field, text, candidate) is not None
            elif len(found := _readings(field, text, ".,")) == 1:
                own.update(found)
        marks |= own
        if not (own or field.levels or field.decimals):
            unsettled.append((field, texts))
    if len(marks) == 1 and (doubts := [doubt for column in unsettled if (doubt := _doubt(*column, *marks))]):
        raise InputError(*doubts)
    best = tuple(name for name, count in fits.items() if count == max(fits.values()))
    return Spelling(best, marks.pop() if len(marks) == 1 else ".,")


def _doubt(field: Field, texts: list[str], mark: str) -> str:
    """The other columns' decimal mark does not settle 27.900 in a field of whole numbers."""
    for text in texts:
        read = _readings(field, text, ".,")
        if len(read) == 2 and not read[mark].is_integer() and not _fault(field, max(read.values(), key=abs)):
            either = map(field.decode, sorted(read.values()))
            return Text("fields.column-ambiguous", field=field.name, cell=text, either=either, mark=mark)
    return ""


def read_cell(field: Field, cell: object, spelling: Spelling, *, on_record: bool = False) -> Value:
    """The value of one cell, or None if it is blank. What is `on_record` is a fact, which outranks inferred bounds."""
    if isinstance(cell, float) and not field.levels and cell not in field.special_codes and not _fault(field, cell):
        return field.decode(cell)
    text = as_text(cell)
    if field.levels:
        codes = {_level(field, text, table) for table in spelling.tables} - {None}
        if len(codes) > 1:
            meanings = [Text("fields.code-in-table", code=_level(field, text, t), table=t) for t in spelling.tables]
            raise InputError(Text("fields.label-ambiguous", field=field.name, cell=cell, meanings=meanings))
        if codes:
            return codes.pop()
    if named := [level for level in field.special if text == as_text(field.show(float(level.code)))]:
        return _number(field, cell, {".": float(named[0].code)}, ())
    if text in BLANKS:
        return None
    if field.levels:
        known = "; ".join(_choice(field, position, spelling.tables[0]) for position in range(len(field.levels)))
        raise InputError(Text("fields.no-level", field=field.name, cell=excerpt(cell), known=known))
    read = _readings(field, text, spelling.decimal_marks if isinstance(cell, str) else ".")
    return _number(field, cell, read, {*field.inferred} - (set() if on_record else {"bounds"}))


def as_text(cell: object) -> str:
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return str(cell).removesuffix(".0")
    return normalize("NFC", " ".join(str("" if cell is None else cell).split()).casefold())


def excerpt(cell: object) -> str:
    return str(cell).strip()[:60]


def _choice(field: Field, position: int, table: str) -> str:
    level = field.levels[position]
    label = level.named.get(table, level.label)
    return label if label == level.code else f"{level.code} ({label})"


def _level(field: Field, text: str, table: str) -> str | None:
    whole = re.sub(r"(?<=\d)[.,]0+$", "", text)
    for level in field.levels:
        if normalize("NFC", level.code.casefold()) in (text, whole):
            return level.code
    for level in field.levels:
        names = [level.named[table]] if table in level.named else [level.label, *level.aliases]
        if text.replace("\u2013", "-") in (as_text(name).replace("\u2013", "-") for name in names):
            return level.code
    if text in ("true", "false"):  # as a spreadsheet rewrites yes and no
        return _level(field, "yes" if text == "true" else "no", table) or _level(field, str(int(text == "true")), table)
    return None


def _readings(field: Field, text: str, marks: str) -> dict[str, float]:
    return readings(text, marks, field.unit) or readings(text, marks, field.written_unit)


def readings(text: str, marks: str, unit: str = "") -> dict[str, float]:
    """The number that `text` spells under each decimal mark that fits it."""
    if unit and (found := re.fullmatch(rf"([^\d]*){re.escape(unit.casefold())} ?(.*)", text)):
        text = found[1].strip() + found[2]
    elif unit:
        text = re.sub(rf" ?{re.escape(unit.casefold())}(?=[)-]?$)", "", text)
    text = _SPACES.sub("", text).replace("\u2212", "-")
    if text.endswith((")", "-")):  # as accountants write a negative amount
        text = re.sub(r"^\(([\d.,]+)\)$|^([\d.,]*\d)-$", r"-\1\2", text)
    if not re.match(r"[+-]?[.,]?\d", text):
        return {}
    return {
        mark: float(text.replace("," if mark == "." else ".", "").replace(mark, "."))
        for mark in marks
        if _NUMBER[mark].fullmatch(text)
    }


def _number(field: Field, cell: object, read: dict[str, float], waived: Collection[str]) -> Value:
    numbers = sorted(set(read.values()))
    if any(code in numbers for code in field.special_codes):
        return None
    if codes := [code for code in field.kept_codes if code in numbers]:
        return field.decode(codes[0])
    if not numbers:
        raise InputError(Text("fields.no-number", field=field.name, cell=excerpt(cell)))
    legal = [number for number in numbers if not _fault(field, number)]
    legal = legal or [number for number in numbers if not _fault(field, number, waived)]
    if not legal:
        fault = _fault(field, numbers[0], waived)
        low = field.show(field.minimum)
        high = field.show(field.maximum)
        typed = excerpt(cell)
        if len(numbers) == 1 and re.fullmatch(r"-?\d+\.\d\d?", str(typed)):  # in the notation of the limits beside it
            typed = str(worded(in_notation(typed)))
        raise InputError(Text(f"fields.number.{fault}", field=field.name, cell=typed, low=low, high=high))
    if len(legal) > 1:
        either = map(field.decode, legal)
        raise InputError(Text("fields.number-ambiguous", field=field.name, cell=excerpt(cell), either=either))
    return field.decode(legal[0])


def _fault(field: Field, number: float, waived: Collection[str] = ()) -> Literal["outside", "not-whole"] | None:
    if not (field.minimum <= number <= field.maximum or ("bounds" in waived and abs(number) < LARGEST)):
        return "outside"
    whole = field.decimals == 0 and "decimals" not in waived
    return "not-whole" if whole and not number.is_integer() else None
