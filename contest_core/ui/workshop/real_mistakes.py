"""Each ground against the base rate, and the two theorems."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.charts.base import show
from contest_core.ui.charts.counts import share_dots
from contest_core.verdict import phrases
from contest_core.workshop.lessons import bounds
from contest_core.workshop.lessons.real_mistakes import ERROR_RATE, MOST_ERRORS, YARDSTICKS, Refusal, tally
from contest_core.workspace.deployment import Deployment


def grounds(refusals: list[Refusal]) -> None:
    st.header("Each ground against the truth", anchor=False)
    most, usual = round(100 * MOST_ERRORS), round(100 * ERROR_RATE)
    rate = st.slider("Records with a wrong entry", 0, most, usual, format="%d%%", key="errors")
    names = list(YARDSTICKS)
    yardstick = st.radio("A refusal is truly wrong if", names, format_func=YARDSTICKS.__getitem__, key="yardstick")
    found = tally(refusals, rate / 100, yardstick)
    finding = (
        f"Of all refusals, {found.base} are truly wrong. Clearly above that: "
        f"{phrases.listed(name.lower() for name in found.above_base) or 'no ground'}."
    )
    blocks.say(finding)
    chart = share_dots({"All refusals": found.base} | found.by_ground, "truly wrong", baseline=found.base.value)
    show(chart, finding)
    blocks.aside("Applicants claim only what is true here, and all their rules are right. Real ones do less well.")


def theorem_4(lender: Deployment) -> None:
    st.header("Does a split vote bound the error?", anchor=False)
    bands = bounds.theorem_4(lender)
    held = sum(band.wrong >= band.theta for band in bands)
    blocks.say(
        "Theorem 4 says that a model from this process is wrong about a person at least as often as the minority votes "
        f"there. Half of the rivals vote, and the other half are checked. It holds in {held} of {len(bands)} groups."
    )
    rows = [(f"{b.low:.0%} to {b.high:.0%}", f"{b.theta:.1%}", f"{b.wrong:.1%}", str(b.deployed)) for b in bands]
    blocks.table(["Minority", "The bound", "Rivals wrong", "The lender's model wrong"], rows, even=True)


def theorem_6(lender: Deployment) -> None:
    st.header("Does more evidence mean fewer errors?", anchor=False)
    threshold = st.slider("Threshold", 0.1, 0.9, 0.5, 0.05, key="bound-threshold")
    perfect = bounds.theorem_6(lender, threshold, weighted=True)
    cases = {
        "Perfect models": perfect,
        "Perfect models, plain errors": bounds.theorem_6(lender, threshold, weighted=False),
        "Trained models": bounds.theorem_6(lender, threshold, weighted=True, trained=True),
    }
    blocks.say(
        "Theorem 6 says that a perfect model errs no more when it also sees the guarantor. Here it "
        f"{'holds' if perfect.holds else 'fails'}. Errors are expected ones for 100 applicants, weighted by the cost "
        "that the threshold implies. The theorem promises only the first line."
    )
    rows = [(name, f"{100 * e.without:.1f}", f"{100 * e.with_it:.1f}") for name, e in cases.items()]
    blocks.table(["Errors of", "Without it", "With it"], rows)
