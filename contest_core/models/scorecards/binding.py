"""Hold a scorecard against the data, and copy it into one small tree for each characteristic."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from contest_core.errors import InputError
from contest_core.models import CompiledModel
from contest_core.models.decision import Points
from contest_core.models.scorecards.card import REST, Bin, Card, Characteristic
from contest_core.models.scorecards.steps import BELOW_ALL, Steps, as_model, in_points
from contest_core.schema import Array, Field, Space, Value
from contest_core.wording import Text

# The most log-odds between the best and the worst card, so that a chance still tells the points.
_WIDEST = 24


class _Bound:
    """One characteristic's points for every value of its field."""

    def __init__(self, card: Card, characteristic: Characteristic, field: Field, past: Array, notes: list[str]) -> None:
        self._card = card
        self._field = field
        self._tests = [(each, each.test(field)) for each in characteristic.bins]
        needs_blank = bool(np.isnan(past).any()) if field.formula else field.may_be_blank
        self.blank = self._of_blank(needed=needs_blank)
        #: Each run of values by its upper end, with its points.
        self.runs = self._of_levels() if field.levels else self._of_numbers(past, notes)
        if field.formula and self.blank is None:
            self.blank = min(points for _, points in self.runs)
            notes.append(Text("scorecards.derived-blank", name=field.name))

    def _bin(self, value: Value, *, possible: bool = True) -> Bin | None:
        holding = [(each, test.rank) for each, test in self._tests if test.holds(value)]
        first = [each for each, rank in holding if rank == min(rank for _, rank in holding)]
        if first[1:] and possible and not self._card.first_match:
            shown = self._field.show(value)
            raise InputError(
                Text("scorecards.overlap", name=self._field.name, bins=[b.text for b in first], value=shown)
            )
        return first[0] if first else None

    def _of_blank(self, *, needed: bool) -> float | None:
        """The table's codes for an unknown value are read as one blank, so they must all get the same points."""
        field = self._field
        coded = [self._bin(code) for code in field.special_codes]
        found = [each.points for each in (self._bin(None), *coded) if each]
        if len(set(found)) > 1 or (any(coded) and not all(coded)):
            raise InputError(
                Text("scorecards.codes-differ", name=field.name, codes=list(map(field.decode, field.special_codes)))
            )
        if needed and not found:
            raise InputError(Text("scorecards.no-blank", name=field.name))
        return found[0] if found else None

    def _of_levels(self) -> list[tuple[float, float]]:
        has_rest = self._card.first_match or any(test.rank == REST for _, test in self._tests)
        stray = [each.text for each, test in self._tests if test.stray]
        if has_rest and stray:  # the rest would hide a typo
            raise InputError(
                Text("scorecards.stray", name=self._field.name, bin=stray[0], levels=self._field.codes[:12])
            )
        bins = {code: self._bin(code) for code in self._field.codes}
        if lacking := [code for code, found in bins.items() if not found]:
            raise InputError(Text("scorecards.no-level", name=self._field.name, levels=lacking[:10]))
        return [(place + 0.5, found.points) for place, found in enumerate(bins.values()) if found]

    def _of_numbers(self, past: Array, notes: list[str]) -> list[tuple[float, float]]:
        """The line is cut into each edge and the stretches between. A piece that holds no legal value needs no bin."""
        field = self._field
        edges = sorted({edge for _, test in self._tests for edge in test.edges})
        pieces = []
        for low, high in pairwise([BELOW_ALL, *edges, -BELOW_ALL]):
            pieces += [(math.nextafter(low, math.inf), math.nextafter(high, -math.inf)), (high, high)]
        runs = []
        bare = []
        for low, high in pieces:
            met = past[(past >= low) & (past <= high)]
            legal = field.grid(low, high, 1)
            example = next(iter([*met[:1], *legal]), None)
            if found := self._bin(float(low if example is None else example), possible=example is not None):
                runs.append((high, found.points))
            elif example is not None:
                bare.append((float(example), bool(len(met)), len(runs)))
        for example, occurs, place in bare:
            if occurs or 0 < place < len(runs):
                raise InputError(Text("scorecards.gap", name=field.name, value=field.show(example)))
        if not runs:
            raise InputError(Text("scorecards.gap", name=field.name, value=field.show(field.minimum)))
        ends, points = np.array(runs).T
        reached = np.unique(points[np.searchsorted(ends[:-1], past[~np.isnan(past)])])
        if len(reached) == 1 < len(np.unique(points)):
            lowest, highest = (field.show(float(end)) for end in (np.nanmin(past), np.nanmax(past)))
            raise InputError(Text("scorecards.one-bin", name=field.name, low=lowest, high=highest))
        if bare:
            notes.append(Text("scorecards.ends", name=field.name))
        if field.decimals > 2 and any(e != round(e) for e in edges) and all(e == round(e, 2) for e in edges):
            notes.append(Text("scorecards.rounded", name=field.name))
        return [run for run, after in pairwise([*runs, (0, math.nan)]) if run[1] != after[1]]


def compile_card(card: Card, training: Space, rows: Array, notes: list[str]) -> tuple[CompiledModel, tuple[str, ...]]:
    """Also gives the fields for which it has points for a blank. `rows` are all past applications."""
    schema = training.schema
    steps = list[tuple[int, _Bound]]()
    problems = list[str]()
    for characteristic in card.characteristics:
        try:
            field = schema[characteristic.name]
            column = schema.column(characteristic.name)
            if not card.first_match and column in dict(steps):
                raise InputError(Text("scorecards.twice", name=field.name))
            steps.append((column, _Bound(card, characteristic, field, rows[:, column], notes)))
        except InputError as error:
            problems += error.problems
            if not schema.find(characteristic.name):
                problems.append(Text("scorecards.unknown-field", name=characteristic.name))
    if problems or not steps:
        raise InputError(*problems or [Text("scorecards.empty")])
    bound = [Steps(column, each.runs, each.runs[0][1] if each.blank is None else each.blank) for column, each in steps]
    encoder, flat = in_points(bound, card.base)
    totals = replace(flat, logistic=np.array([False])).score(encoder.transform(training.rows))[0]
    scale = _calibrated(totals, training, sum(each.span for each in bound))
    lacking = {column for column, each in steps if each.blank is None}
    notes += card.notes
    blanks = tuple(schema.names[column] for column in encoder.columns if column not in lacking)
    return as_model(schema, bound, card.base, scale), blanks


def _calibrated(totals: Array, training: Space, span: float) -> Points:
    """The chance of repayment that points stood for among past borrowers, which is what rivals can be held against."""
    from sklearn.linear_model import LogisticRegression

    centre = totals.mean()
    spread = totals.std() or 1.0
    line = LogisticRegression().fit(((totals - centre) / spread)[:, None], training.repaid)
    if (slope := line.coef_.item() / spread) <= 0 or not totals.std():
        raise InputError(Text("scorecards.wrong-way"))
    per_log_odds = max(1 / slope, span / _WIDEST)
    return Points(even=float(centre - line.intercept_.item() * per_log_odds), per_log_odds=float(per_log_odds))
