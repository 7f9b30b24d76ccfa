"""What a validation shows, in sentences."""

from contest_core.intervals import Mean
from contest_core.judging.evidence.trial import Tried
from contest_core.judging.verdict.ladder import Rung
from contest_core.oversight.validation import GROUNDS, Validation
from contest_core.wording import Text


def title(ground: str) -> Text:
    if ground in set(Rung):
        return Text("validation.rung", name=ground)
    return Text(
        f"validation.line.{ground}" if ground in ("all", "close_call", "rivals_mean") else f"verdict.ground.{ground}"
    )


def share(mean: Mean) -> str:
    if mean["low"] is None:
        return "" if mean["mean"] is None else Text("validation.share", **mean)
    return Text("validation.interval", **mean)


def rows(result: Validation) -> list[tuple[str, ...]]:
    """With a header."""
    header = (Text(f"validation.column.{name}") for name in ("ground", "refusals", "repaid", "control", "difference"))
    body = [
        (title(t.ground), f"{t.refusals:,}", share(t.repaid), share(t.control), share(t.difference))
        for t in result.lines
        if t.refusals
    ]
    return [tuple(header), (*body[0][:3], "", ""), *body[1:]] if body else [tuple(header)]


def summary(result: Validation) -> list[str]:
    better = [title(line.ground) for line in result.lines if line.beats_control and line.ground in GROUNDS]
    told: list[str] = [Text("validation.some-better" if better else "validation.none-better", names=better)]
    if result.ranking:
        own, gap, low, high = result.ranking
        told.append(Text("validation.ranking", own=own, mean=own + gap, gap=gap, low=low, high=high))
    return [*told, *left_out(result)]


def left_out(result: Validation) -> list[str]:
    counts = result.left_out
    named = {"by-rule": counts.by_rule, "referred": counts.referred, "not-drawn": counts.not_drawn}
    return [Text(f"validation.left-out.{name}", n=count) for name, count in named.items() if count]


def cautions(result: Validation) -> list[str]:
    seen = [Text("validation.seen", n=result.seen)] if result.seen else []
    return [Text(f"validation.rows.{result.rows}", loans=result.loans), *seen, Text("validation.granted-only")]


def for_officer(ground: str, line: Tried | None) -> str:
    """What a finding shows about repayment."""
    if not line or line.difference["mean"] is None:
        return Text("review.trial.untried", ground=title(ground))
    shares = {"repaid": line.repaid["mean"], "control": line.control["mean"], "count": line.refusals}
    return Text(
        "review.trial.better" if line.beats_control else "review.trial.no-better", ground=title(ground), **shares
    )
