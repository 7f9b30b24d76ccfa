"""Write and read skops files. No name that may be loaded reads files, opens sockets or runs given code."""

import importlib
import inspect
import io
import re
import zipfile
from typing import Any

from contest_core.errors import InputError
from contest_core.wording import Text

_HARMLESS = {
    *("numpy.dtype", "numpy.number", "numpy.integer", "numpy.floating", "numpy.object_", "functools.partial"),
    *("builtins.bytearray", "builtins.object", "builtins.range", "collections.OrderedDict", "collections.defaultdict"),
    *("xgboost.core.Booster", "xgboost.sklearn.XGBClassifier", "xgboost.sklearn.XGBRFClassifier"),
    *("xgboost.sklearn.XGBRegressor", "lightgbm.basic.Booster", "lightgbm.sklearn.LGBMClassifier"),
    *("sklearn.utils.validation.check_array", "_loss.CyHalfBinomialLoss"),
}
#: Their public functions only calculate. Searches and selectors keep one as their measure.
_MEASURES = (
    *("sklearn.metrics._classification", "sklearn.metrics._ranking", "sklearn.metrics._regression"),
    *("sklearn.feature_selection._univariate_selection", "sklearn.feature_selection._mutual_info"),
)


def is_trusted(name: str) -> bool:
    module, _, last = name.rpartition(".")
    if not module.startswith("sklearn.") or "test" in module or "extern" in module or name in _HARMLESS:
        return name in _HARMLESS
    try:
        found = getattr(importlib.import_module(module), last)
    except (ImportError, AttributeError):
        return False
    measure = module in _MEASURES and inspect.isfunction(found) and not last.startswith("_")
    return (isinstance(found, type) or measure) and found.__module__ == module


def other_version(content: bytes) -> str:
    """What to say about a skops file or a pickle from another release of scikit-learn, if it is one."""
    import sklearn

    if content.startswith(b"PK"):
        content = zipfile.ZipFile(io.BytesIO(content)).read("schema.json")
    found = re.search(rb"(?s)_sklearn_version.{1,400}?(\d+\.\d+)\.\w+", content)
    if not found:
        return ""
    saved = found[1].decode()
    if sklearn.__version__.startswith(f"{saved}."):
        return ""
    return Text("models.other-release", saved=saved, running=sklearn.__version__)


def to_skops(value: Any) -> bytes:
    """Refuses what could not be read back."""
    from skops import io as skops

    content = skops.dumps(value, compression=zipfile.ZIP_DEFLATED)
    from_skops(content)
    return content


def from_skops(content: bytes) -> Any:
    from skops import io as skops

    types = skops.get_untrusted_types(data=content)
    if unsafe := [name for name in types if not is_trusted(name)]:
        if all(name.startswith("sklearn.") for name in unsafe) and other_version(content):
            raise InputError(Text("models.cannot-load-types", types=unsafe))
        raise InputError(Text("models.untrusted-types", types=unsafe))
    return skops.loads(content, trusted=types)
