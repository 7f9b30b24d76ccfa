"""Fit one recipe, or a panel of independent draws from a process."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count, islice
from typing import Any

import numpy as np

from contest_core.errors import InputError
from contest_core.models.bank import Bank
from contest_core.models.encoder import Encoder
from contest_core.models.from_sklearn import compile_estimator
from contest_core.models.panel import Panel, Selection
from contest_core.models.process import Process, Recipe
from contest_core.schema import Array, Flags, Space

#: Called with the work done so far, and the total.
Progress = Callable[[int, int], None]
_MOST_DRAWS_PER_MODEL = 20


@cache
def _threads() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _one_thread() -> Any:
    """Models train side by side. Boosting's own threads would only wait on each other on a busy machine."""
    return _threads().limit(limits=1, user_api="openmp")


def fit(recipe: Recipe, inputs: Array, repaid: Flags) -> Bank:
    estimator = recipe.estimator()
    with _one_thread():
        return compile_estimator(estimator.fit(inputs, repaid), inputs)


def holdout_auc(recipe: Recipe, inputs: Array, repaid: Flags) -> float:
    """AUC on one fixed fifth of the training rows. Test rows choose nothing."""
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import train_test_split

    x, x_out, y, y_out = train_test_split(inputs, repaid, test_size=0.2, stratify=repaid, random_state=0)
    estimator = recipe.estimator()
    with _one_thread():
        return float(roc_auc_score(y_out, estimator.fit(x, y).predict_proba(x_out)[:, 1]))


def _attempt(recipe: Recipe, inputs: Array, repaid: Flags, floor: float) -> tuple[Recipe, float, Bank | None]:
    auc = holdout_auc(recipe, inputs, repaid)
    return recipe, auc, fit(recipe, inputs, repaid) if auc >= floor else None


def train_panel(
    process: Process, deployed: Recipe, encoder: Encoder, space: Space, size: int, progress: Progress | None = None
) -> Panel:
    """The first `size` draws that are as good as the deployed recipe, trained on all cores.

    Draw `n` has its own random stream, so the panel does not depend on the number of cores.
    """
    from joblib import Parallel, delayed

    inputs = encoder.transform(space.rows)
    reference = holdout_auc(deployed, inputs, space.repaid)
    draws: Iterator[Recipe] = (process.draw(np.random.default_rng([1, number])) for number in count())
    kept: list[tuple[Recipe, float, Bank]] = []
    drawn = 0
    with Parallel(n_jobs=-1, return_as="generator") as parallel:
        while len(kept) < size:
            if drawn > _MOST_DRAWS_PER_MODEL * size:
                raise InputError(f"Only {len(kept)} of {drawn} models from this process match the deployed one.")
            batch = list(islice(draws, size - len(kept)))
            drawn += len(batch)
            floor = reference - process.tolerance
            for recipe, auc, bank in parallel(delayed(_attempt)(r, inputs, space.repaid, floor) for r in batch):
                if bank is not None:
                    kept.append((recipe, auc, bank))
                if progress:
                    progress(len(kept), size)
    recipes, aucs, banks = zip(*kept, strict=True)
    selection = Selection(recipes=recipes, holdout_auc=aucs, reference_auc=reference, drawn=drawn)
    return Panel(encoder, Bank.join(banks), selection)
