"""What the dashboard's panels draw on."""

from collections.abc import Callable

from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.questions import Question


class Sheet:
    """This one gathers markup. A page's sheet shows it at once, and adds buttons."""

    for_staff = False

    def __init__(self) -> None:
        self.drawn: list[Markup] = []

    def put(self, markup: Markup) -> None:
        self.drawn.append(markup)

    def say(self, *content: object, kind: str = "") -> None:
        self.put(tag("p", *content, kind=f"text {kind}"))

    def ask(self, key: str, questions: Callable[[], list[Question]]) -> None:
        """Only an applicant's page can take an answer."""
