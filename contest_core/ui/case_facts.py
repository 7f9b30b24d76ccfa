"""A case as the applicant and the officer both see it."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

import streamlit as st

from contest_core.cases import Case, Status
from contest_core.cases.history import History
from contest_core.cases.wording import first_decision, since_filing
from contest_core.desk import Desk
from contest_core.desk.casework import records
from contest_core.judging.grounds import Claim
from contest_core.judging.verdict import phrases
from contest_core.ui import blocks, menu
from contest_core.ui.blocks import Markup, chip, tag
from contest_core.wording import Label, Text, worded

_TONES = {"accepted": "good", "overturned": "good", "rejected": "bad", "proof_requested": "warn"}


def dotted(*facts: str) -> list[str]:
    """Those that are not empty, with dots between them."""
    return [part for fact in facts if fact for part in (" · ", fact)][1:]


def status_chip(status: Status) -> Markup:
    return chip(Text(f"cases.status.{status}"), _TONES.get(status, ""))


def due_chip(due: date, today: date, what: Literal["answer", "erasure"] = "answer") -> Markup:
    left = (due - today).days
    if left < 0:
        return chip(Text(f"mycase.overdue.{what}", due=due), "bad")
    return chip(Text(f"mycase.due.{what}", due=due), "warn" if left <= 7 else "")


def chips(case: Case, today: date) -> list[Markup]:
    marks = [status_chip(case.status)]
    if case.is_open:
        marks.append(due_chip(case.round.due, today))
    if case.erasure_due:
        marks.append(due_chip(case.erasure_due, today, "erasure"))
    flags = {
        Text("mycase.demo"): case.demo,
        Text("mycase.legal-hold"): case.hold,
        Text("mycase.erasure-requested"): case.erasure_requested and case.hold,
    }
    return [*marks, *(chip(name) for name, shown in flags.items() if shown)]


def mismatch(case: Case) -> None:
    if case.snapshot.verdict.mismatch:
        frozen = case.snapshot
        blocks.banner("maybe", phrases.mismatch(frozen.verdict.refused), phrases.by_model(frozen.decision))
    elif case.snapshot.verdict.referred or case.snapshot.verdict.ruled:
        blocks.banner("info", Text("letter.automation"), first_decision(case.snapshot))


def replaced(history: History, case: Case) -> None:
    if answer := history.replaced_by(case):
        headline = Text("mycase.replaced", day=answer.reply.on, reference=answer.case.reference)
        tone: blocks.Tone = "yes" if answer.reply.outcome == "overturned" else "maybe"
        blocks.banner(tone, headline, Text(f"cases.outcome.{answer.reply.outcome}"))


def other_cases(history: History, case: Case, page: Literal["case", "my-case"]) -> None:
    """The other cases about the same decision, each with a link to it on this `page`."""
    others = [other for other in history.cases if other.reference != case.reference]
    if not others:
        return
    with st.container(border=True, gap="xsmall"):
        blocks.say(tag("strong", Text("mycase.other-cases")))
        for other in others:
            day = other.rounds[0].received
            began = Text("mycase.other-review" if other.opened_by else "mycase.other-dispute", day=day)
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                st.page_link(menu.page(page), label=other.reference, query_params={"reference": other.reference})
                blocks.say(began, " ", status_chip(other.status), *_force(history, other))


def _force(history: History, case: Case) -> list[Markup]:
    if history.replaced_by(case):
        return [chip(Text("mycase.reply-replaced"))]
    if case.reply:
        return [chip(Text("mycase.reply-in-force"))]
    return []


def particulars(stated: Sequence[tuple[str, str]]) -> None:
    if stated:
        blocks.table([Text("mycase.lenders-files"), Text("mycase.recorded")], stated)


def own_reasons(stated: Sequence[tuple[str, str]]) -> None:
    """Of the particulars, only the reasons that the lender gave, in one line."""
    for label, text in stated:
        if getattr(label, "code", "") == "imports.particular.reasons":
            blocks.say(Text("common.at", place=label, fault=text))


def quote(heading: str, text: str) -> None:
    st.html(tag("div", tag("p", heading, kind="aside"), tag("p", text, kind="typed"), kind="card"))


def claim(case: Case, stated: Claim) -> None:
    """Record beside claim, and the answer so far."""
    ruling = case.heard.rulings.get(stated.key)
    first = case.rounds[0].rulings.get(stated.key)
    answer = chip(Text("mycase.unanswered" if case.is_open else "mycase.never-answered"))
    if case.has_sent_proof(stated):
        answer = chip(Text("mycase.proof-sent"))
    elif ruling:
        answer = chip(Text(f"cases.answer.{ruling.answer}"), _TONES[ruling.answer])
    blocks.say(tag("strong", stated.title), " ", chip(Text(f"cases.kind.{stated.kind}")), answer)
    lapsed = None if case.heard is case.round else case.round.rulings.get(stated.key)
    if lapsed and lapsed.answer == "accepted" and not (ruling and ruling.answer == "accepted"):
        blocks.aside(Text("mycase.accepted-then-withdrawn"))
        blocks.say(tag("span", Text("mycase.officer"), kind="aside"), " ", lapsed.reason, kind="typed")
    if stated.field:
        blocks.table(
            [Text("mycase.record-says"), Text("mycase.applicant-says")],
            [(stated.recorded, tag("strong", stated.claimed))],
        )
    else:
        blocks.say(stated.claimed, kind="typed")
    if ruling:
        said = [ruling.reason]
        if ruling.ratio:
            said.append(Text("mycase.judged-ratio", ratio=ruling.ratio))
        who = tag("span", Text("mycase.officer"), kind="aside")
        blocks.say(who, " ", phrases.sentences(*said), kind="typed")
    if first and case.heard is not case.rounds[0]:
        blocks.aside(Text(f"mycase.first-answer.{first.answer}", reason=first.reason))


def correspondence(case: Case) -> None:
    with st.container():  # keeps its place, so that a new message closes nothing below it
        first = case.rounds[0]
        if first.statement:
            quote(Text("mycase.statement", received=first.received), first.statement)
        for heading, text in since_filing(case):
            quote(heading, text)


def history(desk: Desk, case: Case) -> None:
    with st.expander(Text("mycase.history")):
        entries = records.history(desk, case.reference)
        rows = []
        for entry in entries:
            when = f"{desk.local(datetime.fromisoformat(entry.at)):%Y-%m-%d %H:%M %Z}"
            what = f"{worded(Label(entry.action))} {entry.detail.strip('()')}"
            rows.append((when, what, entry.actor.strip("()")))
        blocks.table([Text("mycase.when"), Text("mycase.what"), Text("mycase.who")], rows)
        blocks.aside(Text("mycase.receipt", hash=entries[-1].hash))
