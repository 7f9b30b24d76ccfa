"""What scikit-learn wraps around a fitted model: searches, thresholds, and selectors of columns."""

import copy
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
        return _with_columns_fixed(model), None
    *preparing, (last_name, last) = model.steps
    final, cutoff = unwrapped(last)
    model = copy.copy(model)
    model.steps = [*((name, _with_columns_fixed(step)) for name, step in preparing), (last_name, final)]
    return model, cutoff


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


def parts_of(model: Any) -> Iterator[Any]:
    """Every estimator inside a model, and the model itself."""
    if isinstance(model, list | tuple):
        for part in model:
            yield from parts_of(part)
    elif hasattr(model, "get_params") and not isinstance(model, type):
        yield model
        yield from parts_of(list(vars(model).values()))
