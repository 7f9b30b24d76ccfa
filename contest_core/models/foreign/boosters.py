"""Copy XGBoost's and LightGBM's models into plain arrays."""

import json
import math
from typing import Any

import numpy as np

from contest_core.models.flat import FlatModels, Tree, flat_linear, flat_trees
from contest_core.models.from_sklearn import double_precision


def flat_xgboost(booster: Any, width: int) -> FlatModels:
    learner = json.loads(booster.save_raw("json"))["learner"]
    model, trees, objective = learner["gradient_booster"]["model"], [], learner["objective"]["name"]
    bases = [float(base) for base in learner["learner_model_param"]["base_score"].strip("[]").split(",")]
    # With an output for each class, the log-odds are the second less the first.
    signs = np.array([-1, 1] if objective == "multi:softprob" else [1])
    base = math.log(bases[0] / (1 - bases[0])) if objective.endswith("logistic") else float(np.sum(signs * bases))
    if "weights" in model:
        *weights, bias = np.reshape(model["weights"], (width + 1, -1)) @ signs
        return flat_linear(base + bias, np.array(weights), np.zeros(width))
    count = model["iteration_indptr"][getattr(booster, "best_iteration", -2) + 1]
    for tree, output in zip(model["trees"][:count], model["tree_info"], strict=False):
        left, cuts = np.array(tree["left_children"]), np.array(tree["split_conditions"], np.float32)
        below = double_precision(np.nextafter(cuts, np.float32(-np.inf)).astype(float))  # it tests x < cut
        inputs, values = np.where(left < 0, -1, tree["split_indices"]), np.where(left < 0, signs[output] * cuts, below)
        trees.append(Tree(inputs, values, left, tree["right_children"], tree["default_left"]))
    return flat_trees(trees, width, boosted_from=base)


def flat_lightgbm(booster: Any, width: int) -> FlatModels:
    trees = [_flattened(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return flat_trees(trees, width, boosted_from=0.0)


def _flattened(root: dict[str, Any]) -> Tree:
    nodes, rows = [root], []
    for node in nodes:
        if "leaf_value" in node:
            rows.append((-1, node["leaf_value"], -1, -1, False))
            continue
        cut = float(node["threshold"])
        blank_left = cut >= 0 if node["missing_type"] == "None" else node["default_left"]  # there a blank counts as 0
        rows.append((node["split_feature"], cut, len(nodes), len(nodes) + 1, blank_left))
        nodes += [node["left_child"], node["right_child"]]
    return Tree(*map(np.array, zip(*rows, strict=True)))
