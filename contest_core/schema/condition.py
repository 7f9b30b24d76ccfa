"""A condition on one field: the building block of anchors and reason rules."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

import numpy as np
import pydantic

from contest_core.errors import InputError
from contest_core.schema.applicant import read_values
from contest_core.schema.fields import Array, Field, Flags, Value
from contest_core.schema.frozen import Frozen
from contest_core.schema.schema import Schema
from contest_core.wording import Text

Blank = Literal["no", "also", "only"]
Relation = Literal["above", "at_most", "between", "blank", "coded", "exactly", "filled", "none-of", "one-of", "range"]


class Condition(Frozen):
    """One of `levels`, or a number in the interval (`above`, `at_most`]."""

    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    field: str
    levels: tuple[str, ...] | None = None
    above: float | None = None
    at_most: float | None = None
    #: Whether a blank or a special code meets it as well, or alone. With "only", `levels` may name the special codes.
    blank: Blank = "no"

    def checked(self, schema: Schema) -> Self:
        """This condition with the schema's own name and codes, if it makes sense there."""
        field = schema.stated(self.field)
        has_bound = self.above is not None or self.at_most is not None
        if self.blank == "only":
            codes = tuple(level.code for level in field.special if level.code in (self.levels or ()))
            return type(self)(field=field.name, blank="only", levels=codes or None)
        if field.levels:
            if has_bound or not self.levels:
                raise InputError(Text("fields.condition.no-levels", field=field.name))
            given = {read_values(schema, {field.name: level})[field.name] for level in self.levels}
            return self.model_copy(update={"field": field.name, "levels": tuple(c for c in field.codes if c in given)})
        if self.levels is not None or not has_bound:
            raise InputError(Text("fields.condition.no-limit", field=field.name))
        if self.above is not None and self.at_most is not None and self.above >= self.at_most:
            above = field.show(self.above)
            at_most = field.show(self.at_most)
            raise InputError(Text("fields.condition.empty", field=field.name, above=above, at_most=at_most))
        return self.model_copy(update={"field": field.name})

    def holds(self, field: Field, column: Array) -> Flags:
        if self.blank == "only" and self.levels:
            return np.isin(column, [float(code) for code in self.levels])
        column = field.numbers(column)
        blank = np.isnan(column)
        if self.blank == "only":
            return blank
        if self.levels is not None:
            inside = np.isin(column, [field.encode(code) for code in self.levels])
        else:
            low = -np.inf if self.above is None else self.above
            high = np.inf if self.at_most is None else self.at_most
            inside = (column > low) & (column <= high)
        if self.blank == "also":
            return inside | blank
        return inside

    def words(self, schema: Schema) -> Text:
        field = schema[self.field]
        relation, values = self._relation(field)
        if self.blank == "also" and relation != "coded" and relation != "blank":
            return Text(f"fields.relation.is-or-blank.{relation}", label=field.label, **values)
        return Text(f"fields.relation.is.{relation}", label=field.label, **values)

    def _relation(self, field: Field) -> tuple[Relation, Mapping[str, object]]:
        def quoted(codes: Iterable[Value]) -> dict[str, object]:
            return {"levels": [Text("fields.quoted", level=field.show(code)) for code in codes]}

        if self.blank == "only" and self.levels:
            return "one-of", quoted(map(float, self.levels))
        if self.blank == "only" and field.kept_codes:
            return "coded", {}
        if self.blank == "only":
            return "blank", {}
        if self.levels is not None:
            others = [code for code in field.codes if code not in self.levels]
            if 0 < len(others) < len(self.levels) - 1:
                return "none-of", quoted(others)
            return "one-of", quoted(self.levels)
        if self.above is not None and self.at_most is not None and field.decimals == 0:
            lowest = math.floor(self.above) + 1
            highest = math.floor(self.at_most)
            if lowest == highest:
                return "exactly", {"value": field.amount(highest)}
            if lowest < highest:
                return "range", {"low": field.amount(lowest, with_unit=False), "high": field.amount(highest)}
        limits = {"above": self.above, "at_most": self.at_most}
        shown = {name: field.show(field.floor(limit)) for name, limit in limits.items() if limit is not None}
        if len(shown) == 2:
            return "between", shown
        if "above" in shown:
            return "above", shown
        if "at_most" in shown:
            return "at_most", shown
        return "filled", shown

    def to_dict(self) -> dict[str, Any]:
        data: dict[str, Any] = {"field": self.field}
        if self.levels is None:
            data |= {"above": self.above, "at_most": self.at_most}
        else:
            data["levels"] = list(self.levels)
        if self.blank != "no":
            data["blank"] = self.blank
        return data


def all_hold(conditions: Iterable[Condition], schema: Schema, rows: Array) -> Flags:
    met = np.ones(len(rows), dtype=bool)
    for condition in conditions:
        met &= condition.holds(schema[condition.field], rows[:, schema.column(condition.field)])
    return met
