"""What one column's values show: its levels, its limits, codes among its numbers, and how much it gives away."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import numpy as np

from contest_core.datasets import hints
from contest_core.datasets.notation import natural_order
from contest_core.errors import InputError
from contest_core.schema import Array, Field, Flags, Level
from contest_core.wording import Text

MAX_LEVELS = 100
#: Whole numbers with at most this many values may be codes.
FEW = 12
_LEAK = 0.95
_SOME_SIGNAL = 0.55
_STRONG_SIGNAL = 0.8


def levels_of(name: str, codes: Collection[str]) -> tuple[Level, ...]:
    if len(codes) > MAX_LEVELS:
        raise InputError(Text("tables.too-many-levels", name=name, count=len(codes), most=MAX_LEVELS))
    numeric = all(re.fullmatch(r"-?\d*\.?\d+", code) for code in codes)
    ordered = sorted(codes)
    if numeric:
        ordered.sort(key=float)
    ordered = natural_order(codes) or ordered
    return tuple(Level(code=code, label=code) for code in ordered)


def stray_levels(name: str, cells: Iterable[str]) -> Iterator[str]:
    """A word on each rare level that is nearly a common one. Digits and signs, as in A+ or <5, tell levels apart."""
    counts = Counter(filter(None, cells))
    keys = {code: re.sub(r"[\s_]|[.,;:!?*'\"](?!\d)", "", normalize("NFKC", code).casefold()) for code in counts}

    def alike(one: str, other: str) -> bool:
        words = (one + other).isalpha() and abs(len(one) - len(other)) < 2
        return one == other or (words and SequenceMatcher(None, one, other).ratio() > 0.9)

    for code, n in counts.items():
        common = (other for other, rows in counts.most_common() if rows >= 5 * n)
        if usual := next((other for other in common if alike(keys[code], keys[other])), None):
            yield Text("tables.stray-level", name=name, level=code, n=n, usual=usual)


def limits(name: str, values: Array, codes: Collection[float] = ()) -> dict[str, Any]:
    """Bounds leave room for applicants well beyond all past ones, and still catch a claim's slipped digit or sign."""
    known = values[~np.isnan(values) & ~np.isin(values, list(codes))]
    low = float(known.min())
    high = float(known.max())
    lowest = 0 if low >= 0 else -_roomy(-low)
    bounds = (lowest, _roomy(max(high, -low, 1)))
    inferred = ["bounds", "decimals", "filled"]
    if hints.is_age(name) and 0 < low < high <= 120 and high > 18:
        bounds = (0, 120)
        inferred = inferred[1:]
    elif set(np.unique(known)) == {0, 1} and not hints.is_count(name):
        bounds = 0, 1
    elif high <= 0 > low:
        bounds = bounds[0], 0
    found = {"minimum": bounds[0], "maximum": bounds[1], "decimals": _decimals(known), "inferred": inferred}
    return found | {"may_be_blank": len(known) < len(values)}


def _roomy(size: float) -> int:
    return int(10 ** math.ceil(math.log10(max(5 * size, 1))))


def _decimals(values: Array) -> int:
    """As many as the data have, up to cents or a hundredth of their spread."""
    enough = int(np.clip(math.ceil(2 - math.log10(values.std() or 1)), 2, 9))
    return next((digits for digits in range(enough) if np.array_equal(values.round(digits), values)), enough)


def special_codes(values: Array) -> list[float]:
    """Up to four numbers at either end that recur, and lie apart from all the others. The commonest is first."""
    seen, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    times = dict(zip(seen.tolist(), counts.tolist(), strict=True))
    found = list[float]()
    for sign in (1, -1):
        rest = [value for value in seen.tolist()[::sign] if value not in found]
        for size in range(min(4, len(rest) - 3), 0, -1):
            if all(_is_code(value, times[value], rest[:-size], len(values)) for value in rest[-size:]):
                found += rest[-size:]
                break
    return sorted(found, key=lambda code: -times[code])


def _is_code(value: float, times: int, others: list[float], rows: int) -> bool:
    low, high = sorted((others[0], others[-1]))
    gap = max(value - high, low - value)
    nines = bool(re.fullmatch(r"-?9+(\.9*)?[6-9]", f"{value:.15g}"))
    fewest = 1 if nines and abs(value) > 900 else 3
    if not value or times < fewest:
        return False
    if value < 0 <= low:  # a few steps of -2, -1, 0, 1 are a scale
        is_round = value.is_integer() or nines
        return (is_round and len(others) > FEW) or gap > 2
    if nines:
        return gap > high - low
    return gap > 3 * (high - low) and times >= rows / 100


class Asked(NamedTuple):
    """The column of the amounts that were lent."""

    name: str
    amounts: Array


def leak(field: Field, column: Array, repaid: Flags, asked: Asked | None = None) -> str:
    """The evidence, if any, that the field was recorded after the loan was given."""
    filled = np.where(np.isnan(column), np.inf, column)
    values, counts = np.unique(filled, return_counts=True)
    usual = values[counts.argmax()]
    outcomes: dict[Literal["repaid", "lost"], Flags] = {"repaid": repaid, "lost": ~repaid}
    for ended, outcome in outcomes.items():
        count = int((filled != usual).sum())
        alike = int(outcome[filled != usual].sum())
        if alike >= 0.98 * count and outcome.mean() ** alike < 1e-9 and outcome.mean() < 0.95:
            shown = field.show(field.decode(usual if usual < np.inf else np.nan))
            return Text(f"tables.leak.nearly-all-{ended}", name=field.name, count=count, usual=shown, alike=alike)
    if (auc := _skill(field, column, repaid)) >= _LEAK:
        return Text("tables.leak.by-skill", name=field.name, auc=auc)
    if asked and not field.levels and _skill(field, asked.amounts, repaid) < _STRONG_SIGNAL:
        shares = column / np.where(asked.amounts > 0, asked.amounts, np.nan)
        if not np.isnan(shares).all() and (share_auc := _skill(field, shares, repaid)) >= _LEAK:
            return Text("tables.leak.by-share", name=field.name, asked=asked.name, auc=share_auc)
    if hints.is_afterwards(field.name) and auc >= _SOME_SIGNAL:
        return Text("tables.leak.by-name", name=field.name, auc=auc)
    return ""


def _skill(field: Field, column: Array, repaid: Flags) -> float:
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
