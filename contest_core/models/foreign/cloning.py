"""Train an imported model's own recipe again. Its rivals differ from it by their seed, or else by their rows."""

import pickle
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models import Scorer
from contest_core.models.copies import Copy, arrays_of, panel_of, whole_rows
from contest_core.models.foreign import catboost_models
from contest_core.models.foreign.adapters import Estimator
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.given import GivenRivals
from contest_core.models.foreign.layout import ForeignModel, Layout
from contest_core.models.foreign.recipes import lightgbm_estimator, xgboost_estimator
from contest_core.models.foreign.skops_files import from_skops, to_skops
from contest_core.models.panel import Panel
from contest_core.models.process import Process
from contest_core.models.resampling import Refits, lacks_randomness
from contest_core.models.training import Progress, one_thread, select_refits
from contest_core.schema import Array, Flags, Schema, Space
from contest_core.wording import Text

#: Rivals of a large model are fewer, so that together they fit in memory. Too few give way to stand-ins.
FEWEST = 25
_MOST_BYTES = 400_000_000
_CATBOOST_TREES = 20_000
_COMPARED = 20_000


@dataclass(frozen=True, eq=False)
class LenderRecipe:
    #: Not fitted.
    estimator: Any
    classes: list[Any]
    layout: Layout
    schema: Schema

    def fit(self, rows: Array, repaid: Flags, seed: int | None = None) -> ForeignModel:
        from sklearn.base import clone

        estimator = clone(self.estimator)
        settings = {"n_jobs": 1}
        if seed is not None:
            settings["random_state"] = seed
        for path in estimator.get_params():
            name = path.split("__")[-1]
            if name in settings:
                estimator.set_params(**{path: settings[name]})
        labels = np.array(self.classes)[(repaid == self.layout.second_is_good).astype(int)]
        with one_thread(), warnings.catch_warnings(action="ignore"):
            estimator.fit(self.layout.frame(self.schema, rows), labels)
        return ForeignModel(Estimator(estimator), self.layout, self.schema)


class CatBoostRecipe(LenderRecipe):
    """`estimator` is a mapping of settings."""

    def fit(self, rows: Array, repaid: Flags, seed: int | None = None) -> ForeignModel:
        try:
            from catboost import CatBoostClassifier
        except ModuleNotFoundError as error:
            raise InputError(Text("models.library-missing", library=error.name)) from None

        table = catboost_models.as_texts(self.layout.frame(self.schema, rows), self.estimator["cat_features"])
        model = CatBoostClassifier(**self.estimator, **catboost_models.QUIET, random_seed=seed)
        model.fit(table, (repaid == self.layout.second_is_good).astype(int))
        return ForeignModel(catboost_models.CatBoost(model), self.layout, self.schema)


def recipe_of(model: ForeignModel, stated: Mapping[str, Any] | None = None) -> LenderRecipe | None:
    """An ONNX file or a function does not say how it was trained. `stated` are an XGBoost file's settings."""
    from sklearn.base import clone

    foreign = model.foreign
    if foreign.kind == "catboost":
        return CatBoostRecipe(catboost_models.settings_of(foreign.model), foreign.classes, model.layout, model.schema)
    if foreign.kind not in ("skops", "lightgbm", "xgboost"):
        return None
    readers: dict[str, Any] = {"lightgbm": lightgbm_estimator, "xgboost": partial(xgboost_estimator, stated=stated)}
    try:
        estimator = foreign.model
        if foreign.kind in readers:
            estimator = readers[foreign.kind](foreign.model)
        estimator = clone(estimator)
        to_skops(estimator)
    except Exception:  # it holds code, or cannot be made anew from its settings
        return None
    return LenderRecipe(estimator, foreign.classes, model.layout, model.schema)


def balanced(own: LenderRecipe, model: Scorer, space: Space) -> LenderRecipe | None:
    """The recipe with balanced class weights, if that scores more like the model. A file may not record weights."""
    from sklearn.base import clone

    if isinstance(own, CatBoostRecipe):  # its file records them
        return None
    names = [name for name, value in own.estimator.get_params().items() if name.endswith("class_weight") and not value]
    rows = space.rows[:_COMPARED]
    repaid = space.repaid[:_COMPARED]

    def gap(recipe: LenderRecipe) -> float:
        return float(abs(recipe.fit(rows, repaid, 0).score(rows).mean() - model.score(rows).mean()))

    if not names or (plain := gap(own)) < 0.01:
        return None
    weighted = replace(own, estimator=clone(own.estimator).set_params(**{names[-1]: "balanced"}))
    if gap(weighted) < min(plain / 2, 0.02):
        return weighted
    return None


def affordable(model: Any, wanted: int) -> int:
    held = model.foreign.model if isinstance(model, ForeignModel) else arrays_of(model)
    return min(wanted, _MOST_BYTES // len(pickle.dumps(held)))


def usual_count(own: LenderRecipe, most: int) -> int:
    """How many rivals to train where the lender names no number. CatBoost's usual thousand trees take long."""
    if isinstance(own, CatBoostRecipe):
        return min(most, max(FEWEST, _CATBOOST_TREES // own.estimator["iterations"]))
    return most


@dataclass(frozen=True, eq=False)
class BlackBoxes:
    """Takes the place of `FlatModels` for rivals that could not be copied into one."""

    models: list[ForeignModel]
    #: Earlier releases stored one model for a recipe without randomness, which votes this many times.
    size: int

    def __len__(self) -> int:
        return self.size

    def score(self, inputs: Array, first: int | None = None) -> Array:
        scores = np.array([model.score(inputs) for model in self.models[:first]])
        return scores[np.arange(min(first or self.size, self.size)) % len(scores)]

    def arrays(self) -> dict[str, Any]:
        return {"content": np.frombuffer(to_skops([model.foreign.model for model in self.models]), np.uint8)}

    @staticmethod
    def read(content: bytes, layout: Layout, schema: Schema, size: int) -> "BlackBoxes":
        return BlackBoxes([ForeignModel(Estimator(model), layout, schema) for model in from_skops(content)], size)


def _member(space: Space, copied: bool, model: ForeignModel) -> Copy | ForeignModel | None:
    if not copied:
        return model
    return compile_model(model, space, checked=100)


def clone_panel(own: LenderRecipe, space: Space, size: int, progress: Progress | None) -> Panel:
    is_catboost = isinstance(own, CatBoostRecipe)  # it always shuffles its rows and its splits
    refits = Refits(own.fit, space, not is_catboost and lacks_randomness(own.fit, space))
    copied = compile_model(refits.fit(0), space, checked=100) is not None
    member = partial(_member, space, copied)
    selection, members = select_refits(Process(families={"own": {}}), refits, member, size, progress)
    if copied:
        return panel_of(members, selection)
    if is_catboost:
        return Panel(whole_rows(space.schema), GivenRivals(members), selection)
    return Panel(whole_rows(space.schema), BlackBoxes(members, size), selection)
