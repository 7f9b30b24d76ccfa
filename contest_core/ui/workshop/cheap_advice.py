"""The toy's boundary, as people follow one kind of advice."""

import streamlit as st

from contest_core.drawing.charts.recourse import moved_boundary
from contest_core.recourse import dynamics, pictures
from contest_core.recourse.advising import title
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text


def after(method: str, rounds: int = dynamics.ROUNDS) -> dict[str, float]:
    course = pictures.course(method)
    return dynamics.effects(course[0].setting, course[rounds].setting)


def boundary() -> None:
    st.header(Text("lessons.advice.boundary"), anchor=False)
    label = Text("lessons.advice.method")
    methods = dynamics.METHODS[:3]
    method = st.radio(label, methods, format_func=title, key="advice", persist_state="session", horizontal=True)
    rounds = st.slider(
        Text("lessons.advice.rounds"), 0, dynamics.ROUNDS, dynamics.ROUNDS, key="rounds", persist_state="session"
    )
    course = pictures.course(method)
    found = after(method, rounds)
    finding = Text("lessons.advice.effects", shift=found["model_shift"], points=-100 * found["accuracy_loss"])
    cost = Text("lessons.advice.cost", steps=found["cost"])
    blocks.say(Text("common.sentences", parts=[finding, cost]) if rounds else finding)
    show(moved_boundary(course[0], course[rounds]), finding)
