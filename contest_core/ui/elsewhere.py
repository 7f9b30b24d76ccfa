"""The questions of somebody whose lender does not run Contest, and their letters. None of it reaches the disk."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Final, get_args

import streamlit as st

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.elsewhere import Kind, Situation, gaps_in
from contest_core.judging.verdict.guidance import COUNTRIES, country_code
from contest_core.reports import own_letter
from contest_core.ui import blocks, files
from contest_core.ui.inputs import bound
from contest_core.wording import Text, languages

_OTHER = "other"
#: An answer outlasts a visit to another page, and the time while no country is chosen.
_KEPT: dict[str, Any] = {"persist_state": "session"}
#: A choice outlasts a reload in the address. Typed text does in the tab: see `boxes`.
_CHOSEN: dict[str, Any] = {**_KEPT, "bind": "query-params"}
_WAYS: Final = ("automated", "person", "unknown")
_NATIONS: Final = ("ENG", "SCT", "NIR")
#: The language that a lender there is sure to read, among those that Contest has.
_READS = {"de": "DE AT LI", "fr": "FR", "es": "ES", "en": "GB US IE"}


def _choice(widget: Any, label: str, key: str, options: Mapping[Any, str], default: str | None = None) -> Any:
    """Like `_CHOSEN`, for options whose words change with the language. The address has their codes."""
    kept = f"chosen {key}"

    def save(code: str) -> None:
        st.session_state[kept] = code
        st.query_params[key] = code

    chosen = st.session_state.setdefault(kept, st.query_params.get(key))
    if chosen not in options:
        chosen = default
    bound(widget, label, key, chosen, save, options=options)
    return chosen


def questions(today: date) -> Situation | None:
    names = {code: languages.locale(languages.current()).territories[code] for code in COUNTRIES}
    options = dict(sorted(names.items(), key=lambda entry: entry[1])) | {_OTHER: Text("elsewhere.other-country")}
    country = _choice(st.selectbox, Text("elsewhere.country"), "country", options)
    if country == _OTHER:
        blocks.banner("info", Text("elsewhere.law-unknown"))
    if country in (None, _OTHER):
        return None
    if country == "GB":
        nations = {f"GB-{nation}": Text(f"elsewhere.nation.{nation}") for nation in _NATIONS}
        country = st.radio(Text("elsewhere.nation"), nations, 0, nations.__getitem__, key="nation", **_KEPT)
    left, right = st.columns(2)
    form: Any = "DD.MM.YYYY"
    if languages.current() == languages.ENGLISH or languages.region() == "US":
        form = "YYYY-MM-DD"
    refused = left.date_input(Text("elsewhere.refused"), today, max_value=today, key="refused", format=form, **_CHOSEN)
    arrives = right.date_input(Text("elsewhere.arrives"), today, key="arrives", format=form, **_CHOSEN)
    ways = {way: Text(f"elsewhere.how.{way}") for way in _WAYS}
    how = _choice(st.radio, Text("elsewhere.how"), "how", ways, "unknown")
    told = False
    if country == "US":
        told = st.checkbox(Text("elsewhere.reasons-given"), key="told", **_CHOSEN)
    wrong = st.text_area(Text("elsewhere.what-is-wrong"), max_chars=MAX_WORDS, key="wrong", **_KEPT)
    evidence = st.text_area(Text("elsewhere.what-is-unknown"), max_chars=MAX_WORDS, key="evidence", **_KEPT)
    left, right = st.columns(2)
    name = left.text_input(Text("mycase.name"), max_chars=MAX_NAME, key="own name", **_KEPT)
    reference = right.text_input(Text("elsewhere.their-reference"), max_chars=MAX_NAME, key="their reference", **_KEPT)
    address = left.text_area(Text("elsewhere.address"), max_chars=MAX_NAME, key="own address", **_KEPT)
    lender = right.text_area(Text("elsewhere.lender"), max_chars=MAX_NAME, key="lender", **_KEPT)
    if not (refused and arrives) or arrives < refused:
        blocks.banner("error", Text("elsewhere.dates-crossed"))
        return None
    return Situation(country, refused, arrives, how, told, name, address, lender, reference, wrong, evidence)


def deadline(situation: Situation, today: date) -> None:
    due = situation.due
    if due and due < today:
        blocks.banner("maybe", Text("elsewhere.overdue", due=due), *situation.notes())
        return
    if not due:
        blocks.banner("info", Text("elsewhere.no-due"), *situation.notes())
        return
    blocks.banner("info", Text("elsewhere.due", due=due), *situation.notes())
    files.download(Text("elsewhere.calendar"), "deadline.ics", lambda _: situation.calendar())


def letters(situation: Situation, today: date) -> None:
    st.header(Text("elsewhere.letters"), anchor=False)
    offered = languages.offered()
    country = country_code(situation.country)
    usual = next((code for code, where in _READS.items() if country in where.split()), languages.current())
    language = st.selectbox(
        Text("elsewhere.letter-language"),
        offered,
        offered.index(usual),
        languages.name_of,
        f"letters-{usual}",
        **_CHOSEN,
    )
    is_overdue = situation.due is not None and situation.due < today
    next_letter = "reminder" if is_overdue else "request"
    for kind in get_args(Kind):
        with st.expander(Text(f"elsewhere.letter.{kind}"), expanded=kind == next_letter):
            with languages.using(language, country=country):
                drafted = situation.letter(kind)
            _letter(kind, drafted, language, country, today)
    blocks.aside(Text("elsewhere.edits"), " ", Text("elsewhere.no-advice"))


def _letter(kind: Kind, drafted: str, language: str, country: str, today: date) -> None:
    def as_pdf(_: object) -> bytes:
        with languages.using(language):
            return own_letter.pdf(text, Text(f"elsewhere.subject.{kind}"), country, today)

    text = st.text_area(Text("elsewhere.text"), drafted, 420, 4 * MAX_WORDS, f"{kind} {hash(drafted)}", **_KEPT)
    if gaps := gaps_in(text):
        blocks.banner("maybe", Text("elsewhere.gaps", gaps=gaps))
    with st.container(horizontal=True):
        files.download(Text("elsewhere.as-pdf"), f"{kind}.pdf", as_pdf, primary=kind == "request")
        files.download(Text("elsewhere.as-text"), f"{kind}.txt", lambda _: text.encode())
