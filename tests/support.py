"""Small worlds whose answers can be found by brute force."""

import itertools
import os

import numpy as np
import pytest

from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds import Claims, claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.models import CompiledModel, DecisionModel, FunctionModel
from contest_core.models.encoder import one_hot
from contest_core.models.from_sklearn import compile_estimator
from contest_core.models.process import Recipe
from contest_core.schema import Field, Level, Schema, Space

SETTINGS = {
    "tree": {"max_depth": 6},
    "forest": {"n_estimators": 6},
    "boosting": {"max_iter": 15, "max_leaf_nodes": 6, "min_samples_leaf": 5},
    "logistic": {},
}


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is not installed")
    pytest.skip(f"{what} is not installed")


def levels(*codes):
    return tuple(Level(code=code, label=code) for code in codes)


def number(name, low=0, high=100, **options):
    return Field(name=name, label=name, kind="number", minimum=low, maximum=high, **options)


def small_space(rng, blanks=False):
    fields = (
        number("a", 0, 14, may_be_blank=blanks),
        number("b", 1, 2.2, decimals=1),
        Field(name="c", label="c", kind="ordered", levels=levels("1", "2", "3", "4"), may_be_blank=blanks),
        Field(name="d", label="d", kind="unordered", levels=levels("x", "None", "NA"), may_be_blank=blanks),
        number("e", -3, 3),
    )
    rows = np.array([rng.choice(legal(field), 300) for field in fields]).T
    signal = (rows - rows.mean(axis=0)) / rows.std(axis=0) @ rng.normal(size=5) + np.sin(rows[:, 0])
    if blanks:
        rows[(rng.random(rows.shape) < 0.12) & [field.may_be_blank for field in fields]] = np.nan
    return Space(Schema(fields=fields), rows, signal + rng.logistic(size=300) > 0)


def legal(field):
    low, high = field.bounds
    return np.array(
        [k / 10**field.decimals for k in range(round(low * 10**field.decimals), round(high * 10**field.decimals) + 1)]
    )


def every_record(space):
    columns = [[*legal(field), *([np.nan] if field.may_be_blank else [])] for field in space.schema.fields]
    return np.array(list(itertools.product(*columns)))


def fitted(space, family, seed=0):
    """A compiled model, and scikit-learn's own scoring function for it."""
    encoder = one_hot(space, range(len(space.schema.fields)))
    inputs = encoder.transform(space.rows)
    estimator = (
        Recipe(family=family, settings=SETTINGS[family] | {"random_state": seed}).estimator().fit(inputs, space.repaid)
    )
    model = CompiledModel(space.schema, encoder, compile_estimator(estimator, inputs))
    return model, lambda rows: estimator.predict_proba(encoder.transform(rows))[:, 1]


def black_box(space, function, point, threshold=0.5):
    model = FunctionModel(function, tuple(range(len(space.schema.fields))))
    return Subject(DecisionModel(model, threshold), space, np.array(point, dtype=float))


def uniform_space(*names, seed=0):
    rng = np.random.default_rng(seed)
    rows = rng.integers(0, 101, (2000, len(names))).astype(float)
    return Space(Schema(fields=tuple(map(number, names))), rows, rng.random(2000) < 0.7)


def inquire(home, row, model=None, options=None, recorded=None, proven=False, judged_ratio=None, **claims):
    claims = claims_of(**{"rules": home.starter_rules} | claims)
    if judged_ratio:
        claims = Claims(claim.changed(standing="accepted", ratio=judged_ratio) for claim in claims)
    applicant = home.dataset.applicant(row)
    options = Options(**options or {})
    return Inquiry(home.deployment(model), home.settings, applicant, claims, options, recorded=recorded, proven=proven)
