"""Findings and tested rules on a page."""

import streamlit as st

from contest_core.drawing import rules
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import TestedRule
from contest_core.judging.rules import Rule
from contest_core.judging.verdict import Finding, Force, Verdict, phrases
from contest_core.schema import Schema
from contest_core.ui import blocks, menu
from contest_core.ui.blocks import chip, tag
from contest_core.wording import Text

_TONES = {Force.GROUND: "good", Force.IF_PROVEN: "warn", Force.FALLS: "warn"}


def finding_card(finding: Finding, verdict: Verdict) -> None:
    strength = chip(phrases.force(finding, verdict), _TONES.get(verdict.force_of(finding), ""))
    title = tag("p", tag("strong", phrases.ground_name(finding)), " ", strength)
    lines = [tag("p", part) for part in phrases.what_it_shows(finding)]
    if shared := phrases.shared(finding, verdict):
        lines.append(tag("details", tag("summary", Text("claims.how-common")), tag("p", shared), kind="aside"))
    st.html(tag("div", title, *lines, kind="card"))


def rule_result(tested: TestedRule, schema: Schema) -> None:
    """In the dashboard's words: the rule, then what follows if it is right."""
    st.html(tag("div", rules.rule_note(tested, schema), kind="card"))


def own_rules(account: Account, kind: type[Rule]) -> list[TestedRule]:
    """Head the results of the person's rules of this kind, or invite them to state one."""
    st.header(Text("explanations.your-rules"), anchor=False)
    stated = [tested for tested in account.rules if tested.own and isinstance(tested.rule, kind)]
    if not stated:
        blocks.say(Text("explanations.no-rule-yet"))
    st.page_link(menu.page("intuitions"), label=Text("explanations.to-questions"), query_params=menu.about_row())
    return stated
