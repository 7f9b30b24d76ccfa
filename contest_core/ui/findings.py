"""Findings and tested rules on a page."""

from typing import assert_never

import streamlit as st

from contest_core.drawing import rules
from contest_core.inquiry.statuses import TestedRule
from contest_core.judging.rules import RuleResult
from contest_core.judging.verdict import Finding, Force, Rung, Verdict, phrases
from contest_core.schema import Schema
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.wording import Text

_TONES = {Force.GROUND: "good", Force.IF_PROVEN: "warn", Force.FALLS: "warn"}


def finding_card(finding: Finding, verdict: Verdict) -> None:
    strength = chip(phrases.force(finding, verdict), _TONES.get(verdict.force_of(finding), ""))
    title = tag("p", tag("strong", Text(f"verdict.ground.{finding.ground}")), " ", strength)
    small = [tag("p", finding.assumption, kind="aside")]
    if shared := phrases.shared(finding, verdict):
        small.append(tag("details", tag("summary", Text("claims.how-common")), tag("p", shared), kind="aside"))
    st.html(tag("div", title, tag("p", finding.summary), *small, kind="card"))


def rule_result(tested: TestedRule, schema: Schema) -> None:
    """A rule, what its test showed, and what that does and does not prove."""
    blocks.say(tag("strong", rules.title(tested.number, own=tested.own)), " ", tested.rule.words(schema))
    result = tested.result
    match result:
        case RuleResult.CONFLICT:
            by_score = tested.finding and tested.finding.level is Rung.SOMEWHERE_INACCURATE
            proves = Text("claims.proves-wrong-score" if by_score else "claims.proves-wrong-decision")
            blocks.banner("maybe", Text("claims.conflict", summary=tested.why), proves)
        case RuleResult.NO_CONFLICT:
            blocks.banner("no", Text("explanations.no-conflict"), Text("explanations.proves-nothing", why=tested.why))
        case RuleResult.UNSETTLED:
            blocks.banner("info", Text("explanations.unsettled"), tested.why)
        case _:
            assert_never(result)
