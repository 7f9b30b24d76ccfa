"""The toy, as numbers to draw: search paths, and a boundary that moves. One seed, worked out once."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from contest_core.recourse import dynamics
from contest_core.recourse.advising import advise, refused, setting_for
from contest_core.recourse.generators import GENERATORS, Setting
from contest_core.recourse.learning import Kind
from contest_core.recourse.world import toy
from contest_core.schema import Array

AXIS = np.linspace(0, 10, 41)
PEOPLE = 8


@dataclass(frozen=True, eq=False)
class Scene:
    setting: Setting

    @property
    def scores(self) -> Array:
        """Over the grid, with a row for each value of the second field."""
        grid = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)
        return self.setting.model.score(grid).reshape(len(AXIS), -1)


@cache
def scene(kind: Kind) -> Scene:
    return Scene(setting_for(toy(), kind, 0))


@cache
def paths(kind: Kind) -> list[dict[str, Array]]:
    """For each of a few refused people, the points of each generator's search."""
    setting = scene(kind).setting
    rows = refused(setting, most=PEOPLE)
    undo = setting.model.networks.scaling.undo
    found = {name: advise(toy(), setting, name, rows).path for name in GENERATORS}
    return [{name: undo(path[:, person]) for name, path in found.items()} for person in range(len(rows))]


@cache
def course(method: str) -> list[Scene]:
    """Before any advice, and after each round."""
    first = scene("logistic")
    rounds = dynamics.rounds_of(toy(), first.setting, "logistic", method, dynamics.ROUNDS)
    return [first, *(Scene(setting) for setting, _ in rounds)]
