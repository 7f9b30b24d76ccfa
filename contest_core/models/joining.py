"""Put models that each encode levels in their own way on the same inputs, so that they vote as one `FlatModels`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from contest_core.models.compiled import CompiledModel
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels, flat_linear
from contest_core.schema import Schema


def blanked_codes(encoder: Encoder) -> dict[int, tuple[float, ...]]:
    """By column, the special codes that count as blanks."""
    return {entry.column: entry.codes for entry in encoder.inputs if entry.codes}


def shared_encoder(schema: Schema, *, trees: bool, codes: Mapping[int, tuple[float, ...]] | None = None) -> Encoder:
    """Trees get a level's position, and linear models an indicator for each. A blank is one more level."""
    inputs = []
    for column, field in enumerate(schema.fields):
        if not (count := len(field.levels)) or trees:
            inputs.append(Input(column=column, if_blank=count or None, codes=(codes or {}).get(column, ())))
        else:
            inputs += [Input(column=column, by_level=tuple(row[:-1]), if_blank=row[-1]) for row in np.eye(count + 1)]
    return Encoder(inputs=tuple(inputs))


def on_shared_inputs(model: CompiledModel) -> FlatModels:
    """The result is for scoring only: its nodes can have several parents, which a `LeafTable` does not expect."""
    return _trees(model) if model.trees else _linear(model)


def _linear(model: CompiledModel) -> FlatModels:
    flat = model.flat
    starts = np.cumsum([0, *(len(field.levels) + 1 for field in model.schema.fields)])
    weights, blank_terms = np.zeros((2, starts[-1]))
    for entry, weight, if_blank in zip(model.encoder.inputs, flat.weights[0], flat.blank_terms[0], strict=True):
        start = starts[entry.column]
        count = len(model.schema.fields[entry.column].levels)
        x = entry.model_copy(update={"codes": ()}).of(np.array([*(range(count) or [1]), np.nan]))
        terms = np.where(np.isnan(x), if_blank, weight * x)
        weights[start : start + count + 1] += terms[: count + 1]
        blank_terms[start] += terms[-1]
    return flat_linear(flat.intercept[0], weights, blank_terms)


def _trees(model: CompiledModel) -> FlatModels:
    """A split on levels becomes a chain, with a link for each run of neighbours that go the same way."""
    flat = model.flat
    size = len(model.flat.cut)
    columns = np.array([entry.column for entry in model.encoder.inputs] + [-1])[flat.input]
    blocks = [np.array([columns, flat.cut, flat.left, flat.right, flat.blank_left])]
    for at, entry in enumerate(model.encoder.inputs):
        if not (count := len(model.schema.fields[entry.column].levels)):
            continue
        nodes = np.flatnonzero(flat.input == at)
        x = entry.of(np.array([*range(count), np.nan]))[:, None]
        goes_left = (x <= flat.cut[nodes]) | (np.isnan(x) & flat.blank_left[nodes])
        targets = np.where(goes_left, flat.left[nodes], flat.right[nodes])
        ends = np.diff(goes_left, axis=0)
        ends[0] |= ~ends.any(axis=0)  # a split that sends all one way still needs its link
        owner, level = np.nonzero(ends.T)
        first = np.diff(owner, prepend=-1) > 0
        last = np.diff(owner, append=len(nodes)) > 0
        onward = np.where(last, targets[-1, owner], size + np.cumsum(~last) - 1)
        links = np.array([0 * level + entry.column, level, targets[level, owner], onward, 0 * level])
        blocks[0][:, nodes] = links[:, first]
        blocks.append(links[:, ~first])
        size += int((~first).sum())
    joined = zip(("input", "cut", "left", "right", "blank_left"), np.hstack(blocks), strict=True)
    none = np.zeros((1, len(model.schema.fields)))
    return replace(flat, weights=none, blank_terms=none, **{n: a.astype(getattr(flat, n).dtype) for n, a in joined})
