"""How far each pair has come, and after the reveal, their outcomes against the truth."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from contest_core.cases import Case
from contest_core.cases.case import Reply, ReplyOutcome
from contest_core.intervals import Share
from contest_core.store.drafts import DraftFile
from contest_core.wording import Text
from contest_core.workshop.classroom import cases, storage
from contest_core.workshop.classroom.record import KINDS, Class, Kind, Seat
from contest_core.workspace.folder import WorkspaceFolder

Stage = Literal["reading", "preparing", "filed", "reviewing", "appealed", "decided"]


@dataclass(frozen=True)
class Truth:
    kind: Kind
    repaid: bool


@dataclass(frozen=True)
class HeardRound:
    """The dispute or its appeal: who has it, and what they decided."""

    officer: str
    stage: Stage
    outcome: ReplyOutcome | None = None
    against_advice: bool = False


@dataclass(frozen=True)
class Pair:
    applicant: str
    first: HeardRound
    appeal: HeardRound | None
    #: None until the reveal. The board is on the projector, so it holds no secret before.
    truth: Truth | None

    @property
    def hearings(self) -> list[HeardRound]:
        return [self.first, self.appeal] if self.appeal else [self.first]

    @property
    def standing(self) -> HeardRound:
        """The first decision stands until an appeal is decided."""
        if self.appeal and self.appeal.outcome:
            return self.appeal
        return self.first

    @property
    def stage(self) -> Stage:
        return self.hearings[-1].stage

    @property
    def officer(self) -> str:
        return self.standing.officer

    @property
    def outcome(self) -> ReplyOutcome | None:
        return self.standing.outcome

    @property
    def right(self) -> bool | None:
        return self.is_right(self.standing)

    def is_right(self, hearing: HeardRound) -> bool | None:
        """Whether the loan went to someone who repaid it, or was kept from someone who did not."""
        if hearing.outcome is None or self.truth is None:
            return None
        return (hearing.outcome == "overturned") == self.truth.repaid


@dataclass(frozen=True)
class ClassBoard:
    class_: Class
    pairs: tuple[Pair, ...]

    @property
    def stages(self) -> dict[Stage, int]:
        counts = Counter(pair.stage for pair in self.pairs)
        return {stage: counts[stage] for stage in get_args(Stage)}

    @property
    def right(self) -> Share:
        return _share([pair.right for pair in self.pairs])

    @property
    def model_right(self) -> Share:
        """On the same cases. The model refused them all."""
        return _share([not pair.truth.repaid for pair in self.pairs if pair.truth and pair.right is not None])

    @property
    def by_kind(self) -> dict[Kind, tuple[Share, Share]]:
        """How many were overturned, of those decided; and how many repaid, of all."""
        shares = {}
        for kind in KINDS:
            pairs = [pair for pair in self.pairs if pair.truth and pair.truth.kind == kind]
            if pairs:
                overturned = _share([pair.outcome == "overturned" for pair in pairs if pair.outcome])
                repaid = _share([pair.truth.repaid for pair in pairs if pair.truth])
                shares[kind] = (overturned, repaid)
        return shares

    def as_table(self) -> list[tuple[object, ...]]:
        header = ("applicant", "officer", "stage", "outcome", "against_advice", "brief", "repaid", "right")
        hearings = ("first_officer", "first_outcome", "appeal_officer", "appeal_outcome")
        return [(*header, *hearings), *(_line(pair) for pair in self.pairs)]


def _line(pair: Pair) -> tuple[object, ...]:
    truth = (Text(f"classroom.kind.{pair.truth.kind}"), pair.truth.repaid) if pair.truth else (None, None)
    stage = Text(f"classroom.stage.{pair.stage}")
    standing = pair.officer, stage, pair.outcome, pair.standing.against_advice if pair.outcome else None
    appeal = (pair.appeal.officer, pair.appeal.outcome) if pair.appeal else (None, None)
    return pair.applicant, *standing, *truth, pair.right, pair.first.officer, pair.first.outcome, *appeal


def _share(flags: list[bool | None]) -> Share:
    return Share(flags.count(True), len(flags) - flags.count(None))


def board_of(workspace: WorkspaceFolder, class_: Class) -> ClassBoard:
    filed = cases.attended(workspace, class_)
    return ClassBoard(
        class_, tuple(pair_of(workspace, class_, seat, filed.get(seat.key)) for seat in class_.disputants)
    )


def pair_of(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> Pair:
    brief = applicant.brief
    is_told = class_.revealed and (not applicant.late or bool(case and case.rounds[0].reply))
    return Pair(
        applicant=applicant.nickname,
        first=_first_hearing(workspace, class_, applicant, case),
        appeal=_appeal(class_, case) if case and case.is_appeal else None,
        truth=Truth(brief.kind, brief.repaid) if brief and is_told else None,
    )


def _first_hearing(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> HeardRound:
    if case and (reply := case.rounds[0].reply):
        return _decided(reply)
    if case and case.is_open:
        return HeardRound(class_.name_of(case.assignee), "reviewing" if case.round.rulings else "filed")
    officer = class_.officer_of(applicant)
    drafts = storage.desk_of(workspace, class_, applicant.actor).drafts
    begun = case or DraftFile(drafts, applicant.key).read()
    return HeardRound(officer.name if officer else "", "preparing" if begun else "reading")


def _appeal(class_: Class, case: Case) -> HeardRound | None:
    """None if it was withdrawn."""
    if case.round.reply:
        return _decided(case.round.reply)
    if case.is_open:
        return HeardRound(class_.name_of(case.assignee), "appealed")
    return None


def _decided(reply: Reply) -> HeardRound:
    return HeardRound(reply.by.name, "decided", reply.outcome, reply.against_advice)
