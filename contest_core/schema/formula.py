"""A formula over a record's fields, as a list of steps that works on whole columns.

Arithmetic on a blank is blank, and so is what has no finite result, such as a division by zero. A comparison with a
blank is false. True and false are 1 and 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: A result this near to a number of six decimals, in relation to its size, is that number.
NOISE = 1e-12
MILLION = 1e6


def _settled(value: Any) -> Any:
    """Without the noise of binary fractions, which would put 0.1 + 0.2 above an edge of 0.3. It keeps the order."""
    short = np.rint(value * MILLION) / MILLION
    return np.where(np.abs(value - short) <= NOISE * np.maximum(np.abs(value), 1), short, value)


#: Each step takes this many values off a stack, and puts one back. The first two take a step's own number instead.
OPERATIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "field": (0, np.asarray),
    "number": (0, np.asarray),
    "+": (2, np.add),
    "-": (2, np.subtract),
    "*": (2, np.multiply),
    "/": (2, np.divide),
    "**": (2, lambda base, power: np.where(np.isnan(base), np.nan, np.power(base, power))),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
    "<": (2, np.less),
    "<=": (2, np.less_equal),
    "unless": (2, lambda value, code: np.where(value == code, np.nan, value)),
    "log": (1, np.log),
    "floor": (1, np.floor),
    "blank": (1, np.isnan),
    "settle": (1, _settled),
    "if": (3, lambda test, then, otherwise: np.where(test == 1, then, otherwise)),
}


@dataclass(frozen=True)
class Formula:
    steps: tuple[tuple[str, float], ...]
    #: Whether it is true or false, and no amount.
    is_test: bool = False

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The stated fields that it rests on."""
        return tuple(dict.fromkeys(int(number) for name, number in self.steps if name == "field"))

    def settled(self) -> "Formula":
        """For a result that meets an edge."""
        names = [name for name, _ in self.steps]
        if self.is_test or names[-1] == "settle" or {"+", "-", "*", "/", "**"}.isdisjoint(names):
            return self
        return Formula((*self.steps, ("settle", 0.0)))

    def in_plain_floats(self) -> "Formula":
        return Formula(tuple(step for step in self.steps if step[0] != "settle"), self.is_test)

    def contains(self, other: "Formula") -> bool:
        return any(self.steps[at : at + len(other.steps)] == other.steps for at in range(len(self.steps)))

    @cached_property
    def divisors(self) -> frozenset[int]:
        """The fields whose 0 leaves it without a result, since that is divided by, or its logarithm is taken."""
        values = np.linspace(np.e, np.pi, max(self.columns, default=0) + 1)  # which neither cancel nor are codes
        rows = np.tile(values, (len(self.columns), 1))
        rows[range(len(rows)), self.columns] = 0
        operands = (Formula(self.steps[:at]) for at, (name, _) in enumerate(self.steps) if name in ("/", "log"))
        return frozenset(column for operand in operands for column in compress(self.columns, operand.of(rows) == 0))

    def compares_a_blank(self, rows: NDArray[np.float64]) -> NDArray[np.bool_]:
        found = np.zeros(rows.shape[:-1], bool)
        for at in (at for at, (name, _) in enumerate(self.steps) if name in ("<", "<=")):
            found |= np.isnan(Formula((*self.steps[:at], ("max", 0))).of(rows))  # blank if either side is
        return found

    def of(self, rows: NDArray[np.float64]) -> NDArray[np.float64]:
        """Its value for one record, or for each of several."""
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for name, number in self.steps:
                count, operation = OPERATIONS[name]
                given = [stack.pop() for _ in range(count)][::-1]
                if name == "field":
                    given = [rows[..., int(number)]]
                elif name == "number":
                    given = [number]
                value = operation(*given)
                if name in ("/", "*", "**", "log"):
                    stack.append(np.where(np.isinf(value), np.nan, value))
                else:
                    stack.append(value + 0.0)  # which makes a number of true and false
        return np.broadcast_to(stack[-1], rows.shape[:-1])
