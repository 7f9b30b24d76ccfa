"""Hold a scorecard against the data, and copy it into one small tree for each characteristic."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from contest_core.errors import InputError
from contest_core.models import CompiledModel
from contest_core.models.decision import Points
from contest_core.models.scorecards.card import MAX_CHARACTERISTICS, Card, CardReading
from contest_core.models.scorecards.ladder import Ladder
from contest_core.models.scorecards.settling import Terms, settle
from contest_core.models.scorecards.steps import Steps, as_model, in_points
from contest_core.schema import Array, Schema, Space
from contest_core.schema.fields import Unscored
from contest_core.wording import Text

# The most log-odds between the best and the worst card, so that a chance still tells the points.
_WIDEST = 24


class Reach(NamedTuple):
    """What a card can score."""

    #: The fields for which it has points for a blank.
    blanks: tuple[str, ...]
    #: For each field of numbers that has any, the values that it has no points for.
    unscored: dict[str, Unscored]


def compile_card(
    card: Card, training: Space, rows: Array, notes: list[str], terms: Terms | None = None
) -> tuple[CompiledModel, Reach]:
    """`rows` are all past applications."""
    terms = terms or Terms()
    schema = training.schema
    ladders = _ladders(card, schema, rows)
    columns = [schema.column(ladder.field.name) for ladder in ladders]
    if terms.recorded is None:
        _require_clarity(card, ladders, terms)
    totals = np.full(len(rows), card.base, dtype=float)
    for column, ladder in zip(columns, ladders, strict=True):
        totals += ladder.points_of(rows[:, column])
    answers = settle([doubt for ladder in ladders for doubt in ladder.doubts], totals, terms, notes)
    bound = []
    for column, ladder in zip(columns, ladders, strict=True):
        changed = [doubt for doubt in reversed(ladder.doubts) if answers[doubt] != doubt.default]
        runs = ladder.runs(stretch for doubt in changed for stretch in doubt.stretches(answers[doubt]))
        bound.append(Steps(column, runs, _for_a_blank(ladder, runs, terms)))
        notes += ladder.notes
    if terms.recorded is None and (idle := [ladder.field.name for ladder in ladders if ladder.has_idle_special]):
        notes.append(Text("scorecards.special-unknown", names=idle))
    notes += card.notes
    encoder, flat = in_points(bound, card.base)
    points = replace(flat, logistic=np.array([False])).score(encoder.transform(training.rows))[0]
    scale = _calibrated(points, training, sum(each.span for each in bound), terms)
    return as_model(schema, bound, card.base, scale), _reach(ladders)


def _ladders(card: Card, schema: Schema, rows: Array) -> list[Ladder]:
    if len(card.characteristics) > MAX_CHARACTERISTICS:
        raise InputError(Text("scorecards.too-many-fields", most=MAX_CHARACTERISTICS))
    ladders = list[Ladder]()
    problems = list[str]()
    for characteristic in card.characteristics:
        try:
            field = schema[characteristic.name]
            if not card.first_match and any(ladder.field is field for ladder in ladders):
                raise InputError(Text("scorecards.twice", name=field.name))
            ladders.append(Ladder(card, characteristic, field, rows[:, schema.column(field.name)]))
        except InputError as error:
            problems += error.problems
            if not schema.find(characteristic.name):
                problems.append(Text("scorecards.unknown-field", name=characteristic.name))
    if problems:
        raise InputError(*problems)
    if not ladders:
        raise InputError(Text("scorecards.empty"))
    return ladders


def _require_clarity(card: Card, ladders: list[Ladder], terms: Terms) -> None:
    """Without the lender's scores, nothing else would show these faults."""
    problems = [problem for ladder in ladders for problem in ladder.unless_checked]
    if card.transformed and CardReading.RAW_SCORE not in terms.readings:
        problems.append(Text("scorecards.doubt.transformed", name=card.transformed))
    if problems:
        raise InputError(*problems, Text("scorecards.settle"))


def _for_a_blank(ladder: Ladder, runs: list[tuple[float, float]], terms: Terms) -> float:
    """A record with a blank that has no points is refused. For a made-up one, no search may gain by a blank."""
    if ladder.blank is not None:
        return ladder.blank
    worst = max if terms.higher_is_riskier else min
    return worst(points for _, points in runs)


def _reach(ladders: list[Ladder]) -> Reach:
    lacking = {ladder.field.name for ladder in ladders if ladder.blank is None}
    blanks = dict.fromkeys(ladder.field.name for ladder in ladders if ladder.field.name not in lacking)
    unscored: dict[str, Unscored] = {}
    for ladder in ladders:
        field = ladder.field
        stretches = (*unscored.get(field.name, Unscored()).stretches, *ladder.unscored)
        blank = bool(field.formula) and field.name in lacking
        if stretches or blank:
            unscored[field.name] = Unscored(stretches=stretches, blank=blank)
    return Reach(tuple(blanks), unscored)


def _calibrated(totals: Array, training: Space, span: float, terms: Terms) -> Points:
    """The chance of repayment that points stood for among past borrowers, which is what rivals can be held against."""
    from sklearn.linear_model import LogisticRegression

    centre = totals.mean()
    spread = totals.std() or 1.0
    line = LogisticRegression().fit(((totals - centre) / spread)[:, None], training.repaid)
    sign = -1 if terms.higher_is_riskier else 1
    slope = sign * line.coef_.item() / spread
    if slope <= 0 or not totals.std():
        raise InputError(Text("scorecards.not-riskier" if terms.higher_is_riskier else "scorecards.wrong-way"))
    per_log_odds = sign * max(1 / slope, span / _WIDEST)
    return Points(even=float(centre - line.intercept_.item() * per_log_odds), per_log_odds=float(per_log_odds))
