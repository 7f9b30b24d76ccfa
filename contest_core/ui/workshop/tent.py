"""The tent world's controls, and its conflicts beside the truth."""

import streamlit as st

from contest_core.drawing.charts import lessons as charts
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workshop.lessons.tent import COUNTEREXAMPLES, RuleKind, Tent


def _preset(x: float) -> None:
    start = Tent(x)
    st.session_state.update(x=start.x, epsilon=start.epsilon, threshold=start.threshold)


def controls() -> Tent:
    if "x" not in st.session_state:
        _preset(COUNTEREXAMPLES["continuity"])
    blocks.say(Text("lessons.tent.start"))
    with st.container(horizontal=True):
        for ground, x in COUNTEREXAMPLES.items():
            st.button(Text(f"verdict.ground.{ground}"), on_click=_preset, args=[x])
    with st.container(horizontal=True):
        x = st.slider(Text("lessons.tent.x"), 0.0, 1.0, step=0.01, key="x", persist_state="session", width=200)
        epsilon = st.slider(
            Text("lessons.tent.epsilon"), 0.02, 0.4, step=0.01, key="epsilon", persist_state="session", width=200
        )
        threshold = st.slider(
            Text("lessons.threshold"), 0.05, 0.95, step=0.01, key="threshold", persist_state="session", width=200
        )
    return Tent(round(x, 2), round(epsilon, 2), round(threshold, 2))


def picture(world: Tent) -> None:
    outcome = "approved" if world.decision.approved else "refused"
    parts = [
        Text(f"lessons.tent.wrongly.{outcome}" if world.wrong_for_you else f"lessons.tent.rightly.{outcome}"),
        Text("lessons.tent.wrong-nearby" if world.wrong_nearby else "lessons.tent.right-nearby"),
        Text("lessons.tent.conflicts", count=len(world.verdict.findings)),
    ]
    finding = Text("common.sentences", parts=parts)
    show(charts.tent(world), finding)
    verdict = Text("lessons.tent.verdict", verdict=Text(f"verdict.rung.{world.verdict.level}"))
    blocks.banner("refused" if world.wrong_for_you else "yes", finding, verdict)
    checks: list[tuple[RuleKind, bool, str]] = [
        ("continuity", world.continuity.conflict, _twin(world)),
        ("monotonicity", world.monotonicity.conflict, Text("lessons.tent.slope", slope=world.slope)),
        ("reason", world.reason.conflict, _reason(world)),
    ]
    found = {
        True: blocks.chip(Text("lessons.tent.conflict"), "warn"),
        False: blocks.chip(Text("lessons.tent.no-conflict")),
    }
    rows = [(Text(f"verdict.ground.{ground}"), blocks.tag("span", found[hit], text)) for ground, hit, text in checks]
    blocks.table([Text("lessons.tent.column.check"), Text("lessons.tent.column.finding")], rows)


def _twin(world: Tent) -> str:
    if not (twin := world.continuity.twin):
        return Text("lessons.tent.no-twin")
    return Text("lessons.tent.true-twin" if world.twin_truly_differs else "lessons.tent.twin", x=twin.changes["x"])


def _reason(world: Tent) -> str:
    check = world.reason
    return Text("lessons.tent.overlap", rule=check.rule.words(world.schema), overlap=check.overlap)
