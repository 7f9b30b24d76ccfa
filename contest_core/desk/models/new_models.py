"""Add a model version: check the order, and prepare the data and the process for it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from contest_core.datasets import Dataset, load_dataset, review
from contest_core.datasets.holdout import read_holdout, with_holdout
from contest_core.datasets.recorded import NO_SCORES, with_scores
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.models import foreign_models, imported_models, own_scores, past_loans, policies, trained_models
from contest_core.desk.models.orders import Order
from contest_core.errors import InputError, unknown
from contest_core.models.foreign import deciding, recipes
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.fitting import fit_to
from contest_core.models.process import Process, Recipe, mixed_process
from contest_core.models.scorecards.card import Card
from contest_core.models.scorecards.outranking import as_the_card_reads
from contest_core.models.training import Progress, fit_once
from contest_core.schema import Array, parse_as
from contest_core.schema.fields import name_key
from contest_core.schema.policy import Policy
from contest_core.wording import Text


@allowed("admin")
def add(desk: Desk, dataset: Dataset, order: Order, progress: Progress | None = None) -> tuple[str, list[str]]:
    """Add a version with its rivals, all or nothing. Gives its name, and what the lender should know."""
    desk.require_private()
    if order.scorecard and (order.foreign or order.process or order.tolerance is not None):
        raise InputError(Text("scorecards.train-or-bring"))
    if order.cutoff is not None and not (order.scorecard or order.in_points):
        raise InputError(Text("scorecards.cutoff-without-card"))
    if isinstance(order.foreign, Card) and order.good_class:
        raise InputError(Text("scorecards.threshold-with-card"))
    if order.in_points and order.threshold != deciding.DEFAULT:
        raise InputError(Text("scorecards.threshold-with-card"))
    if order.reading and not isinstance(order.foreign, Foreign):
        raise InputError(Text("models.reading-without-model"))
    if order.rivals and not isinstance(order.foreign, Foreign):
        raise InputError(Text("notebook.rivals-need-model"))
    if order.card_reading and not isinstance(order.foreign, Card):
        raise InputError(Text("scorecards.reading-without-card"))
    column, notes = scores_column(dataset, order, desk.workspace.data)
    dataset, outranked = as_the_model_reads(dataset, order, desk.workspace.data)
    try:
        name, more = _add_with_scores(desk, dataset, replace(order, scores=column), progress)
    except InputError as error:
        if column and not order.scores:
            raise InputError(*error.problems, Text("scorecards.taken-unasked", column=column)) from None
        raise
    if outranked:
        with suppress(InputError):
            latest, _ = as_the_model_reads(desk.workspace.described, order, desk.workspace.data)
            past_loans.describe(desk, latest.about.as_toml())
    return name, [*outranked, *notes, *more]


def scores_column(dataset: Dataset, order: Order, folder: Path) -> tuple[str | None, list[str]]:
    """The column that the ordered model is checked against, and what the lender should know."""
    if order.foreign is None or order.scores == NO_SCORES:
        return None, []
    if order.scores:
        return order.scores, []
    return own_scores.by_name(dataset, order.foreign, order.policy, order.stated, folder, in_points=order.in_points)


def as_the_model_reads(dataset: Dataset, order: Order, folder: Path) -> tuple[Dataset, list[str]]:
    if isinstance(order.foreign, Card):
        return as_the_card_reads(dataset, order.foreign, folder)
    if order.foreign:
        return foreign_models.with_its_categories(dataset, order.foreign, order.policy, folder)
    return dataset, []


def _add_with_scores(desk: Desk, dataset: Dataset, order: Order, progress: Progress | None) -> tuple[str, list[str]]:
    if not (order.foreign and order.scores):
        return _add(desk, dataset, order, None, progress)
    scored, recorded = with_scores(dataset, order.scores, desk.workspace.data)
    if isinstance(inputs := order.foreign.inputs, list) and name_key(order.scores) in map(name_key, inputs):
        if isinstance(order.foreign, Card):
            raise InputError(Text("versions.scores-are-input", column=scored.about.scores))
        try:  # a pipeline can name a column that it only drops
            fit_to(order.foreign, scored, order.stated, recorded, [])
        except InputError:
            raise InputError(Text("versions.scores-are-input", column=scored.about.scores)) from None
    name, notes = _add(desk, scored, order, recorded, progress)
    if scored.schema.names != dataset.schema.names:
        with suppress(InputError):  # as it is by now, since an admin can go on editing while the rivals train
            latest, _ = with_scores(desk.workspace.described, order.scores, desk.workspace.data)
            past_loans.describe(desk, latest.about.as_toml())
            notes.append(Text("versions.scores-no-field", column=scored.about.scores))
    return name, notes


def _add(
    desk: Desk, dataset: Dataset, order: Order, recorded: Array | None, progress: Progress | None
) -> tuple[str, list[str]]:
    dataset, notes = _as_it_needs(desk, dataset, order, recorded)
    notes += [*policies.check_rules(order.policy, dataset), *_policy_left_behind(desk, order)]
    if order.holdout:
        dataset = with_holdout(dataset, read_holdout(order.holdout, dataset, notes))
    if recorded is not None:  # a holdout's new rows come last
        recorded = np.pad(recorded, (0, len(dataset.rows) - len(recorded)), constant_values=np.nan)
    space = dataset.space(dataset.split[0])
    declared = dict(order.process or {})
    stated = None
    if "xgboost" in declared:
        stated = recipes.stated_settings(order.foreign, declared.pop("xgboost"))
    order = replace(order, process=declared)
    process = parse_as(Process, order.process, "process") if order.process else mixed_process(len(space.rows))
    if order.tolerance is not None:
        process = parse_as(Process, process.model_dump() | {"tolerance": order.tolerance})
    if order.process:
        _try_out(process, dataset)
    if order.foreign is None:
        name, more = trained_models.train(desk, dataset, order, process, progress)
    else:
        name, more = imported_models.add(desk, dataset, order, order.foreign, recorded, process, stated, progress)
    return name, [*notes, *more]


def _policy_left_behind(desk: Desk, order: Order) -> Iterator[str]:
    name = desk.workspace.active_for(order.product)
    version = desk.workspace.versions.get(name)
    if version and version.spec.policy != Policy() and order.policy == Policy():
        yield Text("versions.no-policy", name=name)


def _as_it_needs(desk: Desk, dataset: Dataset, order: Order, recorded: Array | None) -> tuple[Dataset, list[str]]:
    """The data with all that an imported model uses. A pipeline can name a column that it only drops."""
    if order.foreign is None:
        return dataset, []
    about, notes = review.unmerged(dataset.about, order.foreign.inputs)
    if notes:
        dataset = load_dataset(about.model_dump(), desk.workspace.data)
    wider, more = review.restored(about, order.foreign.inputs)
    if more and isinstance(order.foreign, Card):
        return load_dataset(wider.model_dump(), desk.workspace.data), notes + more
    if more and isinstance(order.foreign, Foreign):
        try:
            fit_to(order.foreign, dataset, order.stated, recorded, [])
        except InputError:
            return load_dataset(wider.model_dump(), desk.workspace.data), notes + more
    return dataset, notes


def _try_out(process: Process, dataset: Dataset) -> None:
    rows = dataset.split[0][:300]
    for family in process.families:
        if family in ("own", "card", "given"):
            raise unknown("kind", family, ["forest", "boosting", "logistic", "tree"])
        recipe: Recipe = process.first(family)
        try:
            fit_once(recipe, dataset.rows[rows], dataset.repaid[rows])
        except (TypeError, ValueError, RuntimeError) as error:
            raise InputError(Text("versions.process-fails", family=family, cause=str(error))) from None
