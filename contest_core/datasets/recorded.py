"""What a table tells about the lender's own model: the scores that it gave, and how it saw each level spelled."""

import csv
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from contest_core.datasets.dataset import Dataset, load_dataset
from contest_core.datasets.history import History
from contest_core.errors import InputError, unknown
from contest_core.schema import Array, Field
from contest_core.schema.fields import name_key

_FEWEST = 30


def written(history: History, fields: Iterable[Field]) -> dict[str, dict[str, str]]:
    """For each field, the commonest spelling of a level that was tidied, and under "" that of a blank."""
    found: dict[str, dict[str, str]] = {}
    for field in (field for field in fields if field.levels):
        column, usual = history[field.name], dict[str, str]()
        tidied = column.spelled()
        for cell, _ in column.counts.most_common() if column.numbers is None else ():
            usual.setdefault(tidied[cell] if tidied.get(cell) in field.codes else "", str(cell))
        if differing := {code: cell for code, cell in usual.items() if code != cell}:
            found[field.name] = differing
    return found


def with_scores(dataset: Dataset, column: str, folder: Path) -> tuple[Dataset, Array]:
    """The scores in a column, and the data set in which that column is no field. Its rows are in `folder`."""
    about, stored = dataset.about, dict[str, list[str]]()
    if (folder / about.rows).exists():
        with (folder / about.rows).open(encoding="utf-8", newline="") as file:
            stored = {name: cells for name, *cells in zip(*csv.reader(file), strict=True)}
    name = next((name for name in (*stored, *about.left_out) if name_key(name) == name_key(column)), None)
    if name is None:
        raise InputError(
            *unknown("column", column, stored or dataset.schema.names).problems,
            "Add your scores to the table of past applications, bring it again, and name them with --scores COLUMN.",
        )
    if name not in stored:
        raise InputError(
            f"{name} was left out when the table was read, so it is not stored. Bring the table again, and name that "
            "column with --scores COLUMN."
        )
    if name in (about.target, about.identifier):
        raise InputError(f"{name} is the {'outcome' if name == about.target else 'id'}, and holds no scores.")
    try:
        scores = np.array([float(cell or "nan") for cell in stored[name]])
    except ValueError:
        raise InputError(f"{name} must hold the model's scores as numbers.") from None
    if np.isfinite(scores).sum() < _FEWEST:
        raise InputError(f"{name} must hold a score in at least {_FEWEST} rows.")
    changes = {
        "scores": name,
        "fields": [field.model_dump() for field in about.fields if field.name != name],
        "headline": [shown for shown in about.headline if shown != name],
        "proposals": [proposed for proposed in about.proposals if proposed.column != name],
        "rules": [rule for rule in about.rules if rule.get("field") != name],
    }
    return load_dataset(about.model_dump() | changes, folder), scores
