"""What a case freezes, with the lender's labels of that day, so that it reads the same years later."""

from typing import Literal

from contest_core.explainers.options import Options
from contest_core.explainers.reasons import Reason, main_reasons
from contest_core.intervals import Share
from contest_core.judging.grounds.standards import Standards
from contest_core.judging.verdict import Verdict
from contest_core.models import Decision
from contest_core.schema import Frozen, Value, Worded
from contest_core.schema.relations import Relation
from contest_core.schema.space import Spread
from contest_core.wording import worded


class Lender(Frozen):
    name: str = ""
    address: str = ""
    #: The authority that an applicant may complain to. In the US it is the federal agency, with its address.
    authority: str = ""
    #: The credit bureau whose reports go into decisions, and how to reach it.
    bureau: str = ""
    #: The kinds of data in its reports. Without them, a notice names the entries that the decision used.
    bureau_data: str = ""
    #: Where to get debt advice.
    debt_advice: str = ""
    #: What happens after an overturn, for the reply.
    after_overturn: str = ""


class Entry(Frozen):
    """One line of the record."""

    field: str
    label: Worded
    value: Value
    shown: Worded
    #: Its share of the gap between this score and an average one. None if the model was not shown it.
    effect: float | None = None
    used: bool


class Snapshot(Frozen):
    """The decision and its assessment at the moment of filing, or of the last claim that was added."""

    #: The lender's own number for the application.
    application: str
    entries: tuple[Entry, ...]
    model_name: str
    decision: Decision
    #: The decision on the record as claimed, if anything was corrected.
    corrected: Decision | None
    #: The rivals that approve.
    vote: Share | None
    #: Their mean score, where their vote counts.
    rivals_mean: float | None = None
    verdict: Verdict
    rules: tuple[Worded, ...]
    #: The options and the lender's settings that a review uses again.
    options: Options
    settings: Standards
    #: The limits of the data behind the model.
    caveat: Worded = ""
    product: str = ""
    #: How near two records are, and which records are possible, as a review takes them again.
    spread: Spread = "plain"
    relations: tuple[Relation, ...] = ()

    @property
    def record(self) -> dict[str, Value]:
        return {entry.field: entry.value for entry in self.entries}

    @property
    def effects(self) -> list[Reason]:
        return [Reason(entry.field, entry.value, entry.effect) for entry in self.entries if entry.effect is not None]

    def main_reasons(self, own_reasons: int) -> list[Entry]:
        """`own_reasons` counts those that the lender's files give."""
        return [self.entry(reason.field) for reason in main_reasons(self.effects, self.decision, own_reasons)]

    def entry(self, name: str) -> Entry:
        return next(entry for entry in self.entries if entry.field == name)


class Review(Frozen):
    """The case scored again on what was verified, by the model and threshold that made the decision."""

    decision: Decision
    verdict: Verdict
    #: The likelihood ratio that other evidence has to pass.
    break_even: float | None

    @property
    def advice(self) -> Literal["overturn", "uphold", "judge"]:
        """`judge` leaves it to the officer: a close call, a score in the band, or a check that could not be run."""
        if self.verdict.mismatch:
            return "judge"
        if not self.verdict.refused:
            return "uphold"
        grounds = {finding.ground for finding in self.verdict.findings if finding.level.overturns}
        if self.verdict.level.overturns and not (self.decision.referred and grounds == {"correction"}):
            return "overturn"
        if self.verdict.close_call or self.verdict.missing or self.decision.referred:
            return "judge"
        return "uphold"

    def is_opposed_by(self, outcome: str | None) -> bool:
        return (self.advice, outcome) in (("overturn", "upheld"), ("uphold", "overturned"))


class Section(Frozen):
    title: Worded = ""
    paragraphs: tuple[Worded, ...]


class Letter(Frozen):
    sections: tuple[Section, ...]

    def __str__(self) -> str:
        parts: list[str] = []
        for section in self.sections:
            if section.title:
                parts.append(f"{worded(section.title)}:")
            parts += section.paragraphs
        return "\n\n".join(filter(None, worded(parts)))
