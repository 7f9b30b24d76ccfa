"""Rows with outcomes that the lender's model never saw. They take the place of the test rows."""

from dataclasses import replace

import numpy as np

from contest_core.datasets.applicants import read_people
from contest_core.datasets.dataset import Dataset, Holdout
from contest_core.datasets.lines import Line
from contest_core.errors import InputError
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_FEWEST = 15


def read_holdout(lines: list[Line], dataset: Dataset, notes: list[str]) -> Holdout:
    about = dataset.about
    try:
        people = read_people(lines, dataset.schema, [field.name for field in about.fields if not field.formula])
    except InputError as error:
        raise InputError(Text("tables.holdout.unreadable"), *error.problems) from None
    cells = next((cells for name, cells in people.others.items() if name_key(name) == name_key(about.target)), None)
    if cells is None:
        raise InputError(Text("tables.holdout.no-outcome", target=about.target))
    good, bad, *outcomes = (as_text(cell).removesuffix(".0") for cell in (about.good, about.bad, *cells))
    if strange := sorted(set(outcomes) - {good, bad}):
        raise InputError(
            Text("tables.holdout.other-outcome", target=about.target, good=about.good, bad=about.bad, found=strange[0])
        )
    repaid = np.array(outcomes) == good
    if min(repaid.sum(), (~repaid).sum()) < _FEWEST:
        raise InputError(Text("tables.holdout.too-few", fewest=_FEWEST))
    notes += people.skipped
    ids = people.ids if people.has_ids else [""] * len(people)
    return Holdout(people.rows, repaid, np.array(ids))


def with_holdout(dataset: Dataset, holdout: Holdout) -> Dataset:
    """All other past applications are training rows. One that is in the holdout too keeps its number, and is not."""
    past, held = (
        [(row + 0.0).tobytes() for row in np.column_stack([np.nan_to_num(part.rows, nan=np.inf), part.repaid])]
        for part in (dataset, holdout)
    )
    numbers: dict[bytes, list[int]] = {}
    for number, key in enumerate(past):
        numbers.setdefault(key, []).append(number)
    found = [numbers[key].pop() if numbers.get(key) else None for key in held]
    new = np.array([number is None for number in found])
    test = np.array([*(number for number in found if number is not None), *range(len(past), len(past) + new.sum())])
    training = np.setdiff1d(np.arange(len(past)), test)
    repaid = dataset.repaid[training]
    if min(repaid.sum(), (~repaid).sum()) < _FEWEST:
        raise InputError(Text("tables.holdout.too-many"))
    rng = np.random.RandomState(0)  # whose stream NumPy keeps fixed
    return replace(
        dataset,
        rows=np.concatenate([dataset.rows, holdout.rows[new]]),
        repaid=np.concatenate([dataset.repaid, holdout.repaid[new]]),
        split=(rng.permutation(training), rng.permutation(test)),
        ids=[*(dataset.ids or [""] * len(past)), *map(str, holdout.ids[new])],
        holdout=holdout,
    )
