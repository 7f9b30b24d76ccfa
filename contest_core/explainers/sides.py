"""Whether a value that lowered a score is too high or too low."""

from typing import Literal

import numpy as np

from contest_core.explainers.subject import Subject

Side = Literal["high", "low"]
_OTHERS = 48


def side_of(subject: Subject, name: str) -> Side | None:
    """`high` if lower values of past borrowers would raise the score more than their higher ones would.

    As for the reason itself, they are tried in this record and in those borrowers' own. None if the value is no
    amount, or if neither would raise the score.
    """
    column = subject.schema.column(name)
    field = subject.schema.fields[column]
    own = field.numbers(subject.point[column])
    if not field.has_order or np.isnan(own):
        return None
    training = subject.space.rows
    comparable = np.flatnonzero(np.abs(field.numbers(training[:, column]) - own) > 0)
    if not len(comparable):
        return None
    by_value = comparable[np.argsort(training[comparable, column], kind="stable")]
    others = training[by_value[np.linspace(0, len(by_value) - 1, _OTHERS).astype(int)]]
    theirs = np.tile(others[:, column], 2)
    with_theirs = np.concatenate([subject.copies(_OTHERS), others])
    with_own = with_theirs.copy()
    with_theirs[:, column] = theirs
    with_own[:, column] = own
    # A card gives a derived field points of its own, so it is read apart from the formulas.
    model = subject.model.scorer if subject.decision.scale else subject.model
    after, before = model.score(np.concatenate([with_theirs, with_own])).reshape(2, -1)
    from_lower = (after - before)[theirs < own].sum()
    from_higher = (after - before)[theirs > own].sum()
    if max(from_lower, from_higher) <= 0:
        return None
    return "high" if from_lower > from_higher else "low"
