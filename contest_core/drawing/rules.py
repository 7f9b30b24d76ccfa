"""A rule with its result, as every page and report gives it."""

from typing import assert_never

from contest_core.drawing.markup import Markup, chip, tag
from contest_core.inquiry.statuses import TestedRule
from contest_core.judging.rules import RuleResult
from contest_core.judging.verdict import phrases
from contest_core.schema import Schema
from contest_core.wording import Text


def title(number: int, *, own: bool) -> Text:
    return Text("rules.title.own" if own else "rules.title.starter", number=number)


def result_chip(result: RuleResult) -> Markup:
    words = Text(f"rules.result.{result}")
    match result:
        case RuleResult.CONFLICT:
            return chip(words, "warn")
        case RuleResult.NO_CONFLICT | RuleResult.UNSETTLED:
            return chip(words)
        case _:
            assert_never(result)


def _named(tested: TestedRule, schema: Schema) -> Text:
    return Text("common.at", place=title(tested.number, own=tested.own), fault=tested.rule.words(schema))


def rule_in_words(tested: TestedRule, schema: Schema) -> Text:
    result = Text("common.at", place=Text(f"rules.result.{tested.result}"), fault=tested.why)
    return phrases.sentences(_named(tested, schema), result)


def rule_note(tested: TestedRule, schema: Schema) -> Markup:
    """It names the rule, and shows the records that break it."""
    caveat = Text("dashboard.rule-cannot-overturn") if tested.result is RuleResult.CONFLICT else ""
    words = (_named(tested, schema), " ", result_chip(tested.result), " ", phrases.sentences(tested.why, caveat))
    return tag("p", *words, kind="effect", data_rule=str(tested.number), data_result=tested.result)
