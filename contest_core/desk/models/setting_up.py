"""From a table of past applications to an active model: `contest init` and `create_workspace`."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from contest_core.datasets import Dataset, review
from contest_core.datasets.history import read_history
from contest_core.datasets.proposal import Choices, propose
from contest_core.datasets.recorded import NO_SCORES, SCORE_NAMES, with_scores
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.models import model_versions, new_models, orders, past_loans
from contest_core.schema.fields import name_key
from contest_core.workspace.people import lines_from


@allowed("admin")
def set_up(
    desk: Desk,
    loans: Any,
    choices: Choices,
    order: orders.Order | None,
    *,
    dictionary: Any = None,
    derived: Sequence[str] = (),
    tell: Callable[[list[str]], object],
) -> tuple[Dataset, str | None]:
    """All or nothing. Gives the data set, and the name of the model if one was ordered.

    `loans` and `dictionary` are files or DataFrames. `tell` is given what the lender should know, as it comes up.
    """
    title = Path(loans).stem if isinstance(loans, str | os.PathLike) else "loans"
    if choices.scores == NO_SCORES:
        choices = choices.model_copy(update={"scores": None})
    if order and not order.scores and {name_key(name) for name in choices.keep}.intersection(SCORE_NAMES):
        order = replace(order, scores=NO_SCORES)
    proposal = propose(read_history(lines_from(loans)), title, choices)
    words = None if dictionary is None else lines_from(dictionary)

    def for_the_model(dataset: Dataset) -> Dataset:
        if order is None:
            return dataset
        folder = desk.workspace.data
        column, _ = new_models.scores_column(dataset, order, folder)
        if column and not order.scores:
            dataset, _ = with_scores(dataset, column, folder)
        dataset, notes = new_models.as_the_model_reads(dataset, order, folder)
        tell(notes)
        return dataset

    with past_loans.taking(desk, proposal, words, tell, derived, for_the_model) as dataset:
        tell(review.lines(dataset.about))
        if order is None:
            return dataset, None
        name, notes = new_models.add(desk, dataset, order)
        tell(notes)
        model_versions.activate(desk, name)
    return dataset, name
