"""The settings that a booster was trained with, as an estimator that can be trained again."""

import json
from collections.abc import Mapping
from typing import Any

from contest_core.errors import InputError
from contest_core.models.foreign.adapters import XGBoost
from contest_core.wording import Text

_LIGHTGBM = (
    *("boosting", "num_iterations", "learning_rate", "num_leaves", "max_depth", "min_data_in_leaf", "max_bin"),
    *("min_sum_hessian_in_leaf", "bagging_fraction", "bagging_freq", "feature_fraction", "feature_fraction_bynode"),
    *("lambda_l1", "lambda_l2", "min_gain_to_split", "extra_trees", "is_unbalance", "scale_pos_weight"),
    *("monotone_constraints", "linear_tree", "linear_lambda", "zero_as_missing", "sigmoid", "drop_rate"),
)
_XGBOOST = (
    *("n_estimators", "learning_rate", "max_depth", "max_leaves", "max_bin", "grow_policy", "tree_method", "gamma"),
    *("min_child_weight", "max_delta_step", "subsample", "colsample_bytree", "colsample_bylevel", "colsample_bynode"),
    *("reg_alpha", "reg_lambda", "scale_pos_weight", "num_parallel_tree", "max_cat_to_onehot", "max_cat_threshold"),
    *("monotone_constraints", "interaction_constraints"),
)
_ALIASES = {"eta": "learning_rate", "alpha": "reg_alpha", "lambda": "reg_lambda", "min_split_loss": "gamma"}
_ALIASES |= {"num_boost_round": "n_estimators"}


def lightgbm_estimator(booster: Any) -> Any:
    from lightgbm import LGBMClassifier

    settings = {name: value for name, value in booster.params.items() if name in _LIGHTGBM}
    return LGBMClassifier(verbose=-1, **settings | {"num_iterations": booster.current_iteration()})


def stated_settings(foreign: object, table: object) -> dict[str, Any]:
    """The `[xgboost]` table of a process file."""
    if not isinstance(foreign, XGBoost) or not isinstance(table, Mapping):
        raise InputError(Text("models.xgboost-table"))
    settings = {str(_ALIASES.get(name, name)): value for name, value in table.items()}
    if unknown := [name for name in settings if name not in _XGBOOST]:
        raise InputError(Text("models.xgboost-settings", unknown=unknown, known=_XGBOOST))
    if isinstance(settings.get("monotone_constraints"), list):
        settings["monotone_constraints"] = tuple(settings["monotone_constraints"])
    return settings


def xgboost_estimator(booster: Any, stated: Mapping[str, Any] | None) -> Any:
    """None where neither the lender nor the booster tells its settings."""
    from xgboost import XGBClassifier

    if stated is None and not (stated := _recorded(booster)):
        return None
    rounds = getattr(booster, "best_iteration", booster.num_boosted_rounds() - 1) + 1
    kind = json.loads(booster.save_config())["learner"]["gradient_booster"]["name"]
    return XGBClassifier(booster=kind, enable_categorical=True, **{"n_estimators": rounds, **stated})


def _recorded(booster: Any) -> dict[str, Any]:
    """Before release 2, an estimator's file kept its settings. Since then only a booster that was never saved does."""
    import xgboost

    noted = json.loads(booster.attr("scikit_learn") or "{}")
    if "max_depth" in noted:
        kept = {name: noted[name] for name in _XGBOOST[1:] if noted.get(name) is not None}
        return kept or {"max_depth": None}
    own = _configured(booster)
    defaults = _configured(xgboost.Booster(model_file=booster.save_raw("ubj")))
    if own == defaults:
        return {}
    return {name: _number(value) for name, value in own.items()}


def _configured(booster: Any) -> dict[str, str]:
    learner = json.loads(booster.save_config())["learner"]
    trees = learner["gradient_booster"]
    parts = [trees.get(name, {}) for name in ("tree_train_param", "gbtree_train_param", "gbtree_model_param")]
    parts.append(learner["objective"].get("reg_loss_param", {}))
    return {
        name: value for part in parts for name, value in part.items() if name in _XGBOOST and value not in ("", "()")
    }


def _number(text: str) -> Any:
    """A configuration holds every value as text."""
    return json.loads(text) if text[0].isdigit() else text
