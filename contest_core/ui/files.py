"""Files on their way into a case, and out of it."""

from collections.abc import Callable, Sequence
from functools import partial
from math import ceil

import streamlit as st

from contest_core.cases import Attachment, Case
from contest_core.cases.attachments import MAX_MEGABYTES, Upload, file_name, limits
from contest_core.desk import Desk
from contest_core.desk.casework import downloads
from contest_core.journey.attachments import Tray
from contest_core.store.drafts import DraftFile
from contest_core.ui import blocks, session
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text, languages

MAX_UPLOAD_MB = 50
TABLE_TYPES = ["csv", "tsv", "txt", "data", "xlsx", "xls", "ods", "parquet", "arff", "json"]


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
    """The file is made on the click, for whoever the visitor is by then. No browser would display its type."""
    find = session.desk_finder()
    language = languages.current()

    def made() -> bytes:
        with languages.using(language):
            return make(find())

    st.download_button(
        label,
        made,
        name,
        "application/octet-stream",
        key=f"download-{name}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )


def papers(case: Case) -> None:
    reference = case.reference
    with st.container(horizontal=True):
        for at, round_ in enumerate(case.rounds):
            if not round_.reply:
                continue
            label = Text("shell.appeal-reply-pdf" if at else "shell.reply-pdf")
            name = f"{reference}-reply-{at + 1}.pdf"
            download(label, name, partial(downloads.letter, reference=reference, round_=at), primary=True)
        download(Text("shell.dossier-pdf"), f"{reference}-dossier.pdf", lambda desk: downloads.dossier(desk, reference))


def attachments(case: Case) -> None:
    for attached in case.attachments:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            size = Text("shell.kilobytes", size=ceil(attached.size / 1000))
            blocks.say(attached.name, " ", blocks.tag("span", size, kind="aside"))
            make = partial(downloads.attachment, reference=case.reference, number=attached.number)
            download(blocks.about(Text("shell.download"), attached.name), file_name(attached), make)
