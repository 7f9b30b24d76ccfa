"""Copy XGBoost's and LightGBM's models into plain arrays."""

import json
import math
from collections.abc import Callable
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from contest_core.models.flat import FlatModels, Tree, flat_linear, flat_trees
from contest_core.models.from_sklearn import double_precision
from contest_core.models.level_sets import CUT, LevelSets


def flat_xgboost(booster: Any, sets: LevelSets) -> FlatModels:
    width = sets.width
    learner = json.loads(booster.save_raw("json"))["learner"]
    kind = learner["gradient_booster"]
    model = kind.get("gbtree", kind)["model"]
    trees = []
    objective = learner["objective"]["name"]
    bases = [float(base) for base in learner["learner_model_param"]["base_score"].strip("[]").split(",")]
    # With an output for each class, the log-odds are the second less the first.
    signs = np.array([-1, 1] if objective == "multi:softprob" else [1])
    base = math.log(bases[0] / (1 - bases[0])) if objective.endswith("logistic") else float(np.sum(signs * bases))
    if "weights" in model:
        *weights, bias = np.reshape(model["weights"], (width + 1, -1)) @ signs
        return flat_linear(base + bias, np.array(weights), np.zeros(width))
    count = model["iteration_indptr"][getattr(booster, "best_iteration", -2) + 1]
    shares = kind.get("weight_drop", repeat(1))  # dart weighs its trees
    for tree, output, share in zip(model["trees"][:count], model["tree_info"], shares, strict=False):
        left = np.array(tree["left_children"])
        cuts = np.array(tree["split_conditions"], np.float32)
        below = double_precision(np.nextafter(cuts, np.float32(-np.inf)).astype(float))  # it tests x < cut
        inputs = np.where(left < 0, -1, tree["split_indices"])
        values = np.where(left < 0, share * signs[output] * cuts, below)
        for at, start, size in zip(
            *(tree[f"categories_{part}"] for part in ("nodes", "segments", "sizes")), strict=True
        ):
            if left[at] >= 0:  # a split that was pruned keeps its categories
                codes = tree["categories"][start : start + size]
                blank = not tree["default_left"][at]
                inputs[at] = sets.place(inputs[at], codes, go_left=False, with_blank=blank)
                values[at] = CUT
        trees.append(Tree(inputs, values, left, tree["right_children"], tree["default_left"]))
    return flat_trees(trees, width, boosted_from=base)


def flat_lightgbm(booster: Any, sets: LevelSets) -> FlatModels:
    content = booster.dump_model()
    settings = dict(word.split(":") for word in content["objective"].split()[1:] if ":" in word)
    scale = float(settings.get("sigmoid", 1))
    if content["average_output"]:  # a random forest
        scale /= len(content["tree_info"])
    trees = [_flattened(tree["tree_structure"], sets, scale) for tree in content["tree_info"]]
    return flat_trees(trees, sets.width, boosted_from=0.0)


def _flattened(root: dict[str, Any], sets: LevelSets, scale: float) -> Tree:
    nodes = [root]
    rows = []
    for node in nodes:
        if "leaf_value" in node:
            rows.append((-1, scale * node["leaf_value"], -1, -1, False))
            continue
        if node["decision_type"] == "==":
            codes = map(int, str(node["threshold"]).split("||"))
            source = sets.place(node["split_feature"], codes, go_left=True, with_blank=False)
            cut = CUT
        else:
            source = node["split_feature"]
            cut = float(node["threshold"])
        blank_left = node["default_left"]
        if node["missing_type"] == "None":  # a blank counts as 0
            blank_left = cut >= 0
        rows.append((source, cut, len(nodes), len(nodes) + 1, blank_left))
        nodes += [node["left_child"], node["right_child"]]
    return Tree(*map(np.array, zip(*rows, strict=True)))


def category_codes(booster: Any) -> Callable[[Any], Any]:
    """What turns a table's pandas categories into the numbers that the booster's splits name."""
    known = xgboost_levels(booster) if hasattr(booster, "save_raw") else booster.pandas_categorical or []

    def coded(table: Any) -> Any:
        if not hasattr(table, "select_dtypes"):
            return table
        for name, levels in zip(table.select_dtypes("category").columns, chain(known, repeat(None)), strict=False):
            column = table[name]
            if levels:
                column = column.cat.set_categories(levels)
            codes = column.cat.codes
            table = table.assign(**{name: codes.where(codes >= 0)})
        return table

    return coded


def xgboost_levels(booster: Any) -> list[list[Any] | None]:
    """The levels of each categorical input, if the booster recorded any."""
    model = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    entries = model.get("gbtree", model)["model"].get("cats", {}).get("enc", ())
    return [_levels(entry) for entry in entries if entry.get("values")]


def _levels(entry: dict[str, Any]) -> list[Any] | None:
    """XGBoost cuts short a list that is not all ASCII. The table's own order then stands."""
    if "offsets" not in entry:
        return list(entry["values"])
    if min(entry["values"], default=0) < 0:
        return None
    return [bytes(entry["values"][start:end]).decode() for start, end in pairwise(entry["offsets"])]
