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
from contest_core.schema import Array, Field


def search(
    subject: Subject, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, bool]:
    """The nearest flip found, and whether the search was complete."""
    from contest_core.explainers.counterfactual.branch_and_bound import branch_and_bound

    goal, start = model.boundary(subject.model.threshold), model.flat.intercept[0]
    table = model.mirrored_table if subject.decision.approved else model.table
    if subject.decision.approved:  # "at most the boundary" is "above its mirror image"
        goal, start = np.nextafter(-goal, -np.inf), -start
    if table is None:
        return None, False
    own = dict(zip(table.cuts, table.all_cells(subject.point[None])[:, 0].tolist(), strict=True))
    options = {room.column: _options(subject, table, room, own[room.column], closer_than) for room in rooms}
    # The field with most candidates goes last, where whole blocks of them are ruled out at once.
    free = sorted((column for column in options if len(options[column][0])), key=lambda c: len(options[c][0]))
    if not free:
        return None, True
    values, costs, cells = (np.concatenate(part) for part in zip(*(options[column] for column in free), strict=True))
    first = np.cumsum([0, *(len(options[column][0]) for column in free)])
    fixed = np.bitwise_and.reduce(table.masks[[cell for c, cell in own.items() if c not in free]], axis=0)
    own_masks = table.masks[[own[column] for column in free]]
    chosen, complete = branch_and_bound(
        table.masks[cells], costs, first, own_masks, fixed, table.values, start, goal, size, closer_than**2, budget
    )
    if not len(chosen):
        return None, complete
    point = subject.point.copy()
    point[np.array(free)[np.searchsorted(first, chosen, side="right") - 1]] = values[chosen]
    return point, complete


@lru_cache(maxsize=256)
def _beside_cuts(table: LeafTable, column: int, field: Field) -> Array:
    """The legal values on either side of each split."""
    cuts = np.asarray(table.cuts[column])
    below = field.floor(cuts[np.abs(cuts) < 1e15])
    return np.concatenate([below, np.round(below + field.step, field.decimals)])


def _options(subject: Subject, table: LeafTable, room: Room, own_cell: int, closer_than: float) -> tuple[Array, ...]:
    """A field's candidates, cheapest first: their values, squared distances and cells."""
    field = subject.schema.fields[room.column]
    if field.levels:
        values = room.values(field, 0)
    else:
        ends = [field.ceil(room.low), field.floor(room.high)]
        ends += [np.round(code + way * field.step, field.decimals) for code in room.barred for way in (-1, 1)]
        values = room.keep(np.concatenate([_beside_cuts(table, room.column, field), ends]))
    steps = subject.space.steps(room.column, room.own, values)
    keep, cells = np.argsort(steps, kind="stable"), table.cells(room.column, values)
    if not field.levels:  # the cheapest of each cell
        keep = keep[np.sort(np.unique(cells[keep], return_index=True)[1])]
    keep = keep[(cells[keep] != own_cell) & (steps[keep] < closer_than)]
    return values[keep], steps[keep] ** 2, cells[keep]
