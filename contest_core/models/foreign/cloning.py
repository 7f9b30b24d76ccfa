"""Train an imported model's own recipe again. Its rivals differ from it by their seed, or else by their rows."""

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
from contest_core.models.joining import on_shared_inputs, shared_encoder
from contest_core.models.panel import Panel
from contest_core.models.process import Process
from contest_core.models.resampling import Refits, lacks_randomness
from contest_core.models.training import Progress, one_thread, select_refits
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


def _member(space: Space, copied: bool, model: ForeignModel) -> FlatModels | ForeignModel | None:
    if not copied:
        return model
    compiled = compile_model(model, space, checked=100)
    return on_shared_inputs(compiled) if compiled else None


def clone_panel(own: LenderRecipe, space: Space, size: int, progress: Progress | None) -> Panel:
    refits = Refits(own.fit, space, lacks_randomness(own.fit, space))
    copy = compile_model(refits.fit(0), space, checked=100)
    member = partial(_member, space, copy is not None)
    selection, members = select_refits(Process(families={"own": {}}), refits, member, size, progress)
    if copy:
        return Panel(shared_encoder(space.schema, trees=bool(copy.trees)), FlatModels.join(members), selection)
    whole = Encoder(inputs=tuple(Input(column=column) for column in range(len(space.schema.fields))))
    return Panel(whole, BlackBoxes(members, size), selection)
