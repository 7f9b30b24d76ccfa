"""What the routes take and give. The docstrings and descriptions go into the OpenAPI document."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, Strict, StringConstraints

from contest_core.cases.case import Channel, Name, ReplyOutcome, Status, Words
from contest_core.cases.history import Standing
from contest_core.cases.notice import BureauReport, PrincipalReason
from contest_core.schema import Value

Id = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f]+$")]
Cells = Annotated[dict[Name, Any], Field(max_length=500, description="By field name: a number, a level, or null.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class NewDecision(Body):
    id: Id
    record: Cells
    product: Name = ""
    model: Name | None = Field(None, description="Default: the product's active model.")
    threshold: float | None = Field(None, ge=0, le=1)
    decision: Literal["approved", "refused"] | None = Field(None, description="Your own, as after a referral.")
    score: float | None = Field(None, description="Your own, which the model must reproduce. Points for a scorecard.")
    reasons: list[Name] = Field([], max_length=10, description="Your own, for a refusal that is not the model's.")
    name: Name = ""
    address: Name | list[Name] = Field("", description="For the notice: its lines, or one text with line breaks.")
    amount: Annotated[float, Strict(), Field(gt=0, lt=1e15)] | Annotated[Name, Strict()] | None = Field(
        None, description="What was asked for: a number, or a text with its currency."
    )
    bureau: BureauReport | None = Field(None, description="What the credit bureau reported.")
    dated: date | None = None
    language: Name | None = Field(None, description="The applicant's, such as de.")


class DecisionBody(BaseModel):
    probability_good: float
    threshold: float
    model: str
    approved: bool = Field(description="Your own decision if you stated one, and else the model's.")
    outcome: Literal["approved", "referred", "refused"] = Field(description="The model's, with its policy.")
    rules: list[str]
    mismatch: bool
    points: float | None = None
    cutoff: float | None = None


class StoredDecision(BaseModel):
    id: str
    product: str
    version: str = Field(description="The name of the model version that decided.")
    decision: DecisionBody = Field(description="As it was first made, even if a case has overturned it.")
    outcome: Literal["approved", "referred", "refused"] = Field(
        description="With your own decision, if you stated one."
    )
    notice_issued: bool = Field(description="If so, the notice stays as it is, whatever is sent later.")
    standing: Standing = Field(description="What has happened to it since, over all of its cases.")
    case: str | None = Field(None, description="The case that gives it its standing, or else the latest.")
    case_status: Status | None = None
    reasons: list[PrincipalReason] = Field(description="For `decision.outcome`, unless you stated your own.")
    warnings: list[str] = Field([], description="On storing: values unlike any in the past loans, as a slip would be.")
    access_code: str | None = None
    access_url: str | None = None
    access_expires: date | None = None


class NewAssessment(Body):
    record: Cells
    product: Name | None = None
    model: Name | None = None
    threshold: float | None = Field(None, ge=0, le=1)
    rules: list[dict[str, Any]] | None = Field(None, max_length=100)
    correct: Cells = {}
    evidence: Cells = {}
    other_evidence: list[Words] = []
    lock: list[Name] = Field([], max_length=500)
    limits: dict[Name, dict[str, Any]] = {}
    max_changes: int = Field(3, ge=1, le=10)
    sampler: Literal["local", "population"] = "local"
    anchors: Literal["builtin", "alibi"] = "builtin"
    seed: int = Field(0, ge=0, lt=2**32)
    labels: Name | None = None
    language: Name | None = None


class NewCase(Body):
    application: Id
    statement: Words = ""
    correct: Cells = {}
    evidence: Cells = {}
    other_evidence: list[Words] = []
    name: Name = ""
    contact: Name = Field("", description="An e-mail address is asked to confirm itself, and then gets news.")
    representative: Name = ""
    received: date | None = Field(None, description="The deadline runs from this day. Default: today.")
    channel: Channel = "system"
    language: Name | None = None


class CaseLine(BaseModel):
    reference: str
    application: str
    status: Status
    received: date
    due: date
    outcome: ReplyOutcome | None


class ClaimBody(BaseModel):
    kind: str
    field: str | None
    value: Value
    text: str
    standing: Literal["claimed", "accepted", "rejected"]


class WholeCase(CaseLine):
    claims: list[ClaimBody]
    decided: date | None
    reasons: str | None
    replaced_by: str | None = Field(description="The case whose reply is in force, in the place of this one's.")


class Cases(BaseModel):
    items: list[CaseLine]
    next: str | None = Field(description="Pass it as `cursor` for the next page.")
