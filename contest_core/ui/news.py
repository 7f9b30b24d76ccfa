"""The e-mail address at which an applicant or an officer hears of cases."""

from typing import assert_never

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.casework import addresses
from contest_core.desk.casework.addresses import Reach
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def address(desk: Desk, reference: str = "") -> None:
    """Of an applicant's case, or else of this account."""
    st.header(Text("mail.heading"), anchor=False)
    known = addresses.own(desk, reference)
    blocks.say(_standing(known, for_staff=not reference))
    if known.reach is Reach.NO_SERVER:
        if known.address and st.button(Text("mail.remove")):
            _save(desk, "", reference)
        return
    with st.form("address", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(Text("mail.address"), known.address, 254, autocomplete="email")
        send = st.form_submit_button(Text("mail.send-link"))
        stop = bool(known.address) and st.form_submit_button(Text("mail.stop"))
    if send:
        _save(desk, typed, reference)
    elif stop:
        _save(desk, "", reference)


def _standing(known: addresses.Address, *, for_staff: bool) -> str:
    match known.reach:
        case Reach.NO_SERVER:
            return Text("mail.no-server-staff") if for_staff else Text("mail.no-server")
        case Reach.NO_ADDRESS:
            return Text("mail.offer-staff") if for_staff else Text("mail.offer")
        case Reach.UNCONFIRMED:
            return Text("mail.unconfirmed", address=known.address)
        case Reach.FAILING:
            return Text("mail.failing", address=known.address)
        case Reach.WORKING:
            return Text("mail.in-use", address=known.address)
        case _:
            assert_never(known.reach)


def _save(desk: Desk, typed: str, reference: str) -> None:
    with refusing():
        addresses.state(desk, typed, reference)
        st.rerun()
