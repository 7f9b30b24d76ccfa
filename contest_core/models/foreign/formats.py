"""Tell which format a lender's file or object is in, and open it."""

import io
import warnings
from typing import Any
from xml.etree.ElementTree import ParseError

from contest_core.errors import InputError
from contest_core.models.foreign import adapters, catboost_models
from contest_core.models.foreign.adapters import (
    Estimator,
    Foreign,
    Function,
    Kind,
    LightGBM,
    Onnx,
    OtherObject,
    XGBoost,
)
from contest_core.models.foreign.catboost_models import CatBoost
from contest_core.models.foreign.ebm import Ebm, EbmFile
from contest_core.models.foreign.optbinning_cards import OptimalCard
from contest_core.models.foreign.skops_files import from_skops, other_version
from contest_core.models.foreign.statsmodels_fits import Statsmodels
from contest_core.models.foreign.wrappers import library_of, unrolled, unwrapped
from contest_core.models.scorecards.card import MAX_BYTES, Card
from contest_core.models.scorecards.pmml import read_pmml
from contest_core.models.scorecards.table import read_table
from contest_core.wording import Text

PMML = (".pmml", ".xml")
TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")
_NAME_THEIR_CLASSES = ("sklearn", "xgboost", "lightgbm", "catboost", "interpret")
PICKLES = (".pkl", ".pickle", ".joblib", ".sav")


def from_object(model: Any) -> Foreign:
    library = library_of(model)
    if library == "catboost":
        return _estimator(catboost_models.checked(model))
    if library == "statsmodels":
        if not hasattr(model, "params"):
            raise InputError(Text("models.not-fitted"))
        return Statsmodels(model)
    if library == "optbinning" and hasattr(model, "scaling_method"):
        if not hasattr(model, "estimator_"):
            raise InputError(Text("models.not-fitted"))
        if hasattr(model.estimator_, "predict_proba"):
            return OptimalCard(model, decider=model)
    elif hasattr(model, "predict_proba") and hasattr(model, "classes_"):
        return _estimator(model)
    elif booster := adapters.booster_in(model):
        return booster
    elif _gives_chances(model):
        return OtherObject(model)
    elif callable(model) and not isinstance(model, type):
        return Function(model)
    raise InputError(Text("models.no-predict-proba", kind=type(model).__name__))


def _estimator(model: Any) -> Foreign:
    inner, cutoff = unwrapped(model)
    if library_of(inner) == "catboost":
        return CatBoost(inner, cutoff, decider=catboost_models.Decider(model, inner.get_cat_feature_indices()))
    if library_of(inner) == "interpret" and hasattr(inner, "term_scores_"):
        return Ebm(inner, cutoff, decider=model)
    return Estimator(inner, cutoff, decider=model)


def _gives_chances(model: Any) -> bool:
    """For an object that does not follow scikit-learn's conventions."""
    if not hasattr(model, "predict_proba"):
        return hasattr(model, "predict") and not (hasattr(model, "get_params") or callable(model))
    final = unrolled(model)[1]
    if library_of(final) in _NAME_THEIR_CLASSES:
        raise InputError(Text("models.not-fitted"))
    return True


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
    except ModuleNotFoundError as error:
        raise InputError(Text("models.library-missing", library=error.name)) from None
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
    return load(_kind_of(content), content)


def _kind_of(content: bytes) -> Kind:
    if content.startswith(b"{"):
        if b'"features_info"' in content and b'"scale_and_bias"' in content:
            return "catboost"
        return "ebm" if b'"term_features"' in content else "xgboost"
    starts: dict[bytes, Kind] = {b"PK": "skops", b"CBM1": "catboost", b"tree": "lightgbm"}
    return next((kind for start, kind in starts.items() if content.startswith(start)), "onnx")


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
    if kind == "catboost":
        try:
            return from_object(catboost_models.loaded(content))
        except ModuleNotFoundError as error:
            raise InputError(Text("models.library-missing", library=error.name)) from None
    if kind == "ebm":
        return Ebm(EbmFile(content))
    if kind == "function":
        foreign = from_object(adapters.imported(content.decode()))
        foreign.source = content.decode()
        return foreign
    return from_object(from_skops(content))
