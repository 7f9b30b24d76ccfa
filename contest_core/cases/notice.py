"""The notice of a refusal, as data."""

import re
from datetime import date
from typing import Annotated

import pydantic

from contest_core.cases.case import Name
from contest_core.cases.snapshot import Lender
from contest_core.schema import Frozen, Value
from contest_core.wording import Text

Day = date
#: A number, or words such as a grade or a sum with its currency.
Figure = int | float | Name
_NUMBER = r"(\d+(?:\.\d+)?)"
_RANGE = re.compile(rf"\s*{_NUMBER}\s*(?:-|–|\.\.|to)\s*{_NUMBER}\s*")


def _read_range(given: object) -> object:
    if not isinstance(given, str):
        return given
    if found := _RANGE.fullmatch(given):
        return found.groups()
    raise ValueError(Text("imports.bad-range"))


Range = Annotated[
    tuple[float, float], pydantic.BeforeValidator(_read_range, json_schema_input_type=tuple[float, float] | str)
]


class BureauReport(Frozen):
    """What a credit bureau said about the applicant."""

    score: Figure | None = None
    #: The lowest and the highest score that the bureau gives.
    range: Range | None = None
    date: Day | None = None
    #: What lowered the score, the most important first.
    factors: tuple[Name, ...] = pydantic.Field(default=(), max_length=10)
    result: Name = ""

    @pydantic.model_validator(mode="after")
    def _check(self) -> "BureauReport":
        if self.range and self.range[0] >= self.range[1]:
            raise ValueError(Text("imports.bad-range"))
        if self.range and isinstance(self.score, int | float) and not self.range[0] <= self.score <= self.range[1]:
            raise ValueError(Text("imports.score-outside-range"))
        return self

    def __bool__(self) -> bool:
        return self != BureauReport()


class PrincipalReason(Frozen):
    """An entry that was scored, a policy `rule`, or with neither the lender's own words."""

    text: str
    #: The lender's reason code, from its dictionary.
    code: str | None = None
    #: The entry that counted most, with its value. `fields` has all that this reason speaks for.
    field: str | None = None
    value: Value = None
    fields: list[str] = []
    #: Against an average past borrower. For a scorecard it is in points.
    effect: float | None = None
    rule: str | None = None


class Right(Frozen):
    title: str
    text: str


class Notice(Frozen):
    id: str
    language: str
    #: The day of the decision, and the day on the letter.
    dated: date
    issued: date
    #: False where the decision came without a day, so that `dated` is only the latest that it can have.
    is_day_known: bool = True
    #: Set where this was made later than the notice that was first given, and need not have its words.
    made_anew: date | None = None
    #: Set where this repeats the notice with another access code, or another last day for it.
    copied: date | None = None
    name: str
    address: str
    product: str
    amount: Figure | None
    lender: Lender
    country: str
    reasons: list[PrincipalReason]
    automation: str
    bureau: BureauReport | None
    #: What the notice says about the bureau and its report.
    credit_report: list[str]
    rights: list[Right]
    access_code: str | None = None
    access_url: str | None = None
    access_expires: date | None = None
