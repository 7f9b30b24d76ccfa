"""Findings on a page."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.verdict import Finding, Rung, Verdict, phrases
from contest_core.wording import Text


def _tone(finding: Finding, verdict: Verdict) -> str:
    if not (verdict.refused and finding.level.overturns):
        return ""
    return "warn" if finding.conditional or finding.falls else "good"


def finding_card(finding: Finding, verdict: Verdict) -> None:
    strength = chip(phrases.standing(finding, verdict.refused), _tone(finding, verdict))
    title = tag("p", tag("strong", Text(f"verdict.ground.{finding.ground}")), " ", strength)
    small = [tag("p", finding.assumption, kind="aside")]
    if shared := phrases.shared(finding, verdict.approved):
        small.append(tag("details", tag("summary", Text("claims.how-common")), tag("p", shared), kind="aside"))
    st.html(tag("div", title, tag("p", finding.summary), *small, kind="card"))


def conflict(finding: Finding) -> None:
    """A conflict with a rule, and what it does and does not prove."""
    proves = Text(
        "claims.proves-wrong-decision" if finding.level == Rung.SOMEWHERE_CONTESTABLE else "claims.proves-wrong-score"
    )
    blocks.banner("maybe", Text("claims.conflict", summary=finding.summary), proves)
