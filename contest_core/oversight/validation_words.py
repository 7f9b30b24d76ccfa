"""What a validation shows, in sentences."""

from typing import get_args

from contest_core.intervals import Mean
from contest_core.judging.evidence.trial import Tried
from contest_core.judging.verdict.ladder import GroundName, Rung
from contest_core.oversight.validation import GROUNDS, Validation
from contest_core.wording import Text


def title(ground: str) -> Text:
    for rung in Rung:
        if ground == rung:
            return Text(f"validation.strongest.{rung}")
    titles: dict[str, Text] = {line: Text(f"validation.line.{line}") for line in ("all", "close_call", "rivals_mean")}
    titles |= {name: Text(f"verdict.ground.{name}") for name in get_args(GroundName)}
    return titles[ground]


def share(mean: Mean) -> str:
    if mean["mean"] is None:
        return ""
    if mean["low"] is None:
        return Text("validation.share", **mean)
    return Text("validation.interval", **mean)


def rows(result: Validation) -> list[tuple[str, ...]]:
    """With a header."""
    header = tuple(
        Text(f"validation.column.{name}") for name in ("ground", "refusals", "repaid", "control", "difference")
    )
    body = [
        (title(line.ground), f"{line.refusals:,}", share(line.repaid), share(line.control), share(line.difference))
        for line in result.lines
        if line.refusals
    ]
    if not body:
        return [header]
    all_refusals = (*body[0][:3], "", "")  # they have no control to be compared with
    return [header, all_refusals, *body[1:]]


def summary(result: Validation) -> list[str]:
    better = [title(line.ground) for line in result.lines if line.beats_control and line.ground in GROUNDS]
    told: list[str] = [Text("validation.some-better" if better else "validation.none-better", names=better)]
    if result.ranking:
        own, gap, low, high = result.ranking
        told.append(Text("validation.ranking", own=own, mean=own + gap, gap=gap, low=low, high=high))
    return [*told, *left_out(result)]


def left_out(result: Validation) -> list[str]:
    counts = result.left_out
    told: list[str] = []
    if counts.by_rule:
        told.append(Text("validation.left-out.by-rule", n=counts.by_rule))
    if counts.referred:
        told.append(Text("validation.left-out.referred", n=counts.referred))
    if counts.not_drawn:
        told.append(Text("validation.left-out.not-drawn", n=counts.not_drawn))
    return told


def cautions(result: Validation) -> list[str]:
    told: list[str] = [Text(f"validation.rows.{result.rows}", loans=result.loans)]
    if result.seen:
        told.append(Text("validation.seen", n=result.seen))
    return [*told, Text("validation.granted-only")]


def for_officer(ground: str, line: Tried | None) -> str:
    """What a finding shows about repayment."""
    if not line or line.difference["mean"] is None:
        return Text("review.trial.untried", ground=title(ground))
    shares = {"repaid": line.repaid["mean"], "control": line.control["mean"], "count": line.refusals}
    return Text(
        "review.trial.better" if line.beats_control else "review.trial.no-better", ground=title(ground), **shares
    )
