"""What a cell in a points table's column of bins says."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from contest_core.errors import InputError
from contest_core.models.scorecards.card import REST, SPECIAL, Test, level_named, number_of, tidy
from contest_core.schema import Field, Value
from contest_core.wording import Text

_BLANK = {"missing", "nan", "na", "n/a", "null", "blank", "(blank)", "empty", "unknown", "_missing_"}
_REST = {"else", "other", "others", "all other", "all others", "otherwise", "rest"}
_N = r"([-+]?(?:inf(?:inity)?|\d+(?:[.,]\d+)*(?:e[-+]?\d+)?|\.\d+))"
#: Each way of writing a range, with the brackets that it stands for. `<` or `>` with `=` closes an end.
_RANGES = [
    (rf"([\[(]) ?{_N} ?(?:, |;|~) ?{_N} ?([\])])", r"\1|\2|\3|\4"),
    (r"([\[(]) ?([^,]+),([^,]+?) ?([\])])", r"\1|\2|\3|\4"),
    (rf"{_N} ?(<=?) ?[a-z_]* ?(<=?) ?{_N}", r"\2|\1|\4|\3"),
    (rf"(>=?) ?{_N} ?(?:and|&|,|to) ?(<=?) ?{_N}", r"\1|\2|\4|\3"),
    (rf"{_N} ?(?:-|to) ?< ?{_N}", r"[|\1|\2|)"),
    (rf"{_N} ?(?:-|to) ?{_N}", r"[|\1|\2|]"),
    (rf"(<=?) ?{_N}", r"(|-inf|\2|\1"),
    (rf"(>=?) ?{_N}", r"\1|\2|inf|)"),
    (rf"(?:under|below|less than) {_N}", r"(|-inf|\1|)"),
    (rf"(?:over|above|more than) {_N}", r"(|\1|inf|)"),
    (rf"{_N} ?(?:\+|or more|and over|and above)", r"[|\1|inf|)"),
    (rf"(?:up to|at most) {_N}", r"(|-inf|\1|]"),
    (rf"{_N} or (?:less|fewer)", r"(|-inf|\1|]"),
]
_ENDS = {"low": "-inf", "high": "inf"}
_SIGNS = str.maketrans({"$": "", "€": "", "£": "", "≤": "<=", "≥": ">=", "–": "-", "—": "-", "−": "-", "∞": "inf"})


def number(text: str, decimal_comma: bool) -> float | None:
    group, mark = (".", ",") if decimal_comma else (",", ".")
    text = text.translate(_SIGNS).strip()
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{mark}]\d+)?", text):
        text = text.replace(group, "")
    found = number_of(text.replace(mark, "."))
    return None if found is None or math.isnan(found) else found


@dataclass(frozen=True)
class _Range:
    low: float
    high: float
    with_low: bool = True
    with_high: bool = True

    def holds(self, value: Value) -> bool:
        if (x := number_of(value)) is None:
            return False
        return self.low < x < self.high or (self.with_low and x == self.low) or (self.with_high and x == self.high)


def _range(text: str, decimal_comma: bool) -> _Range | None:
    if (single := number(text, decimal_comma)) is not None:
        return _Range(single, single)
    for pattern, form in _RANGES:
        if found := re.fullmatch(
            pattern, re.sub(r"\b(low|high)\b", lambda end: _ENDS[end[1]], tidy(text).translate(_SIGNS))
        ):
            opening, *ends, closing = found.expand(form).split("|")
            low, high = (number(end, decimal_comma) for end in (ends[0], ends[-1]))
            if len(ends) == 2 and low is not None and high is not None and low <= high:
                return _Range(low, high, opening[-1] in "[=", closing[-1] in "]=")
    return None


def _readings(text: str) -> Iterator[list[str]]:
    """The cell as one entry, and as each kind of list."""
    yield [text]
    if listed := re.search(r"\[(.*)\]", text, re.DOTALL):  # as NumPy or pandas print an array
        quoted = re.findall(r"""'([^']*)'|"([^"]*)"|(\bnan\b)""", listed[1])
        yield ["".join(parts) for parts in quoted] if quoted else re.findall(r"[^\s,]+", listed[1])
    for separator in ("%,%", ";", r"\|", ",? or ", ",", "/"):
        yield [part.strip() for part in re.split(separator, text)]


def test_of(text: str, decimal_comma: bool, field: Field) -> Test:
    def meaning(part: str) -> _Range | str | None:
        """A level's code, a range, "" for a blank, or None for what the field cannot hold."""
        if level := level_named(field, part):
            return level
        found = _range(part, decimal_comma)
        if found and field.levels and not any(map(found.holds, field.codes)):
            return None
        return "" if tidy(part) in _BLANK else found

    if tidy(text) in _REST and not level_named(field, text):
        return Test(lambda value: value is not None, rank=REST)
    readings = [[meaning(part) for part in parts] for parts in _readings(text) if parts]
    if not field.has_order:  # [1, 10] is then two codes
        readings.sort(key=lambda parts: not all(isinstance(part, str) for part in parts))
    parts = next((parts for parts in readings if None not in parts), None)
    if parts is None and not field.levels:
        raise InputError(Text("scorecards.no-range", name=field.name, bin=text))
    parts = parts or max(readings, key=lambda parts: len(parts) - parts.count(None))  # some levels never occurred
    ranges = [part for part in parts if isinstance(part, _Range)]
    edges = tuple(end for each in ranges for end in (each.low, each.high) if math.isfinite(end))
    special = not field.levels and ranges and all(each.low == each.high for each in ranges)
    return Test(
        lambda value: ("" if value is None else value) in parts or any(each.holds(value) for each in ranges),
        edges,
        SPECIAL if special else 1,
        stray=None in parts,
    )
