"""The nearest possible records with the other decision."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from contest_core.explainers.counterfactual import wishes
from contest_core.explainers.counterfactual.exact import Result, distance_to, reach_of, solve
from contest_core.explainers.counterfactual.jumps import jumps
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem, posed
from contest_core.explainers.subject import Subject
from contest_core.schema import Array, Value

#: Budgets count steps and not seconds, so that a result does not depend on the machine.
BUDGET = 3_000_000
SearchOutcome = Literal["found", "none_exists", "stopped"]


@dataclass(frozen=True)
class Counterfactual:
    #: Every stated field that differs, so that the record with these values is the one that was scored.
    changes: dict[str, Value]
    distance: float
    probability_good: float
    #: Whether nothing nearer exists within the limits of the search that found it.
    proven_nearest: bool
    #: Else, nothing is nearer than this.
    none_within: float = 0.0
    wait_months: int = 0
    #: The fields among `changes` that only follow the others, or the wait.
    following: tuple[str, ...] = ()

    @property
    def chosen(self) -> dict[str, Value]:
        """The changes that somebody would have to make."""
        return {name: value for name, value in self.changes.items() if name not in self.following}

    def point(self, subject: Subject) -> Array:
        person = subject.person if isinstance(subject, Problem) else subject
        point = person.schema.encode(person.schema.decode(person.point) | self.changes)
        if len(subject.point) > len(point):
            return np.append(point, self.wait_months)
        return point


@dataclass(frozen=True)
class Search:
    found: tuple[Counterfactual, ...]
    outcome: SearchOutcome


def nearest(
    subject: Subject, rooms: Sequence[Room], max_changes: int, *, closer_than: float = np.inf, budget: int = BUDGET
) -> Search:
    """The nearest record with the other decision that keeps the relations which the person's own record keeps."""
    problem, rooms = posed(subject, rooms)
    if any(room.wished is not None for room in rooms):
        result = _as_wished(problem, rooms, max_changes, closer_than, budget)
    else:
        result = _with_jumps(problem, rooms, max_changes, closer_than, budget)
    if result.point is not None:
        return Search((described(problem, result.point, result.clear),), "found")
    return Search((), "none_exists" if result.clear == np.inf else "stopped")


def _as_wished(problem: Problem, rooms: Sequence[Room], most: int, closer_than: float, budget: int) -> Result:
    """Some fields have to move. Each way to move them is tried, the nearest first, with a search among the others."""
    wished = [room for room in rooms if room.wished is not None]
    free = [room for room in rooms if room.wished is None]
    if len(wished) > most:
        return Result(None, np.inf)
    starts, untried_from = wishes.starts(problem, wished)
    result = Result(None, untried_from)
    spare = most - len(wished)
    problem.foresee(starts.tobytes(), lambda: starts)
    for start in starts:
        if distance_to(problem, start) >= reach_of(problem, result.point, closer_than):
            break
        result = _improved(result, problem, start, free, spare, closer_than, budget)
        if problem.frugal:  # a search from each start would take too many calls
            spare = 0
    if result.clear >= reach_of(problem, result.point, closer_than):
        return Result(result.point, np.inf)
    return result


def _with_jumps(
    problem: Problem, rooms: Sequence[Room], most: int, closer_than: float, budget: int, after: str = ""
) -> Result:
    """Only jumps whose trigger comes `after` this one are tried, so that each set of them is tried once."""
    result = solve(problem, rooms, most, closer_than, budget)
    for trigger, values in jumps(problem, rooms):
        if trigger.key > after and len(values) <= most:
            start = problem.point.copy()
            start[list(values)] = list(values.values())
            free = [room for room in rooms if room.column not in values]
            spare = 0 if problem.frugal else most - len(values)
            result = _improved(result, problem, start, free, spare, closer_than, budget, trigger.key)
    return result


def _improved(
    best: Result,
    problem: Problem,
    start: Array,
    rooms: Sequence[Room],
    spare: int,
    closer_than: float,
    budget: int,
    after: str = "",
) -> Result:
    """The better of `best` and what `spare` more changes can make of `start`."""
    reach = reach_of(problem, best.point, closer_than)
    spent = distance_to(problem, start)
    if spent >= reach:
        return best
    if problem.solved_by(start[None])[0]:
        return Result(start, best.clear)
    if not spare:
        return best
    left = float(np.sqrt(reach**2 - spent**2))
    onward = _with_jumps(problem.starting_at(start), rooms, spare, left, budget // 10, after)
    clear = best.clear if onward.clear == np.inf else min(best.clear, spent)
    return Result(best.point if onward.point is None else onward.point, clear)


def several(subject: Subject, rooms: Sequence[Room], max_changes: int, count: int = 3) -> Search:
    """The nearest, then others that really differ: each leaves alone the field that moved most before."""
    problem, rooms = posed(subject, rooms)
    search = nearest(problem, rooms, max_changes)
    found = list(search.found)
    while search.found and len(found) < count:
        moved = found[-1].point(problem)
        changed = [room for room in rooms if _is_chosen(problem, room, moved[room.column])]
        if not changed:
            break
        lead = max(changed, key=lambda room: float(problem.space.distance(problem.point, moved, [room.column])))
        rooms = [*(room for room in rooms if room is not lead), *lead.closed()]
        search = nearest(problem, rooms, max_changes, budget=BUDGET // 10)
        found += [replace(other, proven_nearest=False, none_within=0.0) for other in search.found]
    if found:
        return Search(tuple(sorted(found, key=lambda other: other.distance)), "found")
    return search


def _is_chosen(problem: Problem, room: Room, value: float) -> bool:
    """Whether the search took this field anywhere that the person had not asked for."""
    start = problem.point[room.column] if room.wished is None else room.wished
    return not np.array_equal(value, start, equal_nan=True)


def described(problem: Problem, point: Array, clear: float = 0.0) -> Counterfactual:
    person = problem.person
    schema = person.schema
    record = problem.records(point)
    before = schema.decode(person.point)
    after = schema.decode(record)
    changes = {name: value for name, value in after.items() if not schema[name].formula and value != before[name]}
    distance = distance_to(problem, point)
    return Counterfactual(
        changes=changes,
        distance=distance,
        probability_good=person.model.decide(record).probability_good,
        proven_nearest=clear == np.inf,
        none_within=min(clear, distance),
        wait_months=problem.months(point),
        following=tuple(name for name in changes if schema.column(name) in problem.schema.formulas),
    )
