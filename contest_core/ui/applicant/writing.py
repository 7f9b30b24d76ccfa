"""The form in which an applicant answers or appeals. The case can move on while they type."""

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.case import MAX_WORDS
from contest_core.cases.history import History
from contest_core.desk import Desk
from contest_core.desk.casework import disputes
from contest_core.desk.casework.notepad import Notepad
from contest_core.journey.attachments import Tray
from contest_core.store.drafts import DraftFile
from contest_core.ui import blocks, case_facts, files
from contest_core.ui.applicant.my_case import requests
from contest_core.ui.inputs import noted, refusing
from contest_core.ui.workshop import student
from contest_core.wording import Text


def next_move(desk: Desk, history: History, case: Case) -> None:
    pad = Notepad(desk, case)
    names = Tray(DraftFile(desk.drafts, desk.actor.id), case.reference).names().values()
    unsent = "\n".join(filter(None, [pad.get("message"), *names]))
    with st.container():  # keeps the form's place
        is_overtaken = _is_overtaken(case, has_begun=bool(unsent))
    if case.is_open:
        st.header(
            Text("mycase.send-proof" if case.status == "proof_requested" else "mycase.add-something"), anchor=False
        )
        blocks.aside(Text("mycase.add-correction"))
    elif history.may_appeal(case):
        st.header(Text("mycase.appeal"), anchor=False)
        blocks.say(Text("mycase.appeal-once"))
    else:
        if unsent:
            case_facts.quote(Text("mycase.closed-before-sending"), unsent)
        return
    _form(desk, case, pad, is_overtaken=is_overtaken)


def _form(desk: Desk, case: Case, pad: Notepad, *, is_overtaken: bool) -> None:
    label = Text("mycase.message" if case.is_open else "mycase.appeal-question")
    text = noted(st.text_area, label, pad, "message", max_chars=MAX_WORDS)
    uploads = files.attach(case.reference, case.attachments)
    student.offer_document(uploads, case.attachments)
    with st.container():  # keeps the button's place
        if is_overtaken:
            blocks.banner("maybe", Text("mycase.not-sent"), *_what_happened(case))
    key = f"send {case.reference} {hash(_occasion(case))}"  # so a tap on that of an earlier occasion does nothing
    if st.button(Text("mycase.send" if case.is_open else "mycase.send-appeal"), key, type="primary"):
        with refusing(Text("mycase.not-sent")):
            send = disputes.answer if case.is_open else disputes.appeal
            send(desk, case.reference, text, uploads)
            pad.clear("message")
            uploads.clear()
            st.rerun()


def _occasion(case: Case) -> tuple[object, ...]:
    """What a message would be taken to answer."""
    asked = ((claim.key, case.round.rulings[claim.key].reason) for claim in case.awaiting_proof)
    return case.is_open, *asked


def _is_overtaken(case: Case, *, has_begun: bool) -> bool:
    """Whether the occasion has changed since they began. The page changes under them, so a toast says it once."""
    occasion = _occasion(case)
    begun_on, shown = st.session_state.get(key := f"occasion {case.reference}", (occasion, occasion))
    if not has_begun:
        begun_on = occasion
    elif shown != occasion:
        st.toast(Text("mycase.not-sent"), duration="long")
    st.session_state[key] = begun_on, occasion
    return bool(begun_on != occasion)


def _what_happened(case: Case) -> list[Text]:
    if not case.is_open:
        return [Text("mycase.closed-meanwhile")]
    if case.awaiting_proof:
        return [Text("mycase.asked-meanwhile"), *requests(case, case.awaiting_proof)]
    return [Text("mycase.moved-meanwhile")]
