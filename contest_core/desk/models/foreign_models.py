"""A fitted model that is being added: how it is read, its copy as plain data, and the threshold that it decides by."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from contest_core.datasets import Dataset, load_dataset
from contest_core.desk.models import new_scorecards, policies
from contest_core.errors import InputError
from contest_core.models import CompiledModel
from contest_core.models.binned import BinnedModel
from contest_core.models.copies import Copy
from contest_core.models.decision import Points
from contest_core.models.foreign import deciding
from contest_core.models.foreign.adapters import Foreign
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.fitting import fit_to, scorable_blanks
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.foreign.optbinning_cards import OptimalCard, OptimalPoints
from contest_core.models.leaf_table import can_index
from contest_core.models.symmetric import SymmetricTrees
from contest_core.schema import Array
from contest_core.schema.policy import Policy
from contest_core.wording import Text
from contest_core.workspace import rewording


class CheckedModel(NamedTuple):
    original: ForeignModel
    #: Its copy, or the original where there can be none.
    model: Copy | ForeignModel
    #: The fields where it can score a blank, though no past application had one.
    blanks: tuple[str, ...]
    threshold: float


def with_its_categories(dataset: Dataset, foreign: Foreign, policy: Policy, folder: Path) -> tuple[Dataset, list[str]]:
    """The model outranks Contest's guess that a column of digits holds amounts. The rows are in `folder`."""
    if foreign.kind != "catboost" or dataset.is_built_in or not isinstance(foreign.inputs, list):
        return dataset, []
    schema = dataset.schema
    in_formulas = {schema.names[column] for column in schema.parts([*schema.formulas, *policy.columns(schema)])}
    texts = (
        schema.find(name) for name, form in zip(foreign.inputs, foreign.forms or (), strict=True) if form == "text"
    )
    names = [
        field.name for field in texts if field and not (field.levels or field.formula or field.name in in_formulas)
    ]
    if not names:
        return dataset, []
    data = dataset.about.model_dump()
    data["fields"] = [field | {"kind": "ordered"} if field["name"] in names else field for field in data["fields"]]
    data["proposals"] = [each for each in data["proposals"] if each["column"] not in names or not each["settings"]]
    about = load_dataset(data, folder).about
    about = about.model_copy(update={"rules": rewording.fitting(about.rules, about)})
    return load_dataset(about.model_dump(), folder), [Text("versions.now-levels", fields=names)]


def checked_model(
    foreign: Foreign,
    dataset: Dataset,
    notes: list[str],
    *,
    stated: Stated,
    threshold: float,
    policy: Policy,
    recorded: Array | None,
) -> CheckedModel:
    lines = (threshold, policy.refer.start) if policy.refer else (threshold,)
    original = fit_to(foreign, dataset, replace(stated, lines=lines), recorded, notes)
    model, blanks = _copied(original, dataset)
    scores = model.score(dataset.rows)
    if isinstance(foreign, OptimalCard):
        notes.append(Text("models.decides-by-chance"))
    deciding.check_scores(scores, recorded, dataset, notes)
    return CheckedModel(
        original, model, blanks, deciding.threshold_of(original, scores, dataset.rows, threshold, notes)
    )


def checked_points(
    card: OptimalCard,
    dataset: Dataset,
    notes: list[str],
    *,
    stated: Stated,
    cutoff: float,
    policy: Policy,
    recorded: Array | None,
) -> CheckedModel:
    """optbinning's card where its points decide. Rounded points can decide otherwise than its chances."""
    scale = _scale_of(fit_to(card, dataset, stated, None, []), dataset.rows)
    in_points = OptimalPoints(card.model, scale=scale)
    lines = (cutoff, policy.refer.start) if policy.refer else (cutoff,)
    chances = None if recorded is None else in_points.chances(recorded)
    stated = replace(stated, good_class="good", lines=[_just_short_of(line, in_points) for line in lines])
    original = fit_to(in_points, dataset, stated, chances, notes)
    model, blanks = _copied(original, dataset)
    if isinstance(model, ForeignModel):
        raise InputError(Text("models.points-unreadable"))
    points = scale.of(model.score(dataset.rows))
    threshold = new_scorecards.threshold_for(scale, cutoff, points)
    policies.check_band(policy, cutoff, points, higher_is_riskier=scale.higher_is_riskier)
    notes.append(new_scorecards.check_points(points, recorded, dataset))
    return CheckedModel(original, model, blanks, threshold)


def _just_short_of(points: float, card: OptimalPoints) -> float:
    """The chance above which a row reaches these points."""
    return card.chances(np.array(points)).item() - 1e-9


def _scale_of(card: ForeignModel, rows: Array) -> Points:
    """Its points are a straight line of its log-odds, but for rounding."""
    from scipy.special import logit

    points = card.foreign.model.score(card.layout.frame(card.schema, rows))
    per_log_odds, even = np.polyfit(logit(card.score(rows)), points, 1)
    return Points(float(even), float(per_log_odds))


def _copied(original: ForeignModel, dataset: Dataset) -> tuple[Copy | ForeignModel, tuple[str, ...]]:
    train = dataset.split[0]
    blanks = scorable_blanks(original, dataset.rows[train])
    copy = compile_model(original, dataset.taking_blanks(blanks).space(train), also=dataset.rows)
    return copy or original, blanks


def what_it_gets(model: Copy | ForeignModel) -> list[str]:
    """Whether Contest can prove anything about it, and what it needs to be opened again."""
    if isinstance(model, SymmetricTrees):
        return [Text("versions.proofs-on-numbers")]
    if isinstance(model, BinnedModel):
        return [Text("versions.copy-without-proofs")]
    if isinstance(model, CompiledModel):
        if model.trees and not can_index(model.flat, model.encoder, model.schema):
            return [Text("versions.too-large-for-proofs")]
        return [Text("versions.proofs")]
    if model.foreign.kind == "catboost":
        return [Text("versions.black-box"), Text("versions.needs-catboost")]
    return [Text("versions.black-box")]
