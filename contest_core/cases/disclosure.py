"""What a lender chooses to show an applicant. The reasons, the record, the three grounds and the way to dispute are
always shown, so they have no switch."""

from contextlib import AbstractContextManager
from typing import Any, Literal, assert_never

from contest_core.judging.verdict import Finding
from contest_core.schema import Frozen
from contest_core.wording import figures

#: The keys of stored data that hold a score, or add up to one.
_SCORES = frozenset({"probability_good", "rivals_mean", "effect"})
_THRESHOLDS = frozenset({"threshold", "band"})
#: Those that hold the workings of findings, from which anything that is off might be read.
_WORKINGS = frozenset({"numbers", "break_even"})


class Disclosure(Frozen):
    threshold: bool = True
    score: bool = True
    counterfactuals: bool = True
    lime: bool = True
    anchor: bool = True

    @property
    def figures(self) -> bool:
        """Whether a score may be set against the threshold, in a sentence or on a chart."""
        return self.score and self.threshold

    def wording(self) -> AbstractContextManager[None]:
        """Whatever is worded for an applicant is worded inside this: a page, a paper, a mail or a download."""
        return figures.withheld(not self.figures)

    def tests(self, kind: Literal["continuity", "monotonicity", "reason"]) -> bool:
        """The result of a rule gives away the explanation that tests it."""
        match kind:
            case "continuity":
                return self.counterfactuals
            case "monotonicity":
                return self.lime
            case "reason":
                return self.anchor
            case _:
                assert_never(kind)

    def shows(self, finding: Finding) -> bool:
        """One that can overturn the decision is always shown."""
        if finding.level.overturns or finding.ground in ("overruling", "correction", "multiplicity"):
            return True
        return self.tests(finding.ground)

    def of_data(self, data: Any) -> Any:
        """JSON data without what is off. A record is the applicant's own, whatever its entries are called."""
        if isinstance(data, list):
            return [self.of_data(part) for part in data]
        if not isinstance(data, dict):
            return data
        kept = {key: part for key, part in data.items() if not self._hides(key)}
        return {
            key: part if key in ("record", "entered", "people") else self.of_data(part) for key, part in kept.items()
        }

    def _hides(self, key: str) -> bool:
        if key in _SCORES:
            return not self.score
        if key in _THRESHOLDS:
            return not self.threshold
        if key == "lacking":  # it names values that would help
            return not self.counterfactuals
        return key in _WORKINGS and self != EVERYTHING


EVERYTHING = Disclosure()
