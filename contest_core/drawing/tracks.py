"""Marks on a horizontal line. They are plain HTML, which lets a button stand beside each and draws at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.board import Board
from contest_core.schema import Condition, Field, Value
from contest_core.wording import Text

# The part of a field's line that stands for a blank, with the gap after it.
_BLANK = 0.06
_GAP = 0.03


def mark(kind: str, start: float, end: float | None = None) -> Markup:
    """At a point or over a span. The line runs from 0 to 1."""
    low, high = np.clip(sorted([start, start if end is None else end]), 0, 1)
    return tag("i", kind=kind, style=f"left:{low:.2%}" + ("" if end is None else f";width:{high - low:.2%}"))


def arrow(kind: str, start: float, end: float) -> Markup:
    return mark(f"arrow {kind} {'right' if end >= start else 'left'}", start, end)


def row(words: object, *marks: Markup, kind: str = "") -> Markup:
    """The words say all that the marks show, so a screen reader is spared the marks."""
    return tag("div", tag("p", words), tag("div", *marks, kind=f"track {kind}", aria_hidden="true"), kind="plot")


def from_to(field: Field, old: Value, new: Value) -> str:
    return Text("dashboard.from-to", old=field.show(old, new, with_unit=False), new=field.show(new, old))


def key(**kinds: str) -> Markup:
    """A legend, by the class of each mark."""
    entries = (tag("span", tag("i", kind=kind), words) for kind, words in kinds.items() if words)
    return tag("p", *entries, kind="key", aria_hidden="true")


@dataclass(frozen=True)
class Axis:
    """A field's range, which is the same in every panel. Each level has an equal part of it."""

    field: Field
    low: float
    high: float

    @staticmethod
    def of(board: Board, name: str) -> "Axis":
        field = board.shown.schema[name]
        space = board.shown.subject.space
        if field.levels:
            return Axis(field, -0.5, len(field.levels) - 0.5)
        own = [field.numbers(field.encode(inquiry.applicant.values[name])) for inquiry in (board.inquiry, board.shown)]
        usual = np.quantile(space.known[space.schema.column(name)], [0, 0.99])
        return Axis(field, np.nanmin([*usual, *own]) - field.step / 2, np.nanmax([*usual, *own]) + field.step / 2)

    def at(self, value: Value) -> float:
        return _BLANK / 2 if value is None or value in self.field.kept_codes else self.place(self.field.encode(value))

    def place(self, number: float) -> float:
        start = _BLANK + _GAP if self.field.may_be_blank or self.field.special else 0
        return start + (1 - start) * float(np.clip((number - self.low) / (self.high - self.low), 0, 1))

    def lines(self) -> Iterator[Markup]:
        yield mark("line", self.place(self.low), 1)
        yield from [mark("line", 0, _BLANK)] if self.field.may_be_blank or self.field.special else []
        yield from (mark("cut", self.place(level + 0.5)) for level in range(len(self.field.levels) - 1))

    def spans(self, kind: str, condition: Condition) -> Iterator[Markup]:
        if condition.blank != "no":
            yield mark(kind, 0, _BLANK)
        for level in map(self.field.encode, condition.levels or ()):
            yield mark(kind, self.place(level - 0.5), self.place(level + 0.5))
        if condition.levels is None and condition.blank != "only":
            ends = (condition.above, self.low), (condition.at_most, self.high)
            low, high = (self.place(edge if end is None else end + self.field.step / 2) for end, edge in ends)
            yield mark(kind, low, high)
