"""A model or scorecard that the lender brings, and the rivals that it gets."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from contest_core.datasets import Dataset, ModelSpec, review
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.models import foreign_models, keeping, new_scorecards
from contest_core.desk.models.foreign_models import CheckedModel
from contest_core.desk.models.orders import Order
from contest_core.errors import InputError
from contest_core.models.copies import Copy
from contest_core.models.foreign import cloning
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.given import given_panel
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.optbinning_cards import OptimalCard
from contest_core.models.process import Process
from contest_core.models.scorecards import learning
from contest_core.models.scorecards.card import Card
from contest_core.models.training import Progress
from contest_core.schema import Array
from contest_core.wording import Text
from contest_core.workspace import packing, panels
from contest_core.workspace.deployment import Deployment


@allowed("admin")
def add(
    desk: Desk,
    dataset: Dataset,
    order: Order,
    foreign: Foreign | Card,
    recorded: Array | None,
    process: Process,
    xgboost_settings: Mapping[str, Any] | None,
    progress: Progress | None,
) -> tuple[str, list[str]]:
    """`recorded` are the lender's own scores. Gives the version's name, and what the lender should know."""
    notes = list[str]()
    if isinstance(foreign, Card):
        return _add_card(desk, dataset, order, foreign, recorded, process, notes, progress)
    if not order.process and isinstance(foreign, OptimalCard):
        process = learning.PROCESS
    checked = _checked(foreign, dataset, order, recorded, notes)
    return _add_foreign(desk, dataset, order, checked, recorded is not None, process, xgboost_settings, notes, progress)


def _checked(
    foreign: Foreign, dataset: Dataset, order: Order, recorded: Array | None, notes: list[str]
) -> CheckedModel:
    terms: dict[str, Any] = {"stated": order.stated, "policy": order.policy, "recorded": recorded}
    if isinstance(foreign, OptimalCard) and order.cutoff is not None:
        return foreign_models.checked_points(foreign, dataset, notes, cutoff=order.cutoff, **terms)
    return foreign_models.checked_model(foreign, dataset, notes, threshold=order.threshold, **terms)


def _add_foreign(
    desk: Desk,
    dataset: Dataset,
    order: Order,
    checked: CheckedModel,
    reproduces_scores: bool,
    process: Process,
    xgboost_settings: Mapping[str, Any] | None,
    notes: list[str],
    progress: Progress | None,
) -> tuple[str, list[str]]:
    original, model, blanks, threshold = checked
    order = replace(order, threshold=threshold)
    space = dataset.space(dataset.split[0])
    files = {"model": packing.pack_model(model, space, process, process.first(next(iter(process.families))))}
    can_be_kept = not isinstance(model, ForeignModel) or bool(files["model"].file)
    if not (can_be_kept or order.may_stay_in_memory):
        raise InputError(Text("versions.cannot-be-kept"), Text("versions.how-to-keep"))
    cloned = None
    if xgboost_settings is not None or not order.process:
        cloned = _clonable(cloning.recipe_of(original, xgboost_settings), model, dataset, order, notes)
    if cloned:
        files["recipe"] = packing.pack_recipe(cloned)
    columns = model.columns
    if order.rivals:
        files["rivals"] = packing.pack_panel(given_panel(order.rivals, original, dataset, order.stated))
        columns = original.columns
        rivals = "given"
    elif cloned:
        order = _with_usual_count(order, cloned, notes)
        rivals = "recipe"
    elif order.process:
        rivals = "process"
    elif isinstance(original.foreign, OptimalCard):
        rivals = "cards"
    else:
        rivals = "stand_ins"
    spec = keeping.spec_of(
        dataset,
        [dataset.schema.names[column] for column in columns],
        order,
        summary=Text(f"versions.imported.{original.foreign.kind}"),
        imported=True,
        blanks=blanks,
        checked=reproduces_scores,
        rivals=rivals,
        cutoff=order.cutoff,
    )
    notes += [*foreign_models.what_it_gets(model), *_remarks(model, spec, dataset)]
    if isinstance(model, ForeignModel) and not can_be_kept:
        notes.append(Text("common.sentences", parts=[Text("versions.in-memory"), Text("versions.how-to-keep")]))
        return keeping.in_memory(desk, order.name, spec, dataset, model, files), notes
    name = keeping.store(desk, order.name, spec, dataset, lambda _: files, progress)
    return name, [*notes, *_on_the_rivals(desk.workspace.deployment(name))]


def _with_usual_count(order: Order, own: cloning.LenderRecipe, notes: list[str]) -> Order:
    count = cloning.usual_count(own, panels.RIVALS)
    if order.rival_count or count == panels.RIVALS:
        return order
    notes.append(Text("versions.few-slow-rivals", count=count))
    return replace(order, rival_count=count)


def _clonable(
    own: cloning.LenderRecipe | None, model: Copy | ForeignModel, dataset: Dataset, order: Order, notes: list[str]
) -> cloning.LenderRecipe | None:
    if not own:
        return None
    wanted = order.rival_count or cloning.usual_count(own, panels.RIVALS)
    count = cloning.affordable(model, wanted)
    if count < wanted:
        notes.append(Text("versions.few-rivals-fit", count=count))
    try:
        own.fit(dataset.rows[dataset.split[0][:2000]], dataset.repaid[dataset.split[0][:2000]])
        weighted = cloning.balanced(own, model, dataset.space(dataset.split[0]))
    except Exception as error:  # whatever the lender's recipe raises
        notes.append(Text("versions.recipe-untrainable", cause=" ".join(str(error).split())[:200]))
        return None
    if weighted:
        notes.append(Text("versions.balanced-weights"))
    if count >= min(wanted, cloning.FEWEST):
        return weighted or own
    return None


def _add_card(
    desk: Desk,
    dataset: Dataset,
    order: Order,
    card: Card,
    recorded: Array | None,
    process: Process,
    notes: list[str],
    progress: Progress | None,
) -> tuple[str, list[str]]:
    space = dataset.space(dataset.split[0])
    model, reach, threshold = new_scorecards.checked_card(
        card, dataset, notes, cutoff=order.cutoff, policy=order.policy, readings=order.card_reading, recorded=recorded
    )
    order = replace(order, threshold=threshold)
    about = {"summary": Text("versions.imported.scorecard"), "rivals": "process" if order.process else "cards"}
    if not order.process:
        process = learning.PROCESS
    used = [dataset.schema.names[column] for column in model.columns]
    spec = keeping.spec_of(
        dataset,
        used,
        order,
        imported=True,
        checked=recorded is not None,
        cutoff=order.cutoff,
        **reach._asdict(),
        **about,
    )
    notes += _remarks(model, spec, dataset)
    files = {"model": packing.pack_model(model, space, process, process.first(next(iter(process.families))))}
    name = keeping.store(desk, order.name, spec, dataset, lambda _: files, progress)
    return name, [*notes, *_on_the_rivals(desk.workspace.deployment(name))]


def _on_the_rivals(deployment: Deployment) -> list[str]:
    if not (why := deployment.others.unlike("rivals", deployment.spec.threshold)):
        return []
    parts = [Text("versions.rivals-unlike"), why]
    if not deployment.dataset.holdout:
        parts.append(Text("versions.holdout-advice"))
    return [Text("common.sentences", parts=parts)]


def _remarks(model: Copy | ForeignModel, spec: ModelSpec, dataset: Dataset) -> Iterator[str]:
    used = [dataset.schema.fields[column] for column in model.columns]
    if protected := [field.name for field in used if field.protected]:
        yield Text("versions.shown-protected", fields=protected)
    if spec.stand_ins:
        yield Text("versions.process-unknown")
    yield from review.on_inputs(dataset.about, [field.name for field in used])
