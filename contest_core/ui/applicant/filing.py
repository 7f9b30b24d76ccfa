"""The form that files a dispute."""

from functools import partial

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.wording import claim_in_words
from contest_core.desk import Desk, disputes
from contest_core.grounds.judging import to_answer
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.ui import blocks, files, menu
from contest_core.ui.inputs import bound, refusing
from contest_core.ui.workshop import student
from contest_core.wording import Text


def contents(journey: Journey, inquiry: Inquiry) -> None:
    st.header(Text("mycase.filing-contents"), anchor=False)
    shown = journey.inquiry is inquiry  # past the what-if limit, conflicts would be one more answer
    lines = map(claim_in_words, to_answer(inquiry, test_rules=shown))
    blocks.bullets([Text("mycase.asks-for-review"), *lines])
    with st.container(horizontal=True):
        menu.go_to("corrections", Text("mycase.correct-data"), primary=False)
        menu.go_to("evidence", Text("mycase.add-evidence"), primary=False)


def form(desk: Desk, journey: Journey, inquiry: Inquiry) -> None:
    st.header(Text("mycase.about-you"), anchor=False)
    own, write = journey.personal, journey.editing.write
    bound(st.text_input, Text("mycase.name"), "name", own.name, partial(write, "name"), max_chars=MAX_NAME)
    bound(st.text_input, Text("mycase.contact"), "contact", own.contact, partial(write, "contact"), max_chars=MAX_NAME)
    label = Text("mycase.statement-label")
    bound(st.text_area, label, "statement", own.statement, partial(write, "statement"), max_chars=MAX_WORDS)
    uploads = files.attach(journey.purpose(journey.draft.who))
    student.offer_document(uploads)
    due = desk.workspace.settings.deadlines.due(desk.today)
    blocks.aside(Text("mycase.due-if-filed", due=due))
    if st.button(Text("mycase.file"), type="primary"):
        with refusing(Text("mycase.not-filed")), st.spinner(Text("mycase.filing")):
            case = disputes.file(
                desk, inquiry, name=own.name, contact=own.contact, statement=own.statement, uploads=list(uploads)
            )
            uploads.clear()
            menu.open_page("my-case", reference=case.reference)
