"""One interface to each library's models. Each gives the chance of its second class for a DataFrame."""

import importlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from contest_core.errors import InputError
from contest_core.models.foreign.boosters import xgboost_levels
from contest_core.models.foreign.calls import called
from contest_core.models.foreign.records import Seen, seen_by, words_of
from contest_core.models.foreign.skops_files import to_skops
from contest_core.models.foreign.wrappers import Cutoff, first_parts, parts_of, unrolled
from contest_core.schema import Array
from contest_core.wording import Text

_OBJECTIVES = ("binary:logistic", "reg:logistic", "binary:logitraw", "multi:softprob")
_SAW_BLANKS = {"NaN": True, "None": False}
Form = Literal["number", "text", "category"]
Kind = Literal[
    "skops", "xgboost", "lightgbm", "onnx", "function", "catboost", "ebm", "optbinning", "statsmodels", "object"
]


@dataclass(eq=False)
class Foreign:
    kind: ClassVar[Kind]
    model: Any
    #: The threshold that the model carries, if it does.
    cutoff: Cutoff | None = None
    #: The model as it was given, where its own `predict` decides.
    decider: Any = None
    #: A warning about the file that it came from.
    caveat: str = ""
    #: The import path of the object, if it was named by one.
    source: str = ""

    @property
    def inputs(self) -> list[str] | int | None:
        """The names of its inputs, or else their number. None takes every field."""
        return None

    @property
    def forms(self) -> list[Form] | None:
        """How it takes each input, if it says."""
        return None

    @property
    def vocabularies(self) -> list[list[Any]]:
        """The levels that it knows, as it spells them: a list for each column of text."""
        return []

    def known_words(self, candidates: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
        """By input, which of these words it knows. For a model that can tell that, but cannot list its levels."""
        return {}

    @property
    def likely_inputs(self) -> list[str]:
        """Where it does not name its inputs: the columns that a later step of it has seen."""
        return []

    @property
    def seen(self) -> dict[str, Seen]:
        """By input, what it held in training."""
        return {}

    @property
    def prepares_its_table(self) -> bool:
        """Whether it holds its own preprocessing, so that a table would usually reach it as it is."""
        return False

    @property
    def classes(self) -> list[Any]:
        return [0, 1]

    def opened(self) -> tuple[list[Any], Any]:
        """The functions that it applies to a table in turn, and the model that gets their result."""
        return unrolled(self.model)

    def predict(self, frame: Any) -> Array:
        raise NotImplementedError

    def dump(self) -> bytes:
        """A file that holds no code. Empty if there can be none."""
        return b""

    def stored(self) -> tuple[Kind, bytes]:
        """What `formats.load` takes. Without a file of its own, that is its import path, if it has one."""
        if content := self.dump():
            return self.kind, content
        return "function", self.source.encode()


class Estimator(Foreign):
    """Anything with scikit-learn's interface."""

    kind: ClassVar[Kind] = "skops"

    @property
    def _steps(self) -> list[Any]:
        """A pipeline's estimators, or else the one."""
        if hasattr(self.model, "steps"):
            return [step for _, step in self.model.steps]
        return [self.model]

    @property
    def inputs(self) -> list[str] | int | None:
        for holder in (self.model, self._steps[0]):
            for attribute in ("feature_names_in_", "variable_names"):
                if names := _named(getattr(holder, attribute, None)):
                    return names
        return getattr(self.model, "n_features_in_", None)

    @property
    def likely_inputs(self) -> list[str]:
        named = (_named(getattr(step, "feature_names_in_", None)) for step in self._steps)
        return next(filter(None, named), [])

    @property
    def seen(self) -> dict[str, Seen]:
        if booster := booster_in(self._steps[0]):
            return booster.seen
        return {name: seen for part in first_parts(self.model) for name, seen in seen_by(part).items()}

    @property
    def prepares_its_table(self) -> bool:
        return any(len(getattr(part, "steps", ())) > 1 for part in parts_of(self.model))

    @property
    def classes(self) -> list[Any]:
        return np.asarray(self.model.classes_).tolist()

    @property
    def forms(self) -> list[Form] | None:
        first = self._steps[0]
        if booster := booster_in(first):
            return booster.forms
        if getattr(first, "is_categorical_", None) is not None and isinstance(first.categorical_features, str):
            return _forms(first.is_categorical_)
        return None

    @property
    def vocabularies(self) -> list[list[Any]]:
        parts = list(parts_of(self.model))
        encoded = [levels for part in parts for levels in words_of(part)]
        return encoded + [levels for part in parts if (found := booster_in(part)) for levels in found.vocabularies]

    def predict(self, frame: Any) -> Array:
        scores = second_class(np.asarray(self.model.predict_proba(frame)), len(frame))
        return _chance(scores, getattr(self._steps[-1], "objective", None))

    def dump(self) -> bytes:
        try:
            return to_skops(self.model)
        except Exception:  # it holds code, or something that skops cannot write
            return b""


class OtherObject(Estimator):
    """An object that gives chances by `predict_proba` or `predict`, and need not name its classes."""

    kind = "object"

    @property
    def classes(self) -> list[Any]:
        return [0, 1]

    @property
    def prepares_its_table(self) -> bool:
        return True

    def predict(self, frame: Any) -> Array:
        ask = getattr(self.model, "predict_proba", None) or self.model.predict
        return second_class(np.asarray(ask(frame), float), len(frame))

    def dump(self) -> bytes:
        return b""


class XGBoost(Foreign):
    """It stops at the booster's best round, if that is marked."""

    kind = "xgboost"

    @cached_property
    def _learner(self) -> Any:
        return json.loads(self.model.save_config())["learner"]

    @property
    def inputs(self) -> list[str] | int:
        return self.model.feature_names or self.model.num_features()

    @property
    def forms(self) -> list[Form]:
        if not (self.model.feature_names and self.model.feature_types):
            return ["number"] * self.model.num_features()
        return _forms(kind == "c" for kind in self.model.feature_types)

    @property
    def vocabularies(self) -> list[list[Any]]:
        return [levels for levels in xgboost_levels(self.model) if levels and isinstance(levels[0], str)]

    def predict(self, frame: Any) -> Array:
        import xgboost

        if (objective := self._learner["objective"]["name"]) not in _OBJECTIVES:
            raise InputError(Text("models.objective", objective=objective, known=_OBJECTIVES))
        if self._learner["gradient_booster"]["name"] == "gblinear":
            scores = self.model.predict(xgboost.DMatrix(frame, nthread=1))
        else:
            rounds = getattr(self.model, "best_iteration", -1) + 1
            scores = self.model.inplace_predict(frame, iteration_range=(0, rounds))
        return _chance(second_class(scores, len(frame)), objective)

    def dump(self) -> bytes:
        return bytes(self.model.save_raw("ubj"))


class LightGBM(Foreign):
    kind = "lightgbm"

    @property
    def inputs(self) -> list[str] | int:
        return _named(self.model.feature_name()) or self.model.num_feature()

    @property
    def forms(self) -> list[Form] | None:
        settings = self.model.params
        count = len(self.vocabularies)
        places: Sequence[Any] = ()
        if count:
            places = settings.get("categorical_feature", settings.get("categorical_column", ()))
        if len(places) != count or not all(isinstance(place, int) for place in places):
            return None
        return _forms(place in places for place in range(self.model.num_feature()))

    @property
    def vocabularies(self) -> list[list[Any]]:
        return self.model.pandas_categorical or []

    @cached_property
    def seen(self) -> dict[str, Seen]:
        """A split says whether its input ever was blank."""
        content = self.model.dump_model()
        blank = {}
        nodes = [tree["tree_structure"] for tree in content["tree_info"]]
        for node in nodes:
            if "split_feature" in node:
                blank[content["feature_names"][node["split_feature"]]] = _SAW_BLANKS.get(node["missing_type"])
                nodes += [node["left_child"], node["right_child"]]
        return {
            name: Seen(about["min_value"], about["max_value"], blank.get(name))
            for name, about in content["feature_infos"].items()
            if not about["values"]
        }

    def predict(self, frame: Any) -> Array:
        return second_class(self.model.predict(frame, num_threads=1), len(frame))

    def dump(self) -> bytes:
        return self.model.model_to_string().encode()


class Onnx(Foreign):
    """`model` is the file's content."""

    kind = "onnx"
    _TYPES: ClassVar = {"float": np.float32, "double": np.float64, "int64": np.int64, "int32": np.int32, "bool": bool}

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        return onnxruntime.InferenceSession(self.model, options, providers=["CPUExecutionProvider"])

    @property
    def _nodes(self) -> Any:
        import onnx

        return onnx.load_model_from_string(self.model).graph.node

    @property
    def prepares_its_table(self) -> bool:
        return any(node.op_type in ("Imputer", "Scaler", "OneHotEncoder") for node in self._nodes)

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model}

    @property
    def inputs(self) -> list[str] | int:
        entries = self._session.get_inputs()
        if len(entries) == 1:
            return entries[0].shape[-1]
        return [entry.name for entry in entries]

    @property
    def forms(self) -> list[Form] | None:
        entries = self._session.get_inputs()
        if len(entries) == 1:
            return None
        return ["text" if "string" in entry.type else "number" for entry in entries]

    @property
    def vocabularies(self) -> list[list[Any]]:
        return [
            [level.decode() for level in attribute.strings]
            for node in self._nodes
            for attribute in node.attribute
            if attribute.name in ("cats_strings", "keys_strings")
        ]

    def last_output(self, frame: Any) -> Any:
        entries = self._session.get_inputs()
        feed = {}
        for entry in entries:
            values = frame[entry.name] if len(entries) > 1 else frame
            kind = self._TYPES.get(entry.type.removeprefix("tensor(")[:-1])
            values = np.asarray(values, kind) if kind else np.asarray(values.fillna("").astype(str), object)
            if len(entry.shape) > 1:
                values = values.reshape(len(frame), -1)
            feed[entry.name] = values
        return self._session.run(None, feed)[-1]

    def predict(self, frame: Any) -> Array:
        scores = self.last_output(frame)
        if isinstance(scores, list):  # for each row, a mapping from class to chance
            scores = np.array([[row[label] for label in sorted(row)] for row in scores])
        return second_class(scores, len(frame))

    def dump(self) -> bytes:
        return self.model


class Function(Foreign):
    """`model` takes a DataFrame, and gives one score or two class probabilities for each row."""

    kind = "function"

    def predict(self, frame: Any) -> Array:
        return called(self.model, frame)

    def dump(self) -> bytes:
        """Its import path. Empty if another process could not import it."""
        path = f"{getattr(self.model, '__module__', '')}:{getattr(self.model, '__qualname__', '')}"
        try:
            if not path.startswith("__main__") and imported(path) is self.model:
                return path.encode()
        except InputError:
            pass
        return b""


def _forms(are_categories: Iterable[bool]) -> list[Form]:
    return ["category" if is_category else "number" for is_category in are_categories]


def second_class(scores: Any, rows: int) -> Array:
    if (table := scores.reshape(rows, -1)).shape[1] > 2:
        raise InputError(Text("models.many-classes"))
    return table[:, -1]


def _chance(scores: Array, objective: object) -> Array:
    from scipy.special import expit

    if objective == "binary:logitraw":
        return expit(scores.astype(float))
    return scores


def booster_in(model: Any) -> Foreign | None:
    """A bare booster, or the one that a fitted estimator holds."""
    booster = getattr(model, "__dict__", {}).get("_Booster", model)
    if type(booster).__name__ != "Booster":
        return None
    if hasattr(booster, "save_raw"):
        return XGBoost(booster)
    return LightGBM(booster)


def _named(names: Any) -> list[str] | None:
    """LightGBM makes up names where it was given none."""
    if names is None or not len(names) or names[0] == "Column_0":
        return None
    return list(map(str, names))


def imported(path: str) -> Any:
    module, _, name = path.partition(":")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(Text("models.cannot-import", path=path, cause=str(error))) from None
