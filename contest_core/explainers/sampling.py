"""Where made-up people come from: the neighbourhood of one person, or the whole population."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pydantic

from contest_core.schema import Array, Frozen, Space

# A field's distribution is held as this many equally likely values, at most.
_SLOTS = 10_000


class Neighbourhood(Frozen):
    """Fields vary independently, within bounds, and only to legal values, as Theorems 2 and 3 require.

    Derived fields follow their parts when a sample is scored.
    """

    #: A number is uniform within this many standard deviations.
    radius: float = pydantic.Field(default=0.5, gt=0, le=5)
    #: The chance that an ordered level moves one step down; the same again for up. So does a count with no other
    #: value within the radius.
    step_chance: float = pydantic.Field(default=0.2, ge=0, le=0.5)
    #: The chance that an unordered level is drawn afresh from the training rows.
    redraw_chance: float = pydantic.Field(default=0.2, ge=0, le=1)

    def scaled(self, factor: float) -> "Neighbourhood":
        return Neighbourhood(
            radius=min(self.radius * factor, 5),
            step_chance=min(self.step_chance * factor, 0.5),
            redraw_chance=min(self.redraw_chance * factor, 1),
        )


@dataclass(frozen=True, eq=False)
class Sampler:
    #: For each field, equally likely values.
    pools: list[Array]
    #: Whether the pools are the columns of one table, whose rows are drawn whole.
    joint: bool

    def draw(self, count: int, rng: np.random.Generator) -> Array:
        rows = np.empty((count, len(self.pools)), order="F")
        if self.joint:
            shared = rng.integers(len(self.pools[0]), size=count)
            for column, pool in enumerate(self.pools):
                rows[:, column] = pool[shared]
        else:
            for column, pool in enumerate(self.pools):
                rows[:, column] = pool[rng.integers(len(pool), size=count)]
        return rows


def population(space: Space) -> Sampler:
    return Sampler([np.ascontiguousarray(column) for column in space.rows.T], joint=True)


def local(space: Space, point: Array, settings: Neighbourhood) -> Sampler:
    return Sampler([_pool(space, column, value, settings) for column, value in enumerate(point)], joint=False)


@lru_cache(maxsize=256)  # many people share a level or a round number
def _pool(space: Space, column: int, value: float, settings: Neighbourhood) -> Array:
    field = space.schema.fields[column]
    if field.kind == "unordered" and (field.may_be_blank or not np.isnan(value)):
        training = np.sort(space.rows[:, column])
        redrawn = round(settings.redraw_chance * _SLOTS)
        picks = ((np.arange(redrawn) + 0.5) * len(training) / max(redrawn, 1)).astype(int)
        return np.concatenate([training[picks], np.full(_SLOTS - redrawn, value)])
    if np.isnan(field.numbers(value)) or field.formula:  # nothing is near a blank or a special code
        return np.array([value])
    reach = settings.radius * space.scale[column]
    is_small_count = not field.levels and reach < field.step and field.bounds[0] <= value <= field.bounds[1]
    if field.kind == "ordered" or is_small_count:  # within its reach, such a count would never vary
        moved = round(settings.step_chance * _SLOTS)
        beside = np.clip(np.round([value - field.step, value + field.step], field.decimals), *field.bounds)
        down, up = np.where(np.isnan(field.numbers(beside)), value, beside)
        return np.repeat([down, value, up], [moved, _SLOTS - 2 * moved, moved])
    values = field.grid(value - reach, value + reach, _SLOTS)
    values = values[~np.isnan(field.numbers(values))]
    return values if len(values) else np.array([value])
