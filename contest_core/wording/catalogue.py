"""Look a code up, and fill its values in.

An entry is a `str.format` template with these additions:

    {day}                   a date is written out
    {names}                 a sequence is separated by commas; {names:and} and {names:or} join the last one so
    {parts:sentences}       whole sentences, one after the other; {parts:lines} puts each on its own line
    {label:lower}           in lower case, for the middle of a sentence
    {clause:continued}      with a small first letter
    {quote:unstopped}       without its full stop
    {name:field}            a field's name, for which a page gives the label
    {digits:number}         a number that was written out in English

Formats combine, as in {labels:lower:and}. An entry with the context "page" takes the other's place on a page,
and one with the context "no figures" where scores and thresholds are withheld.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from numbers import Real
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any, Literal

from contest_core.wording import figures, languages

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).with_name("en")
_GAPS = {"sentences": " ", "lines": "\n"}
_PLURAL_KINDS = ("zero", "one", "two", "few", "many", "other")
_FITTED: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "continued": lambda text: text[:1].lower() + text[1:],
    "unstopped": lambda text: text.rstrip("."),
}
_JOINTS: dict[str, Literal["standard", "or"]] = {"and": "standard", "or": "or"}


@cache
def entries(area: str) -> "Catalog":
    from babel.messages.pofile import read_po

    with (FOLDER / f"{area}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def english(code: str, context: str | None = None) -> tuple[str, ...] | None:
    entry = entries(code.partition(".")[0]).get(code, context)
    if entry is None:
        return None
    return languages.forms_of(entry.string)


def placeholders(forms: tuple[str, ...]) -> set[tuple[str, str]]:
    """Each name with its formats, apart from those that only fit it into a sentence."""
    parts = (part for form in forms for part in Formatter().parse(form))
    return {
        (name, ":".join(p for p in (spec or "").split(":") if p not in _FITTED))
        for _, name, spec, _ in parts
        if name is not None
    }


def fits(code: str, forms: tuple[str, ...]) -> bool:
    """Whether another wording asks only for what the English is given."""
    try:
        own = english(code)
        if not own:
            return False
        most_forms = len(_PLURAL_KINDS) if len(own) > 1 else 1
        return placeholders(forms) <= placeholders(own) and len(forms) <= most_forms
    except (OSError, ValueError):
        return False


class Label(str):
    """Words of the lender's, such as a field's label. They stay as written, and a reader translates them."""


@dataclass
class Reader:
    context: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    language: str = field(default_factory=languages.current)
    withholds_figures: bool = field(default_factory=figures.are_withheld)
    region: str = field(default_factory=languages.region)

    def word(self, code: str, values: Mapping[str, Any]) -> str:
        contexts = dict.fromkeys([self.context, None])
        if self.withholds_figures and english(code, figures.CONTEXT):
            contexts = {figures.CONTEXT: None}  # better in English than translated with its figures
        forms = next(filter(None, (languages.find(self.language, c, code) for c in contexts)), None)
        written = self.language
        if forms is None:
            forms = next(filter(None, (english(code, c) for c in contexts)), None)
            written = languages.ENGLISH
        if forms is None:
            raise KeyError(code)
        pieces = []
        for literal, name, spec, conversion in Formatter().parse(_form(forms, values.get("n"), written)):
            pieces.append(literal)
            if name is not None:
                pieces.append(self._filled(values[name], spec or "", written, quoted=conversion == "r"))
        return "".join(pieces)

    def reword(self, text: Any) -> Any:
        if isinstance(text, Label):
            return (languages.find(self.language, "label", text) or [text])[0]
        if not hasattr(text, "language"):
            return text
        made_for = (text.language, text.region, text.withholds_figures)
        if self.context or made_for != (self.language, self.region, self.withholds_figures):
            return self.word(text.code, text.values)
        return text

    def _filled(self, value: Any, spec: str, language: str, *, quoted: bool) -> str:
        """`language` is that of the sentence."""
        if isinstance(value, list | tuple):
            each, _, joint = spec.rpartition(":")
            if joint not in (*_JOINTS, *_GAPS, ""):
                each = spec
                joint = ""
            return _joined([self._filled(part, each, language, quoted=quoted) for part in value], joint, language)
        if isinstance(value, date) and not spec:
            return _written_out(value, language)
        if spec == "number":
            return _localised(value, language)
        if isinstance(value, Real) and not quoted:
            return _localised(format(value, spec), language)
        if spec == "field":
            value = self.labels.get(value, value)
            spec = ""
        if isinstance(value, str):
            value = str(self.reword(value))
        if spec in _FITTED:
            value = _FITTED[spec](value)
            spec = ""
        if quoted:
            value = repr(value)
        return format(value, spec)


def _form(forms: tuple[str, ...], count: Any, language: str) -> str:
    """The forms are in the order of Unicode's plural rules for the language, and the last serves for any others."""
    if len(forms) == 1 or language == languages.ENGLISH:
        return forms[0] if count == 1 else forms[-1]
    rule = languages.locale(language).plural_form
    kinds: list[str] = [kind for kind in _PLURAL_KINDS if kind in {*rule.tags, "other"}]
    return forms[min(kinds.index(rule(count)), len(forms) - 1)]


def _written_out(day: date, language: str) -> str:
    from babel.dates import format_date

    if language == "fr" and day.day == 1:
        return format_date(day, "d'er' MMMM y", languages.locale(language))
    return format_date(day, "long", languages.locale(language))


def marks(language: str) -> tuple[str, str, str]:
    """The decimal mark, the one between thousands, and the sign of a percentage, in the reader's region."""
    region = languages.region()
    if region and language == languages.current():
        return _marks(f"{language}_{region}")
    return _marks(language)


@cache
def _marks(locale: str) -> tuple[str, str, str]:
    from babel import numbers

    where = languages.locale(locale)
    percent = numbers.format_percent(0, locale=where).lstrip("0")
    if not percent.endswith("%"):
        percent = "%"
    return numbers.get_decimal_symbol(where), numbers.get_group_symbol(where), percent


def _localised(digits: str, language: str) -> str:
    if language == languages.ENGLISH:
        return digits
    return digits.translate(dict(zip(map(ord, ".,%"), marks(language), strict=True)))


def _joined(parts: list[str], joint: str, language: str) -> str:
    from babel.lists import format_list

    if joint in _GAPS:
        return _GAPS[joint].join(filter(None, parts))
    if joint:
        return format_list(parts, _JOINTS[joint], languages.locale(language))
    return ", ".join(parts)
