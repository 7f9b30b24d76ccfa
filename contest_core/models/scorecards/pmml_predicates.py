"""What a PMML predicate says about one field, and which values the file lets reach it."""

import operator
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from contest_core.errors import InputError
from contest_core.models.scorecards.card import Test, level_finder, number_of
from contest_core.models.scorecards.ranges import Range, finite_edges
from contest_core.schema import Field, Value
from contest_core.schema.cells import excerpt
from contest_core.wording import Text

_ORDERS = {
    "lessThan": operator.lt,
    "lessOrEqual": operator.le,
    "greaterThan": operator.gt,
    "greaterOrEqual": operator.ge,
}
_DEEPEST = 10
#: None is PMML's "unknown", which a comparison with a blank gives.
Truth = bool | None


class Intake(NamedTuple):
    """What the data dictionary and the mining schema do to a value before any predicate sees it."""

    #: The value that predicates see, and whether there is one at all.
    passed: Callable[[Value], tuple[Value, bool]]
    edges: tuple[float, ...]


def unread(what: str) -> InputError:
    return InputError(Text("scorecards.pmml-unread", what=excerpt(what)))


def finite(text: str | None, most: float = 1e299) -> float:
    number = number_of(text)
    if number is None or not abs(number) <= most:
        raise InputError(Text("scorecards.pmml-no-number", text=excerpt(text)))
    return number


def children(element: Element) -> list[Element]:
    return [child for child in element if child.tag != "Extension"]


def array_items(array: str) -> list[str]:
    """Spaces separate them, unless they stand in quotation marks."""
    found = re.findall(r'"((?:\\.|[^"\\])*+)"|([^\s"]++)|(")', array)
    if any(lone_mark for _, _, lone_mark in found):
        raise unread("Array")
    return [bare or quoted.replace('\\"', '"') for quoted, bare, _ in found]


def intake(data_field: Element, mining_field: Element, field: Field) -> Intake:
    read = _value_reader(field)
    listed: dict[str, set[Value]] = {"valid": set(), "invalid": set(), "missing": set()}
    for entry in data_field.findall("Value"):
        if (kind := entry.get("property", "valid")) not in listed:
            raise unread(kind)
        listed[kind].add(read(entry.get("value", "")))
    intervals = [_interval(entry) for entry in data_field.findall("Interval")]
    treatment = mining_field.get("invalidValueTreatment", "returnInvalid")
    if treatment not in ("returnInvalid", "asIs", "asMissing"):
        raise unread(treatment)
    replacement = None
    if (stated := mining_field.get("missingValueReplacement")) is not None:
        replacement = read(stated)
        replacement = stated if replacement is None else replacement
    takes_blank = mining_field.get("missingValueTreatment") != "returnInvalid"

    def is_valid(value: Value) -> bool:
        if value in listed["invalid"]:
            return False
        if value in listed["valid"] or not (intervals or listed["valid"]):
            return True
        amount = number_of(value)
        return amount is not None and any(each.holds(amount) for each in intervals)

    @cache
    def passed(value: Value) -> tuple[Value, bool]:
        if value is None or value in listed["missing"]:
            return replacement, takes_blank
        if treatment == "asIs" or is_valid(value):
            return value, True
        return replacement, takes_blank and treatment == "asMissing"

    singles = [value for values in listed.values() for value in values if isinstance(value, float)]
    return Intake(passed, (*finite_edges(intervals), *singles))


def _value_reader(field: Field) -> Callable[[str], Value]:
    """It gives None for what the field cannot hold."""
    return level_finder(field) if field.levels else number_of


def _interval(element: Element) -> Range:
    closure = element.get("closure", "")
    if closure not in ("openOpen", "openClosed", "closedOpen", "closedClosed"):
        raise unread(f"Interval {closure}")
    low = finite(element.get("leftMargin", "-1e299"))
    high = finite(element.get("rightMargin", "1e299"))
    return Range(
        low if "leftMargin" in element.attrib else -float("inf"),
        high if "rightMargin" in element.attrib else float("inf"),
        "open" if closure.startswith("open") else "closed",
        "open" if closure.endswith("Open") else "closed",
    )


def test_of(predicate: Element, before: Intake, field: Field) -> Test:
    reader = _Reader(field)
    truth = reader.read(predicate, 0)

    def holds(value: Value) -> bool:
        seen, is_scored = before.passed(value)
        return is_scored and truth(seen) is True

    return Test(holds, (*reader.edges, *before.edges), stray=reader.stray, levels=frozenset(reader.levels))


class _Reader:
    """Gathers the edges and levels that a predicate names, while it reads it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.level_named = level_finder(field)
        self.edges: list[float] = []
        self.levels: set[str] = set()
        self.stray = False

    def read(self, predicate: Element, depth: int) -> Callable[[Value], Truth]:
        how = predicate.get("operator") or predicate.get("booleanOperator") or predicate.tag
        if how in ("True", "False"):
            return lambda _: how == "True"
        if how in ("isMissing", "isNotMissing"):
            return lambda value: (value is None) == (how == "isMissing")
        if how in _JOINTS and depth < _DEEPEST:
            parts = [self.read(part, depth + 1) for part in children(predicate)]
            return lambda value: _JOINTS[how]([part(value) for part in parts])
        if how in _ORDERS:
            return self._order(_ORDERS[how], finite(predicate.get("value")))
        if how in ("equal", "notEqual"):
            return self._among([predicate.get("value", "")], wanted=how == "equal")
        if how in ("isIn", "isNotIn"):
            return self._among(array_items(predicate.findtext("Array", "")), wanted=how == "isIn")
        raise unread(how)

    def _order(self, compare: Callable[[float, float], bool], edge: float) -> Callable[[Value], Truth]:
        self.edges.append(edge)

        def truth(value: Value) -> Truth:
            amount = number_of(value)
            return None if amount is None else compare(amount, edge)

        self.levels.update(filter(truth, self.field.codes))
        return truth

    def _among(self, texts: list[str], *, wanted: bool) -> Callable[[Value], Truth]:
        named: set[Value] = set(texts)
        if self.field.levels:
            codes = list(map(self.level_named, texts))
            self.levels.update(filter(None, codes))
            self.stray |= None in codes
            named.update(codes)
        else:
            self.edges += map(finite, texts)
            named.update(map(finite, texts))
        return lambda value: None if value is None else (value in named) == wanted


def _all(truths: list[Truth]) -> Truth:
    if False in truths:
        return False
    return None if None in truths else True


def _any(truths: list[Truth]) -> Truth:
    if True in truths:
        return True
    return None if None in truths else False


def _odd(truths: list[Truth]) -> Truth:
    return None if None in truths else truths.count(True) % 2 == 1


def _first_known(truths: list[Truth]) -> Truth:
    return next((truth for truth in truths if truth is not None), None)


_JOINTS: dict[str, Callable[[list[Truth]], Truth]] = {"and": _all, "or": _any, "xor": _odd, "surrogate": _first_known}
