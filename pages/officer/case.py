import streamlit as st

from contest_core.desk.casework import officer_steps
from contest_core.desk.decisions import stored_decisions
from contest_core.ui import blocks, case_facts, files, menu, session
from contest_core.ui.inputs import refusing
from contest_core.ui.officer import by_post, case_handling, reviewing
from contest_core.ui.officer.case_screen import Screen
from contest_core.ui.officer.fairness import choice
from contest_core.wording import Text

desk = session.desk()
with st.container(key="case-title", horizontal=True, vertical_alignment="center"):
    st.page_link(menu.page("queue"), label=Text("review.back"), icon=":material/arrow_back:")
    screen = Screen.open(desk, st.query_params.get("reference", ""))
    case = screen.case
    st.title(Text("review.title", reference=case.reference), anchor=False, width="content")
    blocks.say(*case_facts.chips(case, desk.today))
if st.session_state.setdefault("shown case", case.reference) != case.reference:  # a new case opens at its claims
    st.session_state.update({"shown case": case.reference, "shown": Text("review.tab.decide")})
place, tab = blocks.tabs("shown", Text("review.tab.decide"), Text("review.tab.dashboard"))
if place == 1:
    with tab, refusing(Text("review.not-rescored")):
        reviewing.dashboard(screen)
    st.stop()

with tab:
    with st.container():  # keeps its place, so that what appears in it does not reset the form below
        case_handling.summary(screen)
        case_facts.mismatch(case)
        screen.changes()
        screen.unsent()
        reviewing.replies(screen)
        case_facts.other_cases(screen.history, case, "case")
        review = case.reply.review if case.reply else None
        with refusing(Text("review.not-rescored")):
            review = review or officer_steps.review(desk, case.reference)
    claims, proof = st.columns([3, 2], gap="medium")
    with claims:
        reviewing.claims(screen, review)
    with proof:
        case_handling.proof(screen)
    with st.container():  # as above
        if review:
            reviewing.rescored(screen, review)
            if screen.may_work:
                reviewing.decision(screen, review)

    st.divider()
    case_facts.particulars(stored_decisions.particulars_of(desk, case.reference).in_words())
    files.papers(case)
    if screen.decides and case.is_open and session.venue() != "class":
        case_handling.assignment(screen)
    case_handling.record(screen)
    case_handling.extension(screen)
    if screen.decides:
        if session.venue() == "desk":
            by_post.follow_up(screen)
        if session.venue() != "class":
            choice.referral(desk, case)
        case_handling.erasure(screen)
    case_facts.history(desk, case)
