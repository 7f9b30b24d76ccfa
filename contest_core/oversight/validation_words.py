"""What a validation shows, in sentences."""

import math
from typing import Final, get_args

from contest_core.intervals import Mean
from contest_core.judging.evidence.control import Tried
from contest_core.judging.evidence.stability import Stability
from contest_core.judging.verdict.ladder import GroundName, Rung
from contest_core.oversight import trial
from contest_core.oversight.trial import Trial
from contest_core.oversight.validation import GROUNDS, Validation
from contest_core.wording import Label, Text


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
    body = [_row(title(line.ground), line) for line in result.lines if line.refusals]
    if body:
        body[0] = (*body[0][:3], "", "")  # all refusals have no control to be compared with
    return [header(), *body, *(trial_rows(result.trial) if result.trial else [])]


def header() -> tuple[str, ...]:
    names: Final = ("ground", "refusals", "repaid", "control", "difference")
    return tuple(Text(f"validation.column.{name}") for name in names)


def _row(name: str, line: Tried) -> tuple[str, ...]:
    return name, f"{line.refusals:,}", share(line.repaid), share(line.control), gain(line.difference)


def gain(difference: Mean) -> str:
    if difference["mean"] is None:
        return Text("validation.too-few")
    points = {name: round(100 * (difference[name] or 0)) for name in ("mean", "low", "high")}
    return Text("validation.points", mean=points["mean"], low=points["low"], high=points["high"])


def trial_title(ground: str) -> Text:
    names: Final = ("correction", "overruling", "measured")
    return next(Text(f"validation.trial.{name}") for name in names if name == ground)


def trial_rows(made: Trial) -> list[tuple[str, ...]]:
    return [
        _row(Text("validation.trial.in-all-draws", ground=trial_title(line.ground)), line)
        for line in (*made.lines, made.measured)
        if line
    ]


def summary(result: Validation) -> list[str]:
    better = [title(line.ground) for line in result.lines if line.beats_control and line.ground in GROUNDS]
    told: list[str] = [Text("validation.some-better" if better else "validation.none-better", names=better)]
    if any(_only_looks_better(line) for line in result.lines):
        told.append(Text("validation.many-tried"))
    if result.trial:
        told += trial_findings(result.trial)
    if result.ranking:
        own, gap, low, high = result.ranking
        told.append(Text("validation.ranking", own=own, mean=own + gap, gap=gap, low=low, high=high))
    return [*told, *left_out(result)]


def _only_looks_better(line: Tried) -> bool:
    return not line.beats_control and (line.difference["low"] or 0) > 0


def trial_findings(made: Trial) -> list[str]:
    told = list(map(trial_finding, made.lines))
    informed = sum(line.refusals for line in made.lines if line.ground == "overruling")
    if made.measured and informed:
        told.append(Text("validation.trial.stricter", share=made.measured.refusals / informed))
    return told


def trial_finding(line: Tried) -> str:
    """Where nothing was found, it says what could have been."""
    ground = trial_title(line.ground)
    if line.detectable is None:
        return Text("validation.trial.too-few", ground=ground)
    if line.beats_control:
        return Text("validation.trial.found", ground=ground, repaid=line.repaid["mean"], control=line.control["mean"])
    points = math.ceil(100 * line.detectable)
    if line.detectable <= trial.SOUGHT_GAIN:
        return Text("validation.trial.nothing", ground=ground, points=points)
    return Text("validation.trial.unclear", ground=ground, points=points)


def trial_cautions(made: Trial) -> list[str]:
    told: list[str] = [
        Text(
            "validation.trial.method",
            draws=made.draws,
            loans=made.loans,
            rows=made.training_rows,
            held_back=made.held_back,
            fields=made.fields,
        ),
        Text("validation.trial.planted", rate=trial.ERROR_RATE, errors=trial.ERRORS_IN_A_RECORD),
    ]
    if not made.own_recipe:
        told.append(Text("validation.trial.stand-in"))
    return told


def evidence_rows(result: Validation) -> list[tuple[str, ...]]:
    """With a header."""
    names: Final = ("field", "rightly", "wrongly")
    body = [(Label(asked.label), f"{asked.rightly:,}", f"{asked.wrongly:,}") for asked in result.evidence]
    return [tuple(Text(f"validation.column.{name}") for name in names), *body]


def worth_of_the_vote(stability: Stability | None) -> str:
    if stability is None:
        return Text("review.vote.unknown")
    return Text(f"review.vote.{stability.kind}", share=stability.dissent)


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
    told.append(Text("validation.granted-only"))
    if result.trial:
        return [*told, *trial_cautions(result.trial)]
    return [*told, Text("validation.no-trial")]


def for_officer(ground: str, line: Tried | None) -> str:
    """What a finding shows about repayment."""
    if not line or line.difference["mean"] is None:
        return Text("review.trial.untried", ground=title(ground))
    shares = {"repaid": line.repaid["mean"], "control": line.control["mean"], "count": line.refusals}
    return Text(
        "review.trial.better" if line.beats_control else "review.trial.no-better", ground=title(ground), **shares
    )
