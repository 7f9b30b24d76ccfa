"""A button that sends the draft. It sends only what its own tab has shown."""

import streamlit as st

from contest_core.journey.journey import Journey
from contest_core.ui import blocks
from contest_core.wording import Text


def button(journey: Journey, name: str, label: str) -> bool:
    """A change in another tab gives it a new key, so a tap on the old one does nothing, and a note says why."""
    state = st.session_state
    now = journey.changes_elsewhere
    drawn, was_overtaken = state.get(memory := f"draft shown to {name}", (now, False))
    has_stayed_on_the_page = f"{name} {drawn}" in state
    is_overtaken = has_stayed_on_the_page and (was_overtaken or drawn != now)
    state[memory] = now, is_overtaken
    with st.container():  # keeps the button's place
        if is_overtaken:
            blocks.banner("maybe", Text("mycase.changed-in-other-tab"))
    return st.button(label, f"{name} {now}", type="primary")
