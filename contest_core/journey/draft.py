"""All that a visitor has chosen and typed."""

from typing import Annotated, Any, Final, Literal

import pydantic

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.explainers.counterfactual import Limit
from contest_core.explainers.options import Options
from contest_core.inquiry.request import Prose
from contest_core.judging.grounds import Claims, StoredClaims, claims_of
from contest_core.judging.rules import Rule
from contest_core.schema import Frozen, Value, Worded

ENTERED: Final = "entered"
Rules = tuple[Annotated[Rule, pydantic.Discriminator("kind")], ...]


class Personal(Frozen):
    """What belongs to one applicant, and waits while another is looked at."""

    claims: StoredClaims = Claims()
    #: Fields marked as wrong, with or without a true value yet.
    disputed: tuple[str, ...] = ()
    limits: dict[str, Limit] = {}
    #: Values that are only tried out. They are never filed.
    what_ifs: dict[str, Value] = {}
    #: Rules stated by pointing at this applicant's dashboard.
    objections: Rules = ()
    #: The dispute, while it is being written.
    name: str = pydantic.Field(default="", max_length=MAX_NAME)
    contact: str = pydantic.Field(default="", max_length=MAX_NAME)
    statement: str = pydantic.Field(default="", max_length=MAX_WORDS)
    #: The title of the demo example that the claims came with, if any.
    example: Worded = ""


class Draft(Frozen):
    format: Literal[2] = 2
    model: str
    table: str
    options: Options
    #: They hold for whoever is looked at.
    rules: Rules
    #: A row number, or ENTERED for the record from the form.
    who: int | Literal["entered"] | None = None
    form: dict[str, Prose] = {}
    entered: dict[str, Value] = {}
    people: dict[str, Personal] = pydantic.Field(default_factory=dict)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, data: Any) -> Any:
        if data.get("format") != 1:
            return data
        for person in data["people"].values():
            other = filter(None, [person.pop("other_evidence")])
            person["claims"] = claims_of((), person.pop("corrections"), person.pop("evidence"), other)
        rules = data.pop("claims")["rules"]
        return data | {"format": 2, "rules": rules}

    @property
    def personal(self) -> Personal:
        return self.people.get(str(self.who), Personal())
