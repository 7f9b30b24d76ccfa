"""An address that comes in several columns, and whether one is whole."""

import re
from collections.abc import Iterable, Mapping

from contest_core.schema.fields import name_key

_WHOSE = "(applicant|customer|borrower|client|postal|mailing|home)?"
_HOUSE = re.compile(f"{_WHOSE}(house|street)(number|no|nr)")
_STREET = re.compile(f"{_WHOSE}street(address|name)?")
_LINE = re.compile(rf"{_WHOSE}(address(line)?\d|apt|apartment|flat)")
_CITY = re.compile(f"{_WHOSE}(city|town)")
_STATE = re.compile(f"{_WHOSE}state")
_POSTCODE = re.compile(f"{_WHOSE}(post(al)?code|zip(code)?)")
#: Postcodes of digits, and those of Britain, Ireland and Canada.
_CODE = re.compile(r"\d{4}|\d{2,3}[- ]\d{2,3}|\b[a-z]{1,2}\d\w? ?\w{3,4}\b", re.IGNORECASE)
#: A part of an address that is neither a street nor a town.
_DOOR = re.compile(r"((apt|apartment|flat|unit|suite|floor)\b.{0,6}|#.*|\d{1,3} ?[a-z]?)?", re.IGNORECASE)


def _named(headings: Iterable[str], *parts: re.Pattern[str]) -> list[str]:
    return [heading for heading in headings if any(part.fullmatch(name_key(heading)) for part in parts)]


class Layout:
    """The columns of each line. They stand as in the table, except that a state comes between town and postcode."""

    def __init__(self, headings: list[str], whole: list[str]) -> None:
        """`whole` is the column, if any, that is named for the address itself."""
        street = _named(headings, _HOUSE, _STREET)
        self.lines = [[heading] for heading in whole]
        for heading in _named(headings, _HOUSE, _STREET, _LINE):
            if heading not in street:
                self.lines.append([heading])
            elif heading == street[0]:
                self.lines.append(street)
        town = _named(headings, _CITY, _POSTCODE)
        self._state = _named(headings, _STATE) if town else []  # on its own, that is more likely the application's
        if self._state:
            town = [*_named(town, _CITY), *self._state, *_named(town, _POSTCODE)]
        if self.lines and town:
            self.lines.append(town)

    @property
    def columns(self) -> list[str]:
        return [heading for line in self.lines for heading in line]

    def address(self, cells: Mapping[str, str]) -> str:
        """From the cells that are filled. A state alone is no line."""
        filled = ([heading for heading in line if heading in cells] for line in self.lines)
        return "\n".join(" ".join(map(cells.__getitem__, line)) for line in filled if line and line != self._state)


def is_only_part(new: str, stored: str) -> bool:
    """Whether it lacks a street or a town, or a postcode, which the stored one has."""
    if not new:
        return False
    new_parts = _parts(new)
    stored_parts = _parts(stored)
    return any(has(stored_parts) and not has(new_parts) for has in (_has_town, _has_postcode))


def _parts(address: str) -> list[str]:
    return [part for part in map(str.strip, re.split("[,\n]", address)) if not _DOOR.fullmatch(part)]


def _has_town(parts: list[str]) -> bool:
    """After the first part, a word that is neither a postcode nor the two letters of a state."""
    return any(re.search(r"[^\W\d]", re.sub(r"\b[A-Z]{2}\b", "", _CODE.sub("", part))) for part in parts[1:])


def _has_postcode(parts: list[str]) -> bool:
    """The first is the street, whose number can look like one."""
    return any(map(_CODE.search, parts[1:]))
