"""A rule with its result, as every page and report gives it."""

from typing import assert_never

from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.statuses import TestedRule
from contest_core.judging.rules import RuleResult
from contest_core.judging.verdict import phrases
from contest_core.schema import Schema
from contest_core.wording import Text


def title(number: int, *, own: bool) -> Text:
    return Text("rules.title.own" if own else "rules.title.starter", number=number)


def _named(tested: TestedRule, schema: Schema) -> Text:
    return Text("common.at", place=title(tested.number, own=tested.own), fault=tested.rule.words(schema))


def rule_in_words(tested: TestedRule, schema: Schema) -> Text:
    result = Text("common.at", place=Text(f"rules.result.{tested.result}"), fault=tested.why)
    return phrases.sentences(_named(tested, schema), result)


def rule_note(tested: TestedRule, schema: Schema) -> Markup:
    """It names the rule. A conflict then gives its condition, the records that break it, and what it cannot do."""
    result = tested.result
    match result:
        case RuleResult.CONFLICT:
            words = [Text("dashboard.result.conflict"), tested.why, Text("dashboard.rule-cannot-overturn")]
        case RuleResult.NO_CONFLICT | RuleResult.UNSETTLED:
            words = [Text(f"dashboard.result.{result}"), tested.why]
        case _:
            assert_never(result)
    said = tag("p", Text("dashboard.you-said", number=tested.number), " ", tag("strong", tested.rule.words(schema)))
    facts = {"data_rule": str(tested.number), "data_result": result}
    return tag("div", said, tag("p", phrases.sentences(*words)), kind="rule-result", **facts)
