"""Repeat a study over seeds. Each seed has its own split of the data and its own first weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np

from contest_core.intervals import DISTANCE, SHARE, Mean, Range, mean_interval
from contest_core.models.training import Progress
from contest_core.workers import on_cores

T = TypeVar("T")
#: One seed's figures, by method and measure. NaN is a figure that could not be taken.
Figures = Mapping[str, Mapping[str, float]]
#: Every measure, in the order of a download.
RANGES = {
    "validity": SHARE,
    **dict.fromkeys(("cost", "implausibility", "unfaithfulness"), DISTANCE),
    "converged": SHARE,
    "data_shift": Range(0.0, 2**0.5),
    "model_shift": SHARE,
    "accuracy_loss": SHARE.of_differences,
    **dict.fromkeys(("accuracy", "robust_accuracy", "sensitivity"), SHARE),
}


def over(seeds: int, study: Callable[[int], T], progress: Progress | None) -> list[T]:
    from joblib import delayed

    results: list[T] = []
    with on_cores(1 if seeds == 1 else None) as parallel:
        for result in parallel(delayed(study)(seed) for seed in range(seeds)):
            results.append(result)
            if progress:
                progress(len(results), seeds)
    return results


def mean_of(values: Iterable[float]) -> float:
    return float(np.mean(list(values) or [np.nan]))


def summary(runs: Sequence[Figures], method: str) -> dict[str, Mean]:
    return {
        measure: mean_interval((run[method][measure] for run in runs), RANGES[measure]) for measure in runs[0][method]
    }


def difference(runs: Sequence[Figures], measure: str, method: str, other: str) -> Mean:
    """The one minus the other, seed by seed."""
    return mean_interval((run[method][measure] - run[other][measure] for run in runs), RANGES[measure].of_differences)


def below(measure: Mean, limit: float = 0) -> bool:
    return measure["high"] is not None and measure["high"] < limit


def above(measure: Mean, limit: float = 0) -> bool:
    return measure["low"] is not None and measure["low"] > limit
