"""What a lender lays around its score: rules that refuse whatever the score, and a band in which a person decides."""

from typing import Annotated

import pydantic

from contest_core.errors import InputError
from contest_core.schema import Frozen, Schema
from contest_core.schema.formula import Formula
from contest_core.wording import Text

MAX_BYTES = 200_000
_Words = Annotated[str, pydantic.StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class Knockout(Frozen):
    name: Annotated[_Words, pydantic.StringConstraints(max_length=60, pattern=r"^[^;\x00-\x1f]+$")]
    when: str
    #: As the applicant reads it.
    reason: _Words
    #: As in `Field`.
    two_valued: bool = False

    def test(self, schema: Schema) -> Formula:
        try:
            formula = schema.formula(self.when, two_valued=self.two_valued)
            if not formula.is_test:
                raise InputError(Text("formulas.no-test"))
        except InputError as error:
            raise InputError(Text("formulas.in-rule", name=self.name, faults=error.problems)) from None
        return formula


class Band(Frozen):
    model_config = pydantic.ConfigDict(populate_by_name=True)

    #: In points for a scorecard.
    start: float = pydantic.Field(alias="from")


class Policy(Frozen):
    refuse: tuple[Knockout, ...] = pydantic.Field(default=(), max_length=100)
    refer: Band | None = None

    @pydantic.field_validator("refuse")
    @classmethod
    def _named_once(cls, rules: tuple[Knockout, ...]) -> tuple[Knockout, ...]:
        names = [rule.name for rule in rules]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(Text("formulas.rule-twice", name=twice[0]))
        return rules

    def columns(self, schema: Schema) -> tuple[int, ...]:
        return tuple(dict.fromkeys(column for rule in self.refuse for column in rule.test(schema).columns))
