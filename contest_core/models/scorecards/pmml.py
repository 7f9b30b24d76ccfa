"""A PMML scorecard. Whatever could change its points and is not read here is refused."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from contest_core.errors import InputError
from contest_core.models.scorecards.card import MAX_BINS, MAX_NAME, MAX_POINTS, Bin, Card, Characteristic, Test
from contest_core.models.scorecards.pmml_predicates import (
    Intake,
    array_items,
    children,
    finite,
    intake,
    test_of,
    unread,
)
from contest_core.schema import Field
from contest_core.schema.cells import excerpt
from contest_core.wording import Text

_UNREAD = ("DerivedField", "ComplexPartialScore", "Target", "Segmentation")
_UNREAD_SETTINGS = ("lowValue", "highValue", "invalidValueReplacement")
_MOST_ELEMENTS = 20 * MAX_BINS
#: Each predicate, and each value in an array, is one comparison.
_MOST_COMPARISONS = 3 * MAX_BINS
_MOST_IN_ONE = 200
#: Of the valid values and intervals of a field of numbers.
_MOST_DECLARED = 100
_LONGEST_TEXT = 20_000
_LONGEST_VALUE = 1000


class _Plain(TreeBuilder):
    """Drops namespaces. A document type could define entities that unpack without end."""

    started = 0

    def start(self, tag: str, attrs: dict[str, str]) -> Element:
        self.started += 1
        if self.started > _MOST_ELEMENTS:
            raise InputError(Text("scorecards.pmml-many-elements", most=_MOST_ELEMENTS))
        return super().start(tag.rpartition("}")[2], attrs)

    def doctype(self, *_: Any) -> None:
        raise unread("DOCTYPE")


def read_pmml(content: bytes) -> Card:
    root = _parsed(content)
    cards = root.findall("Scorecard")
    if len(cards) != 1:
        raise InputError(Text("scorecards.pmml-other-model"))
    card = cards[0]
    if card.get("isScorable") in ("false", "0"):
        raise InputError(Text("scorecards.pmml-not-scorable"))
    for element in root.iter():
        if element.tag in _UNREAD:
            raise unread(element.tag)
        if setting := next((name for name in _UNREAD_SETTINGS if name in element.attrib), None):
            raise unread(setting)
    elements = card.findall("Characteristics/Characteristic")
    _check_size([attribute for element in elements for attribute in element.findall("Attribute")])
    data_fields = {entry.get("name"): entry for entry in root.findall("DataDictionary/DataField")}
    mining_fields = {entry.get("name"): entry for entry in card.findall("MiningSchema/MiningField")}

    @cache
    def before(name: str, field: Field) -> Intake:
        declared = data_fields.get(name, Element("DataField"))
        count = len(declared.findall("Interval")) if field.levels else len(declared)
        if count > _MOST_DECLARED:
            raise InputError(Text("scorecards.pmml-many-declared", name=field.name, most=_MOST_DECLARED))
        return intake(declared, mining_fields.get(name, Element("MiningField")), field)

    notes = []
    if root.find(".//*[@reasonCode]") is not None:
        notes.append(Text("scorecards.pmml-reasons"))
    return Card(
        finite(card.get("initialScore", "0"), MAX_POINTS),
        [_characteristic(element, before) for element in elements],
        first_match=True,
        notes=tuple(notes),
        transformed=_transformed(card),
    )


def _parsed(content: bytes) -> Element:
    parser = XMLParser(target=_Plain())
    try:
        parser.feed(content)
        return parser.close()
    except InputError:
        raise
    except ParseError as error:
        raise InputError(Text("scorecards.pmml-damaged", cause=str(error))) from None
    except (LookupError, ValueError):
        raise InputError(Text("scorecards.pmml-encoding")) from None


def _check_size(attributes: list[Element]) -> None:
    if len(attributes) > MAX_BINS:
        raise InputError(Text("scorecards.too-many", most=MAX_BINS))
    total = 0
    for attribute in attributes:
        count = 0
        for part in attribute.iter():
            value = part.get("value", "")
            array = part.text if part.tag == "Array" else None
            if len(value) > _LONGEST_VALUE or len(array or "") > _LONGEST_TEXT:
                raise InputError(Text("scorecards.pmml-long", text=excerpt(array or value)))
            count += len(array_items(array or "")) + part.tag.endswith(("Predicate", "True", "False"))
        total += count
        if count > _MOST_IN_ONE or total > _MOST_COMPARISONS:
            raise InputError(Text("scorecards.pmml-many-comparisons", most=_MOST_COMPARISONS, each=_MOST_IN_ONE))


def _transformed(card: Element) -> str:
    """The first output that is worked out, unless it is a text such as a reason."""
    for output in card.findall("Output/OutputField"):
        is_worked_out = output.get("feature") in ("transformedValue", "decision")
        if is_worked_out and (output.get("dataType") != "string" or output.get("feature") == "decision"):
            return excerpt(output.get("name") or "OutputField")
    return ""


def _characteristic(element: Element, before: Callable[[str, Field], Intake]) -> Characteristic:
    names = {part.attrib["field"] for part in element.iter() if "field" in part.attrib}
    if len(names) != 1 or max(map(len, names)) > MAX_NAME:
        raise InputError(Text("scorecards.pmml-one-field", name=excerpt(element.get("name", ""))))
    name = names.pop()

    def test(predicate: Element, field: Field) -> Test:
        return test_of(predicate, before(name, field), field)

    bins = []
    for number, attribute in enumerate(element.findall("Attribute"), 1):
        if len(children(attribute)) != 1:
            raise unread("Attribute")
        points = finite(attribute.get("partialScore"), MAX_POINTS)
        bins.append(Bin(f"#{number}", points, partial(test, children(attribute)[0])))
    return Characteristic(name, bins)
