"""The exact search for trees, forests and boosting.

Within a cell of the leaf table the score is constant, so each field has one candidate for each cell:
the legal value in it that is nearest to the person's own.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.models.leaf_table import LeafTable
from contest_core.schema import Array, Field, Space

#: If a first try with this part of the budget is not enough, nearer rings are proven empty one after another.
_FIRST_TRY = 0.25
_RINGS = (0.4, 0.6, 0.75, 0.9, 1.0)


def search(
    subject: Subject, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, float]:
    """The nearest flip found, and the distance within which there is proven to be no other. Infinite is a proof."""
    from contest_core.explainers.counterfactual.branch_and_bound import CellMoves, Trees, branch_and_bound

    goal = model.boundary(subject.model.threshold)
    start = model.flat.intercept[0]
    table = model.mirrored_table if subject.decision.approved else model.table
    if subject.decision.approved:  # "at most the boundary" is "above its mirror image"
        goal = np.nextafter(-goal, -np.inf)
        start = -start
    if table is None:
        return None, 0.0

    own = dict(_own_cells(table.outline, subject.point.tobytes()))
    each = {room.column: _options(subject.space, table.outline, room, own[room.column]) for room in rooms}
    if not (free := [column for column in each if len(each[column][0])]):
        return None, np.inf
    values, costs, cells = (np.concatenate(part) for part in zip(*(each[column] for column in free), strict=True))
    first = np.cumsum([0, *(len(each[column][0]) for column in free)])
    pivot = first[:-1] + [np.searchsorted(each[column][2], own[column]) for column in free]
    options = CellMoves(cells, costs, first, pivot, np.array([own.pop(column) for column in free]))
    fixed = np.bitwise_and.reduce(table.masks[list(own.values())], axis=0)
    _, up_to, onward = table.spans
    trees = Trees(table.masks, up_to, onward, table.values, fixed, float(start), float(goal))

    chosen, complete, _ = branch_and_bound(options, trees, size, float(closer_than) ** 2, int(_FIRST_TRY * budget))
    reach = np.sqrt(costs[chosen].sum()) if len(chosen) else closer_than
    budget -= int(_FIRST_TRY * budget)
    clear = 0.0
    rings = [reach]
    if complete:
        clear = np.inf
        rings = []
    elif np.isfinite(reach):
        rings = [reach * part for part in _RINGS]
    for ring in rings:
        nearer, complete, budget = branch_and_bound(options, trees, size, float(ring) ** 2, budget)
        if len(nearer):
            chosen = nearer
        if complete:
            clear = np.inf if len(nearer) or ring == reach else float(ring)
        if not complete or len(nearer):
            break
    if not len(chosen):
        return None, clear
    point = subject.point.copy()
    point[np.array(free)[np.searchsorted(first, chosen, side="right") - 1]] = values[chosen]
    return point, clear


@lru_cache(maxsize=8)
def _own_cells(table: LeafTable, point: bytes) -> dict[int, int]:
    return {column: int(table.cells(column, np.frombuffer(point)[column])) for column in table.cuts}


@lru_cache(maxsize=1024)
def _beside_cuts(table: LeafTable, column: int, field: Field) -> Array:
    """The legal values on either side of each split."""
    cuts = np.asarray(table.cuts[column])
    below = field.floor(cuts[np.abs(cuts) < 1e15])
    return np.concatenate([below, np.round(below + field.step, field.decimals)])


@lru_cache(maxsize=2048)
def _options(space: Space, table: LeafTable, room: Room, own_cell: int) -> tuple[Array, ...]:
    """A field's candidates, in the order of their cells: their values, squared distances and cells."""
    field = space.schema.fields[room.column]
    if field.levels:
        values = room.values(field, 0)
    else:
        ends = [field.ceil(room.low), field.floor(room.high)]
        ends += [np.round(code + way * field.step, field.decimals) for code in room.barred for way in (-1, 1)]
        values = room.keep(np.concatenate([_beside_cuts(table, room.column, field), ends]))
    steps = space.steps(room.column, room.own, values)
    keep = np.argsort(steps, kind="stable")
    cells = table.cells(room.column, values)
    keep = keep[np.unique(cells[keep], return_index=True)[1]]  # the cheapest of each cell
    keep = keep[cells[keep] != own_cell]
    return values[keep], steps[keep] ** 2, cells[keep]
