"""Time as one action: a wait of some months moves every field that runs with time, together."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Field, Schema, Space, terms
from contest_core.schema.formula import Formula

LONGEST_WAIT = 60
#: A search sees the months as one more field, after the last.
MONTHS = Field(name="(months waited)", label="", kind="number", minimum=0, maximum=LONGEST_WAIT)


def months_column(subject: Subject) -> int:
    return len(subject.point)


def running_columns(subject: Subject) -> list[int]:
    """Time does not fill a blank, or turn "never" into a number."""
    return [
        column
        for column, field in enumerate(subject.schema.fields)
        if field.runs_with_time and not np.isnan(subject.numbers[column]) and column not in subject.ties.follows
    ]


def waiting_room(subject: Subject) -> Room | None:
    """None unless time moves a field that bears on the decision, and should."""
    columns = [column for column in running_columns(subject) if column in subject.movable]
    if not any(subject.schema.fields[column].should_matter for column in columns):
        return None
    return Room(months_column(subject), 0, 0, LONGEST_WAIT, None)


def after_waiting(subject: Subject) -> dict[int, Formula]:
    """Each running field as a formula over the months. It moves in its own whole steps, and stops at its bound."""
    formulas = {}
    for column in running_columns(subject):
        field = subject.schema.fields[column]
        own = subject.point[column]
        per_unit = 10.0**field.decimals
        steps = terms.apply("*", terms.value_of(months_column(subject)), field.per_year / 12 * per_unit)
        gained = terms.apply("/", terms.apply("floor", terms.apply("+", steps, 1e-6)), per_unit)
        formulas[column] = terms.apply("min", terms.apply("+", gained, own), max(field.maximum, own))
    return formulas


@dataclass(frozen=True, eq=False, kw_only=True)
class _WithMonths(Space):
    without: Space
    months_in_a_step: float

    @cached_property
    def known(self) -> list[Array]:
        return [*self.without.known, np.arange(LONGEST_WAIT + 1.0)]

    @cached_property
    def scale(self) -> Array:
        return np.append(self.without.scale, self.months_in_a_step)


@lru_cache(maxsize=8)
def with_months(space: Space, running: tuple[int, ...]) -> Space:
    """The space with one more field. A month is as far as it moves the `running` columns together."""
    rates = np.array([space.schema.fields[column].per_year / 12 for column in running])
    steps_in_a_month = float(np.linalg.norm(rates / space.scale[list(running)]))
    months = np.resize(np.arange(LONGEST_WAIT + 1.0), len(space.rows))
    schema = Schema(fields=(*space.schema.fields, MONTHS))
    rows = np.column_stack([space.rows, months])
    return _WithMonths(schema, rows, space.repaid, without=space, months_in_a_step=1 / steps_in_a_month)
