"""Setting up a second factor."""

import segno
import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.access import second_factor
from contest_core.ui import blocks, session
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def factor(desk: Desk) -> None:
    st.header(Text("desk.factor.heading"), anchor=False)
    has_password, left = second_factor.own(desk)
    codes = st.session_state.get("recovery codes")
    if codes and st.query_params.get("new"):
        blocks.banner("yes", Text("desk.factor.done"), Text("desk.factor.keep"))
        st.code("\n".join(codes), None)
    elif not has_password:
        blocks.say(Text("desk.factor.provider"))
    elif left is None:
        blocks.say(Text("desk.factor.required" if desk.actor.role == "unenrolled" else "desk.factor.offer"))
        _set_up(desk, replacing=False)
    else:
        blocks.say(Text("desk.factor.in-use", n=left))
        with st.expander(Text("desk.factor.replace")):
            _set_up(desk, replacing=True)


def _set_up(desk: Desk, *, replacing: bool) -> None:
    lender = desk.workspace.settings.lender.name
    secret, link = st.session_state.setdefault("new factor", second_factor.new_secret(desk.actor.id, lender))
    picture = segno.make(link).png_data_uri(scale=5)
    st.html(blocks.tag("img", src=picture, alt=Text("desk.factor.qr")))
    blocks.say(Text("desk.factor.scan"), " ", blocks.tag("code", secret))
    with st.form("factor", border=False):
        typed = st.text_input(Text("desk.factor.code"), max_chars=10, autocomplete="one-time-code")
        old = ""
        if replacing:
            old = st.text_input(Text("desk.factor.old-code"), max_chars=40, autocomplete="one-time-code")
        sent = st.form_submit_button(Text("desk.factor.confirm"), type="primary")
    if sent:
        with refusing():
            codes = second_factor.enrol(desk, secret, typed, session.token() or "", old)
            del st.session_state["new factor"]
            st.session_state["recovery codes"] = codes
            st.query_params["new"] = "codes"
            st.rerun()
