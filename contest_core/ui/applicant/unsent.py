"""How the applicant's pages stand to their case: they know nothing of its answer, and no officer sees them."""

import streamlit as st

from contest_core.cases.wording import claim_in_words, outcome_in_words
from contest_core.desk import disputes
from contest_core.ui import blocks, menu, session
from contest_core.ui.inputs import refusing


def prompt(*, on_a_step: bool = False) -> None:
    with st.container():  # keeps its place, so that the form below is not reset when this appears
        desk, inquiry = session.desk(), session.journey().claimed
        case, claims = (inquiry and disputes.unsent(desk, inquiry)) or (None, [])
        if on_a_step and case and (case.reply or case.heard.rulings):
            scope = "This page only tries out what is entered now. It does not know what the officer accepted."
            answer = outcome_in_words(case.reply.outcome) if case.reply else ""
            blocks.banner("info", f"An officer has answered in case {case.reference}. {answer}", scope)
            st.page_link(menu.page("my-case"), label="See my case", query_params={"reference": case.reference})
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
