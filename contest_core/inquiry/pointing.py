"""The rule that a person states by pointing at a reason, a weight, a counterfactual or the anchor."""

import math
from collections.abc import Sequence

from contest_core.errors import InputError
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds.continuity import TWIN_CHANGES
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.schema import Condition, parse_as


def at_reason(subject: Subject, name: str, effect: float) -> Rule | None:
    """This value should count the other way. A number is compared with the average, so that gives the direction."""
    field = subject.schema[name]
    column = subject.schema.column(name)
    if field.levels:
        return _direction(subject, name, helps=effect < 0, of_level=True)
    is_above_average = subject.numbers[column] >= subject.space.known[column].mean()
    return _direction(subject, name, helps=(effect < 0) == is_above_average)


def at_weight(subject: Subject, name: str, weight: float) -> Rule | None:
    return _direction(subject, name, helps=weight < 0) if weight else None


def _direction(subject: Subject, name: str, *, helps: bool, of_level: bool = False) -> Rule | None:
    field = subject.schema[name]
    if field.formula or (own := field.decode(subject.numbers[subject.schema.column(name)])) is None:
        return None
    level = str(own) if of_level or not field.has_order else None
    return Monotonicity(field=name, more="never_hurts" if helps else "never_helps", level=level)


def at_counterfactual(found: Counterfactual) -> Rule | None:
    """The narrowest rule under which this change is too small to matter."""
    if len(found.changes) > TWIN_CHANGES:
        return None
    rule = {"epsilon": math.floor(100 * found.distance + 1.000001) / 100, "fields": tuple(found.changes)}
    try:
        return parse_as(Continuity, rule)
    except InputError:  # no rule calls so large a change small
        return None


def at_anchor(subject: Subject, conditions: Sequence[Condition]) -> Rule | None:
    """People who meet these conditions should get the other decision."""
    rule = {"conditions": conditions, "decision": "reject" if subject.decision.approved else "approve"}
    try:
        return parse_as(ReasonRule, rule).checked(subject.schema)
    except InputError:  # it has no condition, or only asks for a value to be there
        return None


def expected(subject: Subject, rules: Sequence[Monotonicity], name: str) -> int:
    """The sign that the newest of these rules expects of this field's weight, or 0."""
    field = subject.schema[name]
    own = subject.schema.decode(subject.point)[name]
    for rule in reversed(rules):
        if rule.on == (name, None) or (rule.on == (name, own) and (not field.has_order or own == field.codes[-1])):
            return rule.sign
        if rule.on == (name, own) and own == field.codes[0]:
            return -rule.sign
    return 0
