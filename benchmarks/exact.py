"""The nearest counterfactual as a mixed-integer program over LightGBM's own trees: a check on our proofs."""

import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

from benchmarks.common import print_table, timed
from contest_core import create_workspace
from contest_core.explainers.counterfactual import nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.workspace.folder import WorkspaceFolder

PEOPLE = 10
FIELDS = 15
TREES = 100
CHANGES = 3
Node = dict[str, Any]


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for side in ("left_child", "right_child"):
        if side in node:
            yield from _nodes(node[side])


def solve(trees: list[Node], subject: Subject) -> float:
    """The distance to approval, for whole numbers. A variable puts a field above a cut, or picks a leaf."""
    nodes = [node for tree in trees for node in _nodes(tree)]
    cuts = sorted({(n["split_feature"], int(n["threshold"] // 1)) for n in nodes if "threshold" in n})
    leaves = [node for node in nodes if "leaf_value" in node]
    place = {key: at for at, key in enumerate([*cuts, *map(id, leaves)])}

    def under(node: Node) -> dict[int, float]:
        return {place[id(leaf)]: 1.0 for leaf in _nodes(node) if "leaf_value" in leaf}

    rows = [(under(tree), 1.0, 1.0) for tree in trees]
    rows.append(({place[id(leaf)]: leaf["leaf_value"] for leaf in leaves}, 1e-7, np.inf))
    for node in (node for node in nodes if "threshold" in node):
        above = place[node["split_feature"], int(node["threshold"] // 1)]
        rows += [(under(node["left_child"]) | {above: 1}, 0, 1), (under(node["right_child"]) | {above: -1}, -1, 0)]
    cost = np.zeros(len(place))
    base = 0.0
    changed = dict[int, float]()
    lowered = 0
    for field, own in enumerate(subject.point):
        ends = [cut for on, cut in cuts if on == field]
        ats = [place[field, cut] for cut in ends]
        cell = int(np.searchsorted(ends, own))
        nearest_in_cell = np.array([*ends[:cell], own, *(cut + 1 for cut in ends[cell:])])
        squares = ((nearest_in_cell - own) / subject.space.scale[field]) ** 2
        cost[ats] = np.diff(squares)
        base = base + squares[0]
        rows += [({low: 1, high: -1}, 0, 1) for low, high in pairwise(ats)]
        changed |= dict.fromkeys(ats[cell : cell + 1], 1.0) | dict.fromkeys(ats[:cell][-1:], -1.0)
        lowered += cell > 0
    rows.append((changed, -np.inf, CHANGES - lowered))
    matrix = dok_array((len(rows), len(place)))
    for row, (terms, _, _) in enumerate(rows):
        for column, factor in terms.items():
            matrix[row, column] = factor
    limits = LinearConstraint(matrix, [row[1] for row in rows], [row[2] for row in rows])
    whole = np.arange(len(place)) < len(cuts)
    found = milp(cost, constraints=limits, integrality=whole, bounds=Bounds(0, 1), options={"mip_rel_gap": 0})
    return float(np.sqrt(base + found.fun)) if found.success else np.inf


def main() -> None:
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(3000, 8))
    values = causes @ rng.normal(size=(8, FIELDS)) / 8**0.5 + 0.6 * rng.normal(size=(3000, FIELDS))
    table = pd.DataFrame((500 + 100 * values).round(), columns=[f"f{at}" for at in range(FIELDS)])
    repaid = (1.5 + causes.sum(axis=1) * 0.7 + rng.logistic(size=3000) > 0).astype(int)
    model = LGBMClassifier(n_estimators=TREES, num_leaves=8, verbose=-1).fit(table, repaid)
    trees = [tree["tree_structure"] for tree in model.booster_.dump_model()["tree_info"]]
    with tempfile.TemporaryDirectory() as home, warnings.catch_warnings(action="ignore"):
        create_workspace(table.assign(repaid=repaid), target="repaid", good=1, model=model, rivals=[model], home=home)
        deployment = WorkspaceFolder(home).deployment()
        deciding = deployment.others.deciding()
        rows = deployment.test.rows
    results = []
    for point in rows[~deciding.approves(rows)][: PEOPLE + 1]:
        subject = Subject(deciding, deployment.space, point)
        search, ours = timed(partial(nearest, subject, rooms_within(subject, {}), CHANGES))
        distance, theirs = timed(partial(solve, trees, subject))
        own = search.found[0].distance if search.found else np.inf
        results.append((np.isclose(own, distance, rtol=0, atol=1e-5), theirs / ours))
    same, speed = zip(*results[1:], strict=True)  # the first builds the model's index
    row = (f"{sum(same)} of {PEOPLE}", f"{np.median(speed):.0f}")
    print_table("Against a mixed-integer program (HiGHS)", ["The same distance", "Times as fast"], [row])


if __name__ == "__main__":
    main()
