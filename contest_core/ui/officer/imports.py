"""Import decisions, look at what was imported, and take a mistaken batch back."""

from typing import get_args

import streamlit as st

from contest_core.datasets.dates import Order
from contest_core.datasets.files import read_lines
from contest_core.desk import Desk
from contest_core.desk.decisions import batches, decision_files
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.ui import blocks, files
from contest_core.ui.inputs import confirmed, refusing
from contest_core.wording import Text

_SHOWN = 10


def form(desk: Desk) -> None:
    st.header(Text("imports.heading"), anchor=False)
    with st.form("import"):
        model = blocks.plain(desk.workspace.active)
        label = Text("imports.file", model=model)
        if desk.workspace.products:
            label = Text("imports.file-with-products")
        file = st.file_uploader(label, files.TABLE_TYPES, max_upload_size=files.MAX_UPLOAD_MB)
        blocks.aside(Text("imports.columns-kept"))
        left, middle, right = st.columns(3)
        column = left.text_input(Text("imports.decision-column"), placeholder="decision", max_chars=100)
        approved = middle.text_input(Text("imports.approved-value"), placeholder="approved", max_chars=100)
        refused = right.text_input(Text("imports.refused-value"), placeholder="refused", max_chars=100)
        left, right = st.columns(2)
        scores = left.text_input(Text("imports.scores-column"), placeholder="score", max_chars=100)
        orders = {order: Text(f"imports.order.{order}") for order in get_args(Order)}
        unset = Text("imports.as-file-shows")
        dates = right.selectbox(Text("imports.date-order"), orders, None, orders.__getitem__, placeholder=unset)
        empty_is_model = st.checkbox(Text("imports.empty-is-model"))
        skip = st.checkbox(Text("imports.skip-bad-rows"))
        sent = st.form_submit_button(Text("imports.import"), type="primary")
    if sent and file:
        with refusing(Text("imports.not-imported")), st.spinner(Text("imports.importing")):
            result = decision_files.import_decisions(
                desk,
                read_lines(file.getvalue(), file.name),
                source=file.name,
                column=column.strip() or None,
                approved=approved.strip() or None,
                refused=refused.strip() or None,
                empty_is_model=empty_is_model,
                scores=scores.strip() or None,
                dates=dates,
                skip_bad_rows=skip,
            )
            blocks.banner("yes", result.summary, *result.details)
            blocks.remarks(result.notes)


def stored(desk: Desk) -> None:
    if removed := st.session_state.pop("batch removed", None):
        blocks.banner("yes", removed, Text("imports.import-corrected"))
    stored = {batch.batch: batch for batch in batches.listing(desk)}
    if not stored:
        return
    st.header(Text("imports.imported"), anchor=False)
    batch = stored[st.selectbox(Text("imports.which-import"), stored, format_func=lambda n: _title(stored[n]))]
    origin = Text("imports.origin", when=batch.imported, who=batch.by.strip("()"), model=batch.model)
    counts = [Text("imports.count-codes", n=batch.codes), Text("queue.count-cases", n=batch.cases)]
    blocks.say(origin if batch.batch else "", " ", Text("imports.batch-has", counts=counts))
    with refusing(Text("imports.not-shown")), st.expander(Text("imports.first-decisions")):
        rows = []
        for decided in batches.entries(desk, batch.batch, _SHOWN):
            kept = " · ".join(text for _, text in decided.particulars.in_words())
            rows.append((decided.application, Text(f"imports.outcome.{decided.outcome}"), kept))
        blocks.table([Text(f"imports.column.{name}") for name in ("application", "decision", "kept")], rows, even=True)
    with st.container(horizontal=True):
        files.download(Text("imports.download"), f"batch-{batch.batch}.csv", lambda now: _csv(now, batch.batch))
        warning = Text("imports.removal-warning", n=batch.decisions)
        may = desk.actor.role == "admin" and not batch.cases
        label = Text("imports.remove")
        key = f"remove {batch.batch}"
        remove = may and confirmed(label, warning, Text("imports.confirm-removal"), key)
    if not may:
        blocks.aside(Text("imports.admin-removes"))
    if remove:
        with refusing(Text("imports.not-removed")):
            st.session_state["batch removed"] = batches.remove(desk, batch.batch, with_notices=True)
            st.rerun()


def _title(batch: batches.Batch) -> str:
    if batch.file:
        return Text("imports.batch", batch=batch.batch, file=batch.file, n=batch.decisions)
    return Text("imports.batch-no-file", batch=batch.batch, n=batch.decisions)


def _csv(desk: Desk, batch: int) -> bytes:
    rows = batches.export(desk, batch)
    return csv_bytes([list(rows[0]), *(list(row.values()) for row in rows)])
