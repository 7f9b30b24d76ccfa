"""What can change each field, and whether the lender has confirmed that.

A confirmed field holds a digest of its marks. So any edit to them, on a page or by hand, lets the confirmation lapse.
"""

import hashlib
import json
from collections.abc import Collection
from enum import StrEnum
from typing import Any, assert_never

from contest_core.datasets.description import Description
from contest_core.errors import InputError
from contest_core.schema import Field
from contest_core.wording import Text


class Movement(StrEnum):
    FIXED = "fixed"
    UP = "up"
    DOWN = "down"
    ANY = "any"
    TIME = "time"
    #: A term of the loan, which the lender could offer otherwise today.
    TERM = "term"


def movement_of(field: Field) -> Movement:
    if field.runs_with_time:
        return Movement.TIME
    if field.change and field.loan_term:
        return Movement.TERM
    return Movement(field.change or "fixed")


def movements_for(field: Field) -> list[Movement]:
    """Those that can apply to it. Nobody is advised to change a protected or irrelevant field, but time passes."""
    found = [Movement.FIXED]
    if field.formula:
        return found
    if field.should_matter and field.has_order:
        found += [Movement.UP, Movement.DOWN]
    if field.should_matter:
        found += [Movement.ANY, Movement.TERM]
    if not field.levels:
        found.append(Movement.TIME)
    return found


def marks_for(field: Field, movement: Movement, per_year: float | None = None) -> dict[str, Any]:
    """The keys of the field that say so. `per_year` is how much time adds to it."""
    if movement not in movements_for(field):
        allowed = [each.value for each in movements_for(field)]
        raise InputError(Text("describing.movement-unfit", name=field.name, movement=movement.value, allowed=allowed))
    marks: dict[str, Any] = {"change": None, "per_year": 0, "loan_term": False}
    match movement:
        case Movement.FIXED:
            return marks
        case Movement.UP | Movement.DOWN | Movement.ANY:
            return marks | {"change": movement.value}
        case Movement.TERM:
            return marks | {"change": field.change or "any", "loan_term": True}
        case Movement.TIME:
            rate = field.per_year if per_year is None else per_year
            if not rate > 0:
                raise InputError(Text("describing.needs-rate", name=field.name))
            return marks | {"per_year": rate}
        case _:
            assert_never(movement)


def _digest(field: Field) -> str:
    """Of all that decides which values advice may give it. Labels are not part of that."""
    numbers = [float(number) for number in (*field.bounds, field.decimals, field.per_year)]
    codes = [field.codes, [float(code) for code in (*field.special_codes, *field.kept_codes)]]
    marks = [field.change, field.change_to, field.loan_term, field.should_matter]
    content = json.dumps([field.name, field.kind, field.formula, numbers, codes, marks])
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def is_confirmed(field: Field) -> bool:
    return field.confirmed == _digest(field)


def confirmed_field(field: Field) -> Field:
    return field.model_copy(update={"confirmed": _digest(field)})


def confirmed(about: Description) -> Description:
    return about.model_copy(update={"fields": tuple(map(confirmed_field, about.fields))})


def lapsed(about: Description, names: Collection[str]) -> Description:
    """With these fields unconfirmed."""
    fields = (field.model_copy(update={"confirmed": ""}) if field.name in names else field for field in about.fields)
    return about.model_copy(update={"fields": tuple(fields)})
