"""A claim, from the form to the letter. Each ground that takes claims has a subclass."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal, NamedTuple, Self

import pydantic

from contest_core.errors import InputError
from contest_core.judging.rules import Rule
from contest_core.schema import Frozen, Schema, Value, Worded
from contest_core.wording import Text

ClaimKind = Literal["correction", "evidence", "other_evidence", "rule"]
ClaimStanding = Literal["claimed", "accepted", "rejected"]


class Claim(Frozen):
    """One thing that the applicant asserts, for an officer to accept or reject."""

    kind: ClaimKind
    field: str = ""
    value: Value = None
    rule: Annotated[Rule, pydantic.Discriminator("kind")] | None = None
    #: Filing sets these, so that a case reads the same after the lender has changed its labels.
    key: str = ""
    title: Worded = ""
    recorded: Worded = ""
    claimed: Worded = ""
    #: These follow from a case's rulings, and are not stored twice.
    standing: ClaimStanding = pydantic.Field(default="claimed", exclude=True)
    ratio: float | None = pydantic.Field(default=None, exclude=True)

    def filed(self, schema: Schema, record: Mapping[str, Value], number: int) -> Self | None:
        """As a case keeps it, or None if it needs no answer. `number` counts the claims of this kind."""
        field = schema[self.field]
        recorded = field.show(record[self.field], self.value) if self.field in record else Text("cases.not-on-file")
        claimed = field.show(self.value, record.get(self.field))
        return self.changed(key=f"{self.kind}-{self.field}", title=field.label, recorded=recorded, claimed=claimed)

    def cannot_accept(self, ratio: float | None) -> str:
        """What an officer's acceptance still lacks, if anything."""
        return ""

    def in_letter(self) -> str:
        return Text("letter.stated", title=self.title, said=self.claimed)

    def changed(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class RuleClaim(Claim):
    """The claim of continuity, monotonicity and reason alike."""

    kind: Literal["rule"] = "rule"
    #: Whether the person stated or adopted it. Only that makes a starter rule their claim.
    adopted: bool = pydantic.Field(default=False, exclude=True)

    def filed(self, schema: Schema, record: Mapping[str, Value], number: int) -> Self | None:
        if not self.rule:
            return None
        ground = Text(f"verdict.ground.{self.rule.kind}")
        title = Text("cases.rule-title", number=number, ground=ground)
        return self.changed(key=f"rule-{number}", title=title, claimed=self.rule.words(schema))

    def in_letter(self) -> str:
        return Text("letter.rule", title=self.title, rule=self.claimed)


class NumberedRule(NamedTuple):
    """A rule in the one list that is shown, saved, tested and filed."""

    number: int
    rule: Rule
    #: False for a starter rule that the person has not adopted. It is tested, and never filed or answered.
    own: bool


class Claims(tuple[Claim, ...]):
    def of(self, kind: str) -> list[Claim]:
        return [claim for claim in self if claim.kind == kind]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(claim.rule for claim in self if claim.rule)

    def numbered_rules(self, starters: Collection[Rule]) -> list[NumberedRule]:
        """A filed rule keeps the number that it had in the whole list."""
        listed = []
        for place, claim in enumerate((claim for claim in self if isinstance(claim, RuleClaim)), 1):
            if claim.rule and claim.key:
                listed.append(NumberedRule(int(claim.key.removeprefix("rule-")), claim.rule, own=True))
            elif claim.rule:
                listed.append(NumberedRule(place, claim.rule, own=claim.adopted or claim.rule not in starters))
        return listed

    @property
    def corrections(self) -> dict[str, Value]:
        return {claim.field: claim.value for claim in self.of("correction")}

    @property
    def evidence(self) -> dict[str, Value]:
        """Values of fields that the lender's history holds and the model is not shown."""
        return {claim.field: claim.value for claim in self.of("evidence")}

    @property
    def other_evidence(self) -> list[str]:
        return [claim.claimed for claim in self.of("other_evidence")]

    def putting(self, *new: Claim) -> "Claims":
        """Each takes the place of an earlier claim on the same point, if there is one."""
        return Claims({(claim.kind, claim.field): claim for claim in (*self, *new)}.values())

    def without(self, kind: str, fields: Collection[str] = ("",)) -> "Claims":
        return Claims(claim for claim in self if claim.kind != kind or claim.field not in fields)

    def require_one_value_each(self, schema: Schema) -> None:
        corrections = self.corrections
        problems = []
        for name, value in self.evidence.items():
            if corrections.get(name, value) != value:
                correction = schema[name].show(corrections[name])
                evidence = schema[name].show(value)
                problems.append(Text("grounds.two-values", field=name, correction=correction, evidence=evidence))
        if problems:
            raise InputError(*problems)
