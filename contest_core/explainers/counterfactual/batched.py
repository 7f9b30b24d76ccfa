"""A search for a model whose every call is costly. It proves nothing, and returns the nearest flip that it meets.

One call scores every field alone, and serves all searches for this person. Each search then takes one more call, for
the combinations that would do well if the fields' effects added up, and for others at random in case they do not.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from contest_core.explainers.counterfactual.black_box import nearest_flip
from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem
from contest_core.schema import Array

#: Values of a number that are tried alone: over its range, and on each side of the person's own.
_WIDE = 300
_NEAR = 40
#: A room with fewer of those values gets values of its own.
_FEWEST = 8
_PROMISING = 5000
_AT_RANDOM = 1500
#: How much a field's price for distance varies from one combination to the next, on a log scale.
_NOISE = 0.8


class _Moves(NamedTuple):
    """The values that one field can take, each with its squared distance and its gain towards the other decision."""

    column: int
    values: Array
    costs: Array
    gains: Array


def search(problem: Problem, rooms: Sequence[Room], size: int, closer_than: float) -> Array | None:
    problem.foresee("each field alone", lambda: _every_single_change(problem))
    tried = [_values_in(problem, room) for room in rooms]
    rows = _single_changes(problem, [room.column for room in rooms], tried)
    gains = np.split(_gains(problem, rows), np.cumsum([len(values) for values in tried])[:-1])
    best = nearest_flip(problem, rows, closer_than)
    moves = [
        _Moves(room.column, values, problem.space.steps(room.column, room.own, values) ** 2, own_gains)
        for room, values, own_gains in zip(rooms, tried, gains, strict=True)
        if len(values)
    ]
    if size < 2 or len(moves) < 2:
        return best
    if best is not None:
        closer_than = float(problem.space.distance(problem.point, best, problem.columns))
    rng = np.random.default_rng(0)
    combined = np.concatenate([_promising(problem, moves, size, rng), _at_random(problem, moves, size, rng)])
    nearer = nearest_flip(problem, _distinct(combined), closer_than)
    return best if nearer is None else nearer


def _surveyed(problem: Problem, column: int) -> Array:
    field = problem.schema.fields[column]
    if field.levels:
        return np.arange(len(field.levels), dtype=float)
    seen = problem.space.seen[column]
    own = problem.numbers[column]
    if not len(seen):
        return np.empty(0)
    values = field.grid(seen[0], seen[-1], _WIDE)
    if not np.isnan(own):
        spread = (np.arange(1, _NEAR + 1) / _NEAR) ** 3  # denser near the person
        values = np.union1d(values, np.round(own + np.outer(seen[[0, -1]] - own, spread), field.decimals))
    return values


def _every_single_change(problem: Problem) -> Array:
    return _single_changes(problem, problem.columns, [_surveyed(problem, column) for column in problem.columns])


def _values_in(problem: Problem, room: Room) -> Array:
    if room.levels is not None:
        return room.keep(np.array(room.levels, float))
    values = room.keep(_surveyed(problem, room.column))
    seen = problem.space.seen[room.column]
    if len(values) >= _FEWEST or not len(seen):
        return values
    if room.low <= seen[-1] and room.high >= seen[0]:
        room = room.within(seen[0], seen[-1])
    return np.union1d(values, room.values(problem.schema.fields[room.column], _NEAR))


def _single_changes(problem: Problem, columns: Sequence[int], values: Sequence[Array]) -> Array:
    counts = [len(own) for own in values]
    rows = problem.copies(sum(counts))
    rows[np.arange(len(rows)), np.repeat(columns, counts)] = np.concatenate(values)
    return rows


def _gains(problem: Problem, rows: Array) -> Array:
    """In log-odds. A rule that no longer refuses counts for more than any score."""
    from scipy.special import logit

    scores = np.append(problem.model.score(rows), problem.decision.probability_good)
    log_odds = logit(np.clip(scores, 1e-6, 1 - 1e-6))
    cleared = len(problem.decision.rules) - problem.model.fired(rows).sum(axis=1)
    gains = log_odds[:-1] - log_odds[-1] + 100 * cleared
    return -gains if problem.approved else gains


def _promising(problem: Problem, moves: Sequence[_Moves], size: int, rng: np.random.Generator) -> Array:
    """At many prices for distance: each field's most profitable value, in the fields that profit most."""
    prices = np.geomspace(0.003, 30, _PROMISING)
    chosen = np.empty((_PROMISING, len(moves)))
    profits = np.empty((_PROMISING, len(moves)))
    for at, move in enumerate(moves):
        profit = move.gains - np.outer(prices * rng.lognormal(0, _NOISE, _PROMISING), move.costs)
        chosen[:, at] = move.values[profit.argmax(axis=1)]
        profits[:, at] = profit.max(axis=1) * rng.lognormal(0, _NOISE / 2, _PROMISING)
    return _with_the_best(problem, moves, chosen, profits, size)


def _at_random(problem: Problem, moves: Sequence[_Moves], size: int, rng: np.random.Generator) -> Array:
    chosen = np.column_stack([rng.choice(move.values, _AT_RANDOM) for move in moves])
    return _with_the_best(problem, moves, chosen, rng.random(chosen.shape), size)


def _with_the_best(problem: Problem, moves: Sequence[_Moves], chosen: Array, profits: Array, size: int) -> Array:
    """A row for each row of `chosen`, with up to `size` of its values: those with the highest profit above zero."""
    columns = [move.column for move in moves]
    taken = (np.argsort(np.argsort(-profits, axis=1), axis=1) < size) & (profits > 0)
    rows = problem.copies(len(chosen))
    rows[:, columns] = np.where(taken, chosen, rows[:, columns])
    return rows


def _distinct(rows: Array) -> Array:
    return np.array(list({row.tobytes(): row for row in rows}.values()))
