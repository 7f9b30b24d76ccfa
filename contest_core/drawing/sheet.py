"""What the dashboard's panels draw on."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from contest_core.cases import Case
from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.board import Board
from contest_core.rules import Rule


class Sheet:
    """This one gathers markup. A page's sheet shows it at once, and adds buttons."""

    #: The dispute that the reader has filed about this decision.
    case: Case | None = None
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

    def tell_result(self, board: Board, key: str) -> None:
        """What came of stating it."""
