"""Check a lender's model against the schema, and the direction of its labels against the past outcomes."""

import re
import warnings
from dataclasses import replace

import numpy as np

from contest_core.datasets import Dataset
from contest_core.errors import InputError
from contest_core.models.foreign.formats import Foreign
from contest_core.models.foreign.layout import ForeignModel, layouts
from contest_core.schema import Array
from contest_core.schema.cells import as_text

CHECKED_ROWS = 3000
_WEAK = 0.55


def fit_to(foreign: Foreign, dataset: Dataset, good_class: str | None, notes: list[str]) -> ForeignModel:
    """`good_class` is the model's own label for repayment, where the lender states it."""
    from sklearn.metrics import roc_auc_score

    if len(foreign.classes) != 2:
        raise InputError(f"The model has {len(foreign.classes)} classes, and it must have two.")
    chosen = np.concatenate(dataset.split[::-1])[:CHECKED_ROWS]
    rows, repaid, failure = dataset.rows[chosen], dataset.repaid[chosen], None
    working: list[tuple[ForeignModel, float]] = []
    for layout in layouts(foreign, dataset.schema, notes):
        if layout.table in [model.layout.table for model, _ in working]:
            continue
        model = ForeignModel(foreign, layout, dataset.schema)
        try:
            with warnings.catch_warnings(action="ignore"):
                working.append((model, float(roc_auc_score(repaid, _probabilities(model, rows)))))
        except InputError:
            raise
        except Exception as error:  # whatever the lender's model raises
            failure = failure or f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
    if not working:
        raise InputError(*notes, f"The model cannot score the past applications. {failure}")
    model, auc = max(working, key=lambda pair: abs(pair[1] - 0.5))
    second_is_good = _second_is_good(foreign, dataset, good_class)
    if (auc := auc if second_is_good else 1 - auc) < 0.5:
        other = foreign.classes[not second_is_good]
        raise InputError(
            f"The model's labels run the wrong way: it scores those who repaid lower (AUC {auc:.2f}). Check the good "
            f"outcome. If the model's class {other} means repayment, say so with --model-good {other}."
        )
    if auc < _WEAK:
        notes.append(f"The model barely tells the outcomes apart (AUC {auc:.2f}). Is it the model for this data?")
    model = replace(model, layout=model.layout.model_copy(update={"second_is_good": second_is_good}))
    return replace(model, columns=_columns(model, rows))


def _probabilities(model: ForeignModel, rows: Array) -> Array:
    scores = model.score(rows)
    if scores.shape != (len(rows),) or not ((scores >= 0) & (scores <= 1)).all():
        raise InputError("The model must give one probability, from 0 to 1, for each row.")
    if not np.allclose(np.concatenate([model.score(rows[[at]]) for at in (2, 1, 0)]), scores[2::-1], atol=1e-6):
        raise InputError("The model scores a person differently alone than in a batch, so no score could be repeated.")
    return scores


def _second_is_good(foreign: Foreign, dataset: Dataset, stated: str | None) -> bool:
    def plain(label: object) -> str:
        return {"true": "1", "false": "0"}.get(text := re.sub(r"\.0+$", "", as_text(label)), text)

    classes, outcomes = list(map(plain, foreign.classes)), [plain(dataset.about.bad), plain(dataset.about.good)]
    if stated is not None:
        if plain(stated) not in classes:
            raise InputError(f"--model-good: the model's classes are {' and '.join(map(str, foreign.classes))}.")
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
