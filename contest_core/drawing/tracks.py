"""Marks on a horizontal line. They are plain HTML, which lets a button stand beside each and draws at once."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.board import Board
from contest_core.schema import Condition, Field, Value
from contest_core.wording import Text

# The part of a field's line that stands for a blank, with the gap after it.
_BLANK = 0.06
_GAP = 0.03
_MOST_LEVELS = 6


def mark(kind: str, start: float, end: float | None = None) -> Markup:
    """At a point or over a span. The line runs from 0 to 1."""
    if end is None:
        return tag("i", kind=kind, style=f"left:{np.clip(start, 0, 1):.2%}")
    low, high = np.clip(sorted([start, end]), 0, 1)
    return tag("i", kind=kind, style=f"left:{low:.2%};width:{high - low:.2%}")


def arrow(kind: str, start: float, end: float) -> Markup:
    side = "right" if end >= start else "left"
    return mark(f"arrow {kind} {side}", start, end)


def row(words: object, *marks: Markup, kind: str = "", ends: tuple[str, str] | None = None) -> Markup:
    """The words say all that the marks show, so a screen reader is spared the marks. `ends` name those of the line."""
    track = tag("div", *marks, kind=f"track {kind}", aria_hidden="true")
    parts = [tag("p", words), track]
    if ends:
        parts.append(tag("p", *(tag("span", end) for end in ends), kind="ends", aria_hidden="true"))
    return tag("div", *parts, kind="plot")


def levels(words: object, field: Field, kinds: Mapping[str, Collection[Value]]) -> Markup:
    """A field's levels by name, each with the classes under which `kinds` lists it. Of many, only those are shown."""
    boxes = []
    codes: list[Value] = list(field.codes)
    if any(None in values for values in kinds.values()):
        codes.append(None)
    for code in codes:
        classes = [kind for kind, values in kinds.items() if code in values]
        if classes or (field.has_order and len(codes) <= _MOST_LEVELS):
            boxes.append(tag("span", field.show(code), kind=" ".join(["level", *classes])))
    return tag("div", tag("p", words), tag("p", *boxes, kind="levels", aria_hidden="true"), kind="plot")


def from_to(field: Field, old: Value, new: Value) -> str:
    return Text("dashboard.from-to", old=field.show(old, new), new=field.show(new, old))


def key(**kinds: str) -> Markup:
    """A legend, by the class of each mark."""
    entries = (tag("span", tag("i", kind=kind), words) for kind, words in kinds.items() if words)
    return tag("p", *entries, kind="key", aria_hidden="true")


@dataclass(frozen=True)
class Axis:
    """A number's range, which is the same in every panel."""

    field: Field
    low: float
    high: float

    @staticmethod
    def of(board: Board, name: str) -> "Axis":
        field = board.shown.schema[name]
        space = board.shown.subject.space
        own = [field.numbers(field.encode(inquiry.applicant.values[name])) for inquiry in (board.inquiry, board.shown)]
        usual = np.quantile(space.known[space.schema.column(name)], [0, 0.99], method="higher")
        return Axis(field, float(np.nanmin([*usual, *own])), float(np.nanmax([*usual, *own])))

    @property
    def ends(self) -> tuple[str, str]:
        low = self.field.amount(self.low)
        if self._has_blanks:
            low = Text("dashboard.from-blank", low=low)
        return low, self.field.amount(self.high)

    @property
    def _has_blanks(self) -> bool:
        return self.field.may_be_blank or bool(self.field.special)

    def at(self, value: Value) -> float:
        if value is None or value in self.field.kept_codes:
            return _BLANK / 2
        return self.place(self.field.encode(value))

    def place(self, number: float) -> float:
        start = _BLANK + _GAP if self._has_blanks else 0
        return start + (1 - start) * float(np.clip((number - self.low) / (self.high - self.low or 1), 0, 1))

    def lines(self) -> Iterator[Markup]:
        yield mark("line", self.place(self.low), 1)
        if self._has_blanks:
            yield mark("line", 0, _BLANK)

    def spans(self, kind: str, condition: Condition) -> Iterator[Markup]:
        if condition.blank != "no":
            yield mark(kind, 0, _BLANK)
        if condition.blank != "only":
            low = self.low
            if condition.above is not None:  # clear of that value, which the condition leaves out
                low = condition.above + 0.75 * self.field.step
            high = self.high if condition.at_most is None else condition.at_most
            yield mark(kind, self.place(low), self.place(high))
