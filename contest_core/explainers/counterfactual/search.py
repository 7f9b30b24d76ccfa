"""Choose the search that suits a model, and check what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import black_box, linear, trees
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.schema import Array, Value

#: Budgets count steps and not seconds, so that a result does not depend on the machine.
BUDGET = 3_000_000
Outcome = Literal["found", "none_exists", "stopped"]


@dataclass(frozen=True)
class Counterfactual:
    changes: dict[str, Value]
    distance: float
    probability_good: float
    #: Whether nothing nearer exists within the limits of the search that found it.
    proven_nearest: bool

    def point(self, subject: Subject) -> Array:
        return subject.schema.encode(subject.schema.decode(subject.point) | self.changes)


@dataclass(frozen=True)
class Search:
    found: tuple[Counterfactual, ...]
    outcome: Outcome


def nearest(
    subject: Subject, rooms: Sequence[Room], max_changes: int, *, closer_than: float = np.inf, budget: int = BUDGET
) -> Search:
    """The nearest record with the other decision."""
    rooms = [room for room in rooms if len(room.values(subject.schema.fields[room.column], 3))]
    if not rooms:
        return Search((), "none_exists")
    scorer, size = subject.model.scorer, min(max_changes, len(rooms))
    point, proven, settled = None, False, False
    if isinstance(scorer, CompiledModel):
        point, proven, settled = _exact(subject, scorer, rooms, size, closer_than, budget)
    if point is not None and not _flips(subject, rooms, point):
        point, proven, settled = None, False, False
    if not settled:
        better = black_box.search(subject, rooms, size, _reach(subject, point, closer_than))
        point = point if better is None else better
    if point is None:
        return Search((), "none_exists" if proven else "stopped")
    return Search((described(subject, point, proven),), "found")


def _exact(
    subject: Subject, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, bool, bool]:
    """The nearest flip found, whether that is proven, and whether it is too near to that to be bettered."""

    def by_score(rooms: list[Room]) -> tuple[Array | None, bool]:
        if subject.decision.rules or not rooms:
            return None, True
        return (trees.search if model.trees else linear.search)(subject, model, rooms, size, closer_than, budget)

    if not (tied := subject.model.tied & {room.column for room in rooms}):
        point, proven = by_score(list(rooms))
        return point, proven, proven
    only_ruled = not tied & set(subject.schema.parts(set(model.columns) & set(subject.schema.formulas)))
    if only_ruled and not (subject.decision.approved or subject.decision.rules):  # rules only take answers away
        point, proven = by_score([room for room in rooms if room.column in model.columns])
        if point is None or _flips(subject, rooms, point):
            return point, proven, proven
    from contest_core.explainers.counterfactual import bisection, whole

    point, proven = by_score([room for room in rooms if room.column not in tied])
    nearer, ending = whole.search(subject, model, rooms, size, _reach(subject, point, closer_than), budget)
    point = point if nearer is None else nearer
    return point, proven and ending == bisection.PROVEN, proven and ending != bisection.STOPPED


def _flips(subject: Subject, rooms: Sequence[Room], point: Array) -> bool:
    """Rounding can leave a point on the boundary, and a slope can end on a special code."""
    coded = any(subject.point[room.column] != point[room.column] in room.barred for room in rooms)
    return not (coded or subject.agrees(point[None])[0])


def _reach(subject: Subject, point: Array | None, closer_than: float) -> float:
    return closer_than if point is None else float(subject.space.distance(subject.point, point, subject.columns))


def several(subject: Subject, rooms: Sequence[Room], max_changes: int, count: int = 3) -> Search:
    """The nearest, then others that really differ: each leaves alone the field that moved most before."""
    search = nearest(subject, rooms, max_changes)
    found = list(search.found)
    while search.found and len(found) < count:
        moved = found[-1].point(subject)
        lead = max(rooms, key=lambda room: float(subject.space.distance(subject.point, moved, [room.column])))
        rooms = [room for room in rooms if room is not lead]
        search = nearest(subject, rooms, max_changes, budget=BUDGET // 10)
        found += [Counterfactual(c.changes, c.distance, c.probability_good, False) for c in search.found]
    return Search(tuple(sorted(found, key=lambda c: c.distance)), "found") if found else search


def described(subject: Subject, point: Array, proven: bool) -> Counterfactual:
    before, after = subject.schema.decode(subject.point), subject.schema.decode(point)
    after = {name: value for name, value in after.items() if not subject.schema[name].formula}
    return Counterfactual(
        changes={name: value for name, value in after.items() if value != before[name]},
        distance=float(subject.space.distance(subject.point, point, subject.columns)),
        probability_good=subject.model.decide(point).probability_good,
        proven_nearest=proven,
    )
