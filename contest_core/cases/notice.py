"""The notice of a refusal, as data."""

from datetime import date

from contest_core.cases.snapshot import Lender
from contest_core.schema import Frozen, Value


class PrincipalReason(Frozen):
    """An entry that was scored, a policy `rule`, or with neither the lender's own words."""

    text: str
    field: str | None = None
    value: Value = None
    #: Against an average past borrower. For a scorecard it is in points.
    effect: float | None = None
    rule: str | None = None


class Right(Frozen):
    title: str
    text: str


class Notice(Frozen):
    id: str
    language: str
    dated: date
    name: str
    product: str
    lender: Lender
    reasons: list[PrincipalReason]
    automation: str
    rights: list[Right]
    access_code: str | None
    access_url: str | None
    access_expires: date | None
