"""The tent world's controls, and its conflicts beside the truth."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.charts import lessons as charts
from contest_core.ui.charts.base import show
from contest_core.verdict import phrases
from contest_core.verdict.ladder import Ground
from contest_core.workshop.lessons.tent import COUNTEREXAMPLES, Tent


def _preset(x: float) -> None:
    start = Tent(x)
    st.session_state.update(x=start.x, epsilon=start.epsilon, threshold=start.threshold)


def controls() -> Tent:
    if "x" not in st.session_state:
        _preset(next(iter(COUNTEREXAMPLES.values())))
    blocks.say("Start from one of the paper's three counterexamples, then drag.")
    with st.container(horizontal=True):
        for title, x in COUNTEREXAMPLES.items():
            st.button(title, on_click=_preset, args=[x])
    with st.container(horizontal=True):
        x = st.slider("The applicant, x", 0.0, 1.0, step=0.01, key="x", width=200)
        epsilon = st.slider("How far is near, ε", 0.02, 0.4, step=0.01, key="epsilon", width=200)
        threshold = st.slider("Threshold", 0.05, 0.95, step=0.01, key="threshold", width=200)
    return Tent(round(x, 2), round(epsilon, 2), round(threshold, 2))


def picture(world: Tent) -> None:
    count, outcome = len(world.verdict.findings), phrases.outcome(world.decision.approved)
    finding = (
        f"The applicant is {outcome}, which is truly {'wrong' if world.wrong_for_you else 'right'}. "
        f"{'Someone' if world.wrong_nearby else 'Nobody'} near them is decided wrongly. Conflicts found: {count}."
    )
    show(charts.tent(world), finding)
    blocks.banner("refused" if world.wrong_for_you else "yes", finding, f"{phrases.RUNGS[world.verdict.level]}.")
    checks: list[tuple[Ground, bool, str]] = [
        ("continuity", world.continuity.conflict, _twin(world)),
        ("monotonicity", world.monotonicity.conflict, f"LIME's slope is {world.slope:+.2f}. The truth's is +1."),
        ("reason", world.reason.conflict, _reason(world)),
    ]
    found = {True: blocks.chip("Conflict", "warn"), False: blocks.chip("None")}
    rows = [(phrases.GROUNDS[ground], blocks.tag("span", found[hit], text)) for ground, hit, text in checks]
    blocks.table(["Check", "What it finds"], rows)


def _twin(world: Tent) -> str:
    if not (twin := world.continuity.twin):
        return "No twin with the other decision was found."
    caveat = " The truth differs there too, so here the rule itself is wrong." if world.twin_truly_differs else ""
    return f"A twin at x = {twin.changes['x']} gets the other decision.{caveat}"


def _reason(world: Tent) -> str:
    check = world.reason
    return f"{check.rule.words(world.schema)} Of the people near, {check.overlap:.0%} meet this and the model's anchor."
