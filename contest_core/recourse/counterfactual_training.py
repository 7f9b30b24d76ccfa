"""Teach a network that its own counterfactuals should look like real people (Altmeyer et al., 2026)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.tracer import getval

from contest_core.models.network import Layers, NetworkModel
from contest_core.recourse.generators import COST, distance
from contest_core.recourse.learning import STEPS, cross_entropy, energy, logits, trained
from contest_core.recourse.measures import EPSILON
from contest_core.recourse.region import Region
from contest_core.recourse.search import open_part, shortened
from contest_core.schema import Array, Flags, Space

CONTRAST = 0.5
RIDGE = 0.1
ADVERSARIAL = 0.25
# The first quarter of training is plain. After it, new counterfactuals are found every few steps.
_BURN_IN = STEPS // 4
_REFRESH = 5
_BATCH = 100
_SEARCH_STEPS = 30
#: A counterfactual is finished once the model gives the other outcome this chance.
_FINISHED = 0.75


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Scaled inputs for a batch of people, each of whom is searched towards the other outcome."""

    repaid: Flags
    made: Array
    #: Which searches got there. Pushing down the end of a failed one would put its goal further out of reach.
    finished: Flags
    #: A real person with the other outcome, and the counterfactual's values where a field cannot move.
    real: Array
    #: The last step that was still a small change.
    nascent: Array

    def loss(self, layers: Layers) -> Any:
        real, made = (energy(logits(layers, rows), ~self.repaid) for rows in (self.real, self.made))
        robust = cross_entropy(logits(layers, self.nascent), self.repaid)
        contrast = CONTRAST * (real - made) + RIDGE * (real**2 + made**2)
        return anp.mean(self.finished * contrast + ADVERSARIAL * robust)


def contrasts(
    model: NetworkModel, layers: Layers, space: Space, movable: Sequence[int], rng: np.random.Generator
) -> Contrasts:
    chosen = rng.integers(len(space.rows), size=_BATCH)
    region = Region.free_in(model, space, space.rows[chosen], movable)
    repaid = space.repaid[chosen]

    def objective(scaled: Array) -> Any:
        outputs = anp.mean(logits(layers, scaled), axis=0)
        return anp.sum(
            cross_entropy(outputs, ~repaid) + energy(outputs, ~repaid) + COST * distance(scaled, region.start)
        )

    def finished(scaled: Array) -> Flags:
        return np.exp(-cross_entropy(logits(layers, scaled).mean(axis=0), ~repaid)) >= _FINISHED

    state = nascent = region.start
    for _ in range(_SEARCH_STEPS):
        state = region.project(
            state + shortened(open_part(region, state, -grad(objective)(state))) * ~finished(state)[:, None]
        )
        nascent = np.where(np.linalg.norm(state - region.start, axis=1, keepdims=True) <= EPSILON, state, nascent)
    bad, good = (rng.choice(space.rows[space.repaid == outcome], _BATCH) for outcome in (False, True))
    real = model.scaled(np.where(repaid[:, None], bad, good))
    return Contrasts(repaid, state, finished(state), np.where(region.free, real, state), nascent)


def trained_with_counterfactuals(start: NetworkModel, space: Space, movable: Sequence[int], seed: int) -> NetworkModel:
    rng = np.random.default_rng([seed, 3])
    latest = list[Contrasts]()

    def extra(layers: Layers, step: int) -> Any:
        if step >= _BURN_IN and (step - _BURN_IN) % _REFRESH == 0:
            latest[:] = [contrasts(start, getval(layers), space, movable, rng)]
        return sum(batch.loss(layers) for batch in latest)

    return trained(start, space, extra)
