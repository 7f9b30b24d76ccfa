"""An applicant's own case: where it stands, and what they can do."""

from collections.abc import Callable, Sequence

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.attachments import Upload
from contest_core.cases.case import MAX_WORDS
from contest_core.cases.wording import day, outcome_in_words, where_to_go
from contest_core.desk import Desk, disputes, downloads
from contest_core.desk.notepad import Notepad
from contest_core.ui import blocks, case_facts, files
from contest_core.ui.inputs import confirmed, noted, refusing
from contest_core.ui.workshop import student


def standing(case: Case) -> None:
    due = f"An answer is due by {day(case.round.due)}. It will appear on this page."
    if case.status == "proof_requested":
        asked = [f"{c.title}: {case.round.rulings[c.key].reason}" for c in case.answered("proof_requested")]
        blocks.banner("maybe", "The officer asks you for proof.", *asked, due)
    elif case.status == "open" and case.opened_by:
        blocks.banner("info", "The lender is looking at its decision again, unasked.", due)
    elif case.is_open:
        what = "appeal" if case.is_appeal else "dispute"
        blocks.banner("info", f"Your {what} is filed. Its reference is {case.reference}.", due)
    elif reply := case.reply:
        tone: blocks.Tone = "yes" if reply.outcome == "overturned" else "no"
        withdrawn = "" if case.round.reply else "You withdrew your appeal, so this is the first reply."
        blocks.banner(tone, outcome_in_words(reply.outcome), withdrawn, reply.reasons)
    else:
        blocks.banner("no", "You withdrew this dispute.")
    last = next((m for m in reversed(case.messages[case.round_start :]) if m.kind in ("note", "answer")), None)
    if case.is_open and last and last.kind == "note":
        blocks.banner("maybe", "The lender has written to you.", last.text, "You can answer below.")
    if case.erasure_requested:
        answer = f"An answer is due by {day(case.erasure_due)}." if case.erasure_due else case.hold
        blocks.banner("info", "You asked for erasure.", answer)


def replies(case: Case) -> None:
    for place, round_ in reversed(list(enumerate(case.rounds))):
        if reply := round_.reply:
            with st.expander("The reply to the appeal" if place else "The reply", expanded=round_ is case.heard):
                blocks.say(reply.letter, kind="typed")
                blocks.aside(f"Decided by {reply.by.name} on {day(reply.on)}.")
                blocks.bullets(where_to_go(case, reply.lender.authority, case.may_appeal))


def next_move(desk: Desk, case: Case) -> None:
    if case.is_open:
        st.header("Send proof" if case.status == "proof_requested" else "Add something", anchor=False)
        _send(desk, case, "Your message", "Send", disputes.answer)
    elif case.may_appeal:
        st.header("Appeal", anchor=False)
        blocks.say("You can appeal once. Another officer will look at the whole case again.")
        _send(desk, case, "Why is the reply wrong?", "Send my appeal", disputes.appeal)


def _send(
    desk: Desk, case: Case, label: str, button: str, send: Callable[[Desk, str, str, Sequence[Upload]], Case]
) -> None:
    pad = Notepad(desk, case)
    text = noted(st.text_area, label, pad, "message", max_chars=MAX_WORDS)
    uploads = files.attach(case.reference, case.attachments)
    student.offer_document(uploads, case.attachments)
    if st.button(button, type="primary"):
        with refusing("That was not sent. What you typed is kept."):
            send(desk, case.reference, text, uploads)
            pad.clear("message")
            uploads.clear()
            st.rerun()


def contents(case: Case) -> None:
    if case.claims:
        st.header("The points of your case", anchor=False)
    for claim in case.claims:
        with st.container(border=True, gap="xsmall"):
            case_facts.claim(case, claim)
    if case.messages or case.attachments or any(round_.statement for round_ in case.rounds):
        st.header("Messages and documents", anchor=False)
    case_facts.correspondence(case)
    files.attachments(case)


def own_data(desk: Desk, case: Case) -> None:
    st.header("Your data", anchor=False)
    with refusing(), st.container(horizontal=True):
        files.download("All my data (ZIP)", "my-data.zip", downloads.everything)
        withdrawal = "The first reply will stand." if case.is_appeal else "The officer will not answer."
        if case.is_open and confirmed("Withdraw", f"{withdrawal} Withdraw it?", "Yes, withdraw"):
            disputes.withdraw(desk, case.reference)
            st.rerun()
        warning = (
            "The lender will delete this case and its documents, unless the law requires keeping them. An open case "
            "then gets no answer, and your access ends. Download your data first."
        )
        if case.erasure_requested and st.button("Take back my request for erasure"):
            disputes.take_back_erasure(desk, case.reference)
            st.rerun()
        if not case.erasure_requested and confirmed("Ask for erasure", warning, "Yes, ask for erasure"):
            disputes.request_erasure(desk, case.reference)
            st.rerun()
