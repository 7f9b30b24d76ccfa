"""The rungs, each marked with what was found on it."""

from collections.abc import Callable
from typing import NamedTuple

from contest_core.drawing.markup import Markup, chip, tag
from contest_core.verdict import Finding, Rung, Verdict
from contest_core.wording import Text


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
    def mark(self) -> Markup:
        if self.state == "reached":
            return (
                chip(Text("claims.rung-found"), "good") if self.rung.overturns else chip(Text("claims.rung-conflict"))
            )
        if self.found:
            return chip(Text("claims.rung-if-proven" if self.holding else "claims.rung-falls"), "warn")
        return tag("span", Text("claims.rung-not-found"), kind="aside")


def _in_full(level: Level) -> tuple[str, Markup]:
    return Text(f"verdict.rung.{level.rung}"), level.mark


def ladder(verdict: Verdict, rung: Callable[[Level], tuple[str, Markup]] = _in_full) -> Markup:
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
    return tag("div", *parts, kind="ladder")
