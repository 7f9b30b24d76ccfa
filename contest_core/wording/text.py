"""A message: its code, and the values that go into it."""

from collections.abc import Iterator, Mapping, Set, ValuesView
from datetime import date
from functools import partial
from typing import Any, Self

from contest_core.wording.catalogue import Label, Reader


class Text(str):
    """It reads as its entry in the present language, and goes wherever a string goes. Logic looks at `code` alone.

    A code is `area.name`, and its entry is in `en/area.po`. The value `n` chooses between singular and plural.
    """

    code: str
    values: dict[str, Any]
    language: str
    withholds_figures: bool
    region: str

    def __new__(cls, code: str, /, **values: object) -> Self:
        kept = dict(values)
        for name, value in values.items():
            if isinstance(value, Iterator | Set | ValuesView):
                kept[name] = tuple(value)
        reader = Reader()
        text = super().__new__(cls, reader.word(code, kept))
        text.code = code
        text.values = kept
        text.language = reader.language
        text.withholds_figures = reader.withholds_figures
        text.region = reader.region
        return text

    def __reduce__(self) -> tuple[object, ...]:
        return partial(Text, self.code, **self.values), ()


def worded(value: Any) -> Any:
    """In the present language, whichever it was made in. A mapping or list is gone through, and all else stays."""
    if isinstance(value, dict):
        return {key: worded(part) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(worded, value))
    if isinstance(value, Text | Label):
        return Reader().reword(value)
    return value


def number(digits: str) -> Text:
    """One that is written out in English, for readers of any language."""
    return Text("common.number", digits=digits)


def on_page(text: str, labels: Mapping[str, str] | None = None) -> str:
    """As a page words it: with its own boxes in place of a command's options, and with these labels for fields."""
    return Reader("page", labels or {}).reword(text)


def to_data(value: object) -> Any:
    """For storing. A plain string is a person's own words, or what an earlier format stored, and stays as it is."""
    if isinstance(value, Text):
        return {"code": value.code, "values": {name: to_data(part) for name, part in value.values.items()}}
    if isinstance(value, Label):
        return {"label": str(value)}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if isinstance(value, list | tuple):
        return [to_data(part) for part in value]
    return value


def from_data(data: object) -> Any:
    match data:
        case {"code": str(code), "values": dict(values)}:
            return Text(code, **{name: from_data(part) for name, part in values.items()})
        case {"label": str(words)}:
            return Label(words)
        case {"date": str(day)}:
            return date.fromisoformat(day)
    if isinstance(data, list):
        return [from_data(part) for part in data]
    return data
