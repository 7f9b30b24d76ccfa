"""The form in which each study answers one claim of Altmeyer, van Deursen and Liem's talk."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from contest_core.intervals import Mean, in_words


def percent(share: Mean) -> str:
    return f"{share['mean'] or 0:.0%}"


class Test(NamedTuple):
    """One thing that must be so, with the whole 95% interval of its figure on the right side."""

    statement: str
    figure: Mean
    passed: bool

    def __str__(self) -> str:
        return f"{'Shown' if self.passed else 'Not shown'}: {self.statement}, {in_words(self.figure, '+.3f')}."


@dataclass(frozen=True)
class Study:
    #: What `--json` prints.
    lines: list[dict[str, Any]]
    #: What came out, for a reader who knows neither the talk nor its terms.
    finding: str
    claim: str
    tests: tuple[Test, ...]
    #: For each kind of advice that the tests rest on, the share of people for whom it was valid.
    validity: Mapping[str, Mean]
    #: What the claim leaves out, and a reader would want to know.
    caveat: str = ""

    @property
    def held(self) -> bool:
        return all(test.passed for test in self.tests)

    @property
    def answer(self) -> str:
        degree = "held" if self.held else "held in part" if any(t.passed for t in self.tests) else "was not borne out"
        but = f"{', but' if any(t.passed for t in self.tests) else ', and'} {self.shortfall}" if self.shortfall else ""
        return f"The claim “{self.claim}” {degree} here{but}."

    @property
    def shortfall(self) -> str:
        """Figures on advice count only the valid part, so no answer goes without the size of that part."""
        short = {name: percent(share) for name, share in self.validity.items() if percent(share) != "100%"}
        return " and ".join(f"only {share} of people got valid advice from {name}" for name, share in short.items())

    @property
    def details(self) -> list[str]:
        return [*map(str, self.tests), *filter(None, [self.caveat])]
