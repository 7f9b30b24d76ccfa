"""What the fitted parts of a model have recorded about the table that they learned from."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from contest_core.models.foreign.wrappers import library_of
from contest_core.schema import Array


class Seen(NamedTuple):
    """What one input held in training. NaN and None stand for what is not recorded."""

    low: float = np.nan
    high: float = np.nan
    blank: bool | None = None
    #: Whether nothing lay beyond the two ends. Otherwise they are only the outermost splits.
    whole_range: bool = True


class Edges(NamedTuple):
    """The numbers at which a binning can change its answer."""

    #: The input, where the binning names it.
    name: str | None
    numbers: Array


def words_of(part: Any) -> list[list[Any]]:
    """The levels that it knows: a list for each column of text."""
    state = getattr(part, "__dict__", {})
    match library_of(part):
        case "optbinning" if state.get("dtype") == "categorical" and state.get("_is_fitted"):
            return [[*state["_categories"], *state["_cat_others"]]]
        case "category_encoders" if isinstance(state.get("mapping"), list):  # it lists NaN, seen or not
            indexes = [getattr(entry["mapping"], "index", entry["mapping"]) for entry in state["mapping"]]
            return [[word for word in index if isinstance(word, str)] for index in indexes]
        case "feature_engine":
            return [list(words) for words in state.get("encoder_dict_", {}).values()]
        case "interpret":
            return [list(levels[0]) for levels in state.get("bins_", ()) if levels and isinstance(levels[0], dict)]
    return [list(levels) for levels in state.get("categories_", ())]


def edges_of(part: Any) -> Iterator[Edges]:
    state = getattr(part, "__dict__", {})
    match library_of(part):
        case "optbinning" if state.get("dtype") == "numerical" and state.get("_is_fitted"):
            yield Edges(part.name or None, np.array([*part.splits, *_special_codes(part)], float))
        case "optbinning" if state.get("dtype") == "categorical" and state.get("_is_fitted"):
            yield Edges(part.name or None, _numbers_among([*words_of(part)[0], *_special_codes(part)]))
        case "feature_engine":
            for name, limits in state.get("binner_dict_", {}).items():
                if isinstance(limits, list):
                    yield Edges(name, np.array(limits, float))
        case "sklearn":
            for limits in state.get("bin_edges_", ()):
                yield Edges(None, np.asarray(limits, float))
        case "interpret" if "bins_" in state:
            for name, levels in zip(part.feature_names_in_, part.bins_, strict=True):
                for bins in levels:
                    yield Edges(name, _numbers_among(bins))


def seen_by(part: Any) -> dict[str, Seen]:
    """By the name of the input."""
    state = getattr(part, "__dict__", {})
    names = list(state.get("feature_names_in_", ()))
    match library_of(part):
        case "optbinning":
            binnings = state.get("_binned_variables", {})
            return {name: _seen_in_bins(each) for name, each in binnings.items() if _is_plain_binning(each)}
        case "interpret" if "feature_bounds_" in state:
            return {name: _seen_by_ebm(part, at) for at, name in enumerate(names)}
        case "sklearn" if "data_min_" in state:
            return dict(zip(names, map(Seen, part.data_min_, part.data_max_), strict=False))
        case "sklearn" if "bin_edges_" in state:
            return {name: Seen(edges[0], edges[-1]) for name, edges in zip(names, part.bin_edges_, strict=False)}
        case "sklearn" if "missing_values" in state:  # an imputer is there to be given blanks
            return dict.fromkeys(names, Seen(blank=True))
    return {}


def _is_plain_binning(binning: Any) -> bool:
    return type(binning).__name__ == "OptimalBinning" and binning.dtype == "numerical"


def _seen_in_bins(binning: Any) -> Seen:
    table = binning.binning_table
    ends = np.array([table.min_x, table.max_x, *_special_codes(binning)], float)
    return Seen(ends.min(), ends.max(), blank=bool(table.n_event[-1] + table.n_nonevent[-1]))


def _seen_by_ebm(ebm: Any, feature: int) -> Seen:
    low, high = ebm.feature_bounds_[feature]
    terms = [tuple(features) for features in ebm.term_features_]
    if (feature,) not in terms or not hasattr(ebm, "bin_weights_"):
        return Seen(low, high)
    return Seen(low, high, blank=bool(ebm.bin_weights_[terms.index((feature,))][0]))


def _special_codes(binning: Any) -> list[Any]:
    codes = binning.special_codes
    if codes is None:
        return []
    if isinstance(codes, dict):
        return [code for group in codes.values() for code in np.ravel(group)]
    return list(codes)


def _numbers_among(values: Any) -> Array:
    import pandas as pd

    return pd.to_numeric(pd.Series(list(values), dtype=object), errors="coerce").dropna().to_numpy(float)
