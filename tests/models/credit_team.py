"""A table with blanks, special codes and categories, and the models that a credit team would fit to it."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler

CODES = [-9, -7]
NUMBERS = ["income", "ratio", "months"]
LEVELS = ["job", "home", "region"]


def loans(rows=900, seed=0):
    """`months` has two codes, and `ratio` and `job` have blanks."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "income": rng.normal(2600, 700, rows).round(),
            "ratio": np.where(rng.random(rows) < 0.1, np.nan, rng.uniform(0, 1, rows).round(2)),
            "months": np.where(rng.random(rows) < 0.25, rng.choice(CODES, rows), rng.integers(0, 60, rows)),
            "job": rng.choice(["office", "trade", "café", "farm"], rows),
            "home": rng.choice(["owns", "rents"], rows),
            "region": rng.choice([10, 20, 30], rows),
        }
    )
    table["job"] = table.job.mask(rng.random(rows) < 0.1)
    odds = 1 + (table.income - 2600) / 600 - 2 * table.ratio.fillna(0.9) + (table.home == "owns")
    odds += np.where(table.months < 0, 2 * (table.months == -7), table.months / 40 - 0.5)
    odds += 1.5 * ((table.job == "office") & (table.region == 20)) - table.job.isna()
    return table.assign(bad=(odds + rng.logistic(size=rows) < 0).astype(int))


TABLE = loans()
X = TABLE.drop(columns="bad")
NEW = loans(400, seed=1).drop(columns="bad")


def with_words(table, word="Missing"):
    return table.fillna({"job": word})


def without_codes(table):
    return table.assign(months=table.months.replace(CODES, np.nan))


def catboost(prepare=with_words, **settings):
    library = pytest.importorskip("catboost")
    table = prepare(X)
    quiet = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
    settings = {"iterations": 25, "depth": 4, "cat_features": [name for name in LEVELS if name in table]} | settings
    return library.CatBoostClassifier(**quiet, **settings).fit(table, TABLE.bad)


@cache
def ebm():
    glassbox = pytest.importorskip("interpret.glassbox")
    quick = {"outer_bags": 1, "max_rounds": 60, "smoothing_rounds": 20, "interaction_smoothing_rounds": 20, "n_jobs": 1}
    pairs = [(0, 1), (3, 5), (2, 4)]
    return glassbox.ExplainableBoostingClassifier(learning_rate=0.1, interactions=pairs, **quick).fit(X, TABLE.bad)


def binning():
    optbinning = pytest.importorskip("optbinning")
    return optbinning.BinningProcess(list(X), max_n_prebins=8, special_codes=CODES, categorical_variables=["region"])


@cache
def scorecard(reverse=False):
    scaling = {"scaling_method": "pdo_odds", "scaling_method_params": {"pdo": 20, "odds": 50, "scorecard_points": 600}}
    card = pytest.importorskip("optbinning").Scorecard(
        binning(), LogisticRegression(), rounding=True, reverse_scorecard=reverse, **scaling
    )
    return card.fit(X, TABLE.bad, metric_special="empirical", metric_missing="empirical")


def woe_pipeline(numbers):
    encoders = pytest.importorskip("category_encoders")
    columns = make_column_transformer((numbers, NUMBERS), (encoders.WOEEncoder(cols=LEVELS), LEVELS))
    return make_pipeline(columns, LogisticRegression()).fit(X, TABLE.bad)


def scaled():
    return make_pipeline(SimpleImputer(), StandardScaler())


def binned():
    return make_pipeline(SimpleImputer(), KBinsDiscretizer(4))


def partly_binned():
    return make_column_transformer((binned(), ["months"]), remainder=scaled())


class WithRatio(TransformerMixin, BaseEstimator):
    """A lender's own transformer."""

    def fit(self, table, outcomes=None):
        self.helper_ = lambda frame: frame.income / 1000 / (1 + frame.ratio.fillna(0.5))
        return self

    def transform(self, table):
        return pd.DataFrame({"room": self.helper_(table), "owns": table.home == "owns"})


def own_pipeline():
    return make_pipeline(WithRatio(), LogisticRegression()).fit(X, TABLE.bad)


#: For `--model-function`.
OWN = own_pipeline()
