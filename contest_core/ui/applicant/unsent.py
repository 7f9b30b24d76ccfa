"""How the applicant's pages stand to their case: no officer sees what they enter there until they send it."""

import streamlit as st

from contest_core.cases import Case, steps
from contest_core.cases.history import History
from contest_core.cases.wording import claim_in_words
from contest_core.desk.casework import disputes, histories
from contest_core.journey.journey import Journey
from contest_core.ui import blocks, case_facts, menu, session
from contest_core.ui.applicant import sending
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def prompt(*, on_a_step: bool = False) -> None:
    with st.container():  # keeps its place, so that the form below is not reset when this appears
        desk = session.desk()
        inquiry = session.journey().to_file
        case, claims = (inquiry and disputes.unsent(desk, inquiry)) or (None, [])
        history = histories.of_inquiry(desk, inquiry) if inquiry else History()
        if on_a_step and (current := history.current) and (current.reply or current.heard.rulings):
            _answered(current)
        if case and not case.is_open:
            _never_answered(case, history)
        if not (inquiry and case and claims):
            return
        lines = list(map(claim_in_words, claims))
        if case.is_open:
            lines = steps.amendment_in_words(case, claims)
            replaces_words = any(not claim.field for claim in steps.replaced(case, claims))
            advice = Text("mycase.keep-both") if replaces_words else ""
        elif history.may_appeal(case):
            advice = Text("mycase.closed-appeal")
        else:
            advice = Text("mycase.closed-write")
        blocks.banner("maybe", Text("mycase.not-in-case", reference=case.reference), *lines, advice)
        if case.is_open and sending.button(session.journey(), "amend", Text("mycase.add-to-case")):
            with refusing(Text("mycase.not-added")), st.spinner(Text("mycase.adding")):
                disputes.amend(desk, case.reference, inquiry)
                menu.open_page("my-case", reference=case.reference)


def left_in_form(journey: Journey, case: Case) -> None:
    """Words and documents that were put into the form after another tab had filed it."""
    sent = {*(round_.statement for round_ in case.rounds), *(message.text for message in case.messages)}
    sent |= {attached.name for attached in case.attachments}
    written = [journey.personal.statement.strip(), *journey.tray(journey.draft.who).names().values()]
    if left := [part for part in written if part and part not in sent]:
        heading = Text("mycase.left-in-form" if case.is_open else "mycase.closed-before-sending")
        case_facts.quote(heading, "\n".join(left))


def _answered(case: Case) -> None:
    answer = Text(f"cases.outcome.{case.reply.outcome}") if case.reply else ""
    answered = Text("mycase.officer-answered", reference=case.reference)
    blocks.banner("info", Text("common.sentences", parts=[answered, answer]), Text("mycase.only-trying-out"))
    st.page_link(menu.page("my-case"), label=Text("mycase.see-case"), query_params={"reference": case.reference})


def _never_answered(case: Case, history: History) -> None:
    """What was added in an appeal that was then withdrawn. The pages still test it, but nobody waits for its proof."""
    if (claims := case.answered(None)) and not history.overturned_in:
        headline = Text("mycase.closed-without-reply", reference=case.reference)
        blocks.banner("maybe", headline, *map(claim_in_words, claims), Text("mycase.closed-write"))
