"""The form in which an applicant answers or appeals. The case can move on while they type."""

from collections.abc import Callable, Sequence

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.attachments import Upload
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
    if case.is_open:
        st.header(
            Text("mycase.send-proof" if case.status == "proof_requested" else "mycase.add-something"), anchor=False
        )
        _send(desk, case, Text("mycase.message"), Text("mycase.send"), disputes.answer)
    elif history.may_appeal(case):
        st.header(Text("mycase.appeal"), anchor=False)
        blocks.say(Text("mycase.appeal-once"))
        _send(desk, case, Text("mycase.appeal-question"), Text("mycase.send-appeal"), disputes.appeal)
    else:
        _too_late(desk, case)


def _send(
    desk: Desk, case: Case, label: str, button: str, send: Callable[[Desk, str, str, Sequence[Upload]], Case]
) -> None:
    pad = Notepad(desk, case)
    text = noted(st.text_area, label, pad, "message", max_chars=MAX_WORDS)
    uploads = files.attach(case.reference, case.attachments)
    student.offer_document(uploads, case.attachments)
    occasion = _occasion(case)
    with st.container():  # keeps the button's place
        _say_what_happened(case, occasion, has_begun=bool(text or uploads))
    # A tap on the button of an earlier occasion does nothing.
    if st.button(button, f"send {case.reference} {hash(occasion)}", type="primary"):
        with refusing(Text("mycase.not-sent")):
            send(desk, case.reference, text, uploads)
            pad.clear("message")
            uploads.clear()
            st.rerun()


def _occasion(case: Case) -> tuple[object, ...]:
    """What a message would be taken to answer."""
    asked = ((claim.key, case.round.rulings[claim.key].reason) for claim in case.awaiting_proof)
    return case.is_open, *asked


def _say_what_happened(case: Case, occasion: tuple[object, ...], *, has_begun: bool) -> None:
    begun_on = st.session_state.setdefault("message begun on", {})
    if not has_begun or case.reference not in begun_on:
        begun_on[case.reference] = occasion
    if begun_on[case.reference] == occasion:
        return
    if not case.is_open:
        blocks.banner("maybe", Text("mycase.not-sent"), Text("mycase.closed-meanwhile"))
    elif case.awaiting_proof:
        asked = requests(case, case.awaiting_proof)
        blocks.banner("maybe", Text("mycase.not-sent"), Text("mycase.asked-meanwhile"), *asked)
    else:
        blocks.banner("maybe", Text("mycase.not-sent"), Text("mycase.moved-meanwhile"))


def _too_late(desk: Desk, case: Case) -> None:
    names = Tray(DraftFile(desk.drafts, desk.actor.id), case.reference).names().values()
    if unsent := "\n".join(filter(None, [Notepad(desk, case).get("message"), *names])):
        case_facts.quote(Text("mycase.closed-before-sending"), unsent)
