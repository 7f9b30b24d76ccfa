"""The forms that a lender's model comes in. Each gives the chance of its second class for a DataFrame."""

import importlib
import io
import json
import zipfile
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from contest_core.errors import InputError
from contest_core.schema import Array

PICKLES = (".pkl", ".pickle", ".joblib", ".sav")
_HARMLESS = {
    *("numpy.dtype", "builtins.bytearray", "collections.OrderedDict", "collections.defaultdict"),
    *("xgboost.core.Booster", "xgboost.sklearn.XGBClassifier", "xgboost.sklearn.XGBRFClassifier"),
    *("lightgbm.basic.Booster", "lightgbm.sklearn.LGBMClassifier"),
}


@dataclass(eq=False)
class Foreign:
    kind: ClassVar[str]
    model: Any

    @property
    def inputs(self) -> list[str] | int | None:
        """The names of its inputs, or else their number. None takes every field."""
        return None

    @property
    def classes(self) -> list[Any]:
        return [0, 1]

    def predict(self, frame: Any) -> Array:
        raise NotImplementedError

    def dump(self) -> bytes:
        raise NotImplementedError


class Estimator(Foreign):
    """Anything with scikit-learn's interface."""

    kind = "skops"

    @property
    def inputs(self) -> list[str] | int | None:
        return _named(getattr(self.model, "feature_names_in_", None)) or getattr(self.model, "n_features_in_", None)

    @property
    def classes(self) -> list[Any]:
        return np.asarray(self.model.classes_).tolist()

    def predict(self, frame: Any) -> Array:
        return self.model.predict_proba(frame)[:, 1]

    def dump(self) -> bytes:
        return to_skops(self.model)


class XGBoost(Foreign):
    kind = "xgboost"

    @property
    def inputs(self) -> list[str] | int:
        return self.model.feature_names or self.model.num_features()

    def predict(self, frame: Any) -> Array:
        if (objective := json.loads(self.model.save_config())["learner"]["objective"]["name"]) != "binary:logistic":
            raise InputError(f"The model's objective is {objective}, and it must be binary:logistic.")
        return self.model.inplace_predict(frame, iteration_range=(0, getattr(self.model, "best_iteration", -1) + 1))

    def dump(self) -> bytes:
        return bytes(self.model.save_raw("ubj"))


class LightGBM(Foreign):
    kind = "lightgbm"

    @property
    def inputs(self) -> list[str] | int:
        return _named(self.model.feature_name()) or self.model.num_feature()

    def predict(self, frame: Any) -> Array:
        return self.model.predict(frame, num_threads=1)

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
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        return onnxruntime.InferenceSession(self.model, options, providers=["CPUExecutionProvider"])

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model}

    @property
    def inputs(self) -> list[str] | int:
        first, *others = self._session.get_inputs()
        return [entry.name for entry in (first, *others)] if others else first.shape[-1]

    def _run(self, frame: Any) -> Any:
        entries, feed = self._session.get_inputs(), {}
        for entry in entries:
            values = frame[entry.name] if len(entries) > 1 else frame
            kind = self._TYPES.get(entry.type.removeprefix("tensor(")[:-1])
            values = np.asarray(values, kind) if kind else np.asarray(values.fillna("").astype(str), object)
            feed[entry.name] = values.reshape(len(frame), -1) if len(entry.shape) > 1 else values
        return self._session.run(None, feed)[-1]

    def predict(self, frame: Any) -> Array:
        scores = self._run(frame)
        table = np.array([[row[key] for key in sorted(row)] for row in scores]) if isinstance(scores, list) else scores
        if table.reshape(len(frame), -1).shape[1] > 2:
            raise InputError("The model has more than two classes.")
        return table.reshape(len(frame), -1)[:, -1]

    def dump(self) -> bytes:
        return self.model


class Function(Foreign):
    """`model` takes a DataFrame, and gives one score or two class probabilities for each row."""

    kind = "function"

    def predict(self, frame: Any) -> Array:
        return np.asarray(self.model(frame), float).reshape(len(frame), -1)[:, -1]

    def dump(self) -> bytes:
        """Its import path. Empty if another process could not import it."""
        path = f"{getattr(self.model, '__module__', '')}:{getattr(self.model, '__qualname__', '')}"
        try:
            return path.encode() if not path.startswith("__main__") and imported(path) is self.model else b""
        except InputError:
            return b""


def _named(names: Any) -> list[str] | None:
    """LightGBM makes up names where it was given none."""
    return None if names is None or names[0] == "Column_0" else list(map(str, names))


def imported(path: str) -> Any:
    module, _, name = path.partition(":")
    try:
        return getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import the model function {path}: {error}.") from None


def from_object(model: Any) -> Foreign:
    if hasattr(model, "predict_proba"):
        if not hasattr(model, "classes_"):
            raise InputError("The model has not been fitted.")
        return Estimator(getattr(model, "best_estimator_", model))
    if type(model).__name__ == "Booster":
        return XGBoost(model) if hasattr(model, "save_raw") else LightGBM(model)
    if callable(model):
        return Function(model)
    raise InputError(f"A {type(model).__name__} gives no probabilities. The model needs predict_proba.")


def from_file(content: bytes, name: str, *, allow_pickle: bool = False) -> Foreign:
    """The content decides the format, so that a pickle under another name is refused too."""
    try:
        if content.startswith(b"\x80") or name.lower().endswith(PICKLES):
            if not allow_pickle:
                raise InputError(
                    f"{name} is a pickle, and loading one runs its code. Save the model with skops; or, if you trust "
                    "the file, pass --allow-pickle on the command line."
                )
            import joblib

            return from_object(joblib.load(io.BytesIO(content)))
        starts = {b"PK": "skops", b"{": "xgboost", b"tree": "lightgbm"}
        return load(next((kind for start, kind in starts.items() if content.startswith(start)), "onnx"), content)
    except InputError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{name} cannot be read as a skops, ONNX, XGBoost or LightGBM model: {cause}") from None


def load(kind: str, content: bytes) -> Foreign:
    if kind == "xgboost":
        import xgboost

        return XGBoost(xgboost.Booster({"nthread": 1}, model_file=bytearray(content)))
    if kind == "lightgbm":
        import lightgbm

        return LightGBM(lightgbm.Booster(model_str=content.decode().replace("\r\n", "\n")))
    if kind == "onnx":
        _ = (model := Onnx(content)).inputs
        return model
    return from_object(imported(content.decode()) if kind == "function" else from_skops(content))


def to_skops(value: Any) -> bytes:
    """Refuses what could not be read back."""
    from skops import io as skops

    from_skops(content := skops.dumps(value, compression=zipfile.ZIP_DEFLATED))
    return content


def from_skops(content: bytes) -> Any:
    from skops import io as skops

    types = skops.get_untrusted_types(data=content)
    if unsafe := [name for name in types if name not in _HARMLESS and not _is_sklearn_class(name)]:
        raise InputError(
            f"The model holds code that Contest will not load: {', '.join(unsafe)}. Export it to ONNX, or give it as "
            "a Python function."
        )
    return skops.loads(content, trusted=types)


def _is_sklearn_class(name: str) -> bool:
    module, _, last = name.rpartition(".")
    if not module.startswith("sklearn.") or "test" in module or "extern" in module:
        return False
    found = getattr(importlib.import_module(module), last, None)
    return isinstance(found, type) and found.__module__ == module
