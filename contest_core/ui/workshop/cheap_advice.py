"""The toy's boundary, as people follow one kind of advice."""

import streamlit as st

from contest_core.recourse import dynamics, pictures
from contest_core.recourse.advising import TITLES
from contest_core.ui import blocks
from contest_core.ui.charts.base import show
from contest_core.ui.charts.recourse import moved_boundary


def after(method: str, rounds: int = dynamics.ROUNDS) -> dict[str, float]:
    course = pictures.course(method)
    return dynamics.effects(course[0].setting, course[rounds].setting)


def boundary() -> None:
    st.header("What advice does to the model", anchor=False)
    method = st.radio("Advice", dynamics.METHODS[:3], format_func=TITLES.__getitem__, key="advice", horizontal=True)
    rounds = st.slider("Rounds of advice and refitting", 0, dynamics.ROUNDS, dynamics.ROUNDS, key="rounds")
    course, found = pictures.course(method), after(method, rounds)
    finding = (
        f"For people who took no advice, scores have moved by {found['model_shift']:.3f} on average, and accuracy "
        f"by {-100 * found['accuracy_loss']:+.1f} points."
    )
    blocks.say(finding, f" Advice asked its takers to move {found['cost']:.1f} steps." if rounds else "")
    show(moved_boundary(course[0], course[rounds]), finding)
