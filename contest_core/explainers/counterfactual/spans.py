"""What a formula can give while each field stays within a range. A span is its lowest value, its highest, and whether
it can be blank. One that is always blank has its ends the wrong way round.

Rounding keeps the order of numbers, so the ends hold exactly, and the span of a single record is that record's value.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from contest_core.models.machine_code import compiled, helper
from contest_core.schema import Array
from contest_core.schema.formula import MILLION, NOISE, OPERATIONS, Formula

FIELD, NUMBER, ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER, MIN, MAX, BELOW, AT_MOST, UNLESS = range(12)
LOG, FLOOR, BLANK, SETTLE, IF = range(12, 17)
Span = tuple[float, float, bool]
INF = math.inf


def program(formulas: Sequence[Formula]) -> tuple[Array, Any]:
    """All steps as numbers, and where each formula starts."""
    order = list(OPERATIONS)
    steps = [(order.index(name), number) for formula in formulas for name, number in formula.steps]
    return np.array(steps, float).reshape(-1, 2), np.cumsum([0, *(len(formula.steps) for formula in formulas)])


@compiled
def span_of(steps: Array, spans: Array, stack: Array) -> Span:
    """`spans` has a row for each field. `stack` is scratch space."""
    top = -1
    for at in range(len(steps)):
        step = int(steps[at, 0])
        number = steps[at, 1]
        top += 1 - _operands(step)
        if step == FIELD:
            low, high, blank = _read(spans, int(number))
        elif step == NUMBER:
            low = number
            high = number
            blank = False
        elif step == IF:
            low, high, blank = _either(_read(stack, top), _read(stack, top + 1), _read(stack, top + 2))
        elif step >= LOG:
            low, high, blank = _of_one(step, _read(stack, top))
        else:
            low, high, blank = _of_two(step, _read(stack, top), _read(stack, top + 1))
        stack[top, 0] = low
        stack[top, 1] = high
        stack[top, 2] = blank
    return _read(stack, 0)


@helper
def _operands(step: int) -> int:
    if step == IF:
        return 3
    if step >= LOG:
        return 1
    if step >= ADD:
        return 2
    return 0


@helper
def _read(spans: Array, row: int) -> Span:
    return spans[row, 0], spans[row, 1], spans[row, 2] > 0


@helper
def _either(test: Span, then: Span, otherwise: Span) -> Span:
    if test[0] == test[1]:
        return then if test[0] else otherwise
    return min(then[0], otherwise[0]), max(then[1], otherwise[1]), then[2] or otherwise[2]


@helper
def _of_one(step: int, span: Span) -> Span:
    low, high, blank = span
    if step == BLANK:
        return 1.0 * (low > high), 1.0 * blank, False
    if low > high or (step == LOG and high <= 0):
        return INF, -INF, True
    if step == FLOOR:
        return np.floor(low), np.floor(high), blank
    if step == SETTLE:
        return _settled(low), _settled(high), blank
    if low <= 0:
        return -INF, math.log(high), True
    return math.log(low), math.log(high), blank


@helper
def _settled(value: float) -> float:
    short = np.rint(value * MILLION) / MILLION
    return short if abs(value - short) <= NOISE * max(abs(value), 1.0) else value


@helper
def _of_two(step: int, first: Span, second: Span) -> Span:
    """The spans run from `a` to `b`, and from `c` to `d`."""
    a, b, _ = first
    c, d, _ = second
    blank = first[2] or second[2]
    both_known = a <= b and c <= d
    if step == BELOW:
        return 1.0 * (b < c and not blank), 1.0 * (a < d and both_known), False
    if step == AT_MOST:
        return 1.0 * (b <= c and not blank), 1.0 * (a <= d and both_known), False
    if a > b or c > d or (step == UNLESS and a == b == c) or (step == DIVIDE and c == d == 0):
        return INF, -INF, True
    if step == UNLESS:
        return a, b, blank or a <= c <= b
    if step == MIN:
        return min(a, c), min(b, d), blank
    if step == MAX:
        return max(a, c), max(b, d), blank
    if step == POWER and a < 0 and c % 1:  # a root of a negative number
        return (INF, -INF, True) if b < 0 else (0.0, b**c, True)
    if step == DIVIDE and c <= 0 <= d:
        if c == 0 and a >= 0:
            return a / d, INF, True
        return -INF, INF, True
    if step == ADD:
        ends = (a + c, b + d, a + c, b + d)
    elif step == SUBTRACT:
        ends = (a - d, b - c, a - d, b - c)
    elif step == POWER and a < 0 < b:
        ends = (a**c, b**c, 0.0, b**c)
    elif step == POWER:
        ends = (a**c, b**c, a**c, b**c)
    elif step == MULTIPLY:
        ends = (a * c, a * d, b * c, b * d)
    else:
        ends = (a / c, a / d, b / c, b / d)
    if math.isfinite(ends[0] + ends[1] + ends[2] + ends[3]):
        return min(ends), max(ends), blank
    if a == b and c == d:
        return INF, -INF, True
    unknown = math.isnan(ends[0] + ends[1] + ends[2] + ends[3])
    if unknown:
        return (-INF, INF, True)
    return (min(ends), max(ends), True)
