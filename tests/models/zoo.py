"""Each kind of model that a lender may bring, with its own library's chances of repayment for new applicants."""

import tempfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import expit
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import GradientBoostingClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from skops import io as skops

from tests import lender
from tests.lender import LEVELS, NUMBERS, history

TABLE = history()
NEW = history(200, seed=1).drop(columns="Outcome")
GOOD = (TABLE.Outcome == "repaid").astype(int)


def plain(table):
    return table[NUMBERS + LEVELS]


def dummies(table):
    return pd.get_dummies(plain(table))


def categories(table):
    return plain(table).astype(dict.fromkeys(LEVELS, "category"))


def pipeline(*last, indicator=True, numbers=NUMBERS, levels=LEVELS):
    scaled = make_pipeline(SimpleImputer(add_indicator=indicator), StandardScaler())
    encoded = OneHotEncoder(handle_unknown="ignore")
    return make_pipeline(make_column_transformer((scaled, numbers), (encoded, levels)), *last)


def saved(model):
    """By XGBoost's own `save_model`."""
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(path := Path(folder, "model.json"))
        return path.read_bytes()


def to_onnx(model, table):
    if "alpha" in LogisticRegression().get_params():
        pytest.skip("skl2onnx, which writes the test's file, cannot be imported with scikit-learn 1.10")
    import skl2onnx

    return skl2onnx.to_onnx(model, table.dropna()[:1].astype(dict.fromkeys(NUMBERS, np.float32))).SerializeToString()


def _skops(model, prepare=plain):
    return skops.dumps(model.fit(prepare(TABLE), GOOD)), model.predict_proba(prepare(NEW))[:, 1]


def _xgboost(prepare=dummies, chance=lambda scores: scores, **settings):
    old, new = (xgboost.DMatrix(prepare(table), enable_categorical=True) for table in (TABLE, NEW))
    old.set_label(GOOD)
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1} | settings, old, 12)
    return saved(booster), chance(booster.predict(new).astype(float))


def _lightgbm(prepare=dummies, **settings):
    model = lightgbm.LGBMClassifier(n_estimators=12, colsample_bytree=0.7, min_data_per_group=5, verbose=-1, **settings)
    return model.fit(prepare(TABLE), GOOD).booster_.model_to_string().encode(), model.predict_proba(prepare(NEW))[:, 1]


def _onnx(last):
    model = pipeline(last, indicator=False).fit(plain(TABLE), GOOD)
    return to_onnx(model, plain(TABLE)), model.predict_proba(NEW)[:, 1]


def _selecting():
    numbers, levels = (make_column_selector(dtype_include=kind) for kind in (np.number, [object, "category"]))
    return _skops(pipeline(SelectKBest(k=8), LogisticRegression(), numbers=numbers, levels=levels), categories)


def forest():
    return RandomForestClassifier(10, max_depth=5, random_state=0)


KINDS = {
    "scikit-learn tree or forest": lambda: _skops(pipeline(forest())),
    "Gradient boosting": lambda: _skops(pipeline(GradientBoostingClassifier(n_estimators=12, random_state=0))),
    "Histogram boosting": lambda: _skops(HistGradientBoostingClassifier(max_iter=12), dummies),
    "Histogram boosting with categories": lambda: _skops(HistGradientBoostingClassifier(max_iter=12), categories),
    "Logistic regression": lambda: _skops(pipeline(LogisticRegression())),
    "The same after `make_column_selector` and `SelectKBest`": _selecting,
    "`GridSearchCV` of a forest": lambda: _skops(
        GridSearchCV(pipeline(forest()), {"randomforestclassifier__max_depth": range(3, 5)}, scoring="roc_auc", cv=2)
    ),
    "`TunedThresholdClassifierCV` of a forest": lambda: _skops(TunedThresholdClassifierCV(pipeline(forest()), cv=2)),
    "`CalibratedClassifierCV`": lambda: _skops(pipeline(CalibratedClassifierCV(LogisticRegression(), cv=2))),
    "Neural network": lambda: _skops(pipeline(MLPClassifier((6,), solver="lbfgs", max_iter=30, random_state=0))),
    "`XGBClassifier`, saved with skops": lambda: _skops(xgboost.XGBClassifier(n_estimators=12, n_jobs=1), dummies),
    "XGBoost file: `binary:logistic`": _xgboost,
    "XGBoost file: `reg:logistic`": lambda: _xgboost(objective="reg:logistic"),
    "XGBoost file: `binary:logitraw`": lambda: _xgboost(chance=expit, objective="binary:logitraw"),
    "XGBoost file: `multi:softprob` of two classes": lambda: _xgboost(
        chance=lambda scores: scores[:, 1], objective="multi:softprob", num_class=2
    ),
    "XGBoost file: `gblinear`": lambda: _xgboost(booster="gblinear"),
    "XGBoost file: `dart`": lambda: _xgboost(booster="dart", rate_drop=0.3),
    "XGBoost file with categories": lambda: _xgboost(categories),
    "LightGBM text file": lambda: _lightgbm(dummies),
    "LightGBM text file with categories": lambda: _lightgbm(categories),
    "LightGBM text file: `dart`": lambda: _lightgbm(boosting_type="dart"),
    "LightGBM text file: `rf`": lambda: _lightgbm(boosting_type="rf", subsample=0.7, subsample_freq=1),
    "LightGBM text file: `sigmoid`": lambda: _lightgbm(sigmoid=0.7),
    "LightGBM text file: `linear_tree`": lambda: _lightgbm(linear_tree=True),
    "LightGBM text file: `zero_as_missing`": lambda: _lightgbm(zero_as_missing=True),
    "ONNX file: linear model": lambda: _onnx(LogisticRegression()),
    "ONNX file: trees": lambda: _onnx(forest()),
    "ONNX file: anything else": lambda: _onnx(MLPClassifier((6,), solver="lbfgs", max_iter=10, random_state=0)),
    "`--model-function module:name`": lambda: (lender.score, lender.score(NEW).to_numpy()),
}
