"""The one list of rules: those that hold for every applicant, and those that this one has stated or adopted."""

from collections.abc import Sequence

from contest_core.judging.grounds.claim import RuleClaim
from contest_core.judging.rules import Monotonicity, Rule


def replaces(new: Rule, old: Rule) -> bool:
    """An entry can have only one direction."""
    return new == old or (isinstance(new, Monotonicity) and isinstance(old, Monotonicity) and new.on == old.on)


def adding(rules: Sequence[Rule], new: Rule) -> list[Rule]:
    """In the place of the rule that it replaces, so that the others keep their numbers. A repeat counts once."""
    return list(dict.fromkeys([*(new if replaces(new, old) else old for old in rules), new]))


def merged(general: Sequence[Rule], stated: Sequence[Rule]) -> list[RuleClaim]:
    rules = list(dict.fromkeys(general))
    for rule in stated:
        rules = adding(rules, rule)
    return [RuleClaim(rule=rule, adopted=rule in stated) for rule in rules]
