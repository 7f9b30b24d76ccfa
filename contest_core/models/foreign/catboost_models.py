"""CatBoost's classifier: its files, how it takes a table, and its settings."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from contest_core.errors import InputError
from contest_core.models.foreign.adapters import Foreign, Form, second_class
from contest_core.models.foreign.records import Seen
from contest_core.schema import Array
from contest_core.wording import Text

_LOSSES = ("Logloss", "CrossEntropy", "MultiClass", "Focal")
_SETTINGS = (
    *("depth", "learning_rate", "l2_leaf_reg", "random_strength", "rsm", "border_count", "nan_mode", "grow_policy"),
    *("boosting_type", "bootstrap_type", "subsample", "bagging_temperature", "min_data_in_leaf", "score_function"),
    *("one_hot_max_size", "max_ctr_complexity", "leaf_estimation_method", "leaf_estimation_iterations"),
    *("class_weights", "monotone_constraints", "feature_border_type", "boost_from_average", "model_size_reg"),
)
QUIET = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
_MULTIPLIER = np.uint64(0x4906BA494954CB65)
#: A border this far out only sets blanks apart.
_FOR_BLANKS = 1e38


class CatBoost(Foreign):
    kind = "catboost"

    @cached_property
    def content(self) -> Any:
        return as_json(self.model)

    @property
    def inputs(self) -> list[str] | int:
        names = self.model.feature_names_
        if all(name in ("", str(at)) for at, name in enumerate(names)):  # it was given no names
            return len(names)
        return list(names)

    @property
    def forms(self) -> list[Form]:
        texts = self.model.get_cat_feature_indices()
        return ["text" if at in texts else "number" for at in range(len(self.model.feature_names_))]

    @property
    def classes(self) -> list[Any]:
        return np.asarray(self.model.classes_).tolist() or [0, 1]

    @cached_property
    def seen(self) -> dict[str, Seen]:
        found = {}
        for feature in self.content["features_info"].get("float_features", ()):
            borders = [border for border in feature["borders"] or () if abs(border) < _FOR_BLANKS] or [np.nan]
            name = self.model.feature_names_[feature["flat_feature_index"]]
            found[name] = Seen(borders[0], borders[-1], feature["has_nans"], whole_range=False)
        return found

    def known_words(self, candidates: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """It keeps only the hashes of its levels."""
        found = {}
        features = self.content["features_info"].get("categorical_features", ())
        names = self.inputs if isinstance(self.inputs, list) else list(candidates)
        for feature in features:
            name = names[feature["flat_feature_index"]]
            words = candidates.get(name, ())
            hashed = hashes(tuple(words))
            keys = combined(np.zeros(len(words), np.uint64), hashed)
            alone = [{"cat_feature_index": feature["feature_index"], "combination_element": "cat_feature_value"}]
            known = np.isin(hashed, np.array(feature.get("values", ()), np.int64))
            for identifier, counts in self.content.get("ctr_data", {}).items():
                if json.loads(identifier)["identifier"] == alone:
                    known |= np.isin(keys, keys_of(counts))
            found[name] = [word for word, is_known in zip(words, known, strict=True) if is_known]
        return found

    def predict(self, frame: Any) -> Array:
        return second_class(self.model.predict_proba(with_texts(self.model, frame), thread_count=1), len(frame))

    def dump(self) -> bytes:
        return _saved(self.model, "cbm")


class Decider(NamedTuple):
    """The model as it was given, with the places of the categories that it must get as text."""

    model: Any
    places: Sequence[int]

    def predict(self, frame: Any) -> Any:
        return self.model.predict(as_texts(frame, self.places))


def checked(model: Any) -> Any:
    """A classifier. CatBoost's general class has no `predict_proba`, so that one is converted."""
    from catboost import to_classifier

    if not model.is_fitted():
        raise InputError(Text("models.not-fitted"))
    loss = model.get_all_params().get("loss_function", "Logloss").partition(":")[0]
    if loss not in _LOSSES:
        raise InputError(Text("models.objective", objective=loss, known=_LOSSES))
    return model if hasattr(model, "predict_proba") else to_classifier(model)


def loaded(content: bytes) -> Any:
    """From a `.cbm` or a JSON file."""
    import catboost

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        path.write_bytes(content)
        return catboost.CatBoost().load_model(str(path), "cbm" if content.startswith(b"CBM") else "json")


def _saved(model: Any, form: str, pool: Any = None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model")
        model.save_model(str(path), form, pool=pool)
        return path.read_bytes()


def as_json(model: Any) -> Any:
    return json.loads(_saved(model, "json"))


def settings_of(model: Any) -> dict[str, Any]:
    """What trains its like again. None of them names a file or a device."""
    every = model.get_all_params()
    settings = {name: every[name] for name in _SETTINGS if name in every}
    if settings.get("grow_policy") == "Lossguide":
        settings["max_leaves"] = every["max_leaves"]
    return settings | {"iterations": model.tree_count_, "cat_features": model.get_cat_feature_indices()}


def with_texts(model: Any, table: Any) -> Any:
    return as_texts(table, model.get_cat_feature_indices())


def as_texts(table: Any, places: Sequence[int]) -> Any:
    """CatBoost takes a category only as text, or as a whole number, which it spells out."""
    import pandas as pd

    if not places:
        return table
    table = pd.DataFrame(table).copy()
    for name in table.columns[list(places)]:
        codes, values = pd.factorize(table[name], use_na_sentinel=False)
        table[name] = np.array(list(map(_text, values)), object)[codes]
    return table


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


@cache
def _smallest_model() -> Any:
    from catboost import CatBoostClassifier

    return CatBoostClassifier(1, cat_features=[0], **QUIET).fit([["a"], ["b"]], [0, 1])


def hashes(words: Sequence[str]) -> Any:
    """As signed numbers. The library tells them only in the file of a model that is saved along with these words."""
    from catboost import Pool

    if not words:
        return np.empty(0, np.int64)
    content = _saved(_smallest_model(), "json", Pool([[word] for word in words], cat_features=[0], thread_count=1))
    known = {entry["value"]: entry["hash"] for entry in json.loads(content)["features_info"]["cat_features_hash"]}
    return np.array([known[word] for word in words], np.int64).astype(np.int32).astype(np.int64)


def combined(key: Any, part: Any) -> Any:
    """The key of a combination with one more part. It is meant to overflow."""
    return _MULTIPLIER * (key + _MULTIPLIER * np.asarray(part, np.int64).astype(np.uint64))


def keys_of(counts: Mapping[str, Any]) -> Any:
    """The combinations for which a model has counted borrowers."""
    return np.array(list(map(int, counts["hash_map"][:: counts["hash_stride"]])), np.uint64)
