"""The rungs, each marked with what was found on it."""

from collections.abc import Callable
from typing import assert_never

from contest_core.drawing.markup import Markup, chip, tag
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import RungStatus
from contest_core.judging.verdict.ladder import OVERTURNING_RUNGS, WEAK_RUNGS, Rung
from contest_core.wording import Text


def rung_mark(rung: Rung, status: RungStatus) -> Markup:
    match status:
        case RungStatus.REACHED if rung in OVERTURNING_RUNGS:
            return chip(Text("claims.rung-found"), "good")
        case RungStatus.REACHED:
            return chip(Text("claims.rung-conflict"))
        case RungStatus.IF_PROVEN:
            return chip(Text("claims.rung-if-proven"), "warn")
        case RungStatus.FALLS:
            return chip(Text("claims.rung-falls"), "warn")
        case RungStatus.NOT_REACHED:
            return tag("span", Text("claims.rung-not-found"), kind="aside")
        case _:
            assert_never(status)


def _in_full(account: Account, rung: Rung) -> tuple[str, Markup]:
    status, _ = account.on_rung(rung)
    return Text(f"verdict.rung.{rung}"), rung_mark(rung, status)


def ladder(account: Account, describe: Callable[[Account, Rung], tuple[str, Markup]] = _in_full) -> Markup:
    """`describe` gives each rung its words and its mark."""

    def item(rung: Rung) -> Markup:
        status, found = account.on_rung(rung)
        words, mark = describe(account, rung)
        state = "reached" if status is RungStatus.REACHED else "pending"
        height = tag("span", rung.height, kind="height")
        return tag("li", height, tag("span", words, kind="words"), mark, kind=state if found else "")

    return tag(
        "div",
        tag("p", Text("claims.can-overturn"), kind="group"),
        tag("ul", *map(item, OVERTURNING_RUNGS), kind="top"),
        tag("p", Text("claims.cannot-overturn"), kind="group"),
        tag("ul", *map(item, WEAK_RUNGS)),
        kind="ladder",
    )
