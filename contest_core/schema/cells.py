"""Turn what a person typed into a field's value."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Real
from typing import Literal
from unicodedata import normalize

from contest_core.errors import InputError
from contest_core.schema.fields import Field, Value
from contest_core.wording import Text, worded
from contest_core.wording import number as in_notation

# A level of the same spelling wins, so a level called "None" or "NA" stays a level.
BLANKS = frozenset(
    {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none", "blank", "<na>", ".", "unknown", "missing"}
    | {"--", "n.a.", "n/d", "k.a.", "not available", "keine angabe", "unbekannt", "inconnu", "desconocido"}
)
LARGEST = 1e15
#: A spreadsheet rewrites yes and no, or 1 and 0, as these.
_TRUTHS = {"true": ("yes", "1"), "false": ("no", "0")}
#: For each decimal mark, the one between thousands.
_GROUPS = {".": ",", ",": "."}
_SPACES = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:[1-9]\d{{0,2}}(?:(?:\{group}\d{{3}})+|(?:\{group}\d\d)+\{group}\d{{3}})|\d*)(?:\{mark}\d+)?(?:e[+-]?\d+)?"
    )
    for mark, group in _GROUPS.items()
}


@dataclass(frozen=True)
class Spelling:
    """Conventions that hold for a whole file, where they could be settled."""

    #: The code tables that the file's labels may come from.
    tables: tuple[str, ...]
    decimal_marks: str = ".,"


def read_cell(field: Field, cell: object, spelling: Spelling, *, on_record: bool = False) -> Value:
    """The value of one cell, or None if it is blank. What is `on_record` is a fact, which outranks inferred bounds."""
    if (
        isinstance(cell, float)
        and not field.levels
        and cell not in field.special_codes
        and not number_fault(field, cell)
    ):
        return field.decode(cell)
    text = as_text(cell)
    if field.levels:
        codes = {level_code(field, text, table) for table in spelling.tables} - {None}
        if len(codes) > 1:
            meanings = [Text("fields.code-in-table", code=level_code(field, text, t), table=t) for t in spelling.tables]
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
    read = field_readings(field, text, spelling.decimal_marks if isinstance(cell, str) else ".")
    waived = set(field.inferred)
    if not on_record:
        waived.discard("bounds")
    return _number(field, cell, read, waived)


def as_text(cell: object) -> str:
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return str(cell).removesuffix(".0")
    if cell is None:
        return ""
    return normalize("NFC", " ".join(str(cell).split()).casefold())


def excerpt(cell: object) -> str:
    return str(cell).strip()[:60]


def _choice(field: Field, position: int, table: str) -> str:
    level = field.levels[position]
    label = level.named.get(table, level.label)
    if label == level.code:
        return label
    return f"{level.code} ({label})"


def level_code(field: Field, text: str, table: str) -> str | None:
    whole = re.sub(r"(?<=\d)[.,]0+$", "", text)
    for level in field.levels:
        if normalize("NFC", level.code.casefold()) in (text, whole):
            return level.code
    for level in field.levels:
        names = [level.named[table]] if table in level.named else [level.label, *level.aliases]
        if text.replace("\u2013", "-") in (as_text(name).replace("\u2013", "-") for name in names):
            return level.code
    if text in _TRUTHS:
        word, digit = _TRUTHS[text]
        return level_code(field, word, table) or level_code(field, digit, table)
    return None


def field_readings(field: Field, text: str, marks: str) -> dict[str, float]:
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
        mark: float(text.replace(_GROUPS[mark], "").replace(mark, "."))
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
    legal = [number for number in numbers if not number_fault(field, number)]
    legal = legal or [number for number in numbers if not number_fault(field, number, waived)]
    if not legal:
        fault = number_fault(field, numbers[0], waived)
        if fault == "outside" and "bounds" in waived:
            raise InputError(Text("fields.number-too-large", field=field.name, cell=excerpt(cell)))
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


def number_fault(field: Field, number: float, waived: Collection[str] = ()) -> Literal["outside", "not-whole"] | None:
    if not (field.minimum <= number <= field.maximum or ("bounds" in waived and abs(number) < LARGEST)):
        return "outside"
    whole = field.decimals == 0 and "decimals" not in waived
    if whole and not number.is_integer():
        return "not-whole"
    return None
