"""Who counts as deprived: one condition for each protected field. Everybody else whose value is known is favoured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.errors import InputError
from contest_core.schema import Array, Condition, Field, Flags, Schema, Space, read_values
from contest_core.wording import Text

Groups = Sequence[Condition]
#: The key of those who are in every deprived group, where there are several.
ALL_AT_ONCE = "all at once"


@dataclass(frozen=True, eq=False)
class Sides:
    deprived: Flags
    favoured: Flags


def sides_of(group: Condition, schema: Schema, rows: Array) -> Sides:
    values = rows[:, schema.column(group.field)]
    deprived = group.holds(schema[group.field], values)
    return Sides(deprived, ~deprived & ~np.isnan(values))


def comparisons(groups: Groups, schema: Schema, rows: Array) -> dict[str, Sides]:
    """By field. Gaps can cancel out in each field and still be wide for those whom all of them hit."""
    found = {group.field: sides_of(group, schema, rows) for group in groups}
    if len(found) > 1:
        each = list(found.values())
        found[ALL_AT_ONCE] = Sides(
            np.all([s.deprived for s in each], axis=0), np.any([s.favoured for s in each], axis=0)
        )
    return found


def title(key: str, groups: Groups, schema: Schema) -> str:
    return next((group.words(schema) for group in groups if group.field == key), Text("fairness.all-at-once"))


def checked(groups: Groups, space: Space) -> tuple[Condition, ...]:
    fitting = tuple(group.checked(space.schema) for group in groups)
    if not fitting or len({group.field for group in fitting}) < len(fitting):
        raise InputError(Text("fairness.each-field-once"))
    for group in fitting:
        sides = sides_of(group, space.schema, space.rows)
        if not (sides.deprived.any() and sides.favoured.any()):
            who = "everybody" if sides.deprived.any() else "nobody"
            raise InputError(Text(f"fairness.{who}-in-group", rows=len(space.rows), group=group.words(space.schema)))
    return fitting


def read_group(schema: Schema, name: str, text: str) -> Condition:
    """A level, or several with commas between; for a number, one value or LOW..HIGH with both ends included."""
    field = schema[name]
    if not field.levels:
        low, dots, high = text.partition("..")
        if not dots:
            high = low
        above = None
        if low.strip():
            above = round(_number(schema, field, low) - field.step, field.decimals)
        at_most = _number(schema, field, high) if high.strip() else None
        return Condition(field=field.name, above=above, at_most=at_most).checked(schema)
    try:
        return Condition(field=field.name, levels=(text,)).checked(schema)
    except InputError:  # a label may hold a comma itself, so the whole text comes first
        return Condition(field=field.name, levels=tuple(text.split(","))).checked(schema)


def _number(schema: Schema, field: Field, text: str) -> float:
    return field.encode(read_values(schema, {field.name: text})[field.name])


def suggested(space: Space, name: str) -> Condition:
    """The lowest quarter of a number. Of levels, the common one that repaid least, or else the rarest."""
    column = space.schema.column(name)
    field = space.schema.fields[column]
    seen = space.seen[column]
    if not field.levels:
        return Condition(field=name, at_most=float(np.quantile(space.known[column], 0.25, method="lower")))
    members = {level: space.rows[:, column] == level for level in seen}
    common = {level: space.repaid[among].mean() for level, among in members.items() if among.mean() >= 0.1}
    rank = common if len(common) > 1 else {level: among.sum() for level, among in members.items()}
    return Condition(field=name, levels=(str(field.decode(min(rank, key=rank.__getitem__))),))
