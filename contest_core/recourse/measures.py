"""How good advice is, and how far data has moved."""

from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad

from contest_core.advice.typicality import NEIGHBOURS
from contest_core.models import approves
from contest_core.models.network import NetworkModel
from contest_core.recourse.generators import Setting
from contest_core.recourse.learning import cross_entropy, energy, logits
from contest_core.recourse.region import Region
from contest_core.schema import Array, Space

#: The size of a small adversarial change, in steps.
EPSILON = 0.25
_SAMPLES = 200
_LANGEVIN_STEPS = 150
_LANGEVIN_RATE = 0.2
# At 1, a classifier's density is nearly flat over all records. Samplers for such models run colder.
_TEMPERATURE = 0.05


def remoteness(model: NetworkModel, rows: Array, others: Array) -> Array:
    """Each row's mean distance to the nearest few of `others`."""
    from scipy.spatial.distance import cdist

    return np.sort(cdist(model.scaled(rows), model.scaled(others)), axis=1)[:, :NEIGHBOURS].mean(axis=1)


def implausibility(setting: Setting, rows: Array) -> Array:
    training = setting.split.training
    return remoteness(setting.model, rows, training.rows[training.repaid])


def imagined_repayers(setting: Setting) -> Array:
    """Samples from the model's own density of those who repay, by Langevin dynamics from past applicants."""
    model = setting.model
    space = setting.split.training
    rng = np.random.default_rng([setting.seed, 2])
    region = Region.free_in(model, space, rng.choice(space.rows, _SAMPLES), model.columns)
    slope = grad(lambda at: anp.sum(energy(anp.mean(logits(model.networks.layers, at), axis=0), True)))
    state = region.start
    for _ in range(_LANGEVIN_STEPS):
        noise = rng.normal(scale=np.sqrt(2 * _LANGEVIN_RATE * _TEMPERATURE), size=state.shape)
        state = region.project(state + region.along(noise - _LANGEVIN_RATE * slope(state)))
    return region.legal(state)


def accuracy(setting: Setting, epsilon: float = 0) -> float:
    """On the test rows, after each has been moved this far in the direction that most raises its loss."""
    model = setting.model
    test = setting.split.test

    def loss(scaled: Array) -> Any:
        return anp.sum(cross_entropy(anp.mean(logits(model.networks.layers, scaled), axis=0), test.repaid))

    slope = grad(loss)(scaled := model.scaled(test.rows))
    moved = scaled + epsilon * slope / np.maximum(np.linalg.norm(slope, axis=1, keepdims=True), 1e-12)
    return float(np.mean(approves(model.score_scaled(moved), setting.threshold) == test.repaid))


def sensitivity(model: NetworkModel, test: Space, name: str) -> float:
    """The mean change of score when a person is given another person's value of this field."""
    swapped = test.rows.copy()
    column = test.schema.column(name)
    swapped[:, column] = np.roll(swapped[:, column], 1)
    return float(np.abs(model.score(swapped) - model.score(test.rows)).mean())


def discrepancy(first: Array, second: Array) -> float:
    """Maximum mean discrepancy, with a Gaussian kernel as wide as the median distance within `first`."""
    from scipy.spatial.distance import cdist, pdist

    width = np.median(pdist(first, "sqeuclidean")) or 1

    def likeness(one: Array, other: Array) -> float:
        return float(np.exp(-cdist(one, other, "sqeuclidean") / width).mean())

    return float(np.sqrt(max(0, likeness(first, first) + likeness(second, second) - 2 * likeness(first, second))))
