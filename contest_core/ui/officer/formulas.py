"""The derived fields, as a formula on each line."""

import streamlit as st

from contest_core.datasets import deriving
from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text


def edit(desk: Desk) -> None:
    state = st.session_state
    stated = "\n".join(deriving.stated(desk.workspace.described.about))

    def save() -> None:
        lines = [line for line in state[key].splitlines() if line.strip()]
        state["derived"] = len(lines), past_loans.derive(desk, lines)

    with st.expander(Text("formulas.title"), key="formulas"), st.form("derive", border=False):
        blocks.say(Text("formulas.intro"))
        label = Text("formulas.box")
        key = f"formulas {stated}"
        st.text_area(label, stated, max_chars=20_000, key=key, placeholder="ltv = LOAN / VALUE")
        st.form_submit_button(Text("formulas.save"), on_click=attempt, args=("formulas", save))
    show_refusal("formulas", Text("formulas.not-saved"))
    if done := state.pop("derived", None):
        count, notes = done
        blocks.banner("yes", Text("formulas.saved", n=count))
        blocks.remarks(notes)
