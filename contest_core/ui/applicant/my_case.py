"""An applicant's own case: where it stands, and what they can do."""

from collections.abc import Sequence

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.history import History
from contest_core.cases.wording import where_to_go
from contest_core.desk import Desk
from contest_core.desk.casework import disputes, downloads, histories
from contest_core.judging.grounds import Claim
from contest_core.ui import blocks, case_facts, files, news, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.wording import Text


def standing(case: Case) -> None:
    """What has happened to the decision in another case comes before what has happened in this one."""
    history = histories.of_case(session.desk(), case.reference)
    replaced = history.replaced_by(case)
    case_facts.replaced(history, case)
    if (final := history.overturned_in) and not case.rounds[0].reply:
        headline = Text("cases.overturned-already", reference=final.reference)
        blocks.banner("yes", headline, Text("mycase.still-answered") if case.is_open else "")
    if case.is_open or not replaced:
        _own_standing(case)
    if case.erasure_requested:
        answer = Text("mycase.erasure-due", due=case.erasure_due) if case.erasure_due else case.hold
        blocks.banner("info", Text("mycase.erasure-asked"), answer)


def _own_standing(case: Case) -> None:
    due = Text("mycase.answer-due-here", due=case.round.due)
    if case.status == "proof_requested":
        asked = requests(case, case.awaiting_proof)
        blocks.banner("maybe", Text("mycase.proof-asked"), *asked, due)
    elif case.status == "open" and case.opened_by:
        blocks.banner("info", Text("mycase.reopened"), due)
    elif case.is_open:
        filed = Text("mycase.appeal-filed" if case.is_appeal else "mycase.dispute-filed", reference=case.reference)
        blocks.banner("info", filed, due)
    elif reply := case.reply:
        tone: blocks.Tone = "yes" if reply.outcome == "overturned" else "no"
        withdrawn = "" if case.round.reply else Text("mycase.appeal-withdrawn")
        blocks.banner(tone, Text(f"cases.outcome.{reply.outcome}"), withdrawn, reply.reasons)
    elif case.opened_by:
        blocks.banner("info", Text("mycase.review-ended"))
    else:
        blocks.banner("no", Text("mycase.withdrawn"))
    last = next((m for m in reversed(case.messages[case.round_start :]) if m.kind in ("note", "answer")), None)
    if case.is_open and last and last.kind == "note":
        blocks.banner("maybe", Text("mycase.lender-wrote"), last.text, Text("mycase.answer-below"))
    elif case.is_open and last:
        asked = requests(case, [claim for claim in case.claims if case.has_sent_proof(claim)])
        reminder = [Text("mycase.was-asked"), *asked, Text("mycase.send-the-rest")] if asked else []
        blocks.banner("yes", Text("mycase.message-received", day=last.on), *reminder)


def requests(case: Case, claims: Sequence[Claim]) -> list[Text]:
    return [
        Text("mycase.proof-for", claim=claim.title, request=case.round.rulings[claim.key].reason) for claim in claims
    ]


def replies(history: History, case: Case) -> None:
    replaced = history.replaced_by(case)
    for place, round_ in reversed(list(enumerate(case.rounds))):
        if reply := round_.reply:
            title = Text("mycase.appeal-reply" if place else "mycase.reply")
            in_force = round_ is case.heard and not replaced
            with st.expander(title, expanded=in_force):
                if replaced or (not place and case.is_appeal and case.round.reply):
                    blocks.say(blocks.chip(Text("mycase.reply-replaced")))
                blocks.say(reply.letter, kind="typed")
                blocks.aside(Text("mycase.decided-by", name=reply.by.name, on=reply.on))
                blocks.bullets(where_to_go(case, reply.lender.authority, history.may_appeal(case)))


def contents(case: Case) -> None:
    if case.claims:
        st.header(Text("mycase.points"), anchor=False)
    for claim in case.claims:
        with st.container(border=True, gap="xsmall"):
            case_facts.claim(case, claim)
    if case.messages or case.attachments or any(round_.statement for round_ in case.rounds):
        st.header(Text("mycase.correspondence"), anchor=False)
    case_facts.correspondence(case)
    files.attachments(case)


def own_data(desk: Desk, history: History, case: Case) -> None:
    if not desk.demo:
        news.address(desk, case.reference)
    st.header(Text("mycase.your-data"), anchor=False)
    with refusing(), st.container(horizontal=True):
        files.download(Text("mycase.all-data"), "my-data.zip", downloads.everything)
        withdrawal = Text("mycase.withdraw-appeal" if case.is_appeal else "mycase.withdraw-dispute")
        if history.replaced_by(case):
            withdrawal = Text("mycase.withdraw-replaced")
        if case.is_open and confirmed(
            Text("mycase.withdraw"), withdrawal, Text("mycase.withdraw-confirm"), case.reference
        ):
            disputes.withdraw(desk, case.reference)
            st.rerun()
        warning = Text("mycase.erasure-warning")
        if case.erasure_requested and st.button(Text("mycase.erasure-take-back")):
            disputes.take_back_erasure(desk, case.reference)
            st.rerun()
        if not case.erasure_requested and confirmed(
            Text("mycase.erasure-ask"), warning, Text("mycase.erasure-confirm"), case.reference
        ):
            disputes.request_erasure(desk, case.reference)
            st.rerun()
