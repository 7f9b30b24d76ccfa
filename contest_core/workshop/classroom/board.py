"""How far each pair has come, and after the reveal, their outcomes against the truth."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, get_args

from contest_core.cases import Case
from contest_core.cases.case import Reply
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
class Pair:
    applicant: str
    officer: str
    stage: Stage
    #: By the latest reply, if there is one.
    overturned: bool | None
    against_advice: bool
    #: None until the reveal. The board is on the projector, so it holds no secret before.
    truth: Truth | None

    @property
    def outcome(self) -> str:
        return {None: "", True: "overturned", False: "upheld"}[self.overturned]

    @property
    def right(self) -> bool | None:
        """Whether the loan went to someone who repaid it, or was kept from someone who did not."""
        return None if self.overturned is None or self.truth is None else self.overturned == self.truth.repaid


@dataclass(frozen=True)
class Board:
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
        groups = {kind: [p for p in self.pairs if p.truth and p.truth.kind == kind] for kind in KINDS}
        return {
            kind: (_share([p.overturned for p in pairs]), _share([p.truth.repaid for p in pairs if p.truth]))
            for kind, pairs in groups.items()
            if pairs
        }

    def as_table(self) -> list[tuple[object, ...]]:
        header = ("applicant", "officer", "stage", "outcome", "against_advice", "brief", "repaid", "right")
        return [header, *(_line(pair) for pair in self.pairs)]


def _line(pair: Pair) -> tuple[object, ...]:
    truth = (Text(f"classroom.kind.{pair.truth.kind}"), pair.truth.repaid) if pair.truth else (None, None)
    stage = Text(f"classroom.stage.{pair.stage}")
    return pair.applicant, pair.officer, stage, pair.outcome, pair.against_advice, *truth, pair.right


def _share(flags: list[bool | None]) -> Share:
    return Share(flags.count(True), len(flags) - flags.count(None))


def board_of(workspace: WorkspaceFolder, class_: Class) -> Board:
    filed = cases.attended(workspace, class_)
    return Board(class_, tuple(pair_of(workspace, class_, seat, filed.get(seat.key)) for seat in class_.disputants))


def pair_of(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> Pair:
    replies = [round_.reply for round_ in case.rounds if round_.reply] if case else []
    brief = applicant.brief
    return Pair(
        applicant=applicant.nickname,
        officer=_officers_name(class_, applicant, case, replies),
        stage=_stage(workspace, class_, applicant, case),
        overturned=replies[-1].outcome == "overturned" if replies else None,
        against_advice=bool(replies) and replies[-1].against_advice,
        truth=Truth(brief.kind, brief.repaid) if brief and class_.revealed else None,
    )


def _officers_name(class_: Class, applicant: Seat, case: Case | None, replies: list[Reply]) -> str:
    if case and case.is_open:
        return class_.name_of(case.assignee)
    if replies:
        return replies[-1].by.name
    return officer.name if (officer := class_.officer_of(applicant)) else ""


def _stage(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> Stage:
    if case and case.is_open:
        if case.is_appeal:
            return "appealed"
        return "reviewing" if case.round.rulings else "filed"
    if case and case.rounds[0].reply:
        return "decided"
    drafts = storage.desk_of(workspace, class_, applicant.actor).drafts
    return "preparing" if case or DraftFile(drafts, applicant.key).read() else "reading"
