"""The e-mail address at which an applicant or an officer hears of cases."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.casework import addresses
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def address(desk: Desk, reference: str = "") -> None:
    st.header(Text("mail.heading"), anchor=False)
    known = addresses.own(desk, reference)
    if known and known.confirmed:
        blocks.say(Text("mail.in-use", address=known.address))
    elif known:
        blocks.say(Text("mail.unconfirmed", address=known.address))
    elif reference:
        blocks.say(Text("mail.offer"))
    else:
        blocks.say(Text("mail.offer-staff"))
    with st.form("address", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(Text("mail.address"), known.address if known else "", 254, autocomplete="email")
        send = st.form_submit_button(Text("mail.send-link"))
        stop = False
        if known:
            stop = st.form_submit_button(Text("mail.stop"))
    if send or stop:
        with refusing():
            addresses.state(desk, "" if stop else typed, reference)
            st.rerun()
