"""Fit one recipe, or a panel of independent draws from a process."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models.encoder import Encoder
from contest_core.models.flat import FlatModels
from contest_core.models.from_sklearn import compile_estimator
from contest_core.models.panel import Panel, Selection
from contest_core.models.process import Process, Recipe
from contest_core.schema import Array, Flags, Space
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
    estimator = fitted(recipe, inputs, repaid, weights)
    with one_thread():
        return compile_estimator(estimator, inputs)


def holdout(inputs: Array, repaid: Flags, learn: Callable[[Array, Flags], Callable[[Array], Array]]) -> float:
    """AUC on one fixed fifth of the training rows. Test rows choose nothing."""
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split

    x, x_out, y, y_out = train_test_split(inputs, repaid, test_size=0.2, stratify=repaid, random_state=0)
    score = learn(x, y)
    with one_thread():
        return float(roc_auc_score(y_out, score(x_out)))


def holdout_auc(recipe: Recipe, inputs: Array, repaid: Flags) -> float:
    def learn(x: Array, y: Flags) -> Callable[[Array], Array]:
        estimator = fitted(recipe, x, y)
        return lambda rows: estimator.predict_proba(rows)[:, 1]

    return holdout(inputs, repaid, learn)


def _attempt(inputs: Array, repaid: Flags, recipe: Recipe, floor: float) -> tuple[float, FlatModels | None]:
    auc = holdout_auc(recipe, inputs, repaid)
    return auc, fit(recipe, inputs, repaid) if auc >= floor else None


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
    attempt, reference = partial(_attempt, inputs, space.repaid), holdout_auc(deployed, inputs, space.repaid)
    selection, flats = select(process.draw, attempt, reference, process.tolerance, size, progress)
    return Panel(encoder, FlatModels.join(flats), selection)
