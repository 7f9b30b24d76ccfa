"""A small variational autoencoder, whose latent space holds only people like those that it has seen."""

from dataclasses import dataclass
from typing import Any

import autograd.numpy as anp
import numpy as np

from contest_core.models.network import Layers
from contest_core.recourse.learning import logits, minimise, random_layers
from contest_core.schema import Array

_HIDDEN = 32
_MOST_LATENT = 8
_BATCH = 200
_STEPS = 400
#: The spread of a record round its decoded point, in steps.
_NOISE = 0.3


@dataclass(frozen=True, eq=False)
class Autoencoder:
    encoder: Layers
    decoder: Layers

    def posterior(self, scaled: Array) -> tuple[Any, Any]:
        """The mean of the latent point, and the logarithm of its variance."""
        both = logits(self.encoder, scaled)[0]
        return both[:, : both.shape[1] // 2], both[:, both.shape[1] // 2 :]

    def decode(self, latent: Any) -> Any:
        return logits(self.decoder, latent)[0]


def train_autoencoder(scaled: Array, rng: np.random.Generator) -> Autoencoder:
    width = scaled.shape[1]
    latent = min(width, _MOST_LATENT)

    def loss(halves: list[Layers], _step: int) -> Any:
        net = Autoencoder(*halves)
        batch = rng.choice(scaled, _BATCH)
        mean, log_variance = net.posterior(batch)
        again = net.decode(mean + anp.exp(log_variance / 2) * rng.normal(size=mean.shape))
        divergence = anp.sum(mean**2 + anp.exp(log_variance) - log_variance - 1)
        return (anp.sum((again - batch) ** 2) / _NOISE**2 + divergence) / (2 * _BATCH)

    start = [random_layers(1, [width, _HIDDEN, 2 * latent], rng), random_layers(1, [latent, _HIDDEN, width], rng)]
    return Autoencoder(*minimise(loss, start, _STEPS))
