"""The plain questions beside each chart. One answer to each states a rule, which is then tested on that chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, assert_never

from contest_core.inquiry import pointing
from contest_core.inquiry.board import Board
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.judging.rules.definitions import SMALL_CHANGE
from contest_core.judging.verdict import phrases
from contest_core.schema import Schema
from contest_core.wording import Text

Reply = Literal["yes", "no"]


@dataclass(frozen=True)
class Question:
    words: Text
    rule: Rule
    #: The reply that states the rule.
    stated_by: Reply


def about_rule(schema: Schema, rule: Rule) -> Question:
    match rule:
        case Continuity() if rule.epsilon > SMALL_CHANGE:
            return Question(Text("intuitions.ask.wide"), rule, "yes")
        case Continuity():
            return Question(Text("dashboard.ask.similar-people"), rule, "yes")
        case Monotonicity():
            return Question(_about_direction(schema, rule), rule, "no")
        case ReasonRule():
            each = [condition.words(schema) for condition in rule.conditions]
            return Question(Text(f"dashboard.ask.reason.{rule.decision}", conditions=each), rule, "yes")
        case _:
            assert_never(rule)


def about_changes(board: Board) -> list[Question]:
    shown = board.shown
    asked = []
    for found, _ in board.counterfactuals:
        if found.distance <= SMALL_CHANGE and (rule := pointing.at_counterfactual(found)):
            changes = phrases.changes(shown.schema, shown.applicant.values, found.changes)
            asked.append(Question(Text("dashboard.ask.small-change", changes=changes), rule, "yes"))
    starters = [rule for rule in _starters(board) if isinstance(rule, Continuity)]
    return _once_each([*(about_rule(shown.schema, rule) for rule in starters), *asked])


def about_directions(board: Board) -> list[Question]:
    """One for each entry: a rule that is listed already, or else the opposite of what the model does."""
    shown = board.shown
    weights = shown.explanations.surrogate.weights
    candidates = [
        *(listed.rule for listed in board.inquiry.rules),
        *(pointing.at_reason(shown.subject, reason.field, reason.effect) for reason in board.reasons),
        *(pointing.at_weight(shown.subject, name, weights[name].weight) for name in board.weighted),
    ]
    by_field: dict[str, Monotonicity] = {}
    for rule in candidates:
        if isinstance(rule, Monotonicity) and rule.field in shown.deployment.fields:
            by_field.setdefault(rule.field, rule)
    return [about_rule(shown.schema, rule) for rule in by_field.values()]


def _about_direction(schema: Schema, rule: Monotonicity) -> Text:
    field = schema[rule.field]
    if rule.level is None:
        return Text(f"dashboard.ask.direction.{rule.more}", label=field.label, more=field.more)
    return Text(f"dashboard.ask.level.{rule.more}", label=field.label, level=field.show(rule.level))


def about_anchor(board: Board) -> list[Question]:
    shown = board.shown
    asked = []
    conditions = shown.explanations.short_anchor.conditions or board.surroundings
    if pointed := pointing.at_anchor(shown.subject, conditions):
        asked.append(Question(Text(f"dashboard.ask.anchor.{shown.decision.side}"), pointed, "yes"))
    for rule in _starters(board):
        if isinstance(rule, ReasonRule):
            asked.append(about_rule(shown.schema, rule))
    return _once_each(asked)


def _starters(board: Board) -> Iterator[Rule]:
    """Those that are still in the list, adopted or not."""
    return (rule for rule in board.inquiry.claims.rules if rule in board.inquiry.starter_rules)


def _once_each(questions: list[Question]) -> list[Question]:
    return list({question.rule: question for question in questions}.values())
