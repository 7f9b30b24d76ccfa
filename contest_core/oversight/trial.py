"""Try the two grounds that bring new information, by taking information away from loans whose outcome is known.

Each draw hides a random half of the fields from the model and lets the refused offer them as evidence. It also plants
errors in records, and lets the refused correct them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import cycle
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from contest_core.errors import InputError
from contest_core.judging.evidence.control import Refused, Tried, pooled
from contest_core.judging.evidence.overruling import NEEDED_SHARE, RetrainedModels
from contest_core.models import DecisionModel, Outcome, Panel, Scorer, approves
from contest_core.models.decision import FunctionModel
from contest_core.models.training import Progress
from contest_core.schema import Array, Flags, Frozen, Schema, Space
from contest_core.wording import Text

#: The trial goes on until it would find a gain of this size, or has made all its rounds.
SOUGHT_GAIN = 0.05
ERROR_RATE = 0.25
ERRORS_IN_A_RECORD = 3
RETRAINED = 10
FOLDS = 5
_TESTS = 3
_FEWEST_ROUNDS = 2
_MOST_ROUNDS = 6
_MOST_TRAINING_ROWS = 3000
_MOST_LOANS = 50_000

Places = NDArray[np.intp]


class Trial(Frozen):
    day: date | None = None
    loans: int
    training_rows: int
    draws: int
    fields: int
    held_back: int
    #: Whether the models were made by the lender's recipe, and not by one that stands in for it.
    own_recipe: bool = True
    #: For `overruling` and `correction`.
    lines: tuple[Tried, ...]
    #: The part of `overruling` that an assessment's own, stricter test of evidence would find.
    measured: Tried | None = None


class Lender(Protocol):
    """How the lender makes its models, and decides with them."""

    def fit(self, training: Space) -> Scorer: ...

    def equals(self, training: Space, size: int) -> Panel: ...

    def deciding(self, scorer: Scorer) -> DecisionModel: ...


@dataclass(frozen=True, eq=False)
class Fold:
    """Loans to judge, and the other loans that the models learn from."""

    lender: Lender
    training: Space
    judged: Space
    #: A number for each judged loan.
    people: Places

    @cached_property
    def model(self) -> DecisionModel:
        return self.lender.deciding(self.lender.fit(self.training))

    @cached_property
    def retrained(self) -> Panel:
        return self.lender.equals(self.training, RETRAINED)


def cross_fitted(lender: Lender, loans: Space, rng: np.random.Generator) -> list[Fold]:
    """Each fifth of the loans, with models that learn from the rest."""
    parts = np.array_split(rng.permutation(len(loans.rows)), FOLDS)
    folds = []
    for at, part in enumerate(parts):
        others = np.concatenate(parts[:at] + parts[at + 1 :])
        training = _among(loans, rng.permutation(others)[:_MOST_TRAINING_ROWS])
        folds.append(_fold(lender, training, loans, part[: _MOST_LOANS // FOLDS]))
    return folds


def on_later_loans(lender: Lender, past: Space, later: Space, rng: np.random.Generator) -> list[Fold]:
    training = _among(past, rng.permutation(len(past.rows))[:_MOST_TRAINING_ROWS])
    return [_fold(lender, training, later, rng.permutation(len(later.rows))[:_MOST_LOANS])]


def _among(loans: Space, places: Places) -> Space:
    return Space(loans.schema, loans.rows[places], loans.repaid[places])


def _fold(lender: Lender, training: Space, loans: Space, places: Places) -> Fold:
    """A loan with a level or a blank that training lacks is left out, since a lender's recipe may refuse it."""
    has_levels = [bool(field.levels) for field in loans.schema.fields]
    seen, asked = (np.where(np.isnan(rows), -1, rows * has_levels) for rows in (training.rows, loans.rows[places]))
    known = np.all([np.isin(theirs, ours) for theirs, ours in zip(asked.T, seen.T, strict=True)], axis=0)
    return Fold(lender, training, _among(loans, places[known]), places[known])


def run(folds: Sequence[Fold], rng: np.random.Generator, progress: Progress | None = None) -> Trial:
    """It stops for the width of its intervals, and never for what it has found, so stopping makes no false finding."""
    schema = folds[0].training.schema
    columns = np.array(schema.parts(folds[0].model.scorer.columns))
    if len(columns) < 2:
        raise InputError(Text("validation.trial.one-field"))
    evidence: list[Refused] = []
    measured: list[Refused] = []
    corrections: list[Refused] = []
    in_turn = cycle(folds)
    for rounds in range(1, _MOST_ROUNDS + 1):
        for _ in range(FOLDS):
            fold = next(in_turn)
            held_back = rng.permutation(columns)[: len(columns) // 2]
            refusals, passed = holding_back(fold, held_back)
            evidence.append(refusals)
            measured.append(refusals._replace(picked=passed))
            corrections.append(planting_errors(fold, with_errors(fold.judged, columns, rng)))
            if progress:
                progress(len(evidence), FOLDS * _MOST_ROUNDS)
        lines = [pooled("overruling", evidence, _TESTS), pooled("correction", corrections, _TESTS)]
        if rounds >= _FEWEST_ROUNDS and all((line.detectable or 1) <= SOUGHT_GAIN for line in lines):
            break
    if progress:
        progress(len(evidence), len(evidence))
    return Trial(
        loans=sum(len(fold.people) for fold in folds),
        training_rows=len(folds[0].training.rows),
        draws=len(evidence),
        fields=len(columns),
        held_back=len(columns) // 2,
        lines=tuple(line.model_copy(update={"trial": True}) for line in lines),
        measured=pooled("measured", measured, _TESTS),
    )


def holding_back(fold: Fold, held_back: Places) -> tuple[Refused, Flags]:
    """The refusals of a model that never saw these columns. It picks those that models which did see them approve.

    An assessment also asks that those models refuse with the columns averaged out. The flags say who passes that too.
    """
    schema = fold.training.schema
    hide = _hiding(schema, fold.training.rows, held_back)
    blind = fold.lender.fit(replace(fold.training, rows=hide(fold.training.rows)))
    model = fold.lender.deciding(FunctionModel(lambda rows: blind.score(hide(rows)), blind.columns))
    places, scores = _refused_by_score(model, fold.judged.rows)
    names = [schema.names[column] for column in held_back]
    rows = fold.judged.rows[places]
    picked = approves(fold.retrained.scores(rows), model.threshold).mean(axis=0) >= NEEDED_SHARE
    passed = picked.copy()
    retrained = RetrainedModels(fold.retrained, fold.training, names)
    passed[picked] = retrained.would_overturn(rows[picked], names, model.threshold)
    return Refused(fold.people[places], scores, fold.judged.repaid[places], picked), passed


def with_errors(loans: Space, columns: Places, rng: np.random.Generator) -> Array:
    """The records, of which some hold a few entries from another person's file."""
    rows = loans.rows.copy()
    for at in np.flatnonzero(rng.random(len(rows)) < ERROR_RATE):
        wrong = rng.permutation(columns)[:ERRORS_IN_A_RECORD]
        rows[at, wrong] = loans.rows[rng.integers(len(rows)), wrong]
    return loans.schema.derived(rows)


def planting_errors(fold: Fold, recorded: Array) -> Refused:
    """The refusals of the `recorded` rows, and those that the true record would not have met."""
    places, scores = _refused_by_score(fold.model, recorded)
    corrected = fold.model.decisions(fold.judged.rows[places])
    overturned = np.array([decision.outcome is not Outcome.REFUSED for decision in corrected], bool)
    return Refused(fold.people[places], scores, fold.judged.repaid[places], overturned)


def _refused_by_score(model: DecisionModel, rows: Array) -> tuple[Places, Array]:
    decisions = model.decisions(rows)
    places = np.flatnonzero([made.outcome is Outcome.REFUSED and not made.rules for made in decisions])
    return places, np.array([decisions[at].probability_good for at in places])


def _hiding(schema: Schema, training: Array, held_back: Places) -> Callable[[Array], Array]:
    """Gives everybody the same value in these columns and in all that are derived from them. Any recipe takes that."""
    hidden = [column for column in range(len(schema.fields)) if set(schema.parts([column])) & set(held_back)]
    first_filled = np.argmax(~np.isnan(training[:, hidden]), axis=0)
    same = training[first_filled, hidden]

    def hide(rows: Array) -> Array:
        rows = rows.copy()
        rows[:, hidden] = same
        return rows

    return hide
