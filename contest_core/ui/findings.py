"""Findings, and the ladder that they stand on."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.verdict import Finding, Rung, Verdict, phrases

PROVES = {
    Rung.SOMEWHERE_CONTESTABLE: "If your rule is right, the model decides someone like you wrongly. That need not be "
    "you, so it is not enough to overturn your decision.",
    Rung.SOMEWHERE_INACCURATE: "If your rule is right, the model's score is off somewhere near you. No decision need "
    "be wrong for that, so it is not enough to overturn yours.",
}


def _tone(finding: Finding, verdict: Verdict) -> str:
    if not (verdict.refused and finding.level.overturns):
        return ""
    return "warn" if finding.conditional or finding.falls else "good"


def finding_card(finding: Finding, verdict: Verdict) -> None:
    strength = chip(phrases.standing(finding, verdict.refused), _tone(finding, verdict))
    title = tag("p", tag("strong", phrases.GROUNDS[finding.ground]), " ", strength)
    shared = phrases.shared(finding, verdict.approved)
    small = [tag("p", text, kind="aside") for text in (finding.assumption, shared) if text]
    st.html(tag("div", title, tag("p", finding.summary), *small, kind="card"))


def conflict(finding: Finding, approved: bool) -> None:
    """A conflict with a rule, and what it does and does not prove."""
    blocks.banner("maybe", f"Conflict. {finding.summary}", PROVES[finding.level], phrases.shared(finding, approved))


def ladder(verdict: Verdict) -> None:
    def rung(level: Rung) -> blocks.Html:
        found = [finding for finding in verdict.findings if finding.level == level]
        holding = [finding for finding in found if not finding.falls]
        if any(not finding.conditional for finding in holding):
            state, mark = "reached", chip("✓ Found", "good" if level.overturns else "")
        elif found:
            state, mark = "pending", chip("? If proven" if holding else "Falls if your claims are true", "warn")
        else:
            state, mark = "", tag("span", "Not found", kind="aside")
        return tag(
            "li",
            tag("span", level.height, kind="height"),
            tag("span", phrases.RUNGS[level], kind="words"),
            mark,
            kind=state,
        )

    parts = []
    for title, overturns in (("Can overturn a decision", True), ("Shows a fault, but cannot overturn", False)):
        levels = [level for level in reversed(Rung) if level != Rung.NONE and level.overturns == overturns]
        parts += [tag("p", title, kind="group"), tag("ul", *map(rung, levels), kind="top" if overturns else "")]
    st.html(tag("div", *parts, kind="ladder"))
