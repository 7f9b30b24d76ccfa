"""The six generators. All descend on the loss towards approval plus a cost of distance, and differ in what they add."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import autograd.numpy as anp
import numpy as np

from contest_core.models.network import NetworkModel
from contest_core.recourse import conformal
from contest_core.recourse.autoencoder import Autoencoder, train_autoencoder
from contest_core.recourse.learning import cross_entropy, energy, logits
from contest_core.recourse.world import Split
from contest_core.schema import Array

#: The weight of distance, against 1 for the loss. It and the weights below were set once, for all data.
COST = 0.1


@dataclass(frozen=True, eq=False)
class Setting:
    """A model, and what generators need to know of its data."""

    model: NetworkModel
    split: Split
    threshold: float
    seed: int

    @cached_property
    def centre(self) -> Array:
        training = self.split.training
        return self.model.scaled(training.rows[training.repaid]).mean(axis=0)

    @cached_property
    def least_chance(self) -> float:
        return conformal.least_chance(self.model, self.split.calibration)

    @cached_property
    def autoencoder(self) -> Autoencoder:
        return train_autoencoder(self.model.scaled(self.split.training.rows), np.random.default_rng(self.seed))


def _gravity(setting: Setting, scaled: Any, _outputs: Any) -> Any:
    return 0.1 * anp.sum((scaled - setting.centre) ** 2, axis=1)


def _training_loss(_setting: Setting, _scaled: Any, outputs: Any) -> Any:
    return cross_entropy(outputs, True)


def _energy_and_set_size(setting: Setting, _scaled: Any, outputs: Any) -> Any:
    good = anp.exp(-cross_entropy(outputs, True))
    return 0.25 * energy(outputs, True) + 0.25 * conformal.excess_size(good, setting.least_chance)


@dataclass(frozen=True)
class Generator:
    #: Without a term, there is nothing to gain past the threshold, so the search ends at its first approval.
    term: Callable[[Setting, Any, Any], Any] | None = None
    one_field_at_a_time: bool = False
    latent: bool = False

    def objective(self, setting: Setting, scaled: Any, start: Array, pull: Array) -> Any:
        """For each person. `pull` is the weight of the loss, which grows whenever they stall short of an approval."""
        outputs = anp.mean(logits(setting.model.networks.layers, scaled), axis=0)
        added = self.term(setting, scaled, outputs) if self.term else 0
        return pull * cross_entropy(outputs, True) + COST * distance(scaled, start) + added


def distance(scaled: Any, start: Array) -> Any:
    """Rounded off at zero, where it would have no gradient."""
    return anp.sqrt(anp.sum((scaled - start) ** 2, axis=1) + 1e-4)


GeneratorName = Literal["wachter", "greedy", "revise", "claproar", "gravitational", "eccco"]
GENERATORS: dict[GeneratorName, Generator] = {
    "wachter": Generator(),
    "greedy": Generator(one_field_at_a_time=True),
    "revise": Generator(latent=True),
    "gravitational": Generator(_gravity),
    "claproar": Generator(_training_loss),
    "eccco": Generator(_energy_and_set_size),
}
