"""One gradient search, for any generator and many people at once."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import grad
from numpy.typing import NDArray

from contest_core.models import approves
from contest_core.recourse.generators import Generator, Setting
from contest_core.recourse.region import Region
from contest_core.schema import Array, Flags

#: The longest move of one step, and the shortest that is still a move, in the product's steps of distance.
STRIDE = 0.1
_AT_REST = 1e-3
STEPS = 400
_FASTEST = 4.0
_PULL_GROWS = 1.5
_STRONGEST_PULL = 100
#: A refused person has stalled once a step raises their log-odds by less than this.
_LEAST_GAIN = 0.002


@dataclass(frozen=True, eq=False)
class SearchResult:
    #: Legal records. One that is not `valid` is where the search ended, and is no advice.
    rows: Array
    scores: Array
    valid: Flags
    #: `converged`; `stuck`, stalled without an approval; or `out_of_steps`, still moving.
    outcome: NDArray[np.str_]
    #: By step, person and scaled input.
    path: Array


def search(setting: Setting, generator: Generator, region: Region, steps: int = STEPS) -> SearchResult:
    """No person's result depends on who else is in the batch."""
    model = setting.model
    count = len(region.rows)
    state = setting.autoencoder.posterior(region.start)[0] if generator.latent else region.start.copy()
    slope = grad(partial(_objective, setting, generator))
    pull = np.ones(count)
    rate = np.ones(count)
    last = np.zeros_like(state)
    rows = region.rows.copy()
    outcome = np.full(count, "out_of_steps")
    path = [region.start]
    valid = approves(model.score(rows), setting.threshold)
    odds = model.log_odds(region.start)
    outcome[valid] = "converged"
    on = np.arange(count)
    while len(path) <= steps and (moving := outcome[on] == "out_of_steps").any():
        if not moving.all():  # those who have finished cost nothing more
            on = on[moving]
            region = region.only(moving)
        move = _move(generator, region, state[on], -slope(state[on], region, pull[on]), rate[on])
        rate[on] = np.where((move * last[on]).sum(axis=1) < 0, rate[on] / 2, np.minimum(rate[on] * 1.1, _FASTEST))
        state[on] = state[on] + move
        last[on] = move
        here = region.project(setting.autoencoder.decode(state[on])) if generator.latent else state[on]
        path.append(path[-1].copy())
        path[-1][on] = here
        legal = region.legal(here)
        approved = approves(model.score(legal), setting.threshold)
        better = approved | ~valid[on]  # an approval is never given up for a refusal
        rows[on[better]] = legal[better]
        valid[on] = valid[on] | approved
        at_rest = np.linalg.norm(move, axis=1) < _AT_REST
        before = odds[on]
        odds[on] = model.log_odds(here)
        stalled = on[~approved & (odds[on] - before < _LEAST_GAIN)]
        outcome[on[approved & (at_rest | (generator.term is None))]] = "converged"
        outcome[stalled[pull[stalled] >= _STRONGEST_PULL]] = "stuck"
        pull[stalled] *= _PULL_GROWS
    return SearchResult(rows, model.score(rows), valid, outcome, np.array(path))


def _objective(setting: Setting, generator: Generator, state: Any, region: Region, pull: Array) -> Any:
    scaled = anp.clip(setting.autoencoder.decode(state), *region.box) if generator.latent else state
    return anp.sum(generator.objective(setting, scaled, region.start, pull))


def _move(generator: Generator, region: Region, state: Array, downhill: Array, rate: Array) -> Array:
    if generator.latent:
        return shortened(rate[:, None] * downhill)
    downhill = open_part(region, state, downhill)
    if generator.one_field_at_a_time:
        salient = (downhill**2 @ region.fields).argmax(axis=1)
        downhill = downhill * region.fields[:, salient].T
    return region.project(state + shortened(rate[:, None] * downhill)) - state


def open_part(region: Region, state: Array, direction: Array) -> Array:
    """Without what pushes against a bound, which would otherwise use up the stride."""
    direction = region.along(direction)
    (low, high) = region.box
    blocked = ((state <= low + 1e-9) & (direction < 0)) | ((state >= high - 1e-9) & (direction > 0))
    return np.where(blocked, 0, direction)


def shortened(move: Array) -> Array:
    return move * STRIDE / np.maximum(np.linalg.norm(move, axis=1, keepdims=True), STRIDE)
