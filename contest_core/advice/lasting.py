"""Advice that does not hang by a thread: it keeps a margin, bears a small slip, and nearly all rivals accept it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from contest_core.explainers.counterfactual.limits import Room
from contest_core.explainers.counterfactual.problem import Problem, posed
from contest_core.explainers.counterfactual.search import BUDGET, Counterfactual, described, nearest
from contest_core.explainers.subject import Subject
from contest_core.models.panel import Panel
from contest_core.schema import Array

#: The least share of rivals that accept it.
RIVALS = 0.9
#: The least part of the way from the threshold to a score of 1.
MARGIN = 0.25
#: Every number may fall short of its advised move by this part.
SLIP = 0.1
#: Advice is safer only if its score and its share of rivals together gain this much.
_SAFER = 0.03
#: The searches ask for these parts of that way, and each answer is also tried with its moves this many times as long.
_RAISED = (0.25, 0.4, 0.55, 0.7)
_STRETCHED = (1, 1.15, 1.5, 2, 3, 5)
#: So many rivals choose bold moves of their own, to these quantiles of the repayers, tried at these lengths.
_ASKED = 24
_PLACES = (0.05, 0.25, 0.5, 0.75, 0.95)
_SHORTENED = (0.5, 0.75, 1)
#: The rivals vote on so many of the nearest candidates before they see the rest.
_ASKED_FIRST = 8


class Candidates:
    """Advice of growing boldness, nearest first."""

    def __init__(
        self, subject: Subject, rooms: Sequence[Room], most: int, known: Sequence[Counterfactual], rivals: Panel
    ) -> None:
        problem, rooms = posed(subject, rooms)
        starts = [found.point(problem) for found in (*known, *_bolder(problem, rooms, most))]
        tried = [(start, times) for start in starts for times in _STRETCHED]
        tried += [(start, times) for start in _for_the_rivals(problem, rooms, most, rivals) for times in _SHORTENED]
        rows = np.unique([*starts, *(_stretched(problem, rooms, start, times) for start, times in tried)], axis=0)
        changes = (np.nan_to_num(rows - problem.point)[:, [room.column for room in rooms]] != 0).sum(axis=1)
        rows = problem.schema.derived(rows[problem.solved_by(rows) & (changes <= most)])
        self.problem = problem
        self.rows = rows[np.argsort(problem.space.distance(problem.point, rows, problem.columns), kind="stable")]
        self._rivals = rivals
        self._shares = np.full(len(rows), np.nan)

    def shares(self, places: NDArray[np.intp]) -> Array:
        """Of the rivals that accept these rows. Asking them is slow, and most rows never need it."""
        new = places[np.isnan(self._shares[places])]
        if len(new):
            scores = self._rivals.scores(self.problem.records(self.rows[new]))
            self._shares[new] = self.problem.model.approves(self.rows[new], scores).mean(axis=0)
        return self._shares[places]

    def lasting(self) -> Counterfactual | None:
        problem = self.problem
        model = self.problem.model
        numbers = np.array([not field.levels for field in problem.schema.fields])
        slipped = self.rows - SLIP * numbers * np.nan_to_num(self.rows - problem.point)
        firm = model.score(self.rows) >= model.threshold + MARGIN * (1 - model.threshold)
        hopeful = np.flatnonzero(firm & model.approves(slipped))
        for places in np.split(hopeful, [_ASKED_FIRST]):
            if len(accepted := places[self.shares(places) >= RIVALS]):
                return described(problem, self.rows[accepted[0]])
        return None

    def safest(self) -> Counterfactual | None:
        """None if the nearest is as safe as any."""
        safety = self.shares(np.arange(len(self.rows))) + self.problem.model.score(self.rows)
        safe = safety >= safety.max() - _SAFER
        return None if safe[0] else described(self.problem, self.rows[safe][0])


def _bolder(problem: Problem, rooms: Sequence[Room], most: int) -> Iterator[Counterfactual]:
    threshold = problem.model.threshold
    for part in _RAISED:
        stricter = replace(problem, model=replace(problem.model, threshold=threshold + part * (1 - threshold)))
        if not (found := nearest(stricter, rooms, most, budget=BUDGET // 100).found):
            return
        yield found[0]


def _for_the_rivals(problem: Problem, rooms: Sequence[Room], most: int, rivals: Panel) -> Iterator[Array]:
    """One field after another goes to a value that repayers had: whichever raises the more doubtful rivals most."""
    usual = problem.space.rows[problem.space.repaid]
    point = problem.point.copy()
    for room in rooms:
        if room.wished is not None:
            point[room.column] = room.wished
    moves = []
    for room in rooms:
        if room.levels is None:
            quantiles = np.nanquantile(usual[:, room.column], _PLACES, method="lower")
            values = problem.schema.fields[room.column].floor(quantiles)
        else:
            values = np.array(room.levels)
        moves += [(room.column, value) for value in room.keep(np.unique(values))]
    for _ in range(most):
        if not moves:
            return
        rows = np.tile(point, (len(moves), 1))
        rows[np.arange(len(moves)), [column for column, _ in moves]] = [value for _, value in moves]
        scores = np.vstack([rivals.scores(problem.records(rows), _ASKED), problem.model.score(rows)])
        faults = problem.model.fired(rows).sum(axis=1) + ~problem.possible(rows)
        best = np.argmax(np.quantile(scores, 0.15, axis=0) + scores[-1] - faults)
        moves = [move for move in moves if move[0] != moves[best][0]]
        point = rows[best]
        yield point


def _stretched(problem: Problem, rooms: Sequence[Room], start: Array, times: float) -> Array:
    """Each number goes on to a round figure, but not beyond the person's limits or what past borrowers had."""
    point = start.copy()
    for room in rooms:
        field = problem.schema.fields[room.column]
        seen = problem.space.seen[room.column]
        move = field.numbers(start[room.column]) - room.own
        if room.levels is None and abs(move) > 0:
            unit = max(field.step, 10 ** np.floor(np.log10(abs(move) / 2)))
            onwards = np.ceil if move > 0 else np.floor
            aim = onwards(np.round((room.own + times * move) / unit, 9)) * unit
            aim = np.clip(
                aim, max(room.low, min(seen[0], point[room.column])), min(room.high, max(seen[-1], point[room.column]))
            )
            point[room.column] = next(iter(room.keep(np.round([aim], field.decimals))), point[room.column])
    return point
