"""Each ground against the base rate, the same on real loans, and the two theorems."""

from typing import Final, Literal, get_args

import streamlit as st

from contest_core.drawing.charts.counts import share_dots
from contest_core.judging.evidence.control import Tried
from contest_core.oversight import trial, validation_words
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workshop.lessons import bounds
from contest_core.workshop.lessons.real_loans import real_results
from contest_core.workshop.lessons.real_mistakes import ERROR_RATE, MOST_ERRORS, Refusal, Yardstick, tally
from contest_core.workspace.deployment import Deployment


def grounds(refusals: list[Refusal]) -> None:
    st.header(Text("lessons.mistakes.heading"), anchor=False)
    most = round(100 * MOST_ERRORS)
    usual = round(100 * ERROR_RATE)
    rate = st.slider(
        Text("lessons.mistakes.error-rate"), 0, most, usual, format="%d%%", key="errors", persist_state="session"
    )
    names = {name: Text(f"lessons.yardstick.{name}") for name in get_args(Yardstick)}
    yardstick = st.radio(
        Text("lessons.mistakes.yardstick"), list(names), 0, names.__getitem__, key="yardstick", persist_state="session"
    )
    found = tally(refusals, rate / 100, yardstick)
    above = [Text(f"verdict.ground.{ground}") for ground in found.above_base]
    finding = Text("lessons.mistakes.above" if above else "lessons.mistakes.none-above", base=found.base, grounds=above)
    blocks.say(finding)
    shares = {Text(f"verdict.ground.{ground}"): share for ground, share in found.by_ground.items()}
    groups = {Text("lessons.mistakes.all-refusals"): found.base, **shares}
    show(share_dots(groups, "wrong", baseline=found.base.value), finding)
    blocks.aside(Text("lessons.mistakes.ideal-applicants"))


def on_real_loans() -> None:
    st.header(Text("lessons.real.heading"), anchor=False)
    blocks.say(Text("lessons.real.lead"))
    results = real_results()
    tried = [line for made in results.trials.values() for line in made.lines]
    blocks.say(
        Text(
            "lessons.real.count",
            found=sum(line.beats_control for line in tried),
            trials=len(tried),
            votes_found=sum(voted.line.beats_control for voted in results.votes),
            votes=len(results.votes),
        )
    )
    tables = list(results.trials)
    grounds: Final = ("overruling", "correction")
    lines = {Text(f"lessons.real.ground.{name}"): [results.tried(table, name) for table in tables] for name in grounds}
    lines[Text("lessons.real.vote.tree")] = [results.vote(table, "One tree") for table in tables]
    lines[Text("lessons.real.vote.forest")] = [results.vote(table, "Forest") for table in tables]
    columns: Final = ("loans", "refusals", "repaid", "gain")
    for title, own in lines.items():
        st.subheader(title, anchor=False)
        rows = [(table, *_cells(line)) for table, line in zip(tables, own, strict=True)]
        blocks.table([Text(f"lessons.real.column.{name}") for name in columns], rows, even=True)
    blocks.aside(Text("lessons.real.caveat", share=results.measured_share))
    blocks.aside(Text("validation.trial.planted", rate=trial.ERROR_RATE, errors=trial.ERRORS_IN_A_RECORD))
    blocks.aside(Text("lessons.real.credit"))


def _cells(line: Tried) -> tuple[object, ...]:
    shares = Text("lessons.real.against", repaid=line.repaid["mean"], control=line.control["mean"])
    gain = blocks.tag("strong" if line.beats_control else "span", validation_words.gain(line.difference))
    return f"{line.refusals:,}", shares, gain


def theorem_4(lender: Deployment) -> None:
    st.header(Text("lessons.vote.heading"), anchor=False)
    bands = bounds.theorem_4(lender)
    held = sum(band.wrong >= band.theta for band in bands)
    blocks.say(Text("lessons.vote.theorem", held=held, groups=len(bands)))
    rows = [
        (
            Text("lessons.vote.band", low=band.low, high=band.high),
            f"{band.theta:.1%}",
            f"{band.wrong:.1%}",
            str(band.deployed),
        )
        for band in bands
    ]
    header = [Text(f"lessons.vote.column.{name}") for name in ("minority", "bound", "rivals", "lender")]
    blocks.table(header, rows, even=True)


def theorem_6(lender: Deployment) -> None:
    st.header(Text("lessons.evidence.heading"), anchor=False)
    threshold = st.slider(
        Text("lessons.threshold"), 0.1, 0.9, 0.5, 0.05, key="bound-threshold", persist_state="session"
    )
    errors: dict[Literal["perfect", "unweighted", "trained"], bounds.Errors] = {
        "perfect": bounds.theorem_6(lender, threshold, weighted=True),
        "unweighted": bounds.theorem_6(lender, threshold, weighted=False),
        "trained": bounds.theorem_6(lender, threshold, weighted=True, trained=True),
    }
    blocks.say(Text("lessons.evidence.holds" if errors["perfect"].holds else "lessons.evidence.fails"))
    rows = [
        (Text(f"lessons.evidence.of.{name}"), f"{100 * error.without:.1f}", f"{100 * error.with_it:.1f}")
        for name, error in errors.items()
    ]
    blocks.table([Text(f"lessons.evidence.column.{name}") for name in ("models", "without", "with")], rows)
