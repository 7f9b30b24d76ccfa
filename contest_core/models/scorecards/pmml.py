"""A PMML scorecard. Whatever could change its points and is not read here is refused."""

import operator
import shlex
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from contest_core.errors import InputError
from contest_core.models.scorecards.card import (
    MAX_BINS,
    MAX_POINTS,
    Bin,
    Card,
    Characteristic,
    Test,
    level_named,
    number_of,
)
from contest_core.schema import Field, Value
from contest_core.wording import Text

_ORDERS = {
    "lessThan": operator.lt,
    "lessOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterOrEqual": operator.ge,
}
_UNREAD = ("DerivedField", "ComplexPartialScore", "Target", "Segmentation")
_UNREAD_SETTINGS = ("missingValueReplacement", "lowValue", "highValue", "invalidValueReplacement")
_MOST_ELEMENTS = 20 * MAX_BINS


class _Plain(TreeBuilder):
    """Drops namespaces. A document type could define entities that unpack without end."""

    def start(self, tag: str, attrs: dict[str, str]) -> Element:
        return super().start(tag.rpartition("}")[2], attrs)

    def doctype(self, *_: Any) -> None:
        raise _unread("DOCTYPE")


def _unread(what: str) -> InputError:
    return InputError(Text("scorecards.pmml-unread", what=what[:60]))


def read_pmml(content: bytes) -> Card:
    parser = XMLParser(target=_Plain())
    parser.feed(content)
    elements = list((root := parser.close()).iter())
    if len(elements) > _MOST_ELEMENTS or len(root.findall(".//Attribute")) > MAX_BINS:
        raise InputError(Text("scorecards.too-many", most=MAX_BINS))
    if len(cards := root.findall("Scorecard")) != 1:
        raise InputError(Text("scorecards.pmml-other-model"))
    for element in elements:
        if element.tag in _UNREAD or element.get("property") == "missing" or "asMissing" in element.attrib.values():
            raise _unread(element.tag)
        if setting := next((name for name in _UNREAD_SETTINGS if name in element.attrib), None):
            raise _unread(setting)
    notes = (Text("scorecards.pmml-reasons"),) if root.find(".//*[@reasonCode]") is not None else ()
    characteristics = list(map(_characteristic, cards[0].iter("Characteristic")))
    return Card(_finite(cards[0].get("initialScore", "0"), MAX_POINTS), characteristics, first_match=True, notes=notes)


def _finite(text: str | None, most: float = 1e300) -> float:
    if (number := number_of(text)) is None or not abs(number) <= most:
        raise InputError(Text("scorecards.pmml-no-number", text=str(text)[:60]))
    return number


def _characteristic(element: Element) -> Characteristic:
    names = {part.attrib["field"] for part in element.iter() if "field" in part.attrib}
    if len(names) != 1:
        raise InputError(Text("scorecards.pmml-one-field", name=element.get("name", "")))
    bins = [
        Bin(f"#{number}", _finite(attribute.get("partialScore"), MAX_POINTS), partial(_test, _parts(attribute)[0]))
        for number, attribute in enumerate(element.findall("Attribute"), 1)
    ]
    return Characteristic(names.pop(), bins)


def _parts(element: Element) -> list[Element]:
    return [child for child in element if child.tag != "Extension"]


def _test(predicate: Element, field: Field, depth: int = 0) -> Test:
    """A comparison with a blank is unknown, and so does not hold."""
    how = predicate.get("operator") or predicate.get("booleanOperator") or predicate.tag
    if how in ("True", "False"):
        return Test(lambda _: how == "True")
    if how in ("isMissing", "isNotMissing"):
        return Test(lambda value: (value is None) == (how == "isMissing"))
    if how in ("and", "or") and depth < 10:
        tests = [_test(part, field, depth + 1) for part in _parts(predicate)]
        joint = all if how == "and" else any
        every = tuple(edge for test in tests for edge in test.edges)
        stray = any(test.stray for test in tests)
        return Test(lambda value: joint(test.holds(value) for test in tests), every, stray=stray)
    if how in _ORDERS:
        edge = _finite(predicate.get("value"))
        return Test(lambda value: (x := number_of(value)) is not None and _ORDERS[how](x, edge), (edge,))
    if how not in ("equal", "notEqual", "isIn", "isNotIn"):
        raise _unread(how)
    texts = [predicate.get("value", "")] if how.endswith("qual") else _items(predicate.findtext("Array", ""))
    edges = () if field.levels else tuple(map(_finite, texts))
    named: set[Value] = {*edges, *(level_named(field, text) for text in texts)}
    wanted = how in ("equal", "isIn")
    stray = bool(field.levels) and None in named
    return Test(lambda value: value is not None and (value in named) == wanted, edges, stray=stray)


def _items(array: str) -> list[str]:
    reader = shlex.shlex(array, posix=True)
    reader.quotes = '"'
    reader.commenters = ""
    reader.whitespace_split = True
    try:
        return list(reader)
    except ValueError:
        raise _unread("Array") from None
