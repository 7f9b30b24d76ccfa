"""Findings, and the ladder that they stand on."""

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


def ladder(verdict: Verdict, *, brief: bool = False) -> None:
    def rung(level: Rung) -> blocks.Markup:
        found = [finding for finding in verdict.findings if finding.level == level]
        holding = [finding for finding in found if not finding.falls]
        if any(not finding.conditional for finding in holding):
            state, mark = "reached", chip(Text("claims.rung-found"), "good" if level.overturns else "")
        elif found:
            state, mark = ("pending", chip(Text("claims.rung-if-proven" if holding else "claims.rung-falls"), "warn"))
        else:
            state, mark = "", tag("span", Text("claims.rung-not-found"), kind="aside")
        name = Text(f"dashboard.rung.{level}" if brief else f"verdict.rung.{level}")
        if brief and found and level.overturns:
            name = Text(
                "verdict.list", items=list(dict.fromkeys(Text(f"verdict.ground.{f.ground}") for f in holding or found))
            )
        elif brief and level == Rung.EPISTEMIC and verdict.close_call:
            name, mark = Text("verdict.ground.multiplicity"), chip(Text("inquiry.example.close-call"), "warn")
        words = tag("span", name, kind="words")
        return tag("li", tag("span", level.height, kind="height"), words, mark, kind=state)

    parts = []
    for title, overturns in ((Text("claims.can-overturn"), True), (Text("claims.cannot-overturn"), False)):
        levels = [level for level in reversed(Rung) if level != Rung.NONE and level.overturns == overturns]
        parts += [tag("p", title, kind="group"), tag("ul", *map(rung, levels), kind="top" if overturns else "")]
    st.html(tag("div", *parts, kind="ladder"))
