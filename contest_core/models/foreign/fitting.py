"""Find how a lender's model wants its table, and check it against the past outcomes and the lender's own scores."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from contest_core.datasets import Dataset
from contest_core.datasets.dataset import Rows
from contest_core.errors import InputError
from contest_core.models.foreign import doubts
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.attempts import attempt, auc, skill, unscorable
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.layout import ForeignModel, Layout
from contest_core.models.foreign.readings import Change, Reading, readings
from contest_core.models.foreign.wrappers import Cutoff
from contest_core.models.parity import compare
from contest_core.schema import Array
from contest_core.schema.cells import as_text
from contest_core.wording import Text

CHECKED_ROWS = 3000
_WEAK = 0.55
_OF_EACH_RARE_VALUE = 5


def fit_to(
    foreign: Foreign, dataset: Dataset, stated: Stated, recorded: Array | None, notes: list[str]
) -> ForeignModel:
    """`recorded` are the lender's scores, where it gives them."""
    if len(foreign.classes) != 2:
        raise InputError(Text("models.not-two-classes", count=len(foreign.classes)))
    sample = _sample(dataset)
    rows = dataset.rows[sample]
    repaid = dataset.repaid[sample]
    if foreign.caveat:
        notes.append(foreign.caveat)
    with warnings.catch_warnings(action="ignore"):
        working = _working_readings(foreign, dataset, rows, stated, recorded is not None, notes)
        miss = 0.0
        if recorded is None:
            reading = max(working, key=lambda reading: skill(reading.model.score(rows), repaid))
            model = reading.model
            notes += reading.notes
            doubts.require_level_numbers(reading, rows)
        else:
            closest = [(*_closest(reading, dataset.rows, recorded), reading) for reading in working]
            miss, model, changes, reading = min(closest, key=lambda found: found[0])
            if miss:
                notes += reading.notes
            else:
                notes += [Text("models.was-given", change=change.label) for change in changes]
        model = _directed(model, dataset, stated.good_class, auc(_probabilities(model, rows), repaid), notes)
        if not miss:
            if foreign.cutoff and stated.lines:
                stated = replace(stated, lines=(_own_threshold(model, foreign.cutoff), *stated.lines[1:]))
            notes += doubts.settle(replace(reading, model=model), dataset, sample, recorded, stated)
        return replace(model, columns=_columns(model, rows))


def _own_threshold(model: ForeignModel, cutoff: Cutoff) -> float:
    return cutoff.chance if cutoff.position == model.layout.second_is_good else 1 - cutoff.chance


def _sample(dataset: Dataset) -> Rows:
    """The first rows, and in a large table also some with each level, code or blank, and with each field's ends."""
    chosen = [np.concatenate(dataset.split[::-1])[:CHECKED_ROWS]]
    for field, values in zip(dataset.schema.fields, dataset.rows.T, strict=True):
        numbers = field.numbers(values)
        kinds = [np.isnan(values), *(values == rare for rare in (*range(len(field.levels)), *field.kept_codes))]
        for among in (numbers, -numbers, np.where(numbers > 0, numbers, np.nan)):
            kinds.append(among == np.nanmin(among, initial=np.inf))
        chosen += [np.flatnonzero(kind)[:_OF_EACH_RARE_VALUE] for kind in kinds]
    return np.array(list(dict.fromkeys(np.concatenate(chosen).tolist())))


def _working_readings(
    foreign: Foreign, dataset: Dataset, rows: Array, stated: Stated, checked: bool, notes: list[str]
) -> list[Reading]:
    """For each code table, the first reading that the model accepts."""
    tables = list(readings(foreign, dataset, notes))
    if stated.lines:
        doubts.require_known([reading for tried in tables for reading in tried], stated)
    tables = [[doubts.as_stated(reading, stated) for reading in tried] for tried in tables]
    failures = list[str]()
    working = [found for tried in tables if (found := _working(tried, rows, checked, failures))]
    if not working:
        by_field = unscorable(tables[0][0].model, rows)
        raise InputError(*notes, Text("models.cannot-score", cause=failures[0]), *by_field)
    return working


def _working(tried: list[Reading], rows: Array, checked: bool, failures: list[str]) -> Reading | None:
    """The first reading that the model accepts. A remote one counts only where scores will test it."""

    def changed(readings: list[Reading]) -> Iterator[Reading]:
        yield from readings
        for reading in readings:
            changes = (change for change in reading.whole if checked or change.doubt not in ("far", "remote"))
            yield from (replace(reading, model=change.on(reading.model)) for change in changes)

    ordered = (found for coded in (False, True) for found in changed([r for r in tried if r.coded == coded]))
    return next((found for found in ordered if attempt(found.model, rows, failures) is not None), None)


def _closest(reading: Reading, rows: Array, recorded: Array) -> tuple[float, ForeignModel, list[Change]]:
    """Make the change that brings the scores nearest to the recorded ones, until they match or none helps."""
    model = reading.model
    made = list[Change]()
    while True:
        if (scores := attempt(model, rows)) is None:
            return np.inf, model, made
        if not (parity := compare(scores, recorded)).differing:
            return 0.0, model, made
        known = np.flatnonzero(~np.isnan(recorded))
        sample = np.union1d(known[:: 1 + len(known) // 400], parity.differing[:100])
        misses: dict[tuple[Layout, Foreign], tuple[float, Change]] = {}
        for change in (*reading.whole, *reading.single):
            other = change.on(model)
            if (other.layout, other.foreign) not in misses:
                misses[other.layout, other.foreign] = _miss(other, rows[sample], recorded[sample]), change
        best = min(misses.values(), key=lambda found: found[0])[1]
        if _miss(best.on(model), rows, recorded) > 0.99 * parity.excess.sum():
            return float(parity.excess.sum()), model, made
        model = best.on(model)
        made = [*made, best]


def _miss(model: ForeignModel, rows: Array, recorded: Array) -> float:
    scores = attempt(model, rows)
    if scores is None:
        return np.inf
    return float(compare(scores, recorded).excess.sum())


def _probabilities(model: ForeignModel, rows: Array) -> Array:
    scores = model.score(rows)
    if model.foreign.kind == "object" and np.isin(scores, (0, 1)).all():  # those are decisions
        raise InputError(Text("models.no-predict-proba", kind=type(model.foreign.model).__name__))
    if not np.allclose(np.concatenate([model.score(rows[[at]]) for at in (2, 1, 0)]), scores[2::-1], atol=1e-6):
        raise InputError(Text("models.depends-on-batch"))
    return scores


def _directed(model: ForeignModel, dataset: Dataset, stated: str | None, auc: float, notes: list[str]) -> ForeignModel:
    second_is_good = _second_is_good(model.foreign, dataset, stated)
    if not second_is_good:
        auc = 1 - auc
    if auc < 0.5:
        other = model.foreign.classes[not second_is_good]
        raise InputError(Text("models.labels-reversed", auc=auc, other=other))
    if auc < _WEAK:
        notes.append(Text("models.weak", auc=auc))
    return replace(model, layout=model.layout.model_copy(update={"second_is_good": second_is_good}))


def _second_is_good(foreign: Foreign, dataset: Dataset, stated: str | None) -> bool:
    def plain(label: object) -> str:
        text = re.sub(r"\.0+$", "", as_text(label))
        return {"true": "1", "false": "0"}.get(text, text)

    classes = list(map(plain, foreign.classes))
    outcomes = [plain(dataset.about.bad), plain(dataset.about.good)]
    if stated is not None:
        if plain(stated) not in classes:
            raise InputError(Text("models.unknown-class", classes=foreign.classes))
        return plain(stated) == classes[1]
    if foreign.kind == "function":
        return True
    if foreign.kind == "onnx":  # its columns follow the sorted labels, which the runtime does not show
        classes = sorted(outcomes)
    if sorted(classes) == sorted(outcomes):
        return classes[1] == outcomes[1]
    return classes[0] not in (outcomes[1], "good") or classes[1] == "1"


def _columns(model: ForeignModel, rows: Array) -> tuple[int, ...]:
    """All that it is given, except fields that are marked as not for the model and never move a score."""
    given = sorted({model.schema.column(column.field) for column in model.layout.columns})
    scores = model.score(rows)

    def matters(column: int) -> bool:
        shuffled = rows.copy()
        shuffled[:, column] = np.roll(rows[:, column], 1)
        return not np.array_equal(model.score(shuffled), scores)

    return tuple(column for column in given if model.schema.fields[column].use == "model" or matters(column))


def scorable_blanks(model: ForeignModel, rows: Array) -> tuple[str, ...]:
    def scores(column: int) -> bool:
        with warnings.catch_warnings(action="ignore"):
            return attempt(model, np.where(np.arange(rows.shape[1]) == column, np.nan, rows[:5])) is not None

    unseen = [
        (at, field) for at, field in enumerate(model.schema.fields) if field.takes_blank and not field.may_be_blank
    ]
    return tuple(field.name for at, field in unseen if scores(at))
