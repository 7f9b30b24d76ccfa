"""What a cell in a points table's column of bins says about one field."""

import re
from collections.abc import Callable, Iterator

from contest_core.errors import InputError
from contest_core.models.scorecards.card import REST, SPECIAL, USUAL, Test, level_finder, number_of, tidy
from contest_core.models.scorecards.ranges import Range, finite_edges, read_range
from contest_core.schema import Field, Value
from contest_core.schema.cells import excerpt
from contest_core.wording import Text

_BLANK = {"missing", "nan", "na", "n/a", "null", "blank", "(blank)", "empty", "unknown", "_missing_", "<na>"}
_BLANK |= {"missing value", "missing values", "is missing", "is null", "(missing)", "fehlend", "缺失", "缺失值"}
_REST = {"else", "other", "others", "all other", "all others", "otherwise", "rest", "_unknown_"}
_SEPARATORS = ("%,%", ";", r"\|", ",? or ", "\n", ",", "/", r" \+ | & | and ")
#: A unit in a bin is passed over only where the field's own name or unit has it too.
_UNITS = {
    r"years?|yrs?": r"year|yr|(?<![a-z])age(?![a-z])",
    r"months?|mths?|mos?": r"month|mth",
    r"days?": r"day|dpd",
}
#: The most entries that a bin may list.
_MOST_PARTS = 200
#: A level's code, a range, "" for a blank, or None for what the field cannot hold.
Meaning = Range | str | None


def is_special(text: str) -> bool:
    return bool(re.fullmatch(r"special(?: values?| codes?|[ _]?\d+)?", tidy(text)))


def test_of(text: str, decimal_comma: bool, field: Field) -> Test:
    level_named = level_finder(field)
    if not level_named(text):
        if tidy(text) in _REST:
            return Test(lambda value: value is not None, rank=REST)
        if is_special(text):
            return Test(lambda _: False, unnamed=True)
    parts = _meanings(text, decimal_comma, field, level_named)
    ranges = [part for part in parts if isinstance(part, Range)]
    spans = [each for each in ranges if not each.is_single]
    named: set[Value] = {part for part in parts if isinstance(part, str)}
    singles = {each.low for each in ranges if each.is_single}

    def holds(value: Value) -> bool:
        if value is None:
            return "" in named
        if value in named:
            return True
        amount = number_of(value)
        return amount is not None and (amount in singles or any(each.holds(amount) for each in spans))

    return Test(
        holds,
        finite_edges(ranges),
        SPECIAL if singles and not spans and not field.levels else USUAL,
        stray=None in parts,
        levels=frozenset(filter(holds, field.codes)),
        loose=tuple(edge for each in spans for edge in each.loose),
        decimals=max((each.decimals for each in spans if each.decimals), default=None),
    )


def _meanings(text: str, decimal_comma: bool, field: Field, level_named: Callable[[str], str | None]) -> list[Meaning]:
    """Of the first way to read the cell in which every part means something."""
    numbered = [amount for amount in map(number_of, field.codes) if amount is not None]
    labelled = {tidy(level.label): float(level.code) for level in field.special}
    plain = _range_cleaner(field)

    def meaning(part: str) -> Meaning:
        if level := level_named(part):
            return level
        if (code := labelled.get(tidy(part))) is not None:
            return Range(code, code)
        if tidy(plain(part)) in _BLANK:
            return ""
        if field.levels and not numbered:
            return None
        found = read_range(plain(part), decimal_comma)
        if found and field.levels and not any(map(found.holds, numbered)):
            return None
        return found

    if level := level_named(text):
        return [level]
    own = re.sub(rf"(?i)^{re.escape(field.name)}\s*(?::|==?|\sin\s)\s*", "", text)
    listed = list(_lists(own))
    if field.levels:
        listed.append(_joined_levels(own, level_named))
    distinct = dict.fromkeys(tuple(parts) for parts in listed if 0 < len(parts) <= _MOST_PARTS)
    readings = [list(map(meaning, parts)) for parts in distinct]
    if not field.has_order:  # [1, 10] is then two codes
        readings.sort(key=lambda parts: not all(isinstance(part, str) for part in parts))
    for parts in readings:
        if None not in parts:
            return parts
    if not field.levels:
        raise InputError(Text("scorecards.no-range", name=field.name, bin=excerpt(text)))
    return max(readings, key=lambda parts: len(parts) - parts.count(None))  # some levels never occurred


def _lists(text: str) -> Iterator[list[str]]:
    """The cell as one entry, and as each kind of list."""
    yield [text]
    if listed := re.match(r"[^\[{]*[\[{](.*)[\]}]|c?\((\s*['\"].*)\)", text, re.DOTALL):  # as a program prints one
        inside = listed[1] or listed[2] or ""
        quoted = re.findall(r"""'([^']*)'|"([^"]*)"|(\bnan\b)""", inside)
        if any(single or double for single, double, _ in quoted):
            yield ["".join(parts) for parts in quoted]
        else:
            if "," in inside:
                yield [part.strip() for part in inside.split(",")]
            yield re.findall(r"[^\s,]+", inside)
    for separator in _SEPARATORS:
        yield [part.strip() for part in re.split(separator, text)]
    if last := re.fullmatch(r"(.+)[,;](.+)", text):  # a range in brackets, and then a blank
        yield [last[1].strip(), last[2].strip()]


def _joined_levels(text: str, level_named: Callable[[str], str | None]) -> list[str]:
    """Levels that are joined by underscores, as in RENT_OTHER. A level may hold some itself, so the longest counts."""
    words = re.split("_+", text)
    if len(words) > _MOST_PARTS:
        return []
    parts = []
    while words:
        runs = ((size, gap.join(words[:size])) for size in range(min(5, len(words)), 0, -1) for gap in "_ ")
        size, part = next(((size, run) for size, run in runs if level_named(run)), (1, words[0]))
        parts.append(part)
        words = words[size:]
    return parts


def _range_cleaner(field: Field) -> Callable[[str], str]:
    """Takes the field's own name and unit out of a range, as in "Age < 25 years"."""
    about = f"{field.name} {field.unit}".casefold()
    words = [re.escape(field.name), *(unit for unit, sign in _UNITS.items() if re.search(sign, about))]
    if field.unit:
        words.append(re.escape(field.unit))
    spare = re.compile(rf"(?<![^\W\d])(?:{'|'.join(words)})(?!\w)|%(?!,%)(?<!%,%)", re.IGNORECASE)
    return lambda text: spare.sub("", text).strip()
