"""How the fields of a record hang together. Each kind has a test that is true of a record which breaks it."""

from typing import Annotated, Literal, TypeAlias

import pydantic

from contest_core.schema import terms
from contest_core.schema.fields import Value
from contest_core.schema.formula import Formula
from contest_core.schema.frozen import Frozen
from contest_core.schema.schema import Schema
from contest_core.wording import Text


def _amount(schema: Schema, name: str) -> Formula:
    return terms.amount_of(schema.column(name), schema[name])


class Equation(Frozen):
    """One field is worked out from two others, up to rounding. A record with a blank in any of them keeps it."""

    kind: Literal["ratio", "sum", "difference"]
    result: str
    first: str
    second: str
    #: A ratio may be a percentage, or set a month against a year.
    times: int = 1
    #: Those to which the lender rounds the result, and how far off that can leave it.
    decimals: int
    slack: float

    @property
    def fields(self) -> tuple[str, ...]:
        return self.result, self.first, self.second

    @property
    def key(self) -> str:
        """It is the same whichever of the three is taken as the result."""
        return "equation: " + ", ".join(sorted(self.fields))

    def formula(self, schema: Schema) -> Formula:
        """The result before it is rounded."""
        operation = {"ratio": "/", "sum": "+", "difference": "-"}[self.kind]
        exact = terms.apply(operation, _amount(schema, self.first), _amount(schema, self.second))
        return exact if self.times == 1 else terms.apply("*", exact, self.times)

    def broken(self, schema: Schema) -> Formula:
        gap = terms.apply("-", _amount(schema, self.result), self.formula(schema))
        return terms.any_of(terms.apply("<", self.slack, gap), terms.apply("<", gap, -self.slack))

    def words(self, schema: Schema) -> Text:
        result, first, second = (schema[name].label for name in self.fields)
        if self.times != 1:
            return Text("describing.relation.scaled-ratio", result=result, first=first, second=second, times=self.times)
        return Text(f"describing.relation.{self.kind}", result=result, first=first, second=second)


class Order(Frozen):
    """One number is never above another."""

    kind: Literal["order"] = "order"
    lower: str
    upper: str

    @property
    def fields(self) -> tuple[str, ...]:
        return self.lower, self.upper

    @property
    def key(self) -> str:
        return f"{self.lower} <= {self.upper}"

    def broken(self, schema: Schema) -> Formula:
        return terms.apply("<", _amount(schema, self.upper), _amount(schema, self.lower))

    def words(self, schema: Schema) -> Text:
        return Text("describing.relation.order", lower=schema[self.lower].label, upper=schema[self.upper].label)


class Code(Frozen):
    """One value of one field: a level, a special code, a blank, or a number such as 0."""

    field: str
    value: Value

    @property
    def key(self) -> str:
        shown = "blank" if self.value is None else self.value
        return f"{self.field} = {shown}"

    def encoded(self, schema: Schema) -> tuple[int, float]:
        return schema.column(self.field), schema[self.field].encode(self.value)

    def held(self, schema: Schema) -> Formula:
        column, value = self.encoded(schema)
        return terms.equals(terms.value_of(column), value)

    def words(self, schema: Schema) -> Text:
        field = schema[self.field]
        return Text("describing.relation.code", label=field.label, value=field.show(self.value))


class Pairing(Frozen):
    """Codes that go together. Under `implies`, the first brings the others with it. Under `together`, any does."""

    kind: Literal["implies", "together"]
    codes: tuple[Code, ...]

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(code.field for code in self.codes)

    @property
    def key(self) -> str:
        arrow = " -> " if self.kind == "implies" else " <-> "
        return arrow.join(code.key for code in self.codes)

    @property
    def triggers(self) -> tuple[Code, ...]:
        return self.codes[:1] if self.kind == "implies" else self.codes

    def broken(self, schema: Schema) -> Formula:
        triggered = terms.any_of(*(code.held(schema) for code in self.triggers))
        complete = terms.all_of(*(code.held(schema) for code in self.codes))
        return terms.apply("<", complete, triggered)

    def words(self, schema: Schema) -> Text:
        codes = [code.words(schema) for code in self.codes]
        if self.kind == "implies":
            return Text("describing.relation.implies", given=codes[0], then=codes[1:])
        return Text("describing.relation.together", codes=codes)


Relation: TypeAlias = Annotated[Equation | Order | Pairing, pydantic.Field(discriminator="kind")]
