"""Propose a field from one column's cells."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from contest_core.datasets import hints
from contest_core.errors import InputError
from contest_core.schema import Array, Field, Level

MAX_LEVELS = 100
#: Whole numbers with at most this many values may be codes.
FEW = 12
_UNKNOWN_CODES = (-1, -9, -99, -999, -9999, -99999, -999999, 99, 999, 9999, 99999, 999999, 9999999)
_SCALES = [
    "none, very low, low, medium, moderate, average, high, very high",
    "very poor, poor, bad, fair, average, good, very good, excellent",
    "none, little, moderate, quite rich, rich",
    "small, medium, large",
    "a, b, c, d, e, f, g",
    "primary, secondary, high school, college, bachelor, master, phd, doctorate",
]


def _first_number(text: str) -> float | None:
    found = re.search(r"(?:^-)?\d+(?:\.\d+)?", text.replace(",", ""))
    return float(found[0]) if found else None


def natural_order(codes: Collection[str]) -> list[str] | None:
    """The levels from low to high, if they are words of one scale or bands of numbers."""
    for scale in (text.split(", ") for text in _SCALES):
        if all(code.casefold() in scale for code in codes):
            return sorted(codes, key=lambda code: scale.index(code.casefold()))
    numbers = {code: _first_number(code) for code in codes}
    banded = any(re.search(r"[<>+]|\d\s*(?:-|–|to)\s*\d|\d\s*(?:year|month)", code) for code in codes)
    if banded and None not in numbers.values():
        return sorted(codes, key=lambda code: (numbers[code], not re.match(r"\s*(?:<|under|less|up to)", code), code))
    return None


def levels_of(name: str, codes: Collection[str]) -> tuple[Level, ...]:
    if len(codes) > MAX_LEVELS:
        raise InputError(f"{name} has {len(codes):,} levels, and the limit is {MAX_LEVELS}. Leave it out with --drop.")
    numeric = all(re.fullmatch(r"-?[\d.]*\d", code) for code in codes)
    ordered = natural_order(codes) or sorted(codes, key=lambda code: (_first_number(code) if numeric else 0, code))
    return tuple(Level(code=code, label=code) for code in ordered)


def text_field(name: str, cells: Sequence[str]) -> dict[str, Any]:
    codes = set(cells) - {""}
    kind = "ordered" if len(codes) > 2 and natural_order(codes) else "unordered"
    return {"kind": kind, "levels": levels_of(name, codes), "may_be_blank": "" in cells}


def are_codes(name: str, values: Array, protected: bool) -> bool:
    seen = set(np.unique(values[~np.isnan(values)]).tolist())
    few = len(seen) <= FEW and all(value.is_integer() for value in seen)
    return seen == {0, 1} or (few and (hints.is_coded(name) or (protected and not hints.is_age(name))))


def number_field(name: str, values: Array, unit: str) -> dict[str, Any]:
    """Bounds leave room for applicants well beyond all past ones, and still catch a slipped digit or sign."""
    code = None if np.isnan(values).any() else _unknown_code(values)
    known = values[~np.isnan(values) & (values != code)]
    low, high = float(known.min()), float(known.max())
    bounds = (0 if low >= 0 else -_roomy(-low), _roomy(max(high, -low, 1)))
    return {
        "kind": "number",
        **dict(
            zip(
                ("minimum", "maximum"),
                (0, 120) if hints.is_age(name) and 0 < low < high <= 120 else bounds,
                strict=True,
            )
        ),
        "decimals": _decimals(known),
        "unit": unit,
        "may_be_blank": len(known) < len(values),
        "unknown_code": code,
        "change": hints.change(name),
    }


def _roomy(size: float) -> int:
    return int(10 ** math.ceil(math.log10(max(5 * size, 1))))


def _decimals(values: Array) -> int:
    """As many as the data have, up to cents or a thousandth of their spread."""
    enough = int(np.clip(math.ceil(3 - math.log10(values.std() or 1)), 2, 9))
    return next((digits for digits in range(enough) if np.array_equal(values.round(digits), values)), enough)


def _unknown_code(values: Array) -> float | None:
    counts = Counter(values.tolist())
    for code in _UNKNOWN_CODES:
        others = values[values != code]
        apart = others.min(initial=0) >= 0 if code < 0 else code > 3 * others.max(initial=0)
        if counts[code] >= 3 and len(counts) > FEW and apart:
            return float(code)
    return None


def gives_away(field: Field, column: Array, repaid: np.ndarray) -> float:
    """How well this field alone ranks the outcome (AUC), learned on half the rows and measured on the others."""
    from sklearn.metrics import roc_auc_score

    known = column[~np.isnan(column)]
    edges = np.unique(known if field.levels else np.quantile(known, np.linspace(0, 1, 21)))
    bins = np.where(np.isnan(column), 0, 1 + np.searchsorted(edges, column))
    half = np.random.default_rng(0).random(len(column)) < 0.5
    if len(set(repaid[~half])) < 2:
        return 0.5
    good, total = (np.bincount(bins[rows], minlength=len(edges) + 2) for rows in (half & repaid, half))
    return float(roc_auc_score(repaid[~half], ((good + repaid.mean()) / (total + 1))[bins[~half]]))
