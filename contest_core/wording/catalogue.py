"""Look a code up, and fill its values in.

An entry is a `str.format` template with these additions:

    {day}                   a date is written out
    {names}                 a sequence is separated by commas; {names:and} and {names:or} join the last one so
    {parts:sentences}       whole sentences, one after the other; {parts:lines} puts each on its own line
    {label:lower}           in lower case, for the middle of a sentence
    {clause:continued}      with a small first letter
    {quote:unstopped}       without its full stop
    {name:field}            a field's name, for which a page gives the label

Formats combine, as in {labels:lower:and}. An entry with the context "page" takes the other's place on a page.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER, LOCALE = Path(__file__).with_name("en"), "en_GB"
_GAPS = {"sentences": " ", "lines": "\n"}
_FITTED: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "continued": lambda text: text[:1].lower() + text[1:],
    "unstopped": lambda text: text.rstrip("."),
}
_JOINTS: dict[str, Literal["standard", "or", "unit-short"]] = {"and": "standard", "or": "or", "": "unit-short"}


@cache
def entries(area: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (FOLDER / f"{area}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


@dataclass
class Reader:
    context: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)

    def word(self, code: str, values: Mapping[str, Any]) -> str:
        catalogue = entries(code.partition(".")[0])
        entry = catalogue.get(code, self.context) or catalogue[code]
        if entry is None or entry.string is None:
            raise KeyError(code)
        template = entry.string if isinstance(entry.string, str) else entry.string[int(values["n"] != 1)]
        return "".join(
            literal + ("" if name is None else self._filled(values[name], spec or "", quoted=conversion == "r"))
            for literal, name, spec, conversion in Formatter().parse(template)
        )

    def reword(self, text: Any) -> Any:
        return self.word(text.code, text.values) if self.context and hasattr(text, "code") else text

    def _filled(self, value: Any, spec: str, *, quoted: bool) -> str:
        if isinstance(value, list | tuple):
            each, _, joint = spec.rpartition(":")
            if joint not in (*_JOINTS, *_GAPS):
                each, joint = spec, ""
            return _joined([self._filled(part, each, quoted=quoted) for part in value], joint)
        if isinstance(value, date) and not spec:
            from babel.dates import format_date

            return format_date(value, "long", LOCALE)
        if isinstance(value, str):
            value = str(self.reword(value))
        if spec == "field":
            value, spec = self.labels.get(value, value), ""
        if spec in _FITTED:
            value, spec = _FITTED[spec](value), ""
        return format(repr(value) if quoted else value, spec)


def _joined(parts: list[str], joint: str) -> str:
    from babel.lists import format_list

    return _GAPS[joint].join(filter(None, parts)) if joint in _GAPS else format_list(parts, _JOINTS[joint], LOCALE)
