"""Text on a page. All of it is escaped, since Streamlit's Markdown would load an image named in a person's words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

import streamlit as st
from markupsafe import Markup as Markup

from contest_core.drawing.charts.base import Figure, in_words
from contest_core.drawing.markup import bullet_list, tag
from contest_core.drawing.markup import chip as chip
from contest_core.drawing.markup import unseen as unseen
from contest_core.errors import UnavailableError, shown
from contest_core.failures import log_failure
from contest_core.models.training import Progress
from contest_core.wording import Text, worded
from contest_core.wording.text import on_page

Tone = Literal["yes", "maybe", "no", "approved", "refused", "info", "error"]
_MARKS = {"yes": "✓", "approved": "✓", "maybe": "!", "no": "–", "refused": "✕", "info": "i", "error": "!"}
_MARKUP = re.compile(
    r"""[\\`*\[]                     # escapes, code, emphasis, links and images
    | (?<![^\W_])_ | _(?![^\W_])   # an underscore inside a word is no emphasis
    | ([$~])(?=.*\1)               # formulas and struck text take a pair
    | <(?=[^\s\d=]) | &(?=\#?\w+;) # tags and entities
    | :(?=\S) | (?<=www)\.         # Streamlit's colours and icons, and addresses
    """,
    re.VERBOSE | re.IGNORECASE,
)


def plain(text: str) -> str:
    """Text for a label, which Streamlit reads as Markdown.

    A screen reader is given the label as it is written here, so only a sign that could open markup is escaped.
    """
    return _MARKUP.sub(r"\\\g<0>", " ".join(worded(text).split()))


def about(label: str, subject: str) -> str:
    """A label that several buttons share. Only a screen reader is told the subject, since style.css hides it."""
    return f"{label} *({plain(subject)})*"


def say(*content: object, kind: str = "") -> None:
    st.html(tag("p", *content, kind=f"text {kind}"))


def aside(*content: object) -> None:
    say(*content, kind="aside")


def banner(tone: Tone, headline: str, *details: str) -> None:
    """The answer in a sentence. Its mark carries the tone as well as its colour does."""
    text = tag("div", tag("p", headline, kind="headline"), *(tag("p", detail) for detail in details if detail))
    mark = tag("span", _MARKS[tone], kind="mark", aria_hidden="true")
    st.html(tag("div", mark, text, kind=f"banner {tone}", role="alert" if tone == "error" else "status"))


def refusal(error: Exception, headline: str = "") -> None:
    """An applicant reads a field's label. Staff work with files, and read the name that stands there."""
    journey = st.session_state.get("journey")
    labels = {}
    if journey:
        labels = {field.name: field.label for field in journey.schema.fields}
    banner("error", headline or Text("shell.not-applied"), *(on_page(problem, labels) for problem in shown(error)))


def remarks(notes: Sequence[str], most: int = 30) -> None:
    if not notes:
        return
    lines = [on_page(note) for note in notes[:most]]
    if len(notes) > most:
        lines.append(Text("shell.more-remarks", count=len(notes) - most))
    banner("maybe", Text("shell.please-check"), *lines)


def bullets(items: Iterable[object], *, numbered: bool = False) -> None:
    st.html(bullet_list(items, numbered=numbered))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, even: bool = False) -> None:
    """The first column is the widest, unless `even`."""
    head = tag("thead", tag("tr", *(tag("th", title, scope="col") for title in header)))
    body = [tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest)) for first, *rest in rows]
    st.html(tag("table", head, tag("tbody", *body), kind="facts even" if even else "facts"))


def show(chart: Figure, finding: str, key: str | None = None) -> None:
    """`finding` says in words what the chart shows, for a screen reader."""
    st.plotly_chart(in_words(chart), config={"displayModeBar": False}, alt=worded(finding), key=key)


def beside() -> Any:
    """A line of words and buttons that stay side by side, even on a phone."""
    return st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall")


def tabs(key: str, *titles: str) -> tuple[int, Any]:
    """The open tab and its place. It is kept in the address, and the others are not worked out."""
    drawn = st.tabs(titles, key=key, on_change="rerun", bind="query-params")
    for place, tab in enumerate(drawn):
        if tab.open:
            return place, tab
    return 0, drawn[0]


def workings(key: str) -> Any:
    """Where theorems, Greek letters and settings go."""
    return st.expander(Text("shell.workings"), key=f"workings-{key}")


@contextmanager
def on_its_own(name: str) -> Iterator[None]:
    """A panel that breaks says so, and leaves the rest of the page standing."""
    try:
        yield
    except UnavailableError:
        raise
    except Exception as error:
        log_failure(name, error)
        banner("error", Text("shell.panel-failed"), Text("shell.rest-works"))


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """A bar for long work, which goes away afterwards."""
    bar = st.progress(0.0, label)

    def report(done: int, total: int) -> None:
        bar.progress(min(1.0, done / (total or 1)), Text("shell.progress", label=label, done=done, total=total))

    try:
        yield report
    finally:
        bar.empty()
