"""Refusal notices for printing."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.decisions import notice_drafts, notices
from contest_core.ui import blocks, files
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def missing_details(desk: Desk) -> bool:
    """Lists them, if there are any."""
    titles = list(notice_drafts.gaps(desk.workspace.settings).values())
    if titles:
        blocks.banner("maybe", Text("notice.staff.missing"))
        blocks.bullets(titles)
    return bool(titles)


def print_run(desk: Desk) -> None:
    st.header(Text("notice.heading"), anchor=False)
    waiting = notices.waiting(desk)
    blocks.say(Text("notice.waiting", n=len(waiting)), " ", Text("notice.what"))
    if not waiting or missing_details(desk):
        return
    if st.button(Text("notice.make", n=min(len(waiting), notices.PER_RUN))):
        with refusing(), st.spinner(Text("notice.making")):
            _make(desk, waiting)
    blocks.remarks(st.session_state.get("notice remarks", []))
    if "notices" not in st.session_state:
        return
    made, content = st.session_state["notices"]
    with st.container(horizontal=True):
        files.download(Text("notice.download"), "notices.pdf", lambda _: content, primary=True)
        is_printed = st.button(Text("notice.printed"))
    if is_printed:
        del st.session_state["notices"]
        st.session_state.pop("notice remarks", None)
        with refusing():
            notices.issue(desk, made)
            st.rerun()


def _make(desk: Desk, waiting: list[str]) -> None:
    """The first run that has any notice. More are for the next click, or for `contest notices`."""
    st.session_state.pop("notices", None)
    remarks = []
    for run in notices.runs(desk, waiting):
        remarks += run.remarks
        if run.made:
            st.session_state["notices"] = run.made, run.pdf()
            break
    st.session_state["notice remarks"] = remarks
