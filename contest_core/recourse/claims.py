"""The form in which each study answers one claim of Altmeyer, van Deursen and Liem's talk."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from contest_core.intervals import Mean, in_words
from contest_core.wording import Text

TestedMethod = Literal["wachter", "gravitational", "eccco", "plain", "counterfactual"]


def share(measure: Mean) -> float:
    return measure["mean"] or 0


class ClaimTest(NamedTuple):
    """One thing that must be so, with the whole 95% interval of its figure on the right side."""

    statement: Text
    figure: Mean
    passed: bool

    @property
    def words(self) -> Text:
        figure = in_words(self.figure, "fine-change")
        return Text("lab.shown" if self.passed else "lab.not-shown", statement=self.statement, figure=figure)


@dataclass(frozen=True)
class Study:
    #: What `--json` prints.
    lines: list[dict[str, Any]]
    #: What came out, for a reader who knows neither the talk nor its terms.
    finding: Text
    claim: Text
    tests: tuple[ClaimTest, ...]
    #: For each method that the tests rest on, the share of people for whom it was valid.
    validity: Mapping[TestedMethod, Mean]
    #: What the claim leaves out, and a reader would want to know.
    caveats: tuple[Text, ...] = ()

    @property
    def held(self) -> bool:
        return all(test.passed for test in self.tests)

    @property
    def answer(self) -> Text:
        """Figures on advice count only the valid part, so no answer goes without the size of that part."""
        if self.held:
            answer = Text("lab.answer.held", claim=self.claim)
        elif any(test.passed for test in self.tests):
            answer = Text("lab.answer.in-part", claim=self.claim)
        else:
            answer = Text("lab.answer.failed", claim=self.claim)
        short = {method: share(valid) for method, valid in self.validity.items() if round(share(valid), 2) < 1}
        shortfalls = [Text(f"lab.shortfall.{method}", share=valid) for method, valid in short.items()]
        return Text("common.sentences", parts=[answer, *shortfalls])

    @property
    def details(self) -> list[Text]:
        return [*(test.words for test in self.tests), *self.caveats]
