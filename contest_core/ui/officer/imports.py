"""Import decisions, look at what was imported, and take a mistaken batch back."""

from typing import get_args

import streamlit as st

from contest_core.datasets.dates import Order
from contest_core.datasets.files import read_lines
from contest_core.desk import Desk, importing, imports
from contest_core.plurals import counted
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.ui import blocks, files
from contest_core.ui.inputs import confirmed, refusing
from contest_core.verdict import phrases

_SHOWN = 10


def form(desk: Desk) -> None:
    st.header("Import decisions", anchor=False)
    with st.form("import"):
        label = f"Applications that model “{blocks.plain(desk.workspace.active)}” decided, with their ids"
        file = st.file_uploader(label, files.TABLE_TYPES, max_upload_size=files.MAX_UPLOAD_MB)
        blocks.aside("Columns headed date, product, name and reason code are kept, and the applicant sees them.")
        left, right = st.columns(2)
        column = left.text_input("Column of your decision", placeholder="decision", max_chars=100)
        approved = right.text_input("Its value for an approval", placeholder="approved", max_chars=100)
        left, right = st.columns(2)
        scores = left.text_input("Column of your own scores", placeholder="score", max_chars=100)
        dates = right.selectbox("Order of dates", get_args(Order), index=None, placeholder="As the file shows")
        skip = st.checkbox("Skip rows that cannot be read, and list them")
        sent = st.form_submit_button("Import", type="primary")
    if sent and file:
        with refusing("Nothing was imported."), st.spinner("Importing"):
            result = importing.import_decisions(
                desk,
                read_lines(file.getvalue(), file.name),
                source=file.name,
                column=column.strip() or None,
                approved=approved.strip() or None,
                scores=scores.strip() or None,
                dates=dates,
                skip_bad_rows=skip,
            )
            blocks.banner("yes", result.summary, *result.details)
            blocks.remarks(result.notes)


def stored(desk: Desk) -> None:
    if removed := st.session_state.pop("batch removed", None):
        blocks.banner("yes", removed, "You can import the corrected file now.")
    if not (batches := {batch.batch: batch for batch in imports.listing(desk)}):
        return
    st.header("Imported decisions", anchor=False)
    titles = {n: f"Batch {n}: {b.file or 'no file'}, {counted(b.decisions, 'decision')}" for n, b in batches.items()}
    batch = batches[st.selectbox("Import", titles, format_func=titles.__getitem__)]
    origin = f"Imported {batch.imported} by {batch.by.strip('()')}, under model {batch.model}. " if batch.batch else ""
    blocks.say(origin, f"It has {counted(batch.codes, 'access code')} and {counted(batch.cases, 'case')}.")
    with refusing("The batch cannot be shown."), st.expander("Its first decisions"):
        rows = [
            (d.application, phrases.outcome(d.approved), " · ".join(text for _, text in d.particulars.in_words()))
            for d in imports.entries(desk, batch.batch, _SHOWN)
        ]
        blocks.table(["Application", "Decision", "Kept with it"], rows, even=True)
    with st.container(horizontal=True):
        files.download("All its decisions (CSV)", f"batch-{batch.batch}.csv", lambda now: _csv(now, batch.batch))
        warning = (
            f"This removes {counted(batch.decisions, 'decision')}. Their codes stop working, even in sent letters."
        )
        may = desk.actor.role == "admin" and not batch.cases
        remove = may and confirmed("Remove this batch", warning, "Yes, remove it", f"remove {batch.batch}")
    if not may:
        blocks.aside("An admin can remove a batch that was a mistake, as long as it has no case.")
    if remove:
        with refusing("Nothing was removed."):
            st.session_state["batch removed"] = imports.remove(desk, batch.batch)
            st.rerun()


def _csv(desk: Desk, batch: int) -> bytes:
    rows = imports.export(desk, batch)
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])
