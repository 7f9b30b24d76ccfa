"""Files on their way into a case, and out of it."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from contest_core.cases import Attachment, Case
from contest_core.cases.attachments import LIMITS, MAX_MEGABYTES, TYPES, Upload, describe, file_name
from contest_core.services.desk import Desk, downloads
from contest_core.ui import blocks, session
from contest_core.ui.inputs import attempt, show_refusal

MAX_UPLOAD_MB = 50
TABLE_TYPES = ["csv", "tsv", "txt", "data", "xlsx", "xls", "ods", "parquet", "arff", "json"]


def attach(key: str, present: Sequence[Attachment] = ()) -> list[Upload]:
    """The files chosen so far. They wait in the session, since the widget forgets them on another page."""
    state = st.session_state
    chosen: list[Upload] = state.setdefault(f"uploads-{key}", [])
    widget = f"upload-{key}-{state.setdefault('upload-turn', 0)}"

    def take() -> None:
        state["upload-turn"] += 1
        new = [upload for file in state[widget] if (upload := Upload(file.name, file.getvalue())) not in chosen]
        describe([*chosen, *new], present)
        chosen.extend(new)

    st.file_uploader(
        "Documents that prove what you say",
        type=list(TYPES),
        accept_multiple_files=True,
        max_upload_size=MAX_MEGABYTES,
        key=widget,
        on_change=attempt,
        args=(key, take),
    )
    blocks.aside(LIMITS)
    show_refusal(key, "Those files were not attached.")
    for place, upload in enumerate(chosen):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(blocks.chip("Ready to send"), upload.name)
            st.button("Remove", key=f"remove-{key}-{place}", type="tertiary", on_click=chosen.remove, args=[upload])
    return chosen


def download(label: str, name: str, make: Callable[[Desk], bytes], *, primary: bool = False) -> None:
    """The file is made on the click, for whoever the visitor is by then. No browser would display its type."""
    find = session.desk_finder()
    st.download_button(
        label,
        lambda: make(find()),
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
        for at in (at for at, round_ in enumerate(case.rounds) if round_.reply):
            label = "Reply to the appeal (PDF)" if at else "Reply (PDF)"
            name = f"{reference}-reply-{at + 1}.pdf"
            download(label, name, partial(downloads.letter, reference=reference, round_=at), primary=True)
        download("Dossier (PDF)", f"{reference}-dossier.pdf", lambda desk: downloads.dossier(desk, reference))


def attachments(case: Case) -> None:
    for attached in case.attachments:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(attached.name, " ", blocks.tag("span", f"{-(-attached.size // 1000):,} kB", kind="aside"))
            make = partial(downloads.attachment, reference=case.reference, number=attached.number)
            download("Download", file_name(attached), make)
