"""A SHAP explanation by field, and whether it is biased."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from contest_core.fairness.groups import Groups, sides_of
from contest_core.global_random import ONE_AT_A_TIME
from contest_core.models import CompiledModel, Scorer
from contest_core.models.flat import FlatModels
from contest_core.schema import Array, Schema, Space

#: A protected field counts from this share of the row's total absolute attribution.
THRESHOLD = 0.01
_BACKGROUND = 50
_ORDERS = 10
# shap counts a tree's nodes in 16 bits, and crashes the process on a larger one.
_MOST_NODES = 2**15 - 1


def shap_values(model: Scorer, space: Space, point: Array) -> dict[str, float]:
    """How far each field moves the score from that of some past borrowers."""
    background = space.rows[:_BACKGROUND]
    if isinstance(model, CompiledModel) and model.trees and _largest(model.flat) <= _MOST_NODES:
        effects = _of_trees(model, background, point)
    else:
        effects = _of_any_model(model, background, point)
    return {space.schema.names[column]: float(effects[column]) for column in model.columns}


def _largest(flat: FlatModels) -> int:
    return int(np.diff([*flat.root, len(flat.cut)]).max())


def _of_trees(model: CompiledModel, background: Array, point: Array) -> Array:
    """Exact for each input. A field of levels gets the sum of its indicators."""
    import shap

    flat = model.flat
    logistic = bool(model.flat.logistic[0])
    cuts = np.unique(flat.cut[flat.input >= 0])  # shap rounds to float32, so it is given ranks among these
    trees = {
        "trees": [_tree(flat, cuts, start, end) for start, end in pairwise([*flat.root, len(flat.cut)])],
        "base_offset": flat.intercept[0],
        "tree_output": "log_odds" if logistic else "probability",
        "objective": "binary_crossentropy",
    }
    inputs = model.encoder.transform(np.vstack([point, background]))
    inputs = np.where(np.isnan(inputs), np.nan, np.searchsorted(cuts, inputs))
    output = "probability" if logistic else "raw"
    explainer = shap.TreeExplainer(trees, inputs[1:], model_output=output, feature_perturbation="interventional")
    effects = explainer.shap_values(inputs[:1], check_additivity=False)[0]
    return np.bincount([entry.column for entry in model.encoder.inputs], effects, len(point)).astype(float)


def _tree(flat: FlatModels, cuts: Array, start: int, end: int) -> dict[str, Any]:
    leaf = flat.input[start:end] < 0
    cut = flat.cut[start:end]
    left, right = (np.where(leaf, -1, side[start:end] - start) for side in (flat.left, flat.right))
    return {
        "children_left": left,
        "children_right": right,
        "children_default": np.where(flat.blank_left[start:end], left, right),
        "features": flat.input[start:end],
        "thresholds": np.searchsorted(cuts, cut) + 0.5,
        "values": np.where(leaf, cut / flat.divisor[0], 0)[:, None],
        "node_sample_weight": np.ones(len(cut)),
    }


def _of_any_model(model: Scorer, background: Array, point: Array) -> Array:
    import shap

    with ONE_AT_A_TIME:
        explainer = shap.PermutationExplainer(model.score, background, seed=0)
        return explainer(point[None], max_evals=_ORDERS * (2 * len(point) + 1), silent=True).values[0]


def biased_by(effects: Mapping[str, float], groups: Groups, schema: Schema, point: Array) -> list[str]:
    """The protected fields that push a deprived person down, or a favoured one up."""
    least = THRESHOLD * sum(map(abs, effects.values()))
    found = []
    for group in groups:
        sides = sides_of(group, schema, point[None])
        effect = effects.get(group.field, 0)
        if (sides.deprived[0] and effect < -least) or (sides.favoured[0] and effect > least):
            found.append(group.field)
    return found
