"""A rule with its result, as every page and report gives it."""

from contest_core.drawing.markup import Markup, tag
from contest_core.inquiry.statuses import TestedRule
from contest_core.judging.rules import ReasonRule, RuleResult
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


def rule_note(tested: TestedRule, schema: Schema, edited: TestedRule | None = None) -> Markup:
    """It names the rule. A conflict then gives its condition, the records that break it, and what it cannot do.

    `tested` is the result for the record on file, which is the one that is filed. `edited` is for that record with the
    person's changes, and follows where it differs.
    """
    said = tag("p", Text("dashboard.you-said", number=tested.number), " ", tag("strong", tested.rule.words(schema)))
    words = _result(tested)
    if tested.result is RuleResult.CONFLICT:
        words.append(Text("dashboard.rule-cannot-overturn"))
    if edited:
        words.insert(0, Text("dashboard.rule-on-file"))
    lines = [said, tag("p", phrases.sentences(*words))]
    if edited and edited.result is not tested.result:
        result, why = _result(edited)
        if isinstance(edited.rule, ReasonRule):  # its words are about the lender's record and decision
            why = ""
        changed = phrases.sentences(Text("dashboard.rule-edited"), result, why)
        lines.append(tag("p", changed, data_edited=edited.result))
    facts = {"data_rule": str(tested.number), "data_result": tested.result}
    return tag("div", *lines, kind="rule-result", **facts)


def _result(tested: TestedRule) -> list[str]:
    return [Text(f"dashboard.result.{tested.result}"), tested.why]
