"""Rivals for a saved network: the same counterfactual training, from other first weights."""

from functools import partial

import numpy as np

from contest_core.models import Panel
from contest_core.models.network import Layers, NetworkModel, Networks
from contest_core.models.process import TOLERANCE, Recipe
from contest_core.models.training import Progress, holdout, select
from contest_core.recourse.training_study import network
from contest_core.recourse.world import World
from contest_core.schema import Space

#: Fewer than for other models, since each takes seconds to train.
RIVALS = 50


def _holdout_auc(world: World, seed: int) -> float:
    data = world.data
    return holdout(data.rows, data.repaid, lambda *part: network(world, Space(data.schema, *part), seed).score)


def _attempt(world: World, recipe: Recipe, floor: float) -> tuple[float, Layers | None]:
    seed = int(recipe.settings["random_state"])
    auc = _holdout_auc(world, seed)
    if auc >= floor:
        return auc, network(world, world.data, seed).networks.layers
    return auc, None


def with_rivals(world: World, progress: Progress | None) -> tuple[NetworkModel, Panel]:
    """All learn from the whole of `world.data`."""

    def draw(rng: np.random.Generator) -> Recipe:
        return Recipe(family="own", settings={"random_state": int(rng.integers(2**31))})

    model = network(world, world.data, 0)
    selection, members = select(draw, partial(_attempt, world), _holdout_auc(world, 0), TOLERANCE, RIVALS, progress)
    layers = [np.concatenate(parts) for parts in zip(*members, strict=True)]
    return model, Panel(model.encoder, Networks(model.networks.scaling, layers), selection)
