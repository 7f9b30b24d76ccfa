"""Copy a fitted scikit-learn classifier into plain arrays."""

from typing import Any

import numpy as np

from contest_core.models.flat import FlatModels, Tree, flat_linear, flat_trees
from contest_core.models.level_sets import CUT, LevelSets
from contest_core.schema import Array


def compile_estimator(estimator: Any, inputs: Array) -> FlatModels:
    """The estimator as plain arrays. It is checked on `inputs`, since boosting is read from private attributes."""
    width = inputs.shape[1]
    steps = getattr(estimator, "steps", None)
    flat = _linear(*(step for _, step in steps), width=width) if steps else read_trees(estimator, LevelSets(width))
    sample = inputs[:50]
    if not np.allclose(flat.score(sample)[0], estimator.predict_proba(sample)[:, 1], rtol=0, atol=1e-9):
        raise RuntimeError(f"This version of scikit-learn keeps a {type(estimator).__name__} in an unknown form.")
    return flat


def read_trees(estimator: Any, sets: LevelSets) -> FlatModels:
    width = sets.width
    if hasattr(estimator, "_predictors"):
        trees = [_boosted_tree(predictor, sets) for (predictor,) in estimator._predictors]
        return flat_trees(trees, width, boosted_from=float(estimator._baseline_prediction.item()))
    if hasattr(estimator, "init_"):  # classic gradient boosting
        trees = [_tree(m.tree_, estimator.learning_rate * m.tree_.value[:, 0, 0]) for (m,) in estimator.estimators_]
        bad, good = estimator.init_.class_prior_
        return flat_trees(trees, width, boosted_from=float(np.log(good / bad)))
    members = getattr(estimator, "estimators_", [estimator])
    return flat_trees([_tree(member.tree_, member.tree_.value[:, 0, 1]) for member in members], width)


def _tree(tree: Any, values: Array) -> Tree:
    leaf = tree.children_left < 0
    inputs = np.where(leaf, -1, tree.feature)
    cuts = np.where(leaf, values, double_precision(tree.threshold))
    return Tree(inputs, cuts, tree.children_left, tree.children_right, tree.missing_go_to_left)


def double_precision(cuts: Array) -> Array:
    """The largest doubles that stay at or below `cuts` when rounded to single precision, as trees do first."""
    with np.errstate(over="ignore", invalid="ignore"):
        below = cuts.astype(np.float32)
        below = np.where(below > cuts, np.nextafter(below, np.float32(-np.inf)), below)
        middle = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
        return np.where(middle.astype(np.float32) <= cuts, middle, np.nextafter(middle, -np.inf))


def _boosted_tree(predictor: Any, sets: LevelSets) -> Tree:
    nodes = predictor.nodes
    leaf = nodes["is_leaf"].astype(bool)
    inputs = np.where(leaf, -1, nodes["feature_idx"])
    cuts = np.where(leaf, nodes["value"], nodes["num_threshold"])
    for at in np.flatnonzero(nodes["is_categorical"] & ~leaf):
        words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][at]]
        blank = nodes["missing_go_to_left"][at]
        codes = np.flatnonzero(words[:, None] >> np.arange(32) & 1).tolist()
        inputs[at] = sets.place(inputs[at], codes, go_left=True, with_blank=blank)
        cuts[at] = CUT
    return Tree(inputs, cuts, nodes["left"], nodes["right"], nodes["missing_go_to_left"])


def _linear(imputer: Any, scaler: Any, regression: Any, *, width: int) -> FlatModels:
    """Fold the filling of blanks, their indicators and the scaling into one weight for each input."""
    weights = regression.coef_[0] / scaler.scale_
    blank_terms = weights[:width] * imputer.statistics_
    blank_terms[imputer.indicator_.features_] += weights[width:]
    return flat_linear(float(regression.intercept_[0] - weights @ scaler.mean_), weights[:width], blank_terms)
