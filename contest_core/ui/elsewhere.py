"""The questions of somebody whose lender does not run Contest, and their letters. It all stays in the session."""

from datetime import date
from typing import Any, get_args

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.elsewhere import Kind, Situation
from contest_core.judging.verdict.guidance import COUNTRIES
from contest_core.reports.pdf import render
from contest_core.ui import blocks, files
from contest_core.wording import Text, languages

_OTHER = "other"
_ANSWERS = {
    "refused",
    "arrives",
    "how",
    "told",
    "wrong",
    "evidence",
    "own name",
    "their reference",
    "own address",
    "lender",
}
#: The language that a lender there is sure to read, among those that Contest has.
_READS = {"de": "DE AT LI", "fr": "FR", "es": "ES", "en": "GB US IE"}


def questions(today: date) -> Situation | None:
    names = {code: languages.locale(languages.current()).territories[code] for code in COUNTRIES}
    options = dict(sorted(names.items(), key=lambda entry: entry[1])) | {_OTHER: Text("elsewhere.other-country")}
    choose = Text("shell.choose")
    country = st.selectbox(Text("elsewhere.country"), options, None, options.__getitem__, "country", placeholder=choose)
    for key, start in (("refused", today), ("arrives", today), ("how", "unknown")):
        st.session_state.setdefault(key, start)
    for key in _ANSWERS & st.session_state.keys():  # they would be dropped while no country is chosen
        st.session_state[key] = st.session_state[key]
    if country == _OTHER:
        blocks.banner("info", Text("elsewhere.law-unknown"))
    if country in (None, _OTHER):
        return None
    left, right = st.columns(2)
    form: Any = "YYYY-MM-DD" if languages.current() == languages.ENGLISH else "DD.MM.YYYY"
    refused = left.date_input(Text("elsewhere.refused"), max_value=today, key="refused", format=form)
    arrives = right.date_input(Text("elsewhere.arrives"), key="arrives", format=form)
    ways = ["automated", "person", "unknown"]
    how: Any = st.radio(Text("elsewhere.how"), ways, format_func=lambda way: Text(f"elsewhere.how.{way}"), key="how")
    told = country == "US" and st.checkbox(Text("elsewhere.reasons-given"), key="told")
    wrong = st.text_area(Text("elsewhere.what-is-wrong"), max_chars=MAX_WORDS, key="wrong")
    evidence = st.text_area(Text("elsewhere.what-is-unknown"), max_chars=MAX_WORDS, key="evidence")
    left, right = st.columns(2)
    name = left.text_input(Text("mycase.name"), max_chars=MAX_NAME, key="own name")
    reference = right.text_input(Text("elsewhere.their-reference"), max_chars=MAX_NAME, key="their reference")
    address = left.text_area(Text("elsewhere.address"), max_chars=MAX_NAME, key="own address")
    lender = right.text_area(Text("elsewhere.lender"), max_chars=MAX_NAME, key="lender")
    if not (refused and arrives) or arrives < refused:
        blocks.banner("error", Text("elsewhere.dates-crossed"))
        return None
    return Situation(country, refused, arrives, how, told, name, address, lender, reference, wrong, evidence)


def deadline(situation: Situation, today: date) -> None:
    due = situation.due
    if due and due < today:
        blocks.banner("maybe", Text("elsewhere.overdue", due=due), *situation.notes())
        return
    blocks.banner("info", Text("elsewhere.due" if due else "elsewhere.no-due", due=due), *situation.notes())
    if due:
        files.download(Text("elsewhere.calendar"), "deadline.ics", lambda _: situation.calendar())


def letters(situation: Situation, today: date) -> None:
    st.header(Text("elsewhere.letters"), anchor=False)
    offered = languages.offered()
    usual = next((code for code, where in _READS.items() if situation.country in where.split()), languages.current())
    language = st.selectbox(Text("elsewhere.letter-language"), offered, offered.index(usual), languages.name_of)
    for kind in get_args(Kind):
        with st.expander(
            Text(f"elsewhere.letter.{kind}"),
            expanded=kind == ("reminder" if (situation.due or today) < today else "request"),
        ):
            with languages.using(language):
                drafted = situation.letter(kind)
            _letter(kind, drafted, language, today)
    blocks.aside(Text("elsewhere.edits"), " ", Text("elsewhere.no-advice"))


def _letter(kind: Kind, drafted: str, language: str, today: date) -> None:
    def as_pdf(_: object) -> bytes:
        with languages.using(language):
            paragraphs = [{"kind": "text", "text": part} for part in text.split("\n\n") if part.strip()]
            return render(paragraphs, title=Text(f"elsewhere.subject.{kind}"), author="", footer="", on=today)

    text = st.text_area(Text("elsewhere.text"), drafted, 420, 4 * MAX_WORDS, f"{kind} {hash(drafted)}")
    with st.container(horizontal=True):
        files.download(Text("elsewhere.as-pdf"), f"{kind}.pdf", as_pdf, primary=kind == "request")
        files.download(Text("elsewhere.as-text"), f"{kind}.txt", lambda _: text.encode())
