"""Claims that were entered after filing, which no officer sees until they are sent."""

import streamlit as st

from contest_core.cases.wording import claim_in_words
from contest_core.services.desk import disputes
from contest_core.ui import blocks, menu, session
from contest_core.ui.inputs import refusing


def prompt() -> None:
    with st.container():  # keeps its place, so that the form below is not reset when this appears
        desk, inquiry = session.desk(), session.journey().claimed
        case, claims = (inquiry and disputes.unsent(desk, inquiry)) or (None, [])
        if not (inquiry and case and claims):
            return
        if case.is_open:
            advice = ""
        elif case.may_appeal:
            advice = "Your case is closed. Appeal under My case, and then add this."
        else:
            advice = "Your case is closed, so write to the lender about this."
        blocks.banner("maybe", f"This is not in your case {case.reference} yet.", *map(claim_in_words, claims), advice)
        if case.is_open and st.button("Add it to my case", type="primary"):
            with refusing("That was not added. What you entered is kept."), st.spinner("Adding"):
                disputes.amend(desk, case.reference, inquiry)
                menu.open_page("my-case", reference=case.reference)
