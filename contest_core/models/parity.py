"""Whether a model gives the scores that its lender recorded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from contest_core.schema import Array
from contest_core.wording import Text

#: Some libraries add in single precision.
_NOISE = 1e-5
_MOST_DIGITS = 9


def _of_log_odds(values: Array) -> Array:
    return 0.5 + np.tanh(values / 2) / 2


Scale = Literal[
    "repayment", "default", "repayment-percent", "default-percent", "repayment-log-odds", "default-log-odds"
]
#: What a recorded score can be, and the chance of repayment that it then stands for.
_SCALES: dict[Scale, Callable[[Array], Array]] = {
    "repayment": lambda values: values,
    "default": lambda values: 1 - values,
    "repayment-percent": lambda values: values / 100,
    "default-percent": lambda values: 1 - values / 100,
    "repayment-log-odds": _of_log_odds,
    "default-log-odds": lambda values: _of_log_odds(-values),
}


@dataclass(frozen=True, eq=False)
class Parity:
    #: How the recorded scores were read.
    scale: Scale
    #: The recorded scores and the model's, as chances of repayment.
    theirs: Array
    ours: Array
    #: How far each row differs beyond its rounding. Zero where it agrees or has no recorded score.
    excess: Array

    @property
    def meaning(self) -> Text:
        return Text(f"models.scale.{self.scale}")

    @property
    def compared(self) -> int:
        return int(np.sum(~np.isnan(self.theirs)))

    @property
    def differing(self) -> list[int]:
        """Row numbers, the worst first."""
        return np.argsort(-self.excess, kind="stable")[: np.count_nonzero(self.excess)].tolist()

    def worst(self, name_of: Callable[[int], str], most: int = 5) -> list[str]:
        return [
            Text("models.scores-differ", place=name_of(row), theirs=self.theirs[row], ours=self.ours[row])
            for row in self.differing[:most]
        ]


def compare(ours: Array, recorded: Array) -> Parity:
    """`ours` are chances of repayment. `recorded` has NaN for a blank, and is read in the way that fits best."""
    slack = _rounding(recorded)
    found = []
    for scale, chance in _SCALES.items():
        low, high = np.sort([chance(recorded - slack), chance(recorded + slack)], axis=0)
        beyond = np.maximum(low - ours, ours - high) - _NOISE
        found.append(Parity(scale, chance(recorded), ours, np.where(beyond > 0, beyond, 0.0)))
    known = recorded[~np.isnan(recorded)]
    chances = ((known >= 0) & (known <= 1)).all()
    # A scale is not taken because it happens to miss by less than the plain one.
    plausible = [p for at, p in enumerate(found) if not chances or at < 2 or not p.excess.any()]
    return min(plausible, key=lambda parity: parity.excess.sum())


def reproduces(chance: float, recorded: float) -> bool:
    """For one score by itself, whose rounding no other shows: 0.3 is taken as 0.30, and 0 and 1 as exact."""
    one = np.array([recorded])
    slack = min(float(_rounding(one)[0]), 0.005 if abs(recorded) < 10 else 0.5)
    for scale in _SCALES.values():
        low, high = sorted(scale(np.array([recorded - slack, recorded + slack])))
        if low - _NOISE <= chance <= high + _NOISE:
            return True
    return False


def points_slack(recorded: Array) -> float:
    """How far recorded points may be off by their own rounding."""
    decimals = next((n for n in range(5) if np.allclose(recorded.round(n), recorded, 0, 1e-9, equal_nan=True)), 5)
    return 10.0**-decimals / 2 + 1e-6


def differing_points(ours: Array, recorded: Array) -> list[int]:
    """The rows whose recorded points differ by more than their own rounding, the worst first."""
    excess = np.nan_to_num(np.abs(ours - recorded) - points_slack(recorded))
    return np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > 0)].tolist()


def _rounding(recorded: Array) -> Array:
    """Half the last digit that the column shows, whether it keeps a number of decimals or of significant digits."""

    def fewest(values: Any) -> int:
        values = values[~np.isnan(values)]
        fits = (n for n in range(_MOST_DIGITS) if np.allclose(values.round(n), values, rtol=2e-7, atol=0))
        return next(fits, _MOST_DIGITS)

    largest = np.nanmax(np.abs(recorded), initial=0)
    if largest <= 1 and not fewest(recorded):  # only 0 and 1: decisions must not pass for rounded scores
        return np.zeros(len(recorded))
    size = 10 ** np.ceil(np.log10(np.maximum(np.abs(recorded), 1e-30)))
    return np.maximum(10.0 ** -fewest(recorded), size * 10.0 ** -max(2, fewest(recorded / size))) / 2
