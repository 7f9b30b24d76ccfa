"""The wording of all fields as a data dictionary, to download and to bring back."""

import streamlit as st

from contest_core.datasets.files import read_lines
from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.ui import blocks
from contest_core.ui.files import TABLE_TYPES, download
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text

_MAX_MEGABYTES = 5


def exchange(desk: Desk) -> None:
    """The widget only hands a file over, and is then replaced."""
    state = st.session_state

    def apply(content: bytes, name: str) -> None:
        state["dictionary-applied"] = past_loans.apply_dictionary(desk, read_lines(content, name))

    turn = state.setdefault("dictionary-turn", 0)
    if file := state.get(f"dictionary-{turn}"):
        attempt("dictionary", apply, file.getvalue(), file.name)
        state["dictionary-turn"] += 1
        st.rerun()
    with st.expander(Text("dictionary.title"), key="dictionary"):
        blocks.say(Text("dictionary.intro"))
        download(Text("dictionary.download"), "dictionary.csv", past_loans.dictionary_csv)
        key = f"dictionary-{state['dictionary-turn']}"
        st.file_uploader(Text("dictionary.file"), TABLE_TYPES, max_upload_size=_MAX_MEGABYTES, key=key)
    show_refusal("dictionary", Text("dictionary.refused"))
    if done := state.pop("dictionary-applied", None):
        changed, notes = done
        blocks.banner("yes" if changed else "info", Text("dictionary.applied", n=changed))
        blocks.remarks(notes)
