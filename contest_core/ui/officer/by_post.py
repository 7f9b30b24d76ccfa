"""Entering what an applicant has sent by post, or said on the phone."""

from typing import Any, Final

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.attachments import MAX_MEGABYTES, TYPES, Upload
from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.desk import Desk
from contest_core.desk.casework import on_behalf
from contest_core.desk.decisions import intake
from contest_core.errors import InputError
from contest_core.inquiry.request import MAX_TEXT
from contest_core.judging.verdict import phrases
from contest_core.schema import Field, Schema
from contest_core.ui import blocks, case_facts, menu
from contest_core.ui.inputs import BLANK, refusing
from contest_core.ui.officer.case_screen import Screen
from contest_core.wording import Text, languages

_CHANNELS: Final = ("post", "phone", "in-person", "email")


def dispute(desk: Desk, application: str) -> None:
    found = intake.find(desk, application)
    decided = found.decided
    if final := found.history.overturned_in:
        _entered_elsewhere(Text("cases.overturned-already", reference=final.reference), final.reference)
        return
    if earlier := found.history.dispute:
        _entered_elsewhere(Text("desk.post.disputed-already", reference=earlier.reference), earlier.reference)
        return
    deployment = desk.workspace.decider(decided.model_name, decided.decision.model)
    key = f"enter {application}"
    schema = deployment.schema
    blocks.banner("info", Text(f"desk.post.was.{decided.outcome}", id=application), phrases.by_model(decided.decision))
    case_facts.particulars(decided.particulars.in_words())
    left, right = st.columns(2)
    channels = {channel: Text(f"desk.post.by.{channel}") for channel in _CHANNELS}
    channel: Any = left.selectbox(Text("desk.post.channel"), channels, 0, channels.__getitem__, f"{key} channel")
    with right:
        received = _day(desk, key)
    name = left.text_input(Text("desk.post.name"), decided.particulars.name, MAX_NAME, f"{key} name")
    agent = right.text_input(Text("desk.post.agent"), "", MAX_NAME, f"{key} agent")
    contact = st.text_area(Text("desk.post.contact"), height=68, max_chars=MAX_NAME, key=f"{key} contact")
    offered = languages.offered()
    usual = languages.match(decided.particulars.language, desk.workspace.settings.language, "en")
    language = st.selectbox(
        Text("desk.post.language"), offered, offered.index(usual or "en"), languages.name_of, f"{key} language"
    )
    statement = st.text_area(Text("desk.post.statement"), max_chars=MAX_WORDS, key=f"{key} statement")

    wrong: dict[str, str] = {}
    for field in (schema[name] for name in decided.record):
        if not field.formula:
            wrong[field.name] = Text("notice.reason", label=field.label, value=field.show(decided.record[field.name]))
    unknown = {name: schema[name].label for name in deployment.asked_for}
    correct = _values(schema, Text("desk.post.wrong"), wrong, f"{key} wrong")
    evidence = _values(schema, Text("desk.post.evidence"), unknown, f"{key} evidence")
    other = st.text_area(Text("desk.post.other"), max_chars=MAX_TEXT, height=68, key=f"{key} other")
    uploads = _documents(key)
    if received:
        blocks.aside(Text("desk.post.due", due=desk.workspace.settings.deadlines.due(received)))
    if st.button(Text("desk.post.file"), type="primary", disabled=not received):
        with refusing(Text("mycase.not-filed")), st.spinner(Text("mycase.filing")):
            if unfilled := [schema[name].label for name, value in (correct | evidence).items() if not value]:
                raise InputError(Text("desk.post.unfilled", labels=unfilled))
            others = [other] if other.strip() else []
            words = name, contact, agent, statement, correct, evidence, others, uploads, language
            case = on_behalf.file(desk, on_behalf.Dispute(application, channel, received, *words))
            menu.open_page("case", reference=case.reference)


def _entered_elsewhere(why: str, reference: str) -> None:
    blocks.banner("maybe", why)
    st.page_link(menu.page("case"), label=Text("desk.post.open-case"), query_params={"reference": reference})


def follow_up(screen: Screen) -> None:
    case = screen.case
    if case.is_open:
        kinds = {kind: Text(f"desk.post.is.{kind}") for kind in ("answered", "withdrawn")}
    elif screen.history.may_appeal(case):
        kinds = {"appealed": Text("desk.post.is.appealed")}
    else:
        return
    with st.expander(Text("desk.post.later")):
        turn = f"later {case.reference}"
        key = f"{turn} {st.session_state.get(turn, 0)}"  # only entering the letter empties the form

        def enter(*arguments: Any) -> Case:
            entered = on_behalf.follow_up(*arguments)
            st.session_state[turn] = entered.version
            return entered

        kind = st.radio(Text("desk.post.kind"), kinds, format_func=kinds.__getitem__, key=f"{key} kind")
        received = _day(screen.desk, key)
        text = ""
        uploads = []
        if kind != "withdrawn":
            text = st.text_area(Text("desk.post.statement"), max_chars=MAX_WORDS, key=f"{key} text")
            uploads = _documents(key)
        if st.button(Text("desk.post.enter"), disabled=not received):
            screen.save(enter, kind, text, received, uploads)


def _day(desk: Desk, key: str) -> Any:
    """It has no default, since the deadline runs from it."""
    return st.date_input(Text("desk.post.received"), None, max_value=desk.today, key=f"{key} day", format="YYYY-MM-DD")


def _values(schema: Schema, label: str, offered: dict[str, str], key: str) -> dict[str, object]:
    """A menu of fields, and a box for each that is chosen."""
    if not offered:
        return {}
    chosen = st.multiselect(label, offered, format_func=offered.__getitem__, key=key)
    return {name: _value(schema[name], f"{key} {name}") for name in chosen}


def _value(field: Field, key: str) -> object:
    label = Text("desk.post.value", label=blocks.plain(field.label))
    if not field.levels:
        return st.text_input(
            label, max_chars=40, key=key, placeholder=Text("shell.number-or-blank") if field.may_be_blank else None
        )
    names = {level.code: level.label for level in field.levels}
    if field.may_be_blank:
        names[BLANK] = Text("shell.blank")
    return st.selectbox(label, names, None, names.__getitem__, key)


def _documents(key: str) -> list[Upload]:
    options: dict[str, Any] = {"accept_multiple_files": True, "max_upload_size": MAX_MEGABYTES, "key": f"{key} files"}
    return [
        Upload(file.name, file.getvalue()) for file in st.file_uploader(Text("desk.post.scans"), list(TYPES), **options)
    ]
