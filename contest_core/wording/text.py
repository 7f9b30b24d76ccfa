"""A message: its code, and the values that go into it."""

from collections.abc import Iterator, Mapping, Set, ValuesView
from datetime import date
from functools import partial
from typing import Any, Self

from contest_core.wording.catalogue import Reader


class Text(str):
    """It reads as its English, so it goes wherever a string goes. Logic looks at `code`, and never at the words.

    A code is `area.name`, and its entry is in `en/area.po`. The value `n` chooses between singular and plural.
    """

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, /, **values: object) -> Self:
        kept = {name: tuple(v) if isinstance(v, Iterator | Set | ValuesView) else v for name, v in values.items()}
        text = super().__new__(cls, Reader().word(code, kept))
        text.code, text.values = code, kept
        return text

    def __reduce__(self) -> tuple[object, ...]:
        return partial(Text, self.code, **self.values), ()


def on_page(text: str, labels: Mapping[str, str] | None = None) -> str:
    """As a page words it: with its own boxes in place of a command's options, and with these labels for fields."""
    return Reader("page", labels or {}).reword(text)


def to_data(value: object) -> Any:
    """For storing. A plain string is a person's own words, or what an earlier format stored, and stays as it is."""
    if isinstance(value, Text):
        return {"code": value.code, "values": {name: to_data(part) for name, part in value.values.items()}}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    return [to_data(part) for part in value] if isinstance(value, list | tuple) else value


def from_data(data: object) -> Any:
    match data:
        case {"code": str(code), "values": dict(values)}:
            return Text(code, **{name: from_data(part) for name, part in values.items()})
        case {"date": str(day)}:
            return date.fromisoformat(day)
    return [from_data(part) for part in data] if isinstance(data, list) else data
