"""Fit one recipe, or a panel of independent draws from a process."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models.compiled import CompiledModel
from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.from_sklearn import compile_estimator
from contest_core.models.growing import grown
from contest_core.models.panel import Panel, Selection
from contest_core.models.process import Process, Recipe, SettingRange
from contest_core.models.resampling import Places, Refits, lacks_randomness
from contest_core.schema import Array, Flags, Schema, Space
from contest_core.wording import Text
from contest_core.workers import on_cores

#: Called with the work done so far, and the total.
Progress = Callable[[int, int], None]
#: Gives a recipe's AUC, and its model if that reaches the floor.
Attempt = Callable[[Recipe, float], tuple[float, Any]]
_MOST_DRAWS_PER_MODEL = 20


@cache
def _threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_thread() -> Any:
    """Models train side by side. Boosting's own threads would only wait on each other on a busy machine."""
    return _threads().limit(limits=1, user_api="openmp")


def fitted(recipe: Recipe, inputs: Array, repaid: Flags, weights: Array | None = None) -> Any:
    estimator = recipe.estimator()
    name = "logisticregression__sample_weight" if recipe.family == "logistic" else "sample_weight"
    with one_thread():
        return estimator.fit(inputs, repaid, **{name: weights})


def fit(recipe: Recipe, inputs: Array, repaid: Flags, weights: Array | None = None) -> FlatModels:
    """For the many models of a panel or a study."""
    if weights is None and (trees := grown(recipe, inputs, repaid)):
        return trees
    return fit_once(recipe, inputs, repaid, weights)


def fit_once(recipe: Recipe, inputs: Array, repaid: Flags, weights: Array | None = None) -> FlatModels:
    """The same model, always by scikit-learn. One model does not repay compiling the loops that grow trees."""
    estimator = fitted(recipe, inputs, repaid, weights)
    with one_thread():
        return compile_estimator(estimator, inputs)


def holdout(inputs: Any, repaid: Flags, learn: Callable[[Any, Flags], Callable[[Any], Array]]) -> float:
    """AUC on one fixed fifth of the training rows. Test rows choose nothing."""
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split

    x, x_out, y, y_out = train_test_split(inputs, repaid, test_size=0.2, stratify=repaid, random_state=0)
    score = learn(x, y)
    with one_thread():
        return float(roc_auc_score(y_out, score(x_out)))


def holdout_auc(recipe: Recipe, inputs: Array, repaid: Flags) -> float:
    def learn(x: Array, y: Flags) -> Callable[[Array], Array]:
        if trees := grown(recipe, x, y):
            return lambda rows: trees.score(rows)[0]
        estimator = fitted(recipe, x, y)
        return lambda rows: estimator.predict_proba(rows)[:, 1]

    return holdout(inputs, repaid, learn)


def _attempt(inputs: Array, repaid: Flags, recipe: Recipe, floor: float) -> tuple[float, FlatModels | None]:
    auc = holdout_auc(recipe, inputs, repaid)
    if auc >= floor:
        return auc, fit(recipe, inputs, repaid)
    return auc, None


def select(
    draw: Callable[[np.random.Generator], Recipe],
    attempt: Attempt,
    reference: float,
    tolerance: float,
    size: int,
    progress: Progress | None,
) -> tuple[Selection, list[Any]]:
    """The first `size` draws that are as good as the reference, trained on all cores.

    Draw `n` has its own random stream, so the result does not depend on the number of cores.
    """
    from joblib import delayed

    kept: list[tuple[Recipe, float, Any]] = []
    drawn = 0
    with on_cores() as parallel:
        while len(kept) < size:
            if drawn > _MOST_DRAWS_PER_MODEL * size:
                raise InputError(Text("models.too-few-match", kept=len(kept), drawn=drawn))
            batch = [draw(np.random.default_rng([1, drawn + number])) for number in range(size - len(kept))]
            drawn += len(batch)
            results = parallel(delayed(attempt)(recipe, reference - tolerance) for recipe in batch)
            for recipe, (auc, model) in zip(batch, results, strict=True):
                if model is not None:
                    kept.append((recipe, auc, model))
                if progress:
                    progress(len(kept), size)
    recipes, aucs, models = zip(*kept, strict=True)
    return Selection(recipes=recipes, holdout_auc=aucs, reference_auc=reference, drawn=drawn), list(models)


def train_panel(
    process: Process, deployed: Recipe, encoder: Encoder, space: Space, size: int, progress: Progress | None = None
) -> Panel:
    inputs = encoder.transform(space.rows)
    attempt = partial(_attempt, inputs, space.repaid)
    reference = holdout_auc(deployed, inputs, space.repaid)
    selection, flats = select(process.draw, attempt, reference, process.tolerance, size, progress)
    return Panel(encoder, FlatModels.join(flats), selection)


def _refit_auc(refits: Refits, seed: int) -> float:
    def learn(among: Places, _: Flags) -> Callable[[Places], Array]:
        model = refits.fit(seed, among)
        return lambda others: model.score(refits.space.rows[others])

    return holdout(np.arange(len(refits.space.rows)), refits.space.repaid, learn)


def _refit(refits: Refits, kept_as: Callable[[Any], Any], recipe: Recipe, floor: float) -> tuple[float, Any]:
    seed = int(recipe.settings["random_state"])
    auc = _refit_auc(refits, seed)
    if auc >= floor:
        return auc, kept_as(refits.fit(seed))
    return auc, None


def select_refits(
    process: Process, refits: Refits, kept_as: Callable[[Any], Any], size: int, progress: Progress | None
) -> tuple[Selection, list[Any]]:
    """`select` for a process of one recipe. `kept_as` gives a model's form in the panel, or None to drop it."""
    reference = _refit_auc(replace(refits, resampled=False), 0)
    if refits.resampled:  # a resample holds fewer borrowers, so the bar is one that about half of them can reach
        usual = float(np.median([_refit_auc(refits, seed) for seed in range(5)]))
        reference = min(reference, usual + process.tolerance)
    attempt = partial(_refit, refits, kept_as)
    selection, members = select(process.draw, attempt, reference, process.tolerance, size, progress)
    return selection.model_copy(update={"resampled": refits.resampled}), members


def _learn(recipe: Recipe, encoder: Encoder, schema: Schema, rows: Array, repaid: Flags, seed: int) -> CompiledModel:
    seeded = Recipe(family=recipe.family, settings=recipe.settings | {"random_state": seed})
    return CompiledModel(schema, encoder, fit(seeded, encoder.transform(rows), repaid), passing=True)


def resampled_panel(
    process: Process, encoder: Encoder, space: Space, size: int, progress: Progress | None = None
) -> Panel | None:
    """The panel of a process that is one recipe without randomness. None for any other."""
    (family, settings), *others = process.families.items()
    learn = partial(_learn, process.first(family), encoder, space.schema)
    if (
        others
        or any(isinstance(value, SettingRange) for value in settings.values())
        or not lacks_randomness(learn, space)
    ):
        return None
    selection, flats = select_refits(process, Refits(learn, space, True), attrgetter("flat"), size, progress)
    return Panel(encoder, FlatModels.join(flats), selection)
