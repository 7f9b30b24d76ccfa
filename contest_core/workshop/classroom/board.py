"""How far each pair has come, and after the reveal, their outcomes against the truth."""

from collections import Counter
from dataclasses import dataclass

from contest_core.cases import Case
from contest_core.intervals import Share
from contest_core.store.drafts import DraftFile
from contest_core.workshop.classroom import cases, storage
from contest_core.workshop.classroom.record import KINDS, Class, Kind, Seat
from contest_core.workspace.folder import WorkspaceFolder

STAGES = READING, PREPARING, FILED, REVIEWING, APPEALED, DECIDED = (
    "Reading the brief",
    "Preparing the dispute",
    "Filed",
    "Under review",
    "Under appeal",
    "Decided",
)


@dataclass(frozen=True)
class Truth:
    kind: Kind
    repaid: bool


@dataclass(frozen=True)
class Pair:
    applicant: str
    officer: str
    stage: str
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
    def stages(self) -> dict[str, int]:
        counts = Counter(pair.stage for pair in self.pairs)
        return {stage: counts[stage] for stage in STAGES}

    @property
    def right(self) -> Share:
        return _share([pair.right for pair in self.pairs])

    @property
    def model_right(self) -> Share:
        """On the same cases. The model refused them all."""
        return _share([not pair.truth.repaid for pair in self.pairs if pair.truth and pair.right is not None])

    @property
    def by_kind(self) -> dict[str, tuple[Share, Share]]:
        """How many were overturned, of those decided; and how many repaid, of all."""
        groups = {name: [p for p in self.pairs if p.truth and p.truth.kind == kind] for kind, name in KINDS.items()}
        return {
            name: (_share([p.overturned for p in pairs]), _share([p.truth.repaid for p in pairs if p.truth]))
            for name, pairs in groups.items()
            if pairs
        }

    def as_table(self) -> list[tuple[object, ...]]:
        header = ("applicant", "officer", "stage", "outcome", "against_advice", "brief", "repaid", "right")
        return [header, *(_line(pair) for pair in self.pairs)]


def _line(pair: Pair) -> tuple[object, ...]:
    truth = (KINDS[pair.truth.kind], pair.truth.repaid) if pair.truth else (None, None)
    return pair.applicant, pair.officer, pair.stage, pair.outcome, pair.against_advice, *truth, pair.right


def _share(flags: list[bool | None]) -> Share:
    return Share(flags.count(True), len(flags) - flags.count(None))


def board_of(workspace: WorkspaceFolder, class_: Class) -> Board:
    filed = cases.attended(workspace, class_)
    return Board(class_, tuple(pair_of(workspace, class_, seat, filed.get(seat.key)) for seat in class_.disputants))


def pair_of(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> Pair:
    replies = [round_.reply for round_ in case.rounds if round_.reply] if case else []
    officer, brief = class_.officer_of(applicant), applicant.brief
    name = replies[-1].by.name if replies else officer.nickname if officer else ""
    return Pair(
        applicant=applicant.nickname,
        officer=class_.name_of(case.assignee) if case and case.is_open else name,
        stage=_stage(workspace, class_, applicant, case),
        overturned=replies[-1].outcome == "overturned" if replies else None,
        against_advice=bool(replies) and replies[-1].against_advice,
        truth=Truth(brief.kind, brief.repaid) if brief and class_.revealed else None,
    )


def _stage(workspace: WorkspaceFolder, class_: Class, applicant: Seat, case: Case | None) -> str:
    if case and case.is_open:
        return APPEALED if case.is_appeal else REVIEWING if case.round.rulings else FILED
    if case and case.rounds[0].reply:
        return DECIDED
    drafts = storage.desk_of(workspace, class_, applicant.actor).drafts
    return PREPARING if case or DraftFile(drafts, applicant.key).read() else READING
