"""Which column of the past applications holds the scores that an imported model must reproduce."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from contest_core.datasets import Dataset
from contest_core.datasets.recorded import SCORE_NAMES, with_scores
from contest_core.errors import InputError
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.fitting import fit_to
from contest_core.models.scorecards.card import Card
from contest_core.schema.fields import name_key
from contest_core.schema.policy import Policy
from contest_core.wording import Text


def by_name(
    dataset: Dataset, model: Foreign | Card, policy: Policy, stated: Stated, folder: Path, *, in_points: bool
) -> tuple[str | None, list[str]]:
    """A column named points or score, unless it serves for something else. Also gives what the lender should know."""
    notes = list[str]()
    for name in SCORE_NAMES:
        try:
            scored, recorded = with_scores(dataset, name, folder)
            policy.columns(scored.schema)
        except InputError:  # there is none, or a rule or a formula needs it
            continue
        field = dataset.schema.find(name)
        if (field and field.use == "evidence") or _is_input(model, name, scored, stated):
            continue
        if in_points or 0 <= np.nanmin(recorded) <= np.nanmax(recorded) <= 1:
            return scored.about.scores, notes
        notes.append(Text("imports.scores-unchecked", column=scored.about.scores))
    return None, notes


def _is_input(model: Foreign | Card, name: str, without: Dataset, stated: Stated) -> bool:
    if isinstance(model, Card):
        return name in map(name_key, model.inputs)
    if isinstance(model.inputs, list) and name not in map(name_key, model.inputs):
        return False
    try:  # it does not name its inputs, or it is a pipeline that names a column only to drop it
        fit_to(model, without, replace(stated, lines=()), None, [])  # the column may be what settles a doubt
    except InputError:
        return True
    return False
