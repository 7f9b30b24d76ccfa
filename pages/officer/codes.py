from contextlib import suppress
from functools import partial

import streamlit as st

from contest_core.cases.wording import day
from contest_core.desk import batches, decisions
from contest_core.errors import ConflictError
from contest_core.plurals import counted
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, files, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.ui.officer import imports

desk = session.desk()
issue = partial(decisions.issue_codes, desk, deliver=partial(batches.put_by, desk))
st.title("Decisions and codes", anchor=False)
blocks.say("An access code lets one applicant see and dispute one decision. Print it in their letter.", kind="lead")
if desk.demo:
    blocks.banner("info", "The demo needs no codes.", "They open a decision in desk mode: contest serve --mode desk")

imports.form(desk)
imports.stored(desk)

st.header("Codes for new refusals", anchor=False)
waiting = decisions.refused_without_code(desk)
blocks.say(f"Refusals that have no code yet: {len(waiting):,}.")
if waiting and st.button("Issue their codes"):
    with refusing("No code was issued."):
        with suppress(ConflictError):  # the first of two clicks has issued them
            issue(waiting, only_first=True)
        st.rerun()
to_save = st.container()

st.header("Replace one code", anchor=False)
with st.form("issue"):
    application = st.text_input("Application id", max_chars=100)
    blocks.aside("The old code stops working. Give the new one only to the person whom the decision is about.")
    sent = st.form_submit_button("Issue a code")
if sent:
    with refusing("No code was issued."):
        (code,) = issue([application])
        blocks.banner(
            "yes", code.code, f"It is for application {code.application}, and valid until {day(code.expires)}."
        )

if earlier := {batch.batch: batch for batch in batches.listing(desk)}:
    st.header("Replace a lost batch", anchor=False)
    titles = {name: f"Batch {name}: {b.issued}, by {b.by}" for name, b in earlier.items()}
    if name := st.selectbox("Batch", titles, index=None, format_func=titles.__getitem__):
        warning = f"This replaces {counted(earlier[name].unused, 'unused code')}, even in letters that were sent."
        if confirmed("Issue this batch again", warning, "Yes, replace them", f"reissue {name}"):
            with refusing("No code was issued."):
                issue(batches.unused(desk, name))
                blocks.banner("yes", "The batch is replaced.", "Download its new codes above.")

if codes := batches.unsaved(desk):
    with to_save:
        count = counted(len(codes), "code")
        waits = f"A code waits here until you say that it is saved, for up to {KEPT_DAYS} days."
        blocks.banner("maybe", f"You have {count} to save.", waits)
        table = csv_bytes([decisions.Code._fields, *codes])
        with st.container(horizontal=True):
            files.download("Access codes (CSV)", "access-codes.csv", lambda _: table, primary=True)
            warning = f"This page will forget {count}. A code stays valid, but cannot be shown again."
            if confirmed("I have saved the file", warning, "Yes, it is saved", f"saved {hash(table)}"):
                batches.mark_saved(desk)
                st.rerun()
