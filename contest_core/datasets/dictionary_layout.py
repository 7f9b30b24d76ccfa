"""Find the header of a data dictionary, and what each of its columns holds."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from contest_core.datasets.files import fits
from contest_core.datasets.lines import HEADER_WITHIN, Line, is_filled
from contest_core.errors import InputError
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_FIELD = "(data)?(field|variable|var|column|col|feature|attribute|characteristic|feld|spalte|merkmal|champ|campo)"
_LEVEL = "(level|value|code|category|wert|ausprägung|valeur|valor)"
_MEANING = "(description|desc|definition|explanation|meaning|beschreibung|bedeutung|descripción)"
#: The headings of each part, as `name_key` writes them. A part's second pattern counts only if the first is absent.
_HEADINGS = {
    "label": (
        rf"({_FIELD}|display|short)?label|(display|friendly|business|plain|readable|full|long)name|bezeichnung|libellé",
        rf"{_FIELD}?name|title|shortdescription",
    ),
    "unit": (r"(measurement)?units?(ofmeasure(ment)?)?|uom|einheit|unité|unidad",),
    "note": (rf"({_FIELD}|long|full|business)?{_MEANING}s?", "notes?|help(text)?|shortdescription"),
    "level": (
        rf"{_LEVEL}(code|value)?",
        "(allowed|possible|valid|permitted)?(levels|values|codes|categories)|coding|werte",
    ),
    "level_label": (rf"{_LEVEL}(label|name|text|{_MEANING})s?",),
    "reason_when": ("reason(when|direction)|direction",),
    "reason_code": ("(adverseaction|reason)code",),
    "reason": ("(adverseaction)?reason(text|sentence|statement)?",),
}
#: A column "Level" may mean the level of measurement.
_SCALES = {"interval", "nominal", "ordinal", "binary", "ratio", "continuous", "categorical", "numeric"}


class DictionaryRow(NamedTuple):
    number: int
    #: The text of each part that the dictionary has, in the order of its columns.
    parts: dict[str, str]


class DictionaryLayout(NamedTuple):
    rows: list[DictionaryRow]
    #: Whether the heading speaks of one level, and not of several.
    one_level: bool
    #: The headings of columns that are not read.
    ignored: list[str]


def at_line(number: int, fault: str) -> str:
    return Text("dictionary.at-line", line=number, fault=fault)


def text_of(cell: object) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    if cell is None:
        return ""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return re.sub(r"^'(?=\s*[=+\-@]|[\t\r\n])", "", str(cell).lstrip()).strip()


def read_layout(lines: list[Line], names: Collection[str]) -> DictionaryLayout:
    """The column of fields is the one that holds most of these `names`, whatever its heading."""
    keys = set(map(name_key, names))
    header = _header(lines[:HEADER_WITHIN], keys)
    titles = list(map(_title, header.cells))
    body = [line for line in lines if line.number > header.number and list(line.cells) != list(header.cells)]

    def held(at: int) -> set[str]:
        return {name_key(text_of(cell)) for line in body for cell in line.cells[at : at + 1]}

    def naming(at: int) -> tuple[bool, int]:
        found = keys & held(at)
        return bool(found and re.fullmatch(f"{_FIELD}(name)?", titles[at])), len(found)

    field = max(range(len(titles)), key=naming)
    scales = {at for at in range(len(titles)) if (words := held(at) - {""}) and words <= _SCALES}
    places = _places(header, {at: title for at, title in enumerate(titles) if at not in (field, *scales)})
    if not places or not any(map(_is_heading, header.cells)):
        raise InputError(Text("dictionary.no-header"))
    if not naming(field)[1]:
        raise InputError(Text("dictionary.no-fields", names=list(names)))
    if faults := list(_too_long(header, body)):
        raise InputError(*faults)
    places = dict(sorted({**places, "field": field}.items(), key=lambda place: place[1]))
    rows = [
        DictionaryRow(n, {part: "".join(map(text_of, cells[at : at + 1])) for part, at in places.items()})
        for n, cells in body
    ]
    ignored = [text_of(cell) for at, cell in enumerate(header.cells) if is_filled(cell) and at not in places.values()]
    one_level = "level" in places and bool(re.fullmatch(_HEADINGS["level"][0], titles[places["level"]]))
    return DictionaryLayout(rows, one_level, ignored)


def _header(lines: list[Line], keys: set[str]) -> Line:
    """The line with most headings before the fields begin. A later row may well read "VALUE, Value"."""
    best = lines[0]
    most = 0
    for line in lines:
        if most and any(name_key(cell) in keys and not _is_heading(cell) for cell in line.cells):
            break
        if (count := sum(map(_is_heading, line.cells))) > most:
            best = line
            most = count
    return best


def _title(cell: object) -> str:
    """Without a remark, as in "Unit (if any)"."""
    return name_key(re.split("[(/]", text_of(cell))[0])


def _is_heading(cell: object) -> bool:
    patterns = (_FIELD, *(pattern for patterns in _HEADINGS.values() for pattern in patterns))
    return bool(re.fullmatch("|".join(patterns), _title(cell)))


def _places(header: Line, titles: dict[int, str]) -> dict[str, int]:
    found: dict[str, list[int]] = {}
    for part, patterns in _HEADINGS.items():
        free = {at: title for at, title in titles.items() if not any(at in places for places in found.values())}
        matches = ([at for at, title in free.items() if re.fullmatch(pattern, title)] for pattern in patterns)
        found[part] = next(filter(None, matches), [])
    for places in (found["label"], found["note"]):  # as in: variable, label, value, label
        if places[1:] and found["level"] and not found["level_label"] and places[0] < found["level"][0] < places[-1]:
            found["level_label"] = [places.pop()]
    if twice := next((places for places in found.values() if places[1:]), None):
        alike = [text_of(header.cells[at]) for at in twice]
        raise InputError(at_line(header.number, Text("dictionary.columns-alike", names=alike)))
    return {part: places[0] for part, places in found.items() if places}


def _too_long(header: Line, body: list[Line]) -> Iterator[str]:
    """A separator in unquoted text has moved the cells after it."""
    width = len(header.cells)
    usual = min(len(line.cells) for line in body)
    for line in body:
        if len(line.cells) > width and not fits(line, header.cells, usual):
            yield at_line(line.number, Text("dictionary.too-many-cells", n=len(line.cells), header=width))
