"""The columns of a data dictionary that are in other languages, such as `label de`, and its rows of policy reasons."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from contest_core.datasets.applicants import HEADER_WITHIN
from contest_core.datasets.description import Description
from contest_core.datasets.dictionary_layout import at_line, text_of
from contest_core.datasets.files import Line
from contest_core.errors import InputError
from contest_core.schema.fields import name_key
from contest_core.wording import Text, languages

#: By language, and by the lender's own words.
Translations = dict[str, dict[str, str]]
#: In the column of fields, it marks a row whose label is a policy's reason.
POLICY = "(policy)"
_LISTED = re.compile(r"([^=:;|]+)[=:]([^;|]+)")
_WORDED = ("label", "unit", "description", "level label")


def split(lines: list[Line], about: Description) -> tuple[list[Line], Translations]:
    """The dictionary without them, and what they say. Each translates the cell of its column's namesake."""
    found: Translations = {}
    header, pairs = next(((line, p) for line in lines[:HEADER_WITHIN] if (p := list(_pairs(line)))), (None, []))
    labels = {name_key(field.name): field.label for field in about.fields}
    for line in (line for line in lines if header and line.number > header.number):
        cells = dict(enumerate(map(text_of, line.cells)))
        for at, own_at, language, is_label in pairs:
            present = next((labels[key] for key in map(name_key, cells.values()) if key in labels), "")
            own = cells.get(own_at, "")
            if is_label and not own:
                own = present
            words = " ".join(cells.get(at, "").split())
            if words and not own:
                raise InputError(at_line(line.number, Text("dictionary.nothing-to-translate", text=words[:60])))
            for text, translation in _matched(" ".join(own.split()), words).items():
                if found.setdefault(language, {}).setdefault(text, translation) != translation:
                    raise InputError(at_line(line.number, Text("dictionary.translated-twice", text=text[:60])))
    extra = {at for at, *_ in pairs}
    kept = (line for line in lines if POLICY not in map(text_of, line.cells))
    return [Line(n, [cell for at, cell in enumerate(cells) if at not in extra]) for n, cells in kept], found


def _matched(own: str, words: str) -> dict[str, str]:
    """Two cells that list levels, as in "R = rents; O = owns", are matched by their codes."""
    if not words:
        return {}
    ours, theirs = ({code.strip(): label.strip() for code, label in _LISTED.findall(cell)} for cell in (own, words))
    return {own: words} | {ours[code]: theirs[code] for code in ours.keys() & theirs.keys()}


def _pairs(header: Line) -> Iterator[tuple[int, int, str, bool]]:
    """Each such column's place, its namesake's, its language, and whether it holds labels."""
    titles = [name_key(text_of(cell)) for cell in header.cells]
    for at, cell in enumerate(header.cells):
        parts = re.fullmatch(r"(.+?)[\W_]+([^\W_]+)\)?", text_of(cell))
        if parts and (language := languages.match(parts[2])) and (title := name_key(parts[1])) in (*titles, "label"):
            namesake = titles.index(title) if title in titles else -1
            yield at, namesake, language, title == "label"


def widened(
    rows: Iterable[Sequence[str]], reasons: Iterable[str], known: Mapping[str, Mapping[str, str]]
) -> Iterator[list[str]]:
    """A dictionary to fill in, with the policy's reasons, and columns for each language that has a translation."""
    header, *body = rows
    places = [(header.index(title), language) for language in known for title in _WORDED]
    yield [*header, *(f"{header[at]} {language}" for at, language in places)]
    for row in (*body, *([POLICY, reason, *[""] * (len(header) - 2)] for reason in reasons)):
        yield [*row, *(known[language].get(row[at], "") for at, language in places)]
