"""The three kinds of rule, each as data and as a sentence."""

from typing import Literal, Self, TypeAlias

import pydantic

from contest_core.errors import InputError
from contest_core.schema import Condition, Field, Frozen, Schema, Value, read_values


def _ordered(schema: Schema, name: str) -> Field:
    if not (field := schema[name]).has_order:
        raise InputError(f"{field.name}: its levels have no order, so there is no more or less of it.")
    return field


class Exemption(Frozen):
    """A justified step, such as turning 18: the decision may change as the field reaches `at`."""

    field: str
    at: Value

    def checked(self, schema: Schema) -> "Exemption":
        name = _ordered(schema, self.field).name
        if (at := read_values(schema, {name: self.at})[name]) is None:
            raise InputError(f"{name}: an exemption needs a value.")
        return Exemption(field=name, at=at)


class Continuity(Frozen):
    kind: Literal["continuity"] = "continuity"
    epsilon: float = pydantic.Field(default=0.25, gt=0, le=10)
    #: The fields in which the two people may differ. Empty means any.
    fields: tuple[str, ...] = ()
    exempt: tuple[Exemption, ...] = ()

    def checked(self, schema: Schema) -> Self:
        names = tuple(schema[name].name for name in self.fields)
        return self.model_copy(update={"fields": names, "exempt": tuple(e.checked(schema) for e in self.exempt)})

    def words(self, schema: Schema) -> str:
        where = f" in {' or '.join(schema[name].label.lower() for name in self.fields)}" if self.fields else ""
        steps = [f"{schema[e.field].label.lower()} reaches {schema[e.field].show(e.at)}" for e in self.exempt]
        unless = f", unless {' or '.join(steps)}" if steps else ""
        return (
            f"People who differ only slightly{where} (under {self.epsilon:g} steps) should get the same "
            f"decision{unless}."
        )


class Monotonicity(Frozen):
    kind: Literal["monotonicity"] = "monotonicity"
    field: str
    more: Literal["never_helps", "never_hurts"]

    @property
    def sign(self) -> int:
        """The direction in which the score may move as the field rises."""
        return 1 if self.more == "never_hurts" else -1

    def checked(self, schema: Schema) -> Self:
        return self.model_copy(update={"field": _ordered(schema, self.field).name})

    def words(self, schema: Schema) -> str:
        field = schema[self.field]
        return f"{field.label}: {field.more} should never {'hurt' if self.sign > 0 else 'help'}."


class ReasonRule(Frozen):
    kind: Literal["reason"] = "reason"
    conditions: tuple[Condition, ...] = pydantic.Field(min_length=1, max_length=20)
    decision: Literal["approve", "reject"] = "approve"

    @property
    def approves(self) -> bool:
        return self.decision == "approve"

    def checked(self, schema: Schema) -> Self:
        return self.model_copy(update={"conditions": tuple(c.checked(schema) for c in self.conditions)})

    def words(self, schema: Schema) -> str:
        conditions = ", and ".join(text[0].lower() + text[1:] for text in (c.words(schema) for c in self.conditions))
        return f"If {conditions}, the loan should be {'approved' if self.approves else 'refused'}."


Rule: TypeAlias = Continuity | Monotonicity | ReasonRule
