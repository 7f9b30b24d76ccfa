"""Numbers and ranges, as a points table writes them."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from contest_core.models.scorecards.card import tidy

#: No range is longer, and the patterns below are slow on a long text.
_LONGEST = 100
_N = r"([-+]?(?:inf(?:inity)?|(?:\d++(?:[.,]\d++)*|\.\d++)(?:e[-+]?\d++|k)?))"
#: Each way of writing a range, as its opening, its two ends and its closing. `=` closes an end, and `?` leaves it open
#: whether the end belongs to the range.
_FORMS = [
    (rf"([\[(\]]) ?{_N}(?: ?(?:, |;|~|\.\.|to) ?| - |-){_N} ?([\])\[])", r"\1|\2|\3|\4"),
    (r"([\[(]) ?([^,]+),([^,]+?) ?([\])])", r"\1|\2|\3|\4"),
    (rf"{_N} ?(<=?) ?[a-z_]* ?(<=?) ?{_N}", r"\2|\1|\4|\3"),
    (rf"(?:x ?)?(>=?) ?{_N} ?(?:and|&|,|to|-)? ?(?:x ?)?(<=?) ?{_N}", r"\1|\2|\4|\3"),
    (rf"(>=?) ?{_N} ?(?:-|to) ?{_N}", r"\1|\2|\3|?"),
    (rf"{_N} ?< ?- ?{_N}", r"(|\1|\2|]"),
    (rf"{_N} ?(?:-|to) ?(?:<|under|less than) ?{_N}", r"[|\1|\2|)"),
    (rf"{_N} ?(?:-|to) ?<= ?{_N}", r"?|\1|\2|]"),
    (rf"(?:from )?{_N} ?(?:-|to|~|\.\.|bis) ?{_N}", r"?|\1|\2|?"),
    (rf"between {_N} and {_N}", r"?|\1|\2|?"),
    (rf"(?:x ?)?(<=?) ?{_N}", r"(|-inf|\2|\1"),
    (rf"(?:x ?)?(>=?) ?{_N}", r"\1|\2|inf|)"),
    (rf"{_N} ?(<=?) ?x?", r"\2|\1|inf|)"),
    (rf"==? ?{_N}", r"[|\1|\1|]"),
    (rf"(?:under|below|(?:less|fewer) than|unter) {_N}", r"(|-inf|\1|)"),
    (rf"(?:over|above|(?:more|greater) than|über) {_N}", r"(|\1|inf|)"),
    (rf"{_N} ?(?:\+|(?:or|and|&) (?:more|over|above|up|higher|older))", r"[|\1|inf|)"),
    (rf"(?:at least|ab) {_N}", r"[|\1|inf|)"),
    (rf"(?:up to|at most|bis) {_N}", r"(|-inf|\1|]"),
    (rf"{_N} (?:or|and|&) (?:less|fewer|under|below|lower|younger)", r"(|-inf|\1|]"),
]
_PATTERNS = [(re.compile(pattern), form) for pattern, form in _FORMS]
#: A mark between thousands that is no plain space, which may separate the numbers of a list.
_SPACED = re.compile(r"(?<=\d)[\u00a0\u202f\u2009'\u2019](?=\d{3}(?!\d))")
_ENDS = {"low": "-inf", "high": "inf"}
_SIGNS = str.maketrans({"$": "", "€": "", "£": "", "≤": "<=", "≥": ">=", "–": "-", "—": "-", "−": "-", "∞": "inf"})
End = Literal["open", "closed", "loose"]


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    lower_end: End = "closed"
    upper_end: End = "closed"
    #: The decimals that its ends show, if it stands in brackets as a program prints it.
    decimals: int | None = None

    @property
    def is_single(self) -> bool:
        return self.low == self.high and self.holds(self.low)

    @property
    def loose(self) -> list[float]:
        ends = ((self.low, self.lower_end), (self.high, self.upper_end))
        return [edge for edge, end in ends if end == "loose"]

    def holds(self, value: float) -> bool:
        above = value > self.low or (value == self.low and self.lower_end != "open")
        below = value < self.high or (value == self.high and self.upper_end != "open")
        return above and below


def number(text: str, decimal_comma: bool) -> float | None:
    if len(text) > _LONGEST:
        return None
    group, mark = (".", ",") if decimal_comma else (",", ".")
    text = _SPACED.sub("", text.translate(_SIGNS).strip().lower())
    digits = text.removesuffix("k")
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}([{group}]\d{{3}})+([{mark}]\d+)?", digits) and digits == text:
        digits = digits.replace(group, "")
    digits = digits.replace(mark, ".")
    if text.endswith("k") and re.fullmatch(r"[-+]?\d*\.?\d+", digits):
        return float(Decimal(digits) * 1000)  # 7.4 * 1000 is not 7400
    if re.fullmatch(r"[-+]?(inf(inity)?|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?)", digits) and not text.endswith("k"):
        return float(digits)
    return None


def read_range(text: str, decimal_comma: bool) -> Range | None:
    """A single number is a range too."""
    if len(text) > _LONGEST:
        return None
    if (single := number(text, decimal_comma)) is not None:
        return Range(single, single)
    text = re.sub(r"\b(low|high)\b", lambda end: _ENDS[end[1]], tidy(_SPACED.sub("", text)).translate(_SIGNS))
    for pattern, form in _PATTERNS:
        if not (found := pattern.fullmatch(text)):
            continue
        opening, *ends, closing = found.expand(form).split("|")
        low = number(ends[0], decimal_comma)
        high = number(ends[-1], decimal_comma)
        if len(ends) != 2 or low is None or high is None or low > high:
            continue
        decimals = _decimals(ends) if text[0] in "[(" else None
        return Range(low, high, _end(opening, "["), _end(closing, "]"), decimals)
    return None


def _end(sign: str, closing_bracket: str) -> End:
    if sign == "?":
        return "loose"
    if sign == closing_bracket or sign.endswith("="):
        return "closed"
    return "open"


def _decimals(ends: list[str]) -> int | None:
    shown = [len(found[1]) for end in ends if (found := re.fullmatch(r"-?\d+[.,](\d+)", end.strip()))]
    return max(shown, default=None)


def finite_edges(ranges: list[Range]) -> tuple[float, ...]:
    return tuple(edge for each in ranges for edge in (each.low, each.high) if math.isfinite(edge))
