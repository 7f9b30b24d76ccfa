"""Adding model versions, by training or by import."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from contest_core.datasets import Dataset, ModelSpec, built_in, load_dataset, review
from contest_core.datasets.holdout import read_holdout, with_holdout
from contest_core.datasets.lines import Line
from contest_core.datasets.recorded import NO_SCORES, with_scores
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.models import foreign_models, new_scorecards, own_scores, past_loans, policies
from contest_core.desk.models.foreign_models import CheckedModel
from contest_core.errors import InputError, unknown
from contest_core.models.copies import Copy
from contest_core.models.foreign import cloning, deciding, recipes
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.fitting import fit_to
from contest_core.models.foreign.given import given_panel
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.optbinning_cards import OptimalCard
from contest_core.models.process import Process, Recipe, mixed_process
from contest_core.models.scorecards import learning
from contest_core.models.scorecards.card import Card, CardReading
from contest_core.models.scorecards.outranking import as_the_card_reads
from contest_core.models.training import Progress, fit_once
from contest_core.schema import Array, parse_as
from contest_core.schema.fields import name_key
from contest_core.schema.policy import Policy
from contest_core.store import models, versions
from contest_core.wording import Text
from contest_core.workspace import packing, panels
from contest_core.workspace.deployment import HOLDOUT, Deployment


@dataclass(frozen=True)
class Order:
    """A model to add. Without `foreign`, Contest trains one."""

    foreign: Foreign | Card | None = None
    name: str | None = None
    #: A model's own threshold takes the place of the default, and must agree with any other.
    threshold: float = deciding.DEFAULT
    #: The imported model's own label for repayment.
    good_class: str | None = None
    #: The process that the lender declares.
    process: Mapping[str, Any] | None = None
    #: A table of applications with outcomes that the model never saw.
    holdout: list[Line] | None = None
    #: The column of the past applications with the scores that the imported model must reproduce.
    #: Without it, one named points or score is taken. `NO_SCORES` prevents that.
    scores: str | None = None
    #: The points at which a scorecard starts to approve.
    cutoff: float | None = None
    #: What the lender states where its scorecard's file does not.
    card_reading: frozenset[CardReading] = frozenset()
    #: Whether the model that Contest trains is a scorecard.
    scorecard: bool = False
    policy: Policy = Policy()  # noqa: RUF009
    product: str = ""
    #: How much lower than the model's a rival's AUC may be, in a process of Contest's or a declared one.
    tolerance: float | None = None
    #: Fitted models that vote in the place of Contest's rivals.
    rivals: tuple[Foreign, ...] = ()
    #: Or else how many Contest trains.
    rival_count: int | None = None
    #: What the lender states where its model's file does not: the values of `--reading`.
    reading: tuple[str, ...] = ()
    #: Whether a model that cannot be stored is of use, because the caller's process goes on.
    may_stay_in_memory: bool = False

    @property
    def stated(self) -> Stated:
        return Stated(self.good_class, self.reading)

    @property
    def in_points(self) -> bool:
        """Whether the imported model decides by points."""
        return isinstance(self.foreign, Card) or (isinstance(self.foreign, OptimalCard) and self.cutoff is not None)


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
    recipe = process.first(next(iter(process.families)))
    if order.process:
        _try_out(process, dataset)
    if order.foreign is None:
        shown = [field.name for field in dataset.schema.fields if field.use == "model"]
        if dataset.is_built_in:  # its fields are open to the paper's models, which see sex and nationality
            shown = [name for name in shown if name not in dataset.about.models["standard"].without]
        notes += review.on_inputs(dataset.about, shown)
        if order.scorecard:
            return _train_card(desk, dataset, order, shown, progress), notes
        spec = _spec(dataset, shown, order, summary=Text(f"versions.trained.{recipe.family}"))
        name = store(
            desk, order.name, spec, dataset, lambda new: {"model": new.fitting.fitted(process, recipe)}, progress
        )
        return name, notes
    if isinstance(order.foreign, Card):
        return _add_card(desk, dataset, order, order.foreign, recorded, process, notes, progress)
    if not order.process and isinstance(order.foreign, OptimalCard):
        process = learning.PROCESS
    checked = _checked(order.foreign, dataset, order, recorded, notes)
    return _add_foreign(desk, dataset, order, checked, recorded is not None, process, stated, notes, progress)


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
    spec = _spec(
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
        return _keep_in_memory(desk, order.name, spec, dataset, model, files), notes
    name = store(desk, order.name, spec, dataset, lambda _: files, progress)
    return name, [*notes, *_on_the_rivals(desk.workspace.deployment(name))]


def _with_usual_count(order: Order, own: cloning.LenderRecipe, notes: list[str]) -> Order:
    count = cloning.usual_count(own, panels.RIVALS)
    if order.rival_count or count == panels.RIVALS:
        return order
    notes.append(Text("versions.few-slow-rivals", count=count))
    return replace(order, rival_count=count)


def _train_card(desk: Desk, dataset: Dataset, order: Order, shown: list[str], progress: Progress | None) -> str:
    """Without a cut-off, it approves the points that stand for a chance above the threshold."""
    if order.cutoff is None and not 0 < order.threshold < 1:
        raise InputError(Text("scorecards.cutoff-needed"))
    if order.cutoff is not None and order.threshold != deciding.DEFAULT:
        raise InputError(Text("scorecards.threshold-with-card"))
    cutoff = float(np.floor(learning.SCALE.of(order.threshold)) + 1) if order.cutoff is None else order.cutoff
    about = {"summary": Text("versions.trained.card"), "rivals": "cards", "cutoff": cutoff}
    trial = Deployment("", _spec(dataset, shown, order, **about), dataset, desk.workspace.models)
    stored = trial.fitting.first_draw()
    points = learning.SCALE.of(packing.unpack_model(stored, trial.space).score(dataset.rows))
    order = replace(order, threshold=new_scorecards.threshold_for(learning.SCALE, cutoff, points))
    policies.check_band(order.policy, cutoff, points)
    spec = _spec(dataset, shown, order, **about)
    return store(desk, order.name, spec, dataset, lambda _: {"model": stored}, progress)


def _policy_left_behind(desk: Desk, order: Order) -> Iterator[str]:
    name = desk.workspace.active_for(order.product)
    version = desk.workspace.versions.get(name)
    if version and version.spec.policy != Policy() and order.policy == Policy():
        yield Text("versions.no-policy", name=name)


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
    spec = _spec(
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
    name = store(desk, order.name, spec, dataset, lambda _: files, progress)
    return name, [*notes, *_on_the_rivals(desk.workspace.deployment(name))]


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


@allowed(*STAFF)
def store(
    desk: Desk,
    name: str | None,
    spec: ModelSpec,
    dataset: Dataset,
    files: Callable[[Deployment], Mapping[str, models.Stored]],
    progress: Progress | None = None,
) -> str:
    workspace = desk.workspace
    name = versions.new_name(workspace.models, name, [*built_in().about.models, *workspace.in_memory])
    about = None if dataset.is_built_in else dataset.about.model_dump(mode="json")
    version = versions.Version(created=desk.clock(), spec=spec, about=about)
    with versions.adding(workspace.models / name, version) as folder:
        for part, stored in files(Deployment(name, spec, dataset, folder)).items():
            models.save(folder / f"{part}.npz", stored)
        if dataset.holdout:
            models.save(folder / HOLDOUT, models.Stored(dataset.holdout._asdict(), {}))
        new = Deployment(name, spec, dataset, folder, progress or workspace.on_progress)
        new.panels.train()
        with desk.database.writing() as connection:
            desk.log(connection, "model added", name, new.model.fingerprint)
    return name


def _spec(dataset: Dataset, shown: list[str], order: Order, **more: Any) -> ModelSpec:
    if not shown:
        raise InputError(Text("versions.no-fields"))
    if more.get("cutoff") is None:
        policies.check_band(order.policy, order.threshold)
    schema = dataset.schema
    known = schema.parts([*map(schema.column, shown), *order.policy.columns(schema)])
    unseen = [field for field in schema.fields if field.name not in shown]
    free = [field for field in unseen if not (field.formula or schema.column(field.name) in known)]
    evidence = [field.name for field in free if field.use != "record" and not field.protected]
    without = [field.name for field in unseen if field.name not in evidence]
    stated = {"threshold": order.threshold, "policy": order.policy, "product": " ".join(order.product.split())}
    return parse_as(
        ModelSpec, {"without": without, "evidence": evidence, "rival_count": order.rival_count} | stated | more
    )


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


def _keep_in_memory(
    desk: Desk,
    name: str | None,
    spec: ModelSpec,
    dataset: Dataset,
    model: ForeignModel,
    files: dict[str, models.Stored],
) -> str:
    """A model that holds code, and that no other process could import, serves this one only."""
    workspace = desk.workspace
    known = desk.workspace.in_memory
    name = versions.new_name(workspace.models, name or f"function-{len(known) + 1}", list(known))
    folder = tempfile.TemporaryDirectory(prefix="contest-")
    for part, stored in files.items():
        models.save(Path(folder.name, f"{part}.npz"), stored)
    added = known[name] = Deployment(name, spec, dataset, Path(folder.name), workspace.on_progress)
    vars(added).update(
        model=replace(model, fingerprint=files["model"].header["fingerprint"]), kept_until_collected=folder
    )
    return name
