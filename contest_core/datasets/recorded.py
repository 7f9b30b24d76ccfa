"""What a table tells about the lender's own model: the scores that it gave, and how it saw each level spelled."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from contest_core.datasets.dataset import Dataset, load_dataset, stored_columns
from contest_core.datasets.history import PastTable
from contest_core.errors import InputError, unknown
from contest_core.schema import Array, Field
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_FEWEST = 30
#: A column of one of these names is taken for the lender's own scores without being asked for.
SCORE_NAMES = ("points", "score")
#: In the place of a column's name, it says that no column is.
NO_SCORES = "none"


def written(history: PastTable, fields: Iterable[Field]) -> dict[str, dict[str, str]]:
    """For each field, the commonest spelling of a level that was tidied, and under "" that of a blank."""
    found: dict[str, dict[str, str]] = {}
    for field in (field for field in fields if field.levels):
        column = history[field.name]
        if column.numbers is not None:
            continue
        usual = dict[str, str]()
        tidied = column.spelled()
        for cell, _ in column.counts.most_common():
            usual.setdefault(tidied[cell] if tidied.get(cell) in field.codes else "", str(cell))
        if differing := {code: cell for code, cell in usual.items() if code != cell}:
            found[field.name] = differing
    return found


def with_scores(dataset: Dataset, column: str, folder: Path) -> tuple[Dataset, Array]:
    """The scores in a column, and the data set in which that column is no field. Its rows are in `folder`."""
    about = dataset.about
    path = folder / dataset.about.rows
    stored = stored_columns(path) if path.exists() else {}
    name = next((name for name in (*stored, *about.left_out) if name_key(name) == name_key(column)), None)
    if name is None:
        raise InputError(
            *unknown("column", column, stored or dataset.schema.names).problems, Text("tables.scores.missing")
        )
    if name not in stored:
        raise InputError(Text("tables.scores.not-stored", name=name))
    if name == about.target:
        raise InputError(Text("tables.scores.is-outcome", name=name))
    if name == about.identifier:
        raise InputError(Text("tables.scores.is-id", name=name))
    try:
        scores = np.array([float(cell or "nan") for cell in stored[name]])
    except ValueError:
        raise InputError(Text("tables.scores.not-numbers", name=name)) from None
    if np.isfinite(scores).sum() < _FEWEST:
        raise InputError(Text("tables.scores.too-few", name=name, fewest=_FEWEST))
    changes = {
        "scores": name,
        "fields": [field.model_dump() for field in about.fields if field.name != name],
        "headline": [shown for shown in about.headline if shown != name],
        "proposals": [proposed for proposed in about.proposals if proposed.column != name],
        "rules": [rule for rule in about.rules if rule.get("field") != name],
    }
    return load_dataset(about.model_dump() | changes, folder), scores
