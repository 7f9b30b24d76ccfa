"""Settle what a card leaves open: by what the lender states, by its own scores, or because no decision hangs on it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from contest_core.errors import InputError
from contest_core.models.parity import points_slack
from contest_core.models.scorecards.card import CODE_READINGS, EDGE_READINGS, CardReading
from contest_core.models.scorecards.doubts import Choice, Doubt, RoundedEdge
from contest_core.schema import Array, Flags
from contest_core.wording import Text

_MOST_PASSES = 5
Answers = dict[Doubt, float]


@dataclass(frozen=True, eq=False)
class Terms:
    """What the lender says beside the card."""

    #: The points at which a decision changes: the cut-off, and the start of any band.
    lines: tuple[float, ...] = ()
    readings: frozenset[CardReading] = frozenset()
    #: Its own points for each past row, with NaN where it has none.
    recorded: Array | None = None
    #: The past rows that a policy rule refuses, whatever their points.
    ruled_out: Flags | None = None

    def __post_init__(self) -> None:
        for rivals in (EDGE_READINGS, CODE_READINGS):
            if len(stated := self.readings.intersection(rivals)) > 1:
                raise InputError(Text("scorecards.readings-clash", readings=sorted(map(str, stated))))

    @property
    def higher_is_riskier(self) -> bool:
        return CardReading.HIGHER_IS_RISKIER in self.readings

    def passed(self, points: Array) -> Array:
        """How many of the lines each of these totals clears."""
        sign = -1 if self.higher_is_riskier else 1
        cleared = np.zeros(len(points))
        for line in self.lines:
            cleared += sign * (points - line) > -1e-6
        return cleared


def settle(doubts: Sequence[Doubt], totals: Array, terms: Terms, notes: list[str]) -> Answers:
    """An answer for each doubt. `totals` are the past rows' points with the default ones."""
    free = [doubt for doubt in doubts if not terms.readings.intersection(doubt.stated)]
    answers = _stated(doubts, terms.readings)
    unsettled = [doubt for doubt in free if doubt.is_open]
    if terms.recorded is not None:
        answers = _best_fit(answers, free, totals, terms.recorded)
        has_score = ~np.isnan(terms.recorded)
        unsettled = [doubt for doubt in unsettled if not has_score[doubt.rows].any()]
        shown = [doubt for doubt in free if has_score[doubt.rows].any()]
        notes += _by_scores((doubt for doubt in shown if doubt.is_open or answers[doubt] != doubt.default), answers)
    fewest = _with(answers, totals)
    most = fewest.copy()
    for doubt in unsettled:
        low, high = doubt.extremes
        fewest[doubt.rows] += low - doubt.points(answers[doubt])
        most[doubt.rows] += high - doubt.points(answers[doubt])
    in_doubt = terms.passed(fewest) != terms.passed(most)
    if terms.ruled_out is not None:
        in_doubt &= ~terms.ruled_out
    if in_doubt.any():
        raise InputError(*_questions(unsettled, in_doubt), Text("scorecards.settle"))
    notes += _harmless(unsettled, answers)
    return answers


def _stated(doubts: Iterable[Doubt], readings: Collection[CardReading]) -> Answers:
    answers = {}
    for doubt in doubts:
        stated = (answer for reading, answer in doubt.stated.items() if reading in readings)
        answers[doubt] = next(stated, doubt.default)
    return answers


def _with(answers: Answers, totals: Array) -> Array:
    totals = totals.copy()
    for doubt, answer in answers.items():
        if answer != doubt.default:
            totals[doubt.rows] += doubt.points(answer) - doubt.points(doubt.default)
    return totals


def _best_fit(answers: Answers, free: Sequence[Doubt], totals: Array, recorded: Array) -> Answers:
    """One row can hold a code in every field, so each uniform reading is a start from which single answers change."""
    slack = points_slack(recorded)

    def misfit(wanted: Array, points: Array) -> Array:
        excess = np.nan_to_num(np.abs(points - wanted) - slack).clip(min=0)
        return (excess > 0) + excess / 1000

    def total_misfit(tried: Answers) -> float:
        return float(misfit(recorded, _with(tried, totals)).sum())

    def improved(start: Answers) -> Answers:
        tried = dict(start)
        points = _with(tried, totals)
        for _ in range(_MOST_PASSES):
            before = dict(tried)
            for doubt in free:
                rows = doubt.rows
                own = doubt.points(tried[doubt])
                others = points[rows] - own
                missing = partial(misfit, recorded[rows] - others)
                present = missing(own).sum()
                if not present:
                    continue
                answer = doubt.best(missing)
                if missing(doubt.points(answer)).sum() < present:
                    tried[doubt] = answer
                    points[rows] = others + doubt.points(answer)
            if tried == before:
                break
        return tried

    starts = [answers, *(answers | _stated(free, readings) for readings in product(CODE_READINGS, EDGE_READINGS))]
    best = answers
    for start in sorted(starts, key=total_misfit):
        best = min(improved(start), best, key=total_misfit)
        if not total_misfit(best):
            break
    return best


def _by_field(doubts: Iterable[Doubt]) -> Iterator[list[Doubt]]:
    """Those of one kind about one field."""
    groups: dict[tuple[str, str], list[Doubt]] = {}
    for doubt in doubts:
        kind = doubt.kind if isinstance(doubt, Choice) else "rounded"
        groups.setdefault((doubt.name, kind), []).append(doubt)
    yield from groups.values()


def _questions(unsettled: Sequence[Doubt], in_doubt: Flags) -> Iterator[str]:
    for group in _by_field(doubt for doubt in unsettled if in_doubt[doubt.rows].any()):
        first = group[0]
        count = sum(int(in_doubt[doubt.rows].sum()) for doubt in group)
        values = [doubt.shown for doubt in group[:8]]
        if isinstance(first, RoundedEdge):
            yield Text("scorecards.doubt.rounded", name=first.name, values=values, n=count)
        elif first.kind == "edge":
            yield Text("scorecards.doubt.edge", name=first.name, values=values, n=count)
        else:
            words = {
                CardReading.CODES_ARE_SPECIAL: Text("scorecards.code-reading.codes-are-special"),
                CardReading.CODES_ARE_MISSING: Text("scorecards.code-reading.codes-are-missing"),
                CardReading.CODES_ARE_NUMBERS: Text("scorecards.code-reading.codes-are-numbers"),
            }
            readings = [words[reading] for reading in first.stated]
            yield Text("scorecards.doubt.code", name=first.name, values=values, n=count, readings=readings)


def _by_scores(doubts: Iterable[Doubt], answers: Answers) -> Iterator[str]:
    for group in _by_field(doubts):
        first = group[0]
        if isinstance(first, Choice):
            yield Text("scorecards.by-scores", name=first.name, read=_given(group, answers))
        elif moved := [doubt.shown for doubt in group if answers[doubt] != doubt.default]:
            yield Text("scorecards.edges-moved", name=first.name, values=moved[:8])


def _harmless(unsettled: Iterable[Doubt], answers: Answers) -> Iterator[str]:
    for group in _by_field(unsettled):
        if isinstance(group[0], RoundedEdge):
            yield Text("scorecards.rounded", name=group[0].name)
        else:
            yield Text("scorecards.harmless", name=group[0].name, read=_given(group, answers))


def _given(choices: Sequence[Doubt], answers: Answers) -> list[str]:
    return [Text("scorecards.gets", value=choice.shown, points=answers[choice]) for choice in choices[:8]]
