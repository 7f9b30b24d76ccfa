"""Find how a lender's model wants its table, and check it against the past outcomes and the lender's own scores."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.layout import ForeignModel, Layout
from contest_core.models.foreign.readings import Change, Reading, readings
from contest_core.models.parity import compare
from contest_core.schema import Array, Flags
from contest_core.schema.cells import as_text
from contest_core.wording import Text

CHECKED_ROWS = 3000
_WEAK = 0.55
#: The gain in AUC at which another reading is worth a warning, and a refusal.
_BETTER = 0.01
_FAR_BETTER = 0.03


def fit_to(
    foreign: Foreign, dataset: Dataset, good_class: str | None, recorded: Array | None, notes: list[str]
) -> ForeignModel:
    """`good_class` is the model's own label for repayment, and `recorded` the lender's scores, where it gives them."""
    if len(foreign.classes) != 2:
        raise InputError(Text("models.not-two-classes", count=len(foreign.classes)))
    chosen = np.concatenate(dataset.split[::-1])[:CHECKED_ROWS]
    rows = dataset.rows[chosen]
    repaid = dataset.repaid[chosen]
    failures = list[str]()
    if foreign.caveat:
        notes.append(foreign.caveat)
    with warnings.catch_warnings(action="ignore"):
        tables = readings(foreign, dataset, notes)
        working = [found for tried in tables if (found := _working(tried, rows, recorded is not None, failures))]
        if not working:
            raise InputError(*notes, Text("models.cannot-score", cause=failures[0]))
        if recorded is None:
            reading = max(working, key=lambda reading: _skill(reading.model.score(rows), repaid))
            model = reading.model
            notes += [*reading.notes, *_doubts(reading, rows, repaid)]
        else:
            closest = [(*_closest(reading, dataset.rows, recorded), reading) for reading in working]
            miss, model, changes, reading = min(closest, key=lambda found: found[0])
            if miss:
                notes += reading.notes
            else:
                notes += [Text("models.was-given", change=change.label) for change in changes]
        model = _directed(model, dataset, good_class, _auc(_probabilities(model, rows), repaid), notes)
        return replace(model, columns=_columns(model, rows))


def _attempt(model: ForeignModel, rows: Array, failures: list[str]) -> Array | None:
    try:
        scores = model.score(rows)
    except InputError:
        raise
    except Exception as error:  # whatever the lender's model raises
        failures.append(f"{type(error).__name__}: {' '.join(str(error).split())[:300]}")
        return None
    if scores.shape == (len(rows),) and ((scores >= 0) & (scores <= 1)).all():
        return scores
    failures.insert(0, Text("models.no-probabilities"))
    return None


def _working(tried: list[Reading], rows: Array, checked: bool, failures: list[str]) -> Reading | None:
    """The first reading that the model accepts. A remote one counts only where scores will test it."""

    def changed(readings: list[Reading]) -> Iterator[Reading]:
        yield from readings
        for reading in readings:
            changes = (change for change in reading.whole if checked or change.doubt in ("open", "blind"))
            yield from (replace(reading, model=change.on(reading.model)) for change in changes)

    ordered = (found for coded in (False, True) for found in changed([r for r in tried if r.coded == coded]))
    return next((found for found in ordered if _attempt(found.model, rows, failures) is not None), None)


def _closest(reading: Reading, rows: Array, recorded: Array) -> tuple[float, ForeignModel, list[Change]]:
    """Make the change that brings the scores nearest to the recorded ones, until they match or none helps."""
    model = reading.model
    made = list[Change]()
    while True:
        if (scores := _attempt(model, rows, [])) is None:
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
    scores = _attempt(model, rows, [])
    if scores is None:
        return np.inf
    return float(compare(scores, recorded).excess.sum())


def _doubts(reading: Reading, rows: Array, repaid: Flags) -> Iterator[str]:
    """Without the lender's scores, say what the file leaves open. Refuse where the likeliest way is only a guess."""
    scores = reading.model.score(rows)
    found = list[tuple[float, int, Change]]()
    now = _skill(scores, repaid)
    for change in (change for change in reading.whole if change.doubt != "far"):
        other = _attempt(change.on(reading.model), rows, [])
        if other is not None and (moved := int(np.sum(np.abs(other - scores) > 1e-6))):
            if change.doubt == "blind":
                coded = dict.fromkeys(name for c in reading.single if c.doubt == "blind" for name in c.fields)
                raise InputError(Text("models.level-numbers-unknown", fields=list(coded)))
            # More rounds always fit the rows that they were trained on better.
            found.append((0 if change.foreign else _skill(other, repaid) - now, moved, change))
    for place, (gain, moved, change) in enumerate(sorted(found, key=lambda entry: -entry[0])):
        better = gain > _BETTER and place == 0
        facts = {"change": change.label, "moved": moved, "n": len(rows), "auc": now + gain, "now": now}
        doubt = Text("models.doubt-fits-better" if better else "models.doubt", **facts)
        settle = Text("models.settle")
        if gain > _FAR_BETTER:
            raise InputError(Text("common.sentences", parts=[doubt, settle]))
        if better or change.doubt == "open":
            yield Text("common.sentences", parts=[doubt, Text("models.assumed-not"), settle])


def _auc(scores: Array, repaid: Flags) -> float:
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(repaid, scores))


def _skill(scores: Array, repaid: Flags) -> float:
    """The AUC, whichever way the labels run."""
    return 0.5 + abs(_auc(scores, repaid) - 0.5)


def _probabilities(model: ForeignModel, rows: Array) -> Array:
    scores = model.score(rows)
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
        try:
            with warnings.catch_warnings(action="ignore"):
                found = model.score(np.where(np.arange(rows.shape[1]) == column, np.nan, rows[:5]))
        except Exception:  # whatever the lender's model raises
            return False
        return bool(((found >= 0) & (found <= 1)).all())

    unseen = [
        (at, field) for at, field in enumerate(model.schema.fields) if field.takes_blank and not field.may_be_blank
    ]
    return tuple(field.name for at, field in unseen if scores(at))
