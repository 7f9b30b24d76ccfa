"""Copy the trees or linear model at the end of an ONNX graph into plain arrays. All before it is preprocessing."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from contest_core.models.flat import FlatModels, Tree, flat_linear, flat_trees
from contest_core.models.foreign.adapters import Onnx
from contest_core.models.level_sets import CUT, LevelSets
from contest_core.schema import Array

#: For a threshold's mode: whether the true branch holds the lower values, and whether those include the threshold.
_MODES = {b"BRANCH_LEQ": (True, True), b"BRANCH_LT": (True, False)}
_MODES |= {b"BRANCH_GT": (False, True), b"BRANCH_GTE": (False, False)}


def onnx_parts(content: bytes) -> tuple[Callable[[Any], Array], dict[str, Any]]:
    """What gives the classifier its inputs for a table, and the classifier's attributes."""
    import onnx

    model = onnx.load_model_from_string(content)
    attributes = {}
    (node,) = (node for node in model.graph.node if node.op_type in ("TreeEnsembleClassifier", "LinearClassifier"))
    for attribute in node.attribute:
        value = onnx.helper.get_attribute_value(attribute)
        if isinstance(value, onnx.TensorProto) and not value.data_location:  # never one that names another file
            value = onnx.numpy_helper.to_array(value).tolist()
        attributes[attribute.name.removesuffix("_as_tensor")] = value
    model.graph.output.add(name=node.input[0])
    return Onnx(model.SerializeToString()).last_output, attributes


def flat_onnx(node: dict[str, Any], sets: LevelSets) -> FlatModels:
    transform = node.get("post_transform", b"NONE")
    signs = np.array([-1.0 if transform == b"SOFTMAX" else 0.0, 1.0])  # what each class's score adds to the second's
    if "coefficients" in node:
        table = np.column_stack([np.reshape(node["coefficients"], (-1, sets.width)), node["intercepts"]])
        *weights, intercept = signs[-len(table) :] @ table
        return flat_linear(intercept, np.array(weights), np.zeros(sets.width))
    if len(set(node["class_ids"])) == 1:  # one score stands for the second class, whichever it names
        signs = np.ones(2)
    places: dict[int, dict[int, int]] = defaultdict(dict)
    for at, (tree, number) in enumerate(zip(node["nodes_treeids"], node["nodes_nodeids"], strict=True)):
        places[tree][number] = at
    values = np.zeros(len(node["nodes_modes"]))
    start = (node.get("base_values") or [0.0])[-1]
    leaves = [places[tree][number] for tree, number in zip(node["class_treeids"], node["class_nodeids"], strict=True)]
    np.add.at(values, leaves, signs[node["class_ids"]] * node["class_weights"])
    if transform == b"NONE":  # a forest's shares. Rounding undoes single precision, so a tied vote stays tied
        values = np.round(values * len(places) + start, 6)
    trees = [_tree(node, tree, values, sets) for tree in places.values()]
    return flat_trees(trees, sets.width, boosted_from=None if transform == b"NONE" else start)


def _tree(node: dict[str, Any], places: dict[int, int], values: Array, sets: LevelSets) -> Tree:
    def split(at: int) -> tuple[bytes, int, int]:
        return node["nodes_modes"][at], node["nodes_featureids"][at], node["nodes_truenodeids"][at]

    tracks = node.get("nodes_missing_value_tracks_true")
    waiting = [min(places.values())]
    rows = list[tuple[Any, ...]]()
    left = dict(places)
    for at in waiting:
        if node["nodes_modes"][at] == b"LEAF":
            rows.append((-1, values[at], -1, -1, False))
            continue
        mode, source, true = split(at)
        cut = node["nodes_values"][at]
        blank = bool(tracks and tracks[at])
        # A node is taken once, so a graph that is no tree fails here.
        true_at = left.pop(true)
        false_at = left.pop(node["nodes_falsenodeids"][at])
        if mode == b"BRANCH_EQ":
            codes = [cut]
            while split(false_at) == split(at):  # a set of categories is written as a chain of tests
                codes.append(node["nodes_values"][false_at])
                blank |= bool(tracks and tracks[false_at])
                false_at = left.pop(node["nodes_falsenodeids"][false_at])
            source = sets.place(source, codes, go_left=True, with_blank=blank)
            cut = CUT
            low = True
        else:
            low, included = _MODES[mode]
            if not included:
                cut = np.nextafter(cut, -np.inf)
        rows.append((source, cut, len(waiting), len(waiting) + 1, blank == low))
        if low:
            waiting += [true_at, false_at]
        else:
            waiting += [false_at, true_at]
    return Tree(*map(np.array, zip(*rows, strict=True)))
