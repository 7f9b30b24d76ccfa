"""What an officer does with a case besides deciding it: assignment, time, the record, and erasure."""

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.wording import day
from contest_core.desk import accounts, admin, casework, downloads
from contest_core.ui import blocks, case_facts, files, menu
from contest_core.ui.inputs import confirmed, noted, refusing
from contest_core.ui.officer.case_screen import Screen


def summary(screen: Screen) -> None:
    case = screen.case
    st.title(f"Case {case.reference}", anchor=False)
    blocks.say(*case_facts.chips(case, screen.desk.today))
    application = f"application {case.snapshot.application}" if case.snapshot.application and not case.opened_by else ""
    about = [case.contact, application, f"received {day(case.rounds[0].received)}"]
    blocks.say(blocks.tag("strong", case.name), *(f" · {fact}" for fact in about if fact))
    if case.is_open and not screen.may_work:
        alone = all(actor.id == case.barred for actor in accounts.colleagues(screen.desk))
        lack = "No other account is active. An admin can add one: contest staff add" if alone else ""
        blocks.banner("info", "You decided this case, so another officer must hear the appeal.", lack)
    if case.erasure_due:
        act = "An admin must erase the case or place a legal hold, at the foot of this page"
        blocks.banner("maybe", "The applicant asked for erasure.", f"{act}, by {day(case.erasure_due)}.")


def assignment(screen: Screen) -> None:
    case = screen.case
    others = {actor.id: actor.name for actor in accounts.colleagues(screen.desk) if actor.id != case.barred}
    names = {"": "Nobody", case.assignee: case.assignee or "Nobody"} | others
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key, at = f"assignee-{case.reference}-{case.assignee}", list(names).index(case.assignee)
        chosen = st.selectbox("Assigned to", list(names), at, format_func=names.__getitem__, key=key)
        assign = st.button("Assign", disabled=chosen == case.assignee)
    if assign:
        screen.save(casework.assign, chosen)


def message(screen: Screen) -> None:
    if screen.may_work:
        with st.expander("Write to the applicant"):
            text = noted(st.text_area, "Your message", screen.pad, "note", max_chars=MAX_WORDS, height=100)
            blocks.aside("They read it under My case. Contest sends no e-mail, and the deadline does not move.")
            if st.button("Send the message"):
                screen.save(casework.write, text, clear=("note",))


def record(screen: Screen) -> None:
    frozen = screen.case.snapshot
    claimed = {claim.field: claim.claimed for claim in screen.case.claims if claim.field}
    with st.expander("The whole record, and the main reasons"):
        reasons = [f"{entry.label.lower()} ({entry.shown})" for entry in frozen.main_reasons(4)]
        blocks.say(f"What counted most towards the model's score: {'; '.join(reasons) or 'no single entry'}.")
        rows = [
            (entry.label + ("" if entry.used else " (not used)"), entry.shown, claimed.get(entry.field, ""))
            for entry in frozen.entries
        ]
        blocks.table(["Entry", "The record says", "The applicant says"], rows)
        reference = screen.case.reference
        files.download("Claims (CSV)", f"{reference}-claims.csv", lambda desk: downloads.claims_csv(desk, reference))


def extension(screen: Screen) -> None:
    case = screen.case
    if not screen.may_work or case.round.extended or not case.deadlines.extension_months:
        return
    with st.expander("Extend the time to answer"):
        later = case.deadlines.due(case.round.received, extended=True)
        blocks.say(f"This moves the deadline to {day(later)}. The notice must go out by {day(case.round.due)}.")
        reason = noted(st.text_area, "Why more time is needed", screen.pad, "delay", max_chars=2000, height=68)
        if st.button("Extend, and tell the applicant"):
            screen.save(casework.extend, reason, clear=("delay",))


def erasure(screen: Screen) -> None:
    case = screen.case
    with st.expander("Legal hold and erasure", expanded=case.erasure_requested):
        if screen.desk.actor.role != "admin":
            blocks.say("An admin places legal holds and erases cases.")
        elif case.hold:
            blocks.say(f"This case cannot be erased: {case.hold}")
            if st.button("Lift the hold"):
                screen.save(admin.hold, "")
        else:
            label = "The legal duty or claim that requires keeping it (only staff see this)"
            reason = noted(st.text_input, label, screen.pad, "hold", max_chars=MAX_NAME)
            if st.button("Place a legal hold"):
                screen.save(admin.hold, reason, clear=("hold",))
            warning = "This deletes the case, its attachments and the decision behind it, for good."
            if confirmed("Erase", warning, "Yes, erase for good"):
                with refusing("Nothing was erased."):
                    admin.erase(screen.desk, case.reference)
                    menu.open_page("queue")
