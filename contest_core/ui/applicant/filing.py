"""The three steps of a dispute."""

from functools import partial

import streamlit as st

from contest_core.cases.attachments import Upload
from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.history import History
from contest_core.cases.wording import claim_in_words
from contest_core.desk import Desk
from contest_core.desk.casework import disputes, downloads
from contest_core.errors import InputError
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.inquiry.statuses import GroundStatus
from contest_core.journey.attachments import Tray
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import to_answer
from contest_core.models import Outcome
from contest_core.ui import blocks, files, menu, session
from contest_core.ui.applicant import evidence, sending, steps
from contest_core.ui.dashboard import record, screen
from contest_core.ui.dashboard.hands import ApplicantHands
from contest_core.ui.inputs import attempt, bound, refused_boxes, refusing, show_refusal
from contest_core.ui.workshop import student
from contest_core.wording import Text

_AGAIN = "earlier documents"


def check_record(journey: Journey, inquiry: Inquiry) -> None:
    st.header(Text("mycase.step.record"), anchor=False)
    blocks.say(Text("mycase.change-what-is-wrong"))
    with st.container():  # keeps its place, so that the form below is not reset
        if tried := journey.personal.what_ifs:
            blocks.banner("maybe", Text("mycase.what-ifs-stay", labels=[inquiry.schema[name].label for name in tried]))
    screen.style()
    board = Board(Account(inquiry), {})
    hands = ApplicantHands(journey, correcting=True)
    with st.container(key="checking"):
        record.rows(board, hands)
        record.unused(board, hands)
    with st.container():
        if journey.inquiry is inquiry and board.account.ground("correction").status is GroundStatus.IF_PROVEN:
            _what_corrections_do(board.account)


def _what_corrections_do(account: Account) -> None:
    outcome = account.inquiry.if_true.corrected.after.outcome
    headline = Text(f"claims.corrected.{outcome}")
    if account.outcome is Outcome.APPROVED:
        blocks.banner("maybe", headline)
    else:
        blocks.banner("yes", headline, Text("mycase.attach-proof"))


def add_evidence(journey: Journey, inquiry: Inquiry) -> None:
    st.header(Text("mycase.step.evidence"), anchor=False)
    with st.container(horizontal=True):
        for name in inquiry.deployment.asked_for:
            evidence.offer(journey, name)
    evidence.describe(journey)


def send(desk: Desk, journey: Journey, inquiry: Inquiry, history: History) -> None:
    st.header(Text("mycase.step.send"), anchor=False)
    own = journey.personal
    write = Editing(journey).write
    bound(st.text_input, Text("mycase.name"), "name", own.name, partial(write, "name"), max_chars=MAX_NAME)
    if desk.demo:
        label = Text("mycase.contact")
    elif desk.workspace.settings.mail.host:
        label = Text("mycase.contact-for-news")
    else:
        label = Text("mycase.contact-by-post")
    bound(st.text_area, label, "contact", own.contact, partial(write, "contact"), max_chars=MAX_NAME, height=68)
    label = Text("mycase.statement-label")
    bound(st.text_area, label, "statement", own.statement, partial(write, "statement"), max_chars=MAX_WORDS)
    uploads = files.attach(journey.purpose(journey.draft.who))
    _offer_earlier_documents(history, uploads)
    student.offer_document(uploads)
    if not steps.trained(inquiry.deployment, "rivals", "retrained" if inquiry.claims.evidence else "rivals"):
        return
    with st.expander(Text("mycase.filing-contents"), key="contents"):
        shown = journey.inquiry is inquiry  # past the what-if limit, conflicts would be one more answer
        blocks.bullets([Text("mycase.asks-for-review"), *map(claim_in_words, to_answer(inquiry, test_rules=shown))])
    blocks.aside(Text("mycase.due-if-filed", due=desk.workspace.settings.deadlines.due(desk.today)))
    if sending.button(journey, "file", Text("mycase.file")):
        with refusing(Text("mycase.not-filed")), st.spinner(Text("mycase.filing")):
            if refused_boxes():
                raise InputError(Text("mycase.mend-first"))
            words = {"name": own.name, "contact": own.contact, "statement": own.statement}
            case = disputes.file(desk, inquiry, uploads=list(uploads), **words)
            uploads.clear()
            menu.open_page("my-case", reference=case.reference)


def _offer_earlier_documents(history: History, uploads: Tray) -> None:
    """The form still holds the words of a withdrawn dispute, so one would expect its documents too."""
    with st.container():  # keeps its place
        show_refusal(_AGAIN, Text("shell.not-attached"))
        if not (case := history.withdrawn):
            return
        held = set(uploads.names().values())
        if not (left := [attached for attached in case.attachments if attached.name not in held]):
            return

        def attach() -> None:
            now = session.desk()
            uploads.add([Upload(one.name, downloads.attachment(now, case.reference, one.number)) for one in left])

        headline = Text("mycase.earlier-documents", reference=case.reference)
        blocks.banner("info", headline, *(attached.name for attached in left))
        st.button(Text("mycase.attach-again"), on_click=attempt, args=[_AGAIN, attach])
