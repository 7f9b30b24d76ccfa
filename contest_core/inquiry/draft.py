"""All that a visitor has chosen and typed."""

from typing import Literal

import pydantic

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.explainers.counterfactual import Limit
from contest_core.inquiry.request import Claims, Options, Prose
from contest_core.schema import Frozen, Value

ENTERED = "entered"


class Personal(Frozen):
    """What belongs to one applicant, and waits while another is looked at."""

    corrections: dict[str, Value] = {}
    #: Fields marked as wrong, with or without a true value yet.
    disputed: tuple[str, ...] = ()
    evidence: dict[str, Value] = {}
    other_evidence: Prose = ""
    limits: dict[str, Limit] = {}
    #: The dispute, while it is being written.
    name: str = pydantic.Field(default="", max_length=MAX_NAME)
    contact: str = pydantic.Field(default="", max_length=MAX_NAME)
    statement: str = pydantic.Field(default="", max_length=MAX_WORDS)
    #: Set when the claims came with a demo example.
    example: str = ""


class Draft(Frozen):
    format: Literal[1] = 1
    model: str
    table: str
    options: Options
    #: Only the rules are used here; the other claims are personal.
    claims: Claims
    #: A row number, or ENTERED for the record from the form.
    who: int | Literal["entered"] | None = None
    form: dict[str, Prose] = {}
    entered: dict[str, Value] = {}
    people: dict[str, Personal] = pydantic.Field(default_factory=dict)

    @property
    def personal(self) -> Personal:
        return self.people.get(str(self.who), Personal())
