"""Train an imported model's own recipe again. Its rivals differ from it by their seed alone."""

import pickle
import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models import CompiledModel, Scorer
from contest_core.models.encoder import Encoder, Input
from contest_core.models.flat import FlatModels
from contest_core.models.foreign.adapters import Estimator, Foreign
from contest_core.models.foreign.compiling import compile_model
from contest_core.models.foreign.layout import ForeignModel, Layout
from contest_core.models.foreign.skops_files import from_skops, to_skops
from contest_core.models.panel import Panel
from contest_core.models.process import TOLERANCE, Recipe
from contest_core.models.training import Progress, holdout, one_thread, select
from contest_core.schema import Array, Flags, Schema, Space

#: Rivals of a large model are fewer, so that together they fit in memory. Too few give way to stand-ins.
FEWEST, _MOST_BYTES = 25, 400_000_000
_COMPARED = 20_000
_LIGHTGBM_SETTINGS = (
    *("boosting", "num_iterations", "learning_rate", "num_leaves", "max_depth", "min_data_in_leaf", "max_bin"),
    *("min_sum_hessian_in_leaf", "bagging_fraction", "bagging_freq", "feature_fraction", "feature_fraction_bynode"),
    *("lambda_l1", "lambda_l2", "min_gain_to_split", "extra_trees", "is_unbalance", "scale_pos_weight"),
    "monotone_constraints",
)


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
        settings = {"n_jobs": 1} | ({} if seed is None else {"random_state": seed})
        estimator.set_params(
            **{n: settings[last] for n in estimator.get_params() if (last := n.split("__")[-1]) in settings}
        )
        labels = np.array(self.classes)[(repaid == self.layout.second_is_good).astype(int)]
        with one_thread(), warnings.catch_warnings(action="ignore"):
            estimator.fit(self.layout.frame(self.schema, rows), labels)
        return ForeignModel(Estimator(estimator), self.layout, self.schema)

    def holdout_auc(self, space: Space, seed: int | None = None) -> float:
        return holdout(space.rows, space.repaid, lambda rows, repaid: self.fit(rows, repaid, seed).score)


def recipe_of(model: ForeignModel) -> LenderRecipe | None:
    """An XGBoost or ONNX file, or a function, does not say how it was trained."""
    from sklearn.base import clone

    foreign = model.foreign
    try:
        estimator = _lightgbm_estimator(foreign) if foreign.kind == "lightgbm" else clone(foreign.model)
        to_skops(estimator)
    except (TypeError, RuntimeError, InputError):
        return None
    return LenderRecipe(estimator, foreign.classes, model.layout, model.schema)


def _lightgbm_estimator(foreign: Foreign) -> Any:
    from lightgbm import LGBMClassifier

    settings = {name: value for name, value in foreign.model.params.items() if name in _LIGHTGBM_SETTINGS}
    return LGBMClassifier(verbose=-1, **settings | {"num_iterations": foreign.model.current_iteration()})


def balanced(own: LenderRecipe, model: Scorer, space: Space) -> LenderRecipe | None:
    """The recipe with balanced class weights, if that scores more like the model. A file may not record weights."""
    from sklearn.base import clone

    names = [name for name, value in own.estimator.get_params().items() if name.endswith("class_weight") and not value]
    rows, repaid = space.rows[:_COMPARED], space.repaid[:_COMPARED]

    def gap(recipe: LenderRecipe) -> float:
        return float(abs(recipe.fit(rows, repaid, 0).score(rows).mean() - model.score(rows).mean()))

    if not names or (plain := gap(own)) < 0.01:
        return None
    weighted = replace(own, estimator=clone(own.estimator).set_params(**{names[-1]: "balanced"}))
    return weighted if gap(weighted) < min(plain / 2, 0.02) else None


def affordable(model: Any, wanted: int) -> int:
    held = model.flat.arrays() if isinstance(model, CompiledModel) else model.foreign.model
    return min(wanted, _MOST_BYTES // len(pickle.dumps(held)))


@dataclass(frozen=True, eq=False)
class BlackBoxes:
    """Takes the place of a `Bank` for rivals that could not be copied into one."""

    models: list[ForeignModel]
    #: A recipe without randomness gives one model, which votes this many times.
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


def _attempt(
    own: LenderRecipe, space: Space, encoder: Encoder | None, recipe: Recipe, floor: float
) -> tuple[float, Any]:
    seed = int(recipe.settings["random_state"])
    if (auc := own.holdout_auc(space, seed)) < floor:
        return auc, None
    model = own.fit(space.rows, space.repaid, seed)
    if encoder is None:
        return auc, model
    compiled = compile_model(model, space, checked=100)
    return auc, compiled.flat if compiled and compiled.encoder == encoder else None


def clone_panel(own: LenderRecipe, space: Space, size: int, progress: Progress | None) -> Panel:
    def draw(rng: np.random.Generator) -> Recipe:
        return Recipe(family="own", settings={"random_state": int(rng.integers(2**31))})

    first, second = (own.fit(space.rows, space.repaid, seed) for seed in (0, 1))
    probes = np.random.default_rng(0).permuted(space.rows[:1000], axis=0)
    varies = not np.allclose(first.score(probes), second.score(probes), rtol=0, atol=1e-12)
    one, other = (compile_model(model, space, checked=100) for model in (first, second))
    encoder = one.encoder if one and other and one.encoder == other.encoder else None
    attempt, reference = partial(_attempt, own, space, encoder), own.holdout_auc(space, 0)
    selection, members = select(draw, attempt, reference, TOLERANCE, size if varies else 1, progress)
    if not varies:
        copies = {"recipes": selection.recipes * size, "holdout_auc": selection.holdout_auc * size, "drawn": size}
        selection = selection.model_copy(update=copies)
    if encoder:
        return Panel(encoder, FlatModels.join(members * (size // len(members))), selection)
    whole = Encoder(inputs=tuple(Input(column=column) for column in range(len(space.schema.fields))))
    return Panel(whole, BlackBoxes(members, size), selection)
