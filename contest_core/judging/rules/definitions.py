"""The three kinds of rule, each as data and as a sentence."""

from functools import reduce
from typing import Literal, Self, TypeAlias

import pydantic

from contest_core.errors import InputError
from contest_core.schema import Condition, Field, Frozen, Schema, Value, read_values
from contest_core.wording import Text

#: No larger change than this, as a distance, is called small.
SMALL_CHANGE = 0.5


def _ordered(schema: Schema, name: str) -> Field:
    if not (field := schema.stated(name)).has_order:
        raise InputError(Text("rules.unordered", field=field.name))
    return field


class Exemption(Frozen):
    """A justified step, such as turning 18: the decision may change as the field reaches `at`."""

    field: str
    at: Value

    def checked(self, schema: Schema) -> "Exemption":
        name = _ordered(schema, self.field).name
        if (at := read_values(schema, {name: self.at})[name]) is None:
            raise InputError(Text("rules.exemption-value", field=name))
        return Exemption(field=name, at=at)


class Continuity(Frozen):
    kind: Literal["continuity"] = "continuity"
    epsilon: float = pydantic.Field(default=0.25, gt=0, le=10)
    #: The fields in which the two people may differ. Empty means any.
    fields: tuple[str, ...] = ()
    exempt: tuple[Exemption, ...] = ()

    def checked(self, schema: Schema) -> Self:
        names = tuple(schema.stated(name).name for name in self.fields)
        return self.model_copy(update={"fields": names, "exempt": tuple(e.checked(schema) for e in self.exempt)})

    def words(self, schema: Schema) -> str:
        labels = [schema[name].label for name in self.fields]
        steps = [
            Text("rules.reaches", label=schema[e.field].label, value=schema[e.field].show(e.at)) for e in self.exempt
        ]
        where = "some" if labels else "any"
        unless = "unless" if steps else "always"
        if self.epsilon > SMALL_CHANGE + 0.01:  # a rule that is pointed at a change is rounded up
            return Text(f"rules.continuity.wide.{where}-{unless}", labels=labels, steps=steps)
        return Text(f"rules.continuity.{where}-{unless}", labels=labels, epsilon=self.epsilon, steps=steps)


class Monotonicity(Frozen):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    kind: Literal["monotonicity"] = "monotonicity"
    field: str
    more: Literal["never_helps", "never_hurts"]
    #: With a level, "more" is to have that level and not another. So a field without an order can have a rule.
    level: str | None = None

    @property
    def on(self) -> tuple[str, str | None]:
        return self.field, self.level

    @property
    def sign(self) -> int:
        """The direction in which the score may move as the field rises."""
        return 1 if self.more == "never_hurts" else -1

    def checked(self, schema: Schema) -> Self:
        if self.level is None:
            return self.model_copy(update={"field": _ordered(schema, self.field).name})
        field = schema[self.field]
        if not field.levels or (level := read_values(schema, {field.name: self.level})[field.name]) is None:
            raise InputError(Text("rules.no-level", field=field.name))
        return self.model_copy(update={"field": field.name, "level": level})

    def words(self, schema: Schema) -> str:
        field = schema[self.field]
        if self.level is not None:
            return Text(f"rules.direction.level.{self.more}", label=field.label, level=field.show(self.level))
        return Text(f"rules.direction.{self.more}", label=field.label, more=field.more)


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
        each = [condition.words(schema) for condition in self.conditions]
        conditions = reduce(lambda first, second: Text("rules.and", first=first, second=second), each)
        return Text(f"rules.reason.{self.decision}", conditions=conditions)


Rule: TypeAlias = Continuity | Monotonicity | ReasonRule
