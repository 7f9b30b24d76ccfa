"""Never decide on a guess: stop where two plausible readings of a model decide a past application differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from contest_core.datasets import Dataset
from contest_core.datasets.dataset import Rows
from contest_core.errors import InputError
from contest_core.models.decision import approves
from contest_core.models.foreign import clues
from contest_core.models.foreign.attempts import attempt, skill
from contest_core.models.foreign.clues import Clue
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.readings import ALL_ROUNDS, AS_IS, BEST_ROUND, Change, Reading
from contest_core.models.foreign.spelling import Doubt
from contest_core.models.parity import compare
from contest_core.schema import Array, Flags
from contest_core.wording import Text

#: The gain in AUC from which the outcomes alone make a remote reading plausible.
_BETTER = 0.01
_MOST_NAMED = 3
_ON_ROUNDS = {ALL_ROUNDS, BEST_ROUND}


@dataclass(frozen=True)
class Stated:
    """What the lender says about its model, beside the file."""

    #: Its own label for repayment.
    good_class: str | None = None
    #: The values of `--reading`.
    readings: Sequence[str] = ()
    #: The scores at which the outcome changes. Without any, no doubt stops the import.
    lines: Sequence[float] = ()

    def settles(self, change: Change | None = None) -> bool:
        """Whoever states how the table was prepared has stated all of it. The rounds are a question of their own."""
        if change and change.foreign:
            return bool(_ON_ROUNDS & {*self.readings})
        return bool({*self.readings} - _ON_ROUNDS)


def as_stated(reading: Reading, stated: Stated) -> Reading:
    model = reading.model
    for change in sorted(reading.whole, key=lambda change: len(change.options)):
        if change.options and {*change.options} <= {*stated.readings}:
            model = change.on(model)
    return replace(reading, model=model)


def require_known(readings: Sequence[Reading], stated: Stated) -> None:
    """Refuse a stated reading that does not apply to this model and table, or that contradicts another."""
    changes = [change for reading in readings for change in (*reading.whole, *reading.single)]
    known = {AS_IS, *(option for change in changes for option in change.options)}
    if known & _ON_ROUNDS:
        known |= _ON_ROUNDS
    given = {*stated.readings}
    if strangers := sorted(given - known):
        raise InputError(Text("models.reading-unknown", name=strangers[0], known=sorted(known)))
    on_table = given - _ON_ROUNDS
    on_missing = {option for option in given if option.startswith("missing=")}
    if given >= _ON_ROUNDS or (AS_IS in given and len(on_table) > 1) or len(on_missing) > 1:
        raise InputError(Text("models.readings-clash", names=sorted(given)))


def require_level_numbers(reading: Reading, rows: Array) -> None:
    """Refuse a model that takes levels as numbers, if it matters which level has which."""
    if not reading.coded:
        return
    scores = reading.model.score(rows)
    for change in reading.whole:
        if change.doubt == "blind" and _moved(scores, attempt(change.on(reading.model), rows)):
            coded = dict.fromkeys(name for each in reading.single if each.doubt == "blind" for name in each.fields)
            raise InputError(Text("models.level-numbers-unknown", fields=list(coded)))


def settle(reading: Reading, dataset: Dataset, sample: Rows, recorded: Array | None, stated: Stated) -> list[str]:
    """Refuse, or say what stays open without changing a past decision. `sample` numbers the rows to look at first."""
    if not stated.lines:
        return []
    if reading.unfilled and recorded is None and not stated.settles():
        fault = Text("models.blank-word-unknown", fields=reading.unfilled)
        raise InputError(*reading.notes, _with_advice(fault, ()))
    model = reading.model
    changes = list(_plausible(reading, dataset, sample, recorded, stated))
    if not changes:
        return []
    scores = model.score(dataset.rows)
    notes = list[str]()
    faults = list[str]()
    for change in sorted(changes, key=lambda change: -get_args(Doubt).index(change.doubt)):
        other = attempt(change.on(model), dataset.rows)
        if other is None or (recorded is not None and compare(other, recorded).differing):
            continue
        flips = np.any([approves(scores, line) != approves(other, line) for line in stated.lines], axis=0)
        # A function is promised the table as it is written, so there is nothing to guess.
        if flips.any() and model.foreign.kind != "function":
            fault = Text("models.two-readings", change=change.label, differing=int(flips.sum()), n=len(scores))
            faults.append(_with_advice(fault, change.options, ALL_ROUNDS if change.foreign else AS_IS))
        elif recorded is None:
            doubt = Text("models.doubt", change=change.label, moved=_moved(scores, other), n=len(scores))
            notes.append(Text("common.sentences", parts=[doubt, Text("models.assumed-not"), Text("models.settle")]))
    if faults:
        raise InputError(*reading.notes, *faults[:_MOST_NAMED])
    return notes[:_MOST_NAMED]


def _with_advice(fault: Text, if_so: Sequence[str], if_not: str | None = None) -> Text:
    parts = [fault, Text("models.settle")]
    if if_so and if_not:
        stating = " ".join(f"--reading {option}" for option in if_so)
        parts.append(Text("models.state-either", stating=stating, names=list(if_so), other=if_not))
    else:
        parts.append(Text("models.state-as-is"))
    return Text("common.sentences", parts=parts)


def _plausible(
    reading: Reading, dataset: Dataset, sample: Rows, recorded: Array | None, stated: Stated
) -> Iterator[Change]:
    model = reading.model
    rows = dataset.rows[sample]
    scores = model.score(rows)
    unlikely = {"far", "blind"}
    if recorded is not None or model.foreign.kind == "function":
        unlikely.add("remote")
    for change in reading.whole:
        if change.doubt in unlikely or stated.settles(change):
            continue
        other = attempt(change.on(model), rows)
        if other is None or not _moved(scores, other):
            continue
        if change.doubt == "shown":
            yield change
            continue
        ranges = clues.by_ranges(model, change.on(model), rows)
        if shown := [name for name, clue in ranges.items() if clue is Clue.FOR]:
            yield change.only(shown)
        elif Clue.AGAINST not in ranges.values() and _stands(
            change, model, rows, scores, other, dataset.repaid[sample]
        ):
            yield change


def _stands(change: Change, model: ForeignModel, rows: Array, scores: Array, other: Array, repaid: Flags) -> bool:
    inside = clues.by_inside(model, change.on(model), rows)
    if inside is Clue.AGAINST:
        return False
    if change.doubt == "firm":
        return True
    outcomes = clues.by_outcomes(scores, other, repaid)
    if outcomes is Clue.AGAINST:
        return False
    fits_better = outcomes is Clue.FOR and skill(other, repaid) > skill(scores, repaid) + _BETTER
    return change.doubt == "open" or inside is Clue.FOR or fits_better


def _moved(scores: Array, other: Array | None) -> int:
    if other is None:
        return 0
    return int(np.sum(np.abs(other - scores) > 1e-6))
