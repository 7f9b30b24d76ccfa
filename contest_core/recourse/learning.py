"""Training the lab's models, with gradients from autograd."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Literal

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam

from contest_core.models import CompiledModel, Scorer
from contest_core.models.encoder import one_hot
from contest_core.models.flat import flat_linear
from contest_core.models.network import Layers, NetworkModel, Networks, Scaling, forward
from contest_core.schema import Array, Flags, Space

Kind = Literal["logistic", "network", "ensemble"]
#: How many networks, and the widths of their hidden layers.
SHAPES: dict[Kind, tuple[int, tuple[int, ...]]] = {"logistic": (1, ()), "network": (1, (16,)), "ensemble": (5, (16,))}
STEPS = 200
#: The penalty on squared weights, for the whole of the training rows.
_DECAY = 4.0
#: A further loss, given the model's layers so far and the number of the step.
Extra = Callable[[Layers, int], Any]


def logits(layers: Layers, scaled: Any) -> Any:
    """Of each network."""
    return forward(layers, scaled, anp.tanh)


def cross_entropy(outputs: Any, repaid: Flags | bool) -> Any:
    return anp.logaddexp(0, (outputs[..., 0] - outputs[..., 1]) * np.where(repaid, 1, -1))


def energy(outputs: Any, repaid: Flags | bool) -> Any:
    """Minus the logit of a class: low where the model finds a person typical of it."""
    return -anp.where(repaid, outputs[..., 1], outputs[..., 0])


def random_layers(count: int, widths: Sequence[int], rng: np.random.Generator) -> list[Array]:
    return [
        part
        for before, after in pairwise(widths)
        for part in (rng.normal(scale=before**-0.5, size=(count, before, after)), np.zeros((count, 1, after)))
    ]


def minimise(loss: Callable[[Any, int], Any], start: Any, steps: int = STEPS) -> Any:
    return adam(grad(loss), start, num_iters=steps, step_size=0.03)


def untrained(space: Space, columns: Sequence[int], kind: Kind, seed: int) -> NetworkModel:
    encoder = one_hot(space, columns)
    (count, hidden) = SHAPES[kind]
    scaling = Scaling.of(space, encoder)
    widths = [len(scaling.scale) + int(scaling.blanks.sum()), *hidden, 2]
    layers = random_layers(count, widths, np.random.default_rng(seed))
    return NetworkModel(space.schema, encoder, Networks(scaling, layers))


def trained(start: NetworkModel, space: Space, extra: Extra | None = None) -> NetworkModel:
    """Each network of an ensemble learns on its own."""
    scaled = start.scaled(space.rows)

    def loss(layers: Layers, step: int) -> Any:
        decay = _DECAY / len(scaled) * sum(anp.sum(weights**2) for weights in layers[::2])
        fit = anp.sum(cross_entropy(logits(layers, scaled), space.repaid)) / len(scaled)
        if extra:
            return fit + decay + extra(layers, step)
        return fit + decay

    layers = minimise(loss, list(start.networks.layers))
    return NetworkModel(start.schema, start.encoder, Networks(start.networks.scaling, layers))


def for_the_products_search(model: NetworkModel) -> Scorer:
    """A logistic model in the form whose nearest counterfactual can be proven. A network stays a black box."""
    if len(model.networks.layers) > 2:
        return model
    scaling = model.networks.scaling
    (weights, intercept) = (p.mean(axis=0) @ [-1, 1] for p in model.networks.layers)
    slopes = weights[: len(scaling.scale)] / scaling.scale
    blank_terms = slopes * scaling.centre
    blank_terms[scaling.blanks] += weights[len(slopes) :]
    flat = flat_linear(intercept[0] - slopes @ scaling.centre, slopes, blank_terms)
    return CompiledModel(model.schema, model.encoder, flat)
