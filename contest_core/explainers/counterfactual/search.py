"""Choose the search that suits a model, and check what it finds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import black_box, linear, trees, wishes
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel
from contest_core.schema import Array, Field, Value

#: Budgets count steps and not seconds, so that a result does not depend on the machine.
BUDGET = 3_000_000
SearchOutcome = Literal["found", "none_exists", "stopped"]


@dataclass(frozen=True)
class Counterfactual:
    changes: dict[str, Value]
    distance: float
    probability_good: float
    #: Whether nothing nearer exists within the limits of the search that found it.
    proven_nearest: bool
    #: Else, nothing is nearer than this.
    none_within: float = 0.0

    def point(self, subject: Subject) -> Array:
        return subject.schema.encode(subject.schema.decode(subject.point) | self.changes)


@dataclass(frozen=True)
class Search:
    found: tuple[Counterfactual, ...]
    outcome: SearchOutcome


def nearest(
    subject: Subject, rooms: Sequence[Room], max_changes: int, *, closer_than: float = np.inf, budget: int = BUDGET
) -> Search:
    """The nearest record with the other decision."""
    if any(room.wished is not None for room in rooms):
        return _nearest_as_wished(subject, rooms, max_changes, closer_than, budget)
    rooms = [room for room in rooms if _has_values(room, subject.schema.fields[room.column])]
    if not rooms:
        return Search((), "none_exists")
    scorer = subject.model.scorer
    size = min(max_changes, len(rooms))
    point = None
    clear = 0.0
    settled = False
    if isinstance(scorer, CompiledModel):
        point, clear, settled = _exact(subject, scorer, rooms, size, closer_than, budget)
    if point is not None and not _flips(subject, rooms, point):
        point = None
        clear = 0.0
        settled = False
    if not settled:
        better = black_box.search(subject, rooms, size, _reach(subject, point, closer_than))
        if better is not None:
            point = better
    if point is None:
        return Search((), "none_exists" if clear == np.inf else "stopped")
    return Search((described(subject, point, clear),), "found")


def _nearest_as_wished(
    subject: Subject, rooms: Sequence[Room], max_changes: int, closer_than: float, budget: int
) -> Search:
    """Some fields have to move. Each way to move them is tried, the nearest first, with a search among the others."""
    wished = [room for room in rooms if room.wished is not None]
    free = [room for room in rooms if room.wished is None]
    spare = max_changes - len(wished)
    if spare < 0:
        return Search((), "none_exists")
    starts, untried_from = wishes.starts(subject, wished)
    best: Array | None = None
    reach = closer_than
    clear = untried_from
    for start in starts:
        spent = _reach(subject, start, 0)
        if spent >= reach:
            break
        moved = replace(subject, point=subject.schema.derived(start))
        if moved.decision.approved != subject.decision.approved:
            best = start
            reach = spent
        elif spare:
            left = float(np.sqrt(reach**2 - spent**2))
            search = nearest(moved, free, spare, closer_than=left, budget=budget // 10)
            if search.outcome == "stopped" or any(not found.proven_nearest for found in search.found):
                clear = min(clear, spent)
            if search.found:
                best = search.found[0].point(moved)
                reach = _reach(subject, best, 0)
    if clear >= reach:
        clear = np.inf
    if best is None:
        return Search((), "none_exists" if clear == np.inf else "stopped")
    return Search((described(subject, best, clear),), "found")


@lru_cache(maxsize=2048)
def _has_values(room: Room, field: Field) -> bool:
    return len(room.values(field, 3)) > 0


def _exact(
    subject: Subject, model: CompiledModel, rooms: Sequence[Room], size: int, closer_than: float, budget: int
) -> tuple[Array | None, float, bool]:
    """The nearest flip found, how far none is proven to be nearer, and whether a search by scores is needless."""

    def by_score(rooms: list[Room]) -> tuple[Array | None, float, bool]:
        if subject.decision.rules or not rooms:
            return None, np.inf, True
        search = trees.search if model.trees else linear.search
        point, clear = search(subject, model, rooms, size, closer_than, budget)
        return point, clear, clear == np.inf or (point is not None and model.trees > 0)

    if not (tied := subject.model.tied & {room.column for room in rooms}):
        return by_score(list(rooms))
    only_ruled = not tied & set(subject.schema.parts(set(model.columns) & set(subject.schema.formulas)))
    if only_ruled and not (subject.decision.approved or subject.decision.rules):  # rules only take answers away
        point, clear, settled = by_score([room for room in rooms if room.column in model.columns])
        if point is None or _flips(subject, rooms, point):
            return point, clear, settled

    from contest_core.explainers.counterfactual import bisection, whole

    point, clear, settled = by_score([room for room in rooms if room.column not in tied])
    nearer, ending = whole.search(subject, model, rooms, size, _reach(subject, point, closer_than), budget)
    if nearer is not None:
        point = nearer
    if ending != bisection.PROVEN:
        clear = 0.0
    return point, clear, settled and ending != bisection.STOPPED


def _flips(subject: Subject, rooms: Sequence[Room], point: Array) -> bool:
    """Rounding can leave a point on the boundary, and a slope can end on a special code."""
    changed = [room for room in rooms if point[room.column] != subject.point[room.column]]
    coded = any(point[room.column] in room.barred for room in changed)
    return not (coded or subject.agrees(point[None])[0])


def _reach(subject: Subject, point: Array | None, closer_than: float) -> float:
    if point is None:
        return closer_than
    return float(subject.space.distance(subject.point, point, _moved(subject, point)))


def _moved(subject: Subject, point: Array) -> list[int]:
    return [column for column in subject.columns if point[column] != subject.point[column]]


def several(subject: Subject, rooms: Sequence[Room], max_changes: int, count: int = 3) -> Search:
    """The nearest, then others that really differ: each leaves alone the field that moved most before."""
    search = nearest(subject, rooms, max_changes)
    found = list(search.found)
    while search.found and len(found) < count:
        moved = found[-1].point(subject)
        unmoved = {room.column: subject.point[room.column] if room.wished is None else room.wished for room in rooms}
        if not (changed := [room for room in rooms if moved[room.column] != unmoved[room.column]]):
            break
        lead = max(changed, key=lambda room: float(subject.space.distance(subject.point, moved, [room.column])))
        rooms = [*(room for room in rooms if room is not lead), *lead.closed()]
        search = nearest(subject, rooms, max_changes, budget=BUDGET // 10)
        found += [Counterfactual(c.changes, c.distance, c.probability_good, False) for c in search.found]
    if found:
        return Search(tuple(sorted(found, key=lambda c: c.distance)), "found")
    return search


def described(subject: Subject, point: Array, clear: float = 0.0) -> Counterfactual:
    before = subject.schema.decode(subject.point)
    after = subject.schema.decode(point)
    after = {name: value for name, value in after.items() if not subject.schema[name].formula}
    distance = _reach(subject, point, 0)
    return Counterfactual(
        changes={name: value for name, value in after.items() if value != before[name]},
        distance=distance,
        probability_good=subject.model.decide(point).probability_good,
        proven_nearest=clear == np.inf,
        none_within=min(clear, distance),
    )
