"""Findings, and the ladder that they stand on."""

from collections.abc import Callable
from typing import NamedTuple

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


class Level(NamedTuple):
    rung: Rung
    found: list[Finding]

    @property
    def holding(self) -> list[Finding]:
        return [finding for finding in self.found if not finding.falls]

    @property
    def state(self) -> str:
        return "reached" if any(not f.conditional for f in self.holding) else "pending" if self.found else ""

    @property
    def mark(self) -> blocks.Markup:
        if self.state == "reached":
            return (
                chip(Text("claims.rung-found"), "good") if self.rung.overturns else chip(Text("claims.rung-conflict"))
            )
        if self.found:
            return chip(Text("claims.rung-if-proven" if self.holding else "claims.rung-falls"), "warn")
        return tag("span", Text("claims.rung-not-found"), kind="aside")


def _in_full(level: Level) -> tuple[str, blocks.Markup]:
    return Text(f"verdict.rung.{level.rung}"), level.mark


def ladder(verdict: Verdict, rung: Callable[[Level], tuple[str, blocks.Markup]] = _in_full) -> None:
    """`rung` gives each its words and its mark."""
    parts = []
    for title, overturns in ((Text("claims.can-overturn"), True), (Text("claims.cannot-overturn"), False)):
        items = []
        for at in (at for at in reversed(Rung) if at != Rung.NONE and at.overturns == overturns):
            words, mark = rung(level := Level(at, [finding for finding in verdict.findings if finding.level == at]))
            items.append(
                tag(
                    "li",
                    tag("span", at.height, kind="height"),
                    tag("span", words, kind="words"),
                    mark,
                    kind=level.state,
                )
            )
        parts += [tag("p", title, kind="group"), tag("ul", *items, kind="top" if overturns else "")]
    st.html(tag("div", *parts, kind="ladder"))
