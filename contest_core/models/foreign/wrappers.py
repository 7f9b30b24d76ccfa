"""What scikit-learn wraps around a fitted model: searches, thresholds, and selectors of columns."""

import copy
import math
from collections.abc import Iterator
from typing import Any, NamedTuple


class Cutoff(NamedTuple):
    """A model answers with the class at `position` when that class's chance is at least `chance`."""

    chance: float
    position: int


def unwrapped(model: Any) -> tuple[Any, Cutoff | None]:
    """The estimator that gives the scores, and the threshold that is laid on them. `model` is not changed."""
    from sklearn.frozen import FrozenEstimator
    from sklearn.model_selection import FixedThresholdClassifier, TunedThresholdClassifierCV

    if isinstance(model, FrozenEstimator):
        return unwrapped(model.estimator)
    if isinstance(model, FixedThresholdClassifier | TunedThresholdClassifierCV):
        return unwrapped(getattr(model, "estimator_", model.estimator))[0], _cutoff(model)
    if hasattr(model, "best_estimator_"):
        return unwrapped(model.best_estimator_)
    if not hasattr(model, "steps"):
        return _with_columns_fixed(model), _own_cutoff(model)
    *preparing, (last_name, last) = model.steps
    final, cutoff = unwrapped(last)
    model = copy.copy(model)
    model.steps = [*((name, _with_columns_fixed(step)) for name, step in preparing), (last_name, final)]
    return model, cutoff


def _own_cutoff(model: Any) -> Cutoff | None:
    """CatBoost answers with its second class above a threshold that can be set."""
    if library_of(model) != "catboost" or model.get_probability_threshold() == 0.5:
        return None
    return Cutoff(math.nextafter(model.get_probability_threshold(), 1), 1)


def _cutoff(wrapper: Any) -> Cutoff:
    from scipy.special import expit

    if hasattr(wrapper, "best_threshold_"):
        chance = wrapper.best_threshold_
        label = wrapper._curve_scorer._get_pos_label()
    else:
        chance = wrapper.threshold
        label = wrapper.pos_label
    if chance == "auto":
        chance = 0.5
    elif wrapper.response_method == "decision_function":
        chance = expit(chance)
    if label is None:
        return Cutoff(float(chance), 1)
    return Cutoff(float(chance), list(wrapper.classes_).index(label))


def _with_columns_fixed(step: Any) -> Any:
    """A selector goes by the types in a table, so rivals trained on Contest's table could get other columns."""
    if hasattr(step, "transformers") and hasattr(step, "_columns"):
        step = copy.copy(step)
        step.transformers = [(*entry[:2], found) for entry, found in zip(step.transformers, step._columns, strict=True)]
    return step


def library_of(model: Any) -> str:
    """The package that defines its class. A class that stands in for a library's can name that one."""
    return getattr(type(model), "stands_for", type(model).__module__.partition(".")[0])


def parts_of(model: Any) -> Iterator[Any]:
    """Every estimator inside a model, and the model itself."""
    if isinstance(model, dict):
        yield from parts_of(list(model.values()))
    elif isinstance(model, list | tuple):
        for part in model:
            yield from parts_of(part)
    elif (hasattr(model, "get_params") or hasattr(model, "stands_for")) and not isinstance(model, type):
        yield model
        yield from parts_of(getattr(model, "__dict__", {}))


def first_parts(model: Any) -> Iterator[Any]:
    """The estimators that get the table's own values."""
    if hasattr(model, "steps"):
        yield from first_parts(model.steps[0][1])
    elif hasattr(model, "transformers_"):
        for _, transformer, _ in model.transformers_:
            yield from first_parts(transformer)
    else:
        yield getattr(model, "binning_process_", model)


def unrolled(model: Any) -> tuple[list[Any], Any]:
    """The functions that a pipeline applies to a table in turn, and the estimator at its end."""
    steps = []
    while hasattr(model, "steps"):
        steps += [step.transform for _, step in model.steps[:-1] if hasattr(step, "transform")]
        model = model.steps[-1][1]
    return steps, model
