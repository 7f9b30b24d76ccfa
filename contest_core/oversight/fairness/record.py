"""A fairness review as it is stored. It names a dispute by its reference, so erasing the case erases the record."""

from datetime import date
from typing import Literal, Self

from contest_core.fairness.gaps import Measures
from contest_core.intervals import Share
from contest_core.schema import Condition, Frozen

#: `biased` is FairCAIPI's correction, and `other_fields` plain CAIPI's.
Answer = Literal["wrong", "biased", "other_fields", "right", "skipped"]
Kind = Literal["made", "left_out", "none_due"]


class ReviewRound(Frozen):
    #: A place among the model's training rows, or else a case.
    row: int | None = None
    reference: str = ""
    approved: bool
    #: How the loan ended. Nobody knows that of a dispute.
    repaid: bool | None
    deprived: bool
    #: Whether a protected field pushed the score the biased way.
    looked_biased: bool
    answer: Answer
    deciding: tuple[str, ...] = ()
    by: str
    after: Measures

    @property
    def label(self) -> bool:
        return self.approved != (self.answer == "wrong")

    @property
    def kind(self) -> Kind:
        if self.answer != "right":
            return "made"
        proved_wrong = self.repaid is not None and self.repaid != self.approved
        if self.looked_biased or proved_wrong:
            return "left_out"
        return "none_due"


class FairnessReview(Frozen):
    format: Literal[1] = 1
    number: int
    #: Rises with every change, so that a save can tell whether it saw the latest state.
    version: int = 1
    started: date
    model_name: str
    fingerprint: str
    groups: tuple[Condition, ...]
    #: The training rows that are kept back to ask about.
    pool: tuple[int, ...]
    start: Measures
    rounds: tuple[ReviewRound, ...] = ()
    #: The model version that was saved from these rounds, if one was.
    candidate: str = ""

    @property
    def answered(self) -> list[ReviewRound]:
        return [round_ for round_ in self.rounds if round_.answer != "skipped"]

    @property
    def course(self) -> list[Measures]:
        return [self.start, *(round_.after for round_ in self.answered)]

    @property
    def widened(self) -> list[bool]:
        return [after.width > before.width + 1e-12 for before, after in zip(self.course, self.course[1:], strict=False)]

    def tally(self, kind: Kind, deprived: bool) -> Share:
        """Of the rounds of this kind about people on this side, those after which the gaps were wider."""
        pairs = zip(self.answered, self.widened, strict=True)
        flags = [wider for round_, wider in pairs if (round_.kind, round_.deprived) == (kind, deprived)]
        return Share(sum(flags), len(flags))

    def against_the_record(self, deprived: bool) -> tuple[int, int]:
        """How many answers were harsher than the known outcome, and how many kinder."""
        known = [r for r in self.answered if r.deprived == deprived and r.repaid is not None and r.label != r.repaid]
        return sum(not r.label for r in known), sum(r.label for r in known)

    def with_rounds(self, *rounds: ReviewRound) -> Self:
        return self.model_copy(update={"rounds": rounds, "candidate": ""})
