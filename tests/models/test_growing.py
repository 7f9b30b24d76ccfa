"""Contest's own forests and boosted trees against scikit-learn's, node by node."""

import numpy as np
import pytest

from contest_core.models.growing import grown
from contest_core.models.process import Recipe, mixed_process
from contest_core.models.training import fit, fit_once

FEWER_TREES = {"forest": {"n_estimators": 8}, "boosting": {"max_iter": 15}}


def awkward_table(rng, count):
    """Inputs with many values and with few, ties, blanks, a copy, a constant, and values that differ by a hair."""
    smooth = rng.normal(size=count)
    levels = rng.integers(4, size=count).astype(float)
    sparse = np.where(rng.random(count) < 0.3, np.nan, rng.exponential(1000, count).round(-1))
    flag = np.where(rng.random(count) < 0.5, np.nan, 1.0)
    close = rng.integers(5, size=count) * 6e-8
    inputs = np.column_stack([smooth, levels, sparse, flag, close, levels, np.ones(count), rng.random(count) < 0.05])
    lean = smooth + (levels == 2) - np.isnan(sparse) + np.isnan(flag) + 5e6 * close
    return rng.permutation(inputs, axis=1), lean + rng.normal(size=count) > 0.5


def recipe_of(family, rng, **settings):
    while (drawn := mixed_process().draw(rng)).family != family:
        pass
    return Recipe(family=family, settings=drawn.settings | FEWER_TREES[family] | settings)


def assert_same(ours, theirs):
    for name, array in theirs.arrays().items():
        np.testing.assert_array_equal(ours.arrays()[name], array, err_msg=name, strict=True)


@pytest.mark.parametrize("count", [15, 90, 700])
@pytest.mark.parametrize("family", FEWER_TREES)
def test_the_trees_are_scikit_learns(family, count):
    for seed in range(6):
        rng = np.random.default_rng([count, seed])
        recipe = recipe_of(family, rng)
        table = awkward_table(rng, count)
        assert_same(grown(recipe, *table), fit_once(recipe, *table))


@pytest.mark.parametrize(
    ("family", "settings"),
    [
        ("forest", {"max_samples": 100}),
        ("forest", {"max_leaf_nodes": 2, "max_features": 0.01}),
        ("boosting", {"max_features": 1.0, "l2_regularization": 0.0, "learning_rate": 1.0, "min_samples_leaf": 1}),
    ],
)
def test_so_are_those_of_extreme_settings(family, settings):
    rng = np.random.default_rng(0)
    recipe = recipe_of(family, rng, **settings)
    table = awkward_table(rng, 400)
    assert_same(grown(recipe, *table), fit_once(recipe, *table))


@pytest.mark.parametrize("settings", [{"max_depth": 2}, {"max_features": 1}, {"max_features": "sqrt"}])
def test_other_settings_are_left_to_scikit_learn(settings):
    rng = np.random.default_rng(0)
    recipe = recipe_of("forest", rng, **settings)
    table = awkward_table(rng, 100)
    assert grown(recipe, *table) is None
    assert_same(fit(recipe, *table), fit_once(recipe, *table))


@pytest.mark.parametrize("family", FEWER_TREES)
def test_a_wrong_setting_is_still_refused(family):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="max_features"):
        fit(recipe_of(family, rng, max_features=1.5), *awkward_table(rng, 100))
