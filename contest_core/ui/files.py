"""Files on their way into a case, and out of it."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil
from typing import Literal

import streamlit as st

from contest_core.cases import Attachment, Case
from contest_core.cases.attachments import MAX_MEGABYTES, Upload, file_name, limits
from contest_core.desk import Desk
from contest_core.desk.casework import downloads
from contest_core.journey.attachments import Tray
from contest_core.store.drafts import DraftFile
from contest_core.ui import blocks, session
from contest_core.ui.inputs import attempt, refusing, show_refusal
from contest_core.ui.parcels import Parcel
from contest_core.wording import Text

MAX_UPLOAD_MB = 50
TABLE_TYPES = ["csv", "tsv", "txt", "data", "xlsx", "xls", "ods", "parquet", "arff", "json"]
#: How long a click waits for a run that reaches its button.
_WISH_SECONDS = 60


def attach(purpose: str, present: Sequence[Attachment] = ()) -> Tray:
    """The `Tray` of documents that wait to be sent. The widget only hands them over, and is then replaced."""
    state = st.session_state
    desk = session.desk()
    tray = Tray(DraftFile(desk.drafts, desk.actor.id), purpose)
    turn = f"upload-turn-{purpose}"
    state.setdefault(turn, 0)
    if chosen := state.get(f"upload-{purpose}-{state[turn]}"):
        attempt(purpose, tray.add, [Upload(file.name, file.getvalue()) for file in chosen], present)
        state[turn] += 1
    title = Text("shell.documents")
    key = f"upload-{purpose}-{state[turn]}"
    # Any type may be chosen, since the widget would drop a wrong one without a word.
    st.file_uploader(title, accept_multiple_files=True, max_upload_size=MAX_MEGABYTES, key=key)
    blocks.aside(blocks.tag("strong", Text("shell.uploading"), kind="uploading"), limits())
    show_refusal(purpose, Text("shell.not-attached"))
    for key, name in tray.names().items():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(blocks.chip(Text("shell.ready-to-send")), name)
            label = blocks.about(Text("shell.remove"), name)
            st.button(label, key=f"remove-{key}", type="tertiary", on_click=tray.remove, args=[key])
    return tray


def download(label: str, name: str, make: Callable[[Desk], bytes], *, primary: bool = False) -> None:
    """The file is made in the run that the click starts: from what is on the screen, for whoever is there by then."""
    wishes: dict[str, float] = st.session_state.setdefault("wanted files", {})
    made: dict[str, Parcel] = st.session_state.setdefault("parcels", {})

    def wish() -> None:
        """Unlike a click, it outlasts a run that is cut off."""
        wishes[name] = time.monotonic() + _WISH_SECONDS

    for expired in [other for other, parcel in made.items() if parcel.has_expired]:
        del made[expired]
    with st.container(width="content", gap=None):  # keeps its place, whatever appears in it
        kind: Literal["primary", "secondary"] = "primary" if primary else "secondary"
        st.button(label, f"download-{name}", on_click=wish, type=kind, icon=":material/download:")
        if wishes.get(name, 0) > time.monotonic():
            with blocks.on_its_own("download"), refusing(), st.spinner(""):
                made[name] = Parcel(name, make(session.desk()), session.browser(), session.presence())
            wishes.pop(name, None)
        if name in made and not made[name].fetched:
            st.html(made[name].script, unsafe_allow_javascript=True)


def papers(case: Case) -> None:
    reference = case.reference
    with st.container(horizontal=True):
        answered = [at for at, round_ in enumerate(case.rounds) if round_.reply]
        for at in reversed(answered):
            is_latest = at == answered[-1]
            label = Text("shell.appeal-reply-pdf" if at else "shell.reply-pdf")
            if not is_latest:
                label = Text("shell.earlier-reply-pdf")
            name = f"{reference}-reply-{at + 1}.pdf"
            download(label, name, partial(downloads.letter, reference=reference, round_=at), primary=is_latest)
        download(Text("shell.dossier-pdf"), f"{reference}-dossier.pdf", lambda desk: downloads.dossier(desk, reference))


def attachments(case: Case) -> None:
    for attached in case.attachments:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            size = Text("shell.kilobytes", size=ceil(attached.size / 1000))
            blocks.say(f"{attached.number}. ", attached.name, " ", blocks.tag("span", size, kind="aside"))
            make = partial(downloads.attachment, reference=case.reference, number=attached.number)
            download(blocks.about(Text("shell.download"), attached.name), file_name(attached), make)
