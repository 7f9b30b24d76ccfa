"""What the dashboard's panels draw on."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from contest_core.drawing.markup import Markup, tag
from contest_core.drawing.rules import rule_note
from contest_core.inquiry.board import Board
from contest_core.judging.rules import Rule


class Sheet:
    """This one gathers markup. A page's sheet shows it at once, and adds buttons."""

    for_staff = False

    def __init__(self) -> None:
        self.drawn: list[Markup] = []

    def put(self, markup: Markup) -> None:
        self.drawn.append(markup)

    def say(self, *content: object, kind: str = "") -> None:
        self.put(tag("p", *content, kind=f"text {kind}"))

    def beside(self) -> AbstractContextManager[Any]:
        return nullcontext()

    def offer(self, board: Board, key: str, label: str, subject: str, rule: Rule | None) -> None:
        """A way to state the rule."""

    def tell_result(self, board: Board, key: str, rule: Rule | None) -> None:
        """What its test showed, if the rule is in the list."""
        if tested := board.result_of(rule):
            self.put(rule_note(tested, board.shown.schema))
