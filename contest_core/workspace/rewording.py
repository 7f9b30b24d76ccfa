"""What the lender wrote about a field follows that field into any other description that has it."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

from contest_core.datasets.confirmation import confirmed_field, is_confirmed
from contest_core.datasets.description import Description
from contest_core.errors import InputError
from contest_core.judging.rules import read_rules
from contest_core.schema import Field, Schema

_MARKS = ("use", "protected", "relevant", "change", "per_year", "loan_term")
_WORDING = ("label", "more", "less", "note", "reasons", *_MARKS)
_NUMBERED = re.compile(r"(?:column )?\d+")
Rules = tuple[dict[str, Any], ...]


def reworded(about: Description, sources: Sequence[Description]) -> Description:
    """The structure of `about`, with the labels, marks and rules of `sources`. The last one counts most."""
    return reduce(_reworded, sources, about)


def namesakes(about: Description, other: Description) -> dict[str, Field]:
    """The fields of `other` that `about` has too. A column that is only numbered is known by its place alone."""
    names = [field.name for field in about.fields]
    in_place = about.rows == other.rows or names == [field.name for field in other.fields]
    return {f.name: f for f in other.fields if f.name in names and (in_place or not _NUMBERED.fullmatch(f.name))}


def fitting(rules: Rules, about: Description) -> Rules:
    return tuple(rule for rule in rules if _fits(rule, Schema(fields=about.fields)))


def rules_from(source: Description, about: Description) -> Rules:
    """Those of `source` that fit `about`, and those of `about` on which `source` can have no say."""
    shared = source.model_copy(update={"fields": tuple(namesakes(about, source).values())})
    spoken_for = fitting(about.rules, shared)
    taken = fitting(fitting(source.rules, shared), about)
    return (*taken, *(rule for rule in fitting(about.rules, about) if rule not in spoken_for))


def _fits(rule: dict[str, Any], schema: Schema) -> bool:
    try:
        return bool(read_rules([rule], schema))
    except InputError:
        return False


def _reworded(about: Description, source: Description) -> Description:
    if not (others := namesakes(about, source)):
        return about

    def worded(field: Field) -> Field:
        if not (other := others.get(field.name)):
            return field
        alike = _alone(about, field).structure == _alone(source, other).structure
        return other if alike else _field(field, other)

    same_table = {"title", "credit", "caveat"} if about.rows == source.rows else set()
    about = about.model_copy(
        update=source.model_dump(include=same_table) | {"fields": tuple(map(worded, about.fields))}
    )
    return about.model_copy(update={"rules": rules_from(source, about), "struck": source.struck})


def _alone(about: Description, field: Field) -> Description:
    return about.model_copy(update={"fields": (field,)})


def _field(field: Field, other: Field) -> Field:
    words = {name: getattr(other, name) for name in _WORDING}
    if field.levels and other.levels:
        known = {level.code: level for level in other.levels}
        words["levels"] = tuple(known.get(level.code, level) for level in field.levels)
        words["change_to"] = other.change_to and tuple(code for code in other.change_to if code in field.codes)
    elif not (field.levels or other.levels):
        known = {level.code: level for level in other.special}
        words |= {"unit": other.unit, "special": tuple(known.get(level.code, level) for level in field.special)}
    if other.change in ("up", "down") and other.has_order and not field.has_order:
        del words["change"]  # there is no up or down here
    worded = field.model_copy(update=words | {"confirmed": ""})
    if is_confirmed(other) and worded.change == other.change:
        return confirmed_field(worded)
    return worded
