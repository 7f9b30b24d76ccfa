"""Build formulas from parts, where nobody has typed one."""

import math
from collections.abc import Mapping
from functools import reduce

from contest_core.schema.fields import Field
from contest_core.schema.formula import Formula


def value_of(column: int) -> Formula:
    return Formula((("field", column),))


def apply(operation: str, *operands: Formula | float) -> Formula:
    steps: list[tuple[str, float]] = []
    for operand in operands:
        if isinstance(operand, Formula):
            steps += operand.steps
        else:
            steps.append(("number", float(operand)))
    return Formula((*steps, (operation, 0)))


def amount_of(column: int, field: Field) -> Formula:
    """Blank where the field holds a special code."""
    amount = value_of(column)
    for code in field.kept_codes:
        amount = apply("unless", amount, code)
    return amount


def any_of(*tests: Formula) -> Formula:
    return reduce(lambda first, second: apply("max", first, second), tests)


def all_of(*tests: Formula) -> Formula:
    return reduce(lambda first, second: apply("min", first, second), tests)


def equals(term: Formula, value: float) -> Formula:
    """NaN stands for a blank."""
    if math.isnan(value):
        return apply("blank", term)
    return all_of(apply("<=", term, value), apply("<=", value, term))


def rounded(term: Formula, decimals: int) -> Formula:
    units = apply("*", term, 10.0**decimals)
    return apply("/", apply("floor", apply("+", units, 0.5)), 10.0**decimals)


def substituted(formula: Formula, replacements: Mapping[int, Formula]) -> Formula:
    """With another formula in the place of each of these columns."""
    steps: list[tuple[str, float]] = []
    for name, number in formula.steps:
        if name == "field" and int(number) in replacements:
            steps += replacements[int(number)].steps
        else:
            steps.append((name, number))
    return Formula(tuple(steps), formula.is_test)
