"""Tell which format a lender's file or object is in, and open it."""

import io
import warnings
from typing import Any
from xml.etree.ElementTree import ParseError

from contest_core.errors import InputError
from contest_core.models.foreign import adapters
from contest_core.models.foreign.adapters import Estimator, Foreign, Function, LightGBM, Onnx, XGBoost
from contest_core.models.foreign.skops_files import from_skops, other_version
from contest_core.models.foreign.wrappers import unwrapped
from contest_core.models.scorecards.card import MAX_BYTES, Card
from contest_core.models.scorecards.pmml import read_pmml
from contest_core.models.scorecards.table import read_table
from contest_core.wording import Text

PMML = (".pmml", ".xml")
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
PICKLES = (".pkl", ".pickle", ".joblib", ".sav")


def from_object(model: Any) -> Foreign:
    if hasattr(model, "predict_proba"):
        if not hasattr(model, "classes_"):
            raise InputError(Text("models.not-fitted"))
        return Estimator(*unwrapped(model), decider=model)
    if booster := adapters.booster_in(model):
        return booster
    if callable(model):
        return Function(model)
    raise InputError(Text("models.no-predict-proba", kind=type(model).__name__))


def from_file(content: bytes, name: str, *, allow_pickle: bool = False) -> Foreign | Card:
    if is_scorecard(content, name):
        return _scorecard(content, name)
    caveat = ""
    try:
        caveat = other_version(content)
        with warnings.catch_warnings(action="ignore"):
            foreign = _read(content, name, allow_pickle)
    except InputError as error:
        raise InputError(*filter(None, [caveat]), *error.problems) from None
    except Exception as error:  # each library has its own errors for a damaged file
        cause = str(error).partition("\n")[0][:200]
        fault = Text("models.unreadable", name=name, cause=cause)
        raise InputError(*filter(None, [caveat]), fault) from None
    foreign.caveat = caveat
    return foreign


def is_scorecard(content: bytes, name: str) -> bool:
    """LightGBM's files end in .txt too."""
    return name.lower().endswith((*TABLES, *PMML)) and not content.startswith((b"tree", b"{", b"\x80"))


def _scorecard(content: bytes, name: str) -> Card:
    if len(content) > MAX_BYTES:
        raise InputError(Text("scorecards.too-large", name=name))
    try:
        if name.lower().endswith(PMML):
            return read_pmml(content)
        return read_table(content, name)
    except (ParseError, IndexError) as error:
        raise InputError(Text("models.unreadable", name=name, cause=str(error))) from None


def _read(content: bytes, name: str, allow_pickle: bool) -> Foreign:
    """The content decides the format, so that a pickle under another name is refused too."""
    if content.startswith(b"\x80") or name.lower().endswith(PICKLES):
        if not allow_pickle:
            raise InputError(Text("models.pickle", name=name))
        import joblib

        return from_object(joblib.load(io.BytesIO(content)))
    starts = {b"PK": "skops", b"{": "xgboost", b"tree": "lightgbm"}
    return load(next((kind for start, kind in starts.items() if content.startswith(start)), "onnx"), content)


def load(kind: str, content: bytes) -> Foreign:
    if kind == "xgboost":
        import xgboost

        return XGBoost(xgboost.Booster({"nthread": 1}, model_file=bytearray(content)))
    if kind == "lightgbm":
        import lightgbm

        return LightGBM(lightgbm.Booster(model_str=content.decode().replace("\r\n", "\n")))
    if kind == "onnx":
        model = Onnx(content)
        _ = model.inputs  # a damaged file fails now
        return model
    if kind == "function":
        return from_object(adapters.imported(content.decode()))
    return from_object(from_skops(content))
