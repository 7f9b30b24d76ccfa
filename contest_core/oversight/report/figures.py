"""All that a report says, before it is put into tables and words."""

from dataclasses import dataclass
from datetime import date
from typing import Final, Literal

from contest_core.cases import Lender
from contest_core.fairness.gaps import FEWEST
from contest_core.intervals import Share
from contest_core.judging.verdict import Rung
from contest_core.oversight.report.approvals import Approvals
from contest_core.oversight.report.cases import Cases
from contest_core.oversight.report.decisions import Decisions
from contest_core.oversight.report.entries import WrongEntry
from contest_core.oversight.report.refusals import Audited, Reasons
from contest_core.oversight.report.scope import Scope
from contest_core.oversight.report.withholding import Line
from contest_core.oversight.validation import Validation

Weakness = Literal["weak", "grounds", "close_call", "void_vote"]
Way = Literal["none_exists", "found", "blank", "unconfirmed", "stopped", "model_approves"]
#: The first and last day of each span of the time to answer.
SPANS: Final = ((0, 7), (8, 14), (15, 31), (32, 62), (63, None))


@dataclass(frozen=True)
class Figures:
    scope: Scope
    day: date
    lender: Lender
    #: The number and hash of the log's last entry, at the moment when decisions and cases were read.
    head: tuple[int, str]
    decisions: Decisions
    approvals: Approvals
    reasons: Reasons
    audited: Audited
    cases: Cases
    by_ground: list[Line]
    by_officer: list[Line]
    entries: list[WrongEntry]
    #: By model, with None for one that was never validated.
    validations: dict[str, Validation | None]

    @property
    def unvalidated(self) -> list[str]:
        return [model for model, result in self.validations.items() if result is None]

    @property
    def answer_times(self) -> dict[tuple[int, int | None], int]:
        days = self.cases.days
        return {
            (low, high): sum(low <= each and (high is None or each <= high) for each in days) for low, high in SPANS
        }

    @property
    def weakness(self) -> dict[Weakness, Share]:
        """The first is the sum of the next two."""
        totals = self.audited.totals
        return {
            "weak": totals.weakness,
            "grounds": Share(totals.grounds, totals.refused),
            "close_call": Share(totals.close_calls, totals.refused),
            "void_vote": Share(totals.void_votes, totals.refused),
        }

    @property
    def recourse(self) -> dict[Way, Share]:
        found = self.audited.recourse
        counts: dict[Way, int] = {
            "none_exists": found["none_exists"],
            "found": found["found"],
            "blank": found["blank"],
            "unconfirmed": found["unconfirmed"],
            "stopped": found["stopped"],
            "model_approves": found[None],
        }
        return {way: Share(count, found.total()) for way, count in counts.items()}


def without_small_lines(result: Validation) -> Validation:
    """The lines by strongest finding go too: they add up to all refusals, and would give a small one away."""
    rungs = {rung.value for rung in Rung}
    kept = tuple(line for line in result.lines if line.refusals >= FEWEST and line.ground not in rungs)
    trial = result.trial
    if trial:  # a line has an interval of its difference from that many different people on
        lines = tuple(line for line in trial.lines if line.difference["mean"] is not None)
        trial = trial.model_copy(update={"lines": lines, "measured": None})
    return result.model_copy(update={"lines": kept, "trial": trial})
