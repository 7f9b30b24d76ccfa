"""Small tanh networks as plain arrays. Each has two logits: for default, and for repayment."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from contest_core.models.encoder import Encoder
from contest_core.schema import Array, Flags, Schema, Space

#: Weights and biases in turn. The first axis of each counts the networks.
Layers = Sequence[Any]


def forward(layers: Layers, scaled: Any, tanh: Callable[[Any], Any] = np.tanh) -> Any:
    """Each network's outputs for each row. With autograd's `tanh`, this can be differentiated."""
    for at in range(0, len(layers), 2):
        if at > 0:
            scaled = tanh(scaled)
        scaled = scaled @ layers[at] + layers[at + 1]
    return scaled


def _chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True, eq=False)
class Scaling:
    """Puts inputs in the product's steps, so that Euclidean distance between them is the distance between people."""

    centre: Array
    scale: Array
    #: The inputs that can be blank. A blank counts as the mean, and sets an input of its own.
    blanks: Flags

    @staticmethod
    def of(space: Space, encoder: Encoder) -> "Scaling":
        inputs = encoder.transform(space.rows)
        indicator = np.array([entry.by_level is not None for entry in encoder.inputs])
        steps = space.scale[[entry.column for entry in encoder.inputs]]
        centre = np.nansum(inputs, axis=0) / np.maximum(1, (~np.isnan(inputs)).sum(axis=0))
        return Scaling(centre, np.where(indicator, np.sqrt(2), steps), np.isnan(inputs).any(axis=0))

    def apply(self, inputs: Array) -> Array:
        return np.hstack([np.nan_to_num((inputs - self.centre) / self.scale), np.isnan(inputs[:, self.blanks])])

    def undo(self, scaled: Array) -> Array:
        return scaled[:, : len(self.scale)] * self.scale + self.centre


@dataclass(frozen=True, eq=False)
class Networks:
    """Takes the place of `FlatModels` in a panel of rivals."""

    scaling: Scaling
    layers: Layers

    def __len__(self) -> int:
        return len(self.layers[0])

    def score(self, inputs: Array, first: int | None = None) -> Array:
        scaled = self.scaling.apply(inputs)
        count = min(first or len(self), len(self))
        return np.array([_chance(forward([part[at] for part in self.layers], scaled) @ [-1, 1]) for at in range(count)])

    def arrays(self) -> dict[str, Any]:
        return vars(self.scaling) | {f"layer_{at}": part for at, part in enumerate(self.layers)}

    @staticmethod
    def read(arrays: Mapping[str, Any]) -> "Networks":
        layers = [arrays[f"layer_{at}"] for at in range(sum(name.startswith("layer_") for name in arrays))]
        return Networks(Scaling(arrays["centre"], arrays["scale"], arrays["blanks"]), layers)


@dataclass(frozen=True, eq=False)
class NetworkModel:
    """One model: the mean of its networks' logits."""

    schema: Schema
    encoder: Encoder
    networks: Networks

    @cached_property
    def fingerprint(self) -> str:
        arrays = b"".join(array.tobytes() for array in self.networks.arrays().values())
        if any(entry.codes for entry in self.encoder.inputs):
            inputs = self.encoder.model_dump_json()
        else:  # stored cases hold fingerprints from before inputs had these two keys
            inputs = self.encoder.model_dump_json(exclude={"inputs": {"__all__": {"codes", "indicates"}}})
        return hashlib.sha256(repr(self.schema.names).encode() + inputs.encode() + arrays).hexdigest()[:16]

    @cached_property
    def columns(self) -> tuple[int, ...]:
        return self.encoder.columns

    def scaled(self, rows: Array) -> Array:
        return self.networks.scaling.apply(self.encoder.transform(rows))

    def log_odds(self, scaled: Array) -> Array:
        return forward(self.networks.layers, scaled).mean(axis=0) @ [-1, 1]

    def score_scaled(self, scaled: Array) -> Array:
        return _chance(self.log_odds(scaled))

    def score(self, rows: Array) -> Array:
        return self.score_scaled(self.scaled(rows))
