"""What an officer does with a case besides deciding it: assignment, time, the record, and erasure."""

from typing import assert_never

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.wording import how_it_came
from contest_core.desk.casework import addresses, downloads, officer_steps, reviewers
from contest_core.desk.casework.addresses import Reach
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.upkeep import admin
from contest_core.ui import blocks, case_facts, files, menu
from contest_core.ui.inputs import confirmed, noted, refusing
from contest_core.ui.officer import to_post
from contest_core.ui.officer.case_screen import Screen
from contest_core.ui.workshop import student
from contest_core.wording import Text, languages


def summary(screen: Screen) -> None:
    case = screen.case
    application: str = Text("review.application", application=case.snapshot.application)
    if not case.known_name or not case.snapshot.application:
        application = ""
    about = [case.contact, application, Text("review.received", received=case.rounds[0].received)]
    blocks.say(*case_facts.dotted(blocks.tag("strong", case.name), *about))
    if case.language != languages.current() and case.language in languages.offered():
        language = languages.name_of(case.language, languages.current())
        blocks.banner("info", Text("review.other-language", language=language), Text("review.not-translated"))
    if screen.decides and not case.demo:
        blocks.aside(_how_news_goes(addresses.own(screen.desk, case.reference)))
        to_post.of_case(screen.desk, case.reference)
    if came := how_it_came(case):
        blocks.aside(came)
    if screen.decides and case.is_open and not screen.may_work:
        lines = [Text("review.barred")]
        if all(actor.id == case.barred for actor in reviewers.colleagues(screen.desk)):
            lines.append(Text("review.no-colleague"))
        blocks.banner("info", *lines)
    if case.is_open and (final := screen.history.overturned_in):
        headline = Text("cases.overturned-already", reference=final.reference)
        blocks.banner("maybe", headline, Text("review.cannot-uphold"))
    if case.erasure_due:
        act = Text("review.erasure-due", due=case.erasure_due)
        blocks.banner("maybe", Text("review.erasure-asked"), act)


def _how_news_goes(known: addresses.Address) -> str:
    match known.reach:
        case Reach.WORKING:
            return Text("review.mailed", address=known.address)
        case Reach.FAILING:
            return Text("review.mail-failing", address=known.address)
        case Reach.NO_SERVER:
            return Text("review.no-mail-server")
        case Reach.NO_ADDRESS | Reach.UNCONFIRMED:
            return Text("review.not-mailed")
        case _:
            assert_never(known.reach)


def proof(screen: Screen) -> None:
    case = screen.case
    st.header(Text("review.proof"), anchor=False)
    with st.container():
        files.attachments(case)
        if not case.attachments:
            blocks.say(Text("review.no-document"))
        student.proof_check(case)
    case_facts.correspondence(case)
    _message(screen)


def assignment(screen: Screen) -> None:
    case = screen.case
    others = {actor.id: actor.name for actor in reviewers.colleagues(screen.desk) if actor.id != case.barred}
    names = {"": Text("review.nobody"), case.assignee: case.assignee or Text("review.nobody")} | others
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"assignee-{case.reference}-{case.assignee}"
        at = list(names).index(case.assignee)
        chosen = st.selectbox(Text("review.assignee"), list(names), at, format_func=names.__getitem__, key=key)
        assign = st.button(Text("review.assign"), disabled=chosen == case.assignee)
    if assign:
        screen.save(officer_steps.assign, chosen)


def _message(screen: Screen) -> None:
    if screen.may_work:
        with st.expander(Text("review.write"), key="write"):
            text = noted(st.text_area, Text("review.message"), screen.pad, "note", max_chars=MAX_WORDS, height=100)
            blocks.aside(Text("review.message-meaning"))
            if st.button(Text("review.send")):
                screen.save(officer_steps.write, text, clear=("note",))


def record(screen: Screen) -> None:
    frozen = screen.case.snapshot
    claimed = {claim.field: claim.claimed for claim in screen.case.claims if claim.field}
    with st.expander(Text("review.whole-record")):
        own_reasons = stored_decisions.particulars_of(screen.desk, screen.case.reference).reasons
        entries = frozen.main_reasons(len(own_reasons))
        reasons = [Text("review.main-reason", label=entry.label, value=entry.shown) for entry in entries]
        blocks.say(Text("review.main-reasons" if reasons else "review.no-main-reason", reasons=reasons))
        rows = []
        for entry in frozen.entries:
            label = entry.label
            if not entry.used:
                label = Text("review.unused", label=label)
            rows.append((label, entry.shown, claimed.get(entry.field, "")))
        blocks.table([Text("review.entry"), Text("mycase.record-says"), Text("mycase.applicant-says")], rows)
        reference = screen.case.reference
        files.download(
            Text("review.claims-csv"), f"{reference}-claims.csv", lambda desk: downloads.claims_csv(desk, reference)
        )


def extension(screen: Screen) -> None:
    case = screen.case
    if not screen.may_extend:
        return
    with st.expander(Text("review.extension"), key="extension"):
        later = case.deadlines.due(case.round.received, extended=True)
        blocks.say(Text("review.extension-meaning", later=later, due=case.round.due))
        reason = noted(st.text_area, Text("review.extension-reason"), screen.pad, "delay", max_chars=2000, height=68)
        label = Text("review.extend-by-post")
        if case.demo or addresses.own(screen.desk, case.reference).reach is Reach.WORKING:
            label = Text("review.extend")
        if st.button(label):
            screen.save(officer_steps.extend, reason, clear=("delay",))


def erasure(screen: Screen) -> None:
    case = screen.case
    with st.expander(Text("review.hold-and-erasure"), expanded=case.erasure_requested):
        if screen.desk.actor.role != "admin":
            blocks.say(Text("review.admin-only"))
        elif case.hold:
            blocks.say(Text("review.held", hold=case.hold))
            if st.button(Text("review.lift-hold")):
                screen.save(admin.hold, "")
        else:
            label = Text("review.hold-reason")
            reason = noted(st.text_input, label, screen.pad, "hold", max_chars=MAX_NAME)
            if st.button(Text("review.place-hold")):
                screen.save(admin.hold, reason, clear=("hold",))
            warning = Text("review.erase-warning")
            if others := [other.reference for other in screen.history.cases if other.reference != case.reference]:
                warning = Text("review.erase-warning-others", references=others)
            if confirmed(Text("review.erase"), warning, Text("review.erase-confirm"), case.reference):
                with refusing(Text("review.not-erased")):
                    admin.erase(screen.desk, case.reference)
                    menu.open_page("queue")
