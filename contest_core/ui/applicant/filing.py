"""The form that files a dispute."""

from functools import partial

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.wording import claim_in_words, day
from contest_core.desk import Desk, disputes, freezing
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.ui import blocks, files, menu
from contest_core.ui.inputs import bound, refusing
from contest_core.ui.workshop import student


def contents(journey: Journey, inquiry: Inquiry) -> None:
    st.header("What your dispute will say", anchor=False)
    shown = journey.inquiry is inquiry  # past the what-if limit, conflicts would be one more answer
    lines = map(claim_in_words, freezing.claims(inquiry, test_rules=shown))
    blocks.bullets(["You ask for a person to review the decision, with all that Contest found.", *lines])
    with st.container(horizontal=True):
        menu.go_to("corrections", "Correct my data", primary=False)
        menu.go_to("evidence", "Add new evidence", primary=False)


def form(desk: Desk, journey: Journey, inquiry: Inquiry) -> None:
    st.header("About you", anchor=False)
    own = journey.personal
    bound(st.text_input, "Your name", "name", own.name, partial(journey.write, "name"), max_chars=MAX_NAME)
    label = "Address or e-mail (optional)"
    bound(st.text_input, label, "contact", own.contact, partial(journey.write, "contact"), max_chars=MAX_NAME)
    label = "In your own words: why is the decision wrong? (optional)"
    bound(st.text_area, label, "statement", own.statement, partial(journey.write, "statement"), max_chars=MAX_WORDS)
    uploads = files.attach(journey.purpose(journey.draft.who))
    student.offer_document(uploads)
    due = desk.workspace.settings.deadlines.due(desk.today)
    blocks.aside(
        f"If you file today, an answer is due by {day(due)}. You will find it here, under My case, with your dossier: "
        "a PDF of all that you filed."
    )
    if st.button("File my dispute", type="primary"):
        with refusing("Your dispute was not filed. What you typed is kept."), st.spinner("Filing"):
            case = disputes.file(
                desk, inquiry, name=own.name, contact=own.contact, statement=own.statement, uploads=list(uploads)
            )
            uploads.clear()
            menu.open_page("my-case", reference=case.reference)
