"""Refusal notices for printing."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.decisions import notices
from contest_core.reports import notice_paper
from contest_core.ui import blocks, files
from contest_core.ui.inputs import refusing
from contest_core.wording import Text

#: A larger run is for `contest notices`.
_AT_ONCE = 200


def print_run(desk: Desk) -> None:
    st.header(Text("notice.heading"), anchor=False)
    waiting = notices.waiting(desk)
    state = st.session_state
    blocks.say(Text("notice.waiting", n=len(waiting)), " ", Text("notice.what"))
    if waiting:
        blocks.remarks(notices.gaps(desk.workspace))
    if waiting and st.button(Text("notice.make", n=min(len(waiting), _AT_ONCE))):
        with refusing(), st.spinner(Text("notice.making")):
            made, faults = notices.run(desk, waiting, _AT_ONCE)
            state.pop("notices", None)
            if made:
                state["notices"] = [notice.id for notice in made], notice_paper.notices(made)
            state["notice faults"] = faults
    blocks.remarks(state.get("notice faults", []))
    names, content = state.get("notices", ([], b""))
    if names:
        with st.container(horizontal=True):
            files.download(Text("notice.download"), "notices.pdf", lambda _: content, primary=True)
            if st.button(Text("notice.printed")):
                with refusing():
                    notices.mark_issued(desk, state.pop("notices")[0])
                    state.pop("notice faults", None)
                    st.rerun()
