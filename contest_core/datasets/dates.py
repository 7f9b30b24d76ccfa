"""Read a column of dates. Which comes first, day or month, is settled by the whole column and never guessed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

from contest_core.errors import InputError
from contest_core.schema.cells import BLANKS, as_text
from contest_core.wording import Text

Order = Literal["day-first", "month-first", "year-first"]
_NUMBERS = re.compile(r"(\d{1,2})[-/. ]+(\d{1,2})[-/. ]+(\d{4}|\d\d)(?:[ t,]+\d{1,2}:\d\d.*)?")
_PLACES: dict[Order, tuple[int, int, int]] = {"day-first": (3, 2, 1), "month-first": (3, 1, 2), "year-first": (1, 2, 3)}


def read_dates(name: str, cells: Iterable[object], order: Order | None, today: date) -> dict[object, date | None]:
    """Each distinct cell that is not blank, and its date. None if it is no date up to `today`."""
    texts = {cell: text for cell in cells if (text := as_text(cell)) not in BLANKS}
    numeric = {cell: found for cell, text in texts.items() if (found := _NUMBERS.fullmatch(text))}
    read = {each: {cell: _in_order(found, each, today) for cell, found in numeric.items()} for each in _PLACES}
    counts = {each: sum(map(bool, read[each].values())) for each in _PLACES}
    fitting = [order] if order else [each for each in _PLACES if counts[each] == max(counts.values())]
    for cell in numeric:
        if len(meant := dict.fromkeys(read[each][cell] for each in fitting)) > 1:
            either = [when or Text("tables.date-mistaken") for when in meant]
            raise InputError(
                Text("tables.date-ambiguous", name=name, cell=str(cell).strip(), either=either, orders=fitting)
            )
    return {cell: read[fitting[0]][cell] if cell in numeric else _spelled(text, today) for cell, text in texts.items()}


def _in_order(found: re.Match[str], order: Order, today: date) -> date | None:
    year, month, day = (int(found[place]) for place in _PLACES[order])
    if year < 100:
        year += 2000
    with suppress(ValueError):
        return _past(date(year, month, day), today)
    return None


def _spelled(text: str, today: date) -> date | None:
    """With the year in front or the month as a word. Two defaults show whether a part is missing."""
    from dateutil.parser import parse

    text = re.sub(r"^(\d{4})[-/.](\d\d?)[-/.](\d\d?)[ t]\d\d?:.*", r"\1-\2-\3", text[:60])
    with suppress(ValueError, OverflowError):
        one, other = (parse(text, default=datetime(2000 + n, n, n), ignoretz=True).date() for n in (1, 3))
        by_place = re.match(r"(\d{4})(\d\d|\D\d\d?\D)", text)
        month_is_clear = bool(re.search("[a-z]{3}", text))
        if by_place:
            month_is_clear = int(by_place[2].strip("-/. ")) == one.month
        if one == other and month_is_clear:
            return _past(one, today)
    return None


def _past(when: date, today: date) -> date | None:
    """It may be tomorrow already where the file was written."""
    if when.year >= 1970 and (when - today).days <= 1:
        return when
    return None
