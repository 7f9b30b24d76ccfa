"""A case as it is stored. Whatever an earlier format stored must still validate."""

from datetime import date
from typing import Annotated, Any, Literal, Self, get_args

import pydantic

from contest_core.cases.deadlines import Deadlines
from contest_core.cases.snapshot import Lender, Letter, Review, Snapshot
from contest_core.judging.grounds import Claim, Claims, StoredClaims
from contest_core.schema import STORING, Frozen, Value, Worded

MAX_NAME = 300
MAX_WORDS = 10_000
Name = Annotated[str, pydantic.StringConstraints(max_length=MAX_NAME, strip_whitespace=True)]
Words = Annotated[str, pydantic.StringConstraints(max_length=MAX_WORDS, strip_whitespace=True)]
ReplyOutcome = Literal["upheld", "overturned"]
Status = Literal["open", "proof_requested", "appealed", "upheld", "overturned", "withdrawn", "erased"]
PaperKind = Literal["dossier", "letter"]
OPEN: tuple[Status, ...] = ("open", "proof_requested", "appealed")


class Staff(Frozen):
    username: str
    name: str


Channel = Literal["post", "phone", "in-person", "email", "system"]


class Entered(Frozen):
    """How a dispute arrived that the applicant did not file here."""

    channel: Channel
    by: Staff
    #: Who acts for the applicant, if anyone.
    representative: Name = ""


class Ruling(Frozen):
    answer: Literal["accepted", "rejected", "proof_requested"]
    reason: Words
    #: For other evidence: how many times as common the officer judges it to be in those who repay.
    ratio: float | None = pydantic.Field(default=None, gt=0)


class Attachment(Frozen):
    #: Counts from 1 within the case.
    number: int
    name: str
    size: int
    sha256: str


class Paper(Frozen):
    """A PDF as it was issued. The case holds its digest, and so the log vouches for it."""

    kind: PaperKind
    edition: int
    sha256: str


class Message(Frozen):
    on: date
    kind: Literal["proof_request", "answer", "amendment", "note", "extension", "withdrawal", "erasure_request", "hold"]
    text: Annotated[Words, *get_args(Worded)[1:]]
    #: None is the applicant.
    by: Staff | None = None


class Reply(Frozen):
    on: date
    outcome: ReplyOutcome
    reasons: Words
    #: Format 2 stored its text.
    letter: Letter | str
    by: Staff
    lender: Lender
    review: Review
    #: How many replies about the decision came before it, in any case. Format 3 has only their dates.
    earlier_replies: int = 0
    #: The accepted values by field, since an appeal can replace their claims. Format 3 has only the claims.
    corrections: dict[str, Value] | None = None

    @pydantic.field_serializer("letter")
    def _as_text_unless_stored(self, letter: Letter | str, info: pydantic.SerializationInfo) -> Letter | str:
        return letter if info.context == STORING else str(letter)

    @property
    def against_advice(self) -> bool:
        return self.review.is_opposed_by(self.outcome)


class Round(Frozen):
    """The dispute, or the appeal."""

    received: date
    due: date
    extended: bool = False
    statement: Words
    #: How many messages came before it. Format 2 has only their dates.
    earlier_messages: int | None = None
    rulings: dict[str, Ruling] = {}
    #: The keys of the claims whose request for proof the applicant has answered. Format 3 has only the status.
    proof_sent: tuple[str, ...] = ()
    reply: Reply | None = None


class Case(Frozen):
    format: Literal[1] = 1
    reference: str
    #: Rises with every change, so that a save can tell whether it saw the latest state.
    version: int = 1
    #: Makes the digests in the log useless for guessing the content, once the case is erased.
    salt: str
    demo: bool
    name: Name
    #: Whom a letter greets. Empty where the name only stands for the application. Format 3 has none.
    addressee: Name | None = None
    contact: Name = ""
    #: Set where the lender opened the case, and nobody asked.
    opened_by: Staff | None = None
    entered: Entered | None = None
    #: That of the applicant's papers and mail.
    language: str = "en"
    lender: Lender
    deadlines: Deadlines
    snapshot: Snapshot
    claims: StoredClaims
    rounds: tuple[Round, ...]
    attachments: tuple[Attachment, ...] = ()
    papers: tuple[Paper, ...] = ()
    messages: tuple[Message, ...] = ()
    status: Status = "open"
    assignee: str = ""
    #: Why the case may not be erased.
    hold: Words = ""
    erasure_requested: bool = False

    @property
    def round(self) -> Round:
        return self.rounds[-1]

    @property
    def known_name(self) -> str:
        """The person's name, if the lender knows it."""
        if self.addressee is not None:
            return self.addressee
        return "" if self.opened_by else self.name

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def heard(self) -> Round:
        """The round that counts. A withdrawn appeal leaves the first."""
        if self.is_open or self.round.reply:
            return self.round
        return self.rounds[0]

    @property
    def reply(self) -> Reply | None:
        """The reply that stands."""
        return self.heard.reply

    @property
    def erasure_due(self) -> date | None:
        """A legal hold answers a request for erasure, and lifting it starts the time again."""
        if self.hold or not self.erasure_requested:
            return None
        days = [message.on for message in self.messages if message.kind in ("erasure_request", "hold")]
        return self.deadlines.due(max(days))

    @property
    def due(self) -> date | None:
        """When the lender must next act, if it still has to."""
        if not self.is_open:
            return self.erasure_due
        return min(self.round.due, self.erasure_due or date.max)

    @property
    def is_appeal(self) -> bool:
        return len(self.rounds) > 1

    @property
    def may_appeal(self) -> bool:
        """As far as this case goes. `History.may_appeal` knows of the others too."""
        return self.status == "upheld" and not self.is_appeal

    @property
    def barred(self) -> str:
        """The officer who may not touch the appeal."""
        first_reply = self.rounds[0].reply
        if self.is_appeal and first_reply:
            return first_reply.by.username
        return ""

    @property
    def ground(self) -> str:
        """The strongest ground that was filed."""
        findings = self.snapshot.verdict.findings
        if self.snapshot.verdict.mismatch:
            return "mismatch"
        return findings[0].ground if findings else "none"

    @property
    def round_start(self) -> int:
        """The place of this round's first message."""
        if self.round.earlier_messages is not None:
            return self.round.earlier_messages
        return sum(message.on < self.round.received for message in self.messages)

    @property
    def occasion(self) -> Literal["dispute", "review", "appeal"]:
        if self.is_appeal:
            return "appeal"
        return "review" if self.opened_by else "dispute"

    @property
    def ruled(self) -> Claims:
        """The claims, each with its standing in the round that counts."""

        def standing(claim: Claim) -> Claim:
            ruling = self.heard.rulings.get(claim.key)
            if not ruling or ruling.answer == "proof_requested":
                return claim
            if ruling.answer == "accepted":
                return claim.changed(standing="accepted", ratio=ruling.ratio)
            return claim.changed(standing="rejected", ratio=None)

        return Claims(map(standing, self.claims))

    def answered(self, *answers: str | None) -> list[Claim]:
        """The claims with one of these answers. None is no answer yet."""
        given = {key: ruling.answer for key, ruling in self.heard.rulings.items()}
        return [claim for claim in self.claims if given.get(claim.key) in answers]

    @property
    def awaiting_proof(self) -> list[Claim]:
        """The claims for which proof was asked, and the applicant has sent nothing since."""
        if self.status != "proof_requested":
            return []
        return [claim for claim in self.answered("proof_requested") if claim.key not in self.round.proof_sent]

    def has_sent_proof(self, claim: Claim) -> bool:
        """Whether the applicant has answered a request for proof, which an officer has yet to look at."""
        if claim not in self.answered("proof_requested"):
            return False
        return claim.key in self.heard.proof_sent or self.status in ("open", "appealed")

    def corrections(self, round_: Round, answer: str) -> dict[str, Value]:
        """By field, the claimed values that got this answer in that round."""
        keys = {key for key, ruling in round_.rulings.items() if ruling.answer == answer}
        return {claim.field: claim.value for claim in self.claims.of("correction") if claim.key in keys}

    def edition(self, kind: PaperKind) -> int:
        """The latest. Each round has its letter, and each message or appeal gives a new dossier."""
        appeals = len(self.rounds) - 1
        if kind == "letter":
            return appeals
        return appeals + len(self.messages)

    def paper(self, kind: PaperKind, edition: int) -> Paper | None:
        return next((paper for paper in self.papers if (paper.kind, paper.edition) == (kind, edition)), None)

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def with_round(self, **changes: Any) -> Self:
        return self.changed(rounds=(*self.rounds[:-1], self.round.model_copy(update=changes)))

    def noting(self, message: Message) -> Self:
        return self.changed(messages=(*self.messages, message))
