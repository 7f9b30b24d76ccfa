from contextlib import suppress
from functools import partial

import streamlit as st

from contest_core.desk.decisions import access_codes, code_lists
from contest_core.errors import ConflictError
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.store.drafts import KEPT_DAYS
from contest_core.ui import blocks, files, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.ui.officer import imports, notices
from contest_core.wording import Text

desk = session.desk()
issue = partial(access_codes.issue_codes, desk, deliver=partial(code_lists.put_by, desk))
st.title(Text("shell.page.codes"), anchor=False)
blocks.say(Text("desk.codes.lead"), kind="lead")
if desk.demo:
    blocks.banner(
        "info", Text("desk.codes.none-in-demo"), Text("desk.codes.desk-mode", command="contest serve --mode desk")
    )

imports.form(desk)
imports.stored(desk)
if not desk.demo:
    notices.print_run(desk)

st.header(Text("desk.codes.new-refusals"), anchor=False)
waiting = access_codes.refused_without_code(desk)
blocks.say(Text("desk.codes.waiting", count=len(waiting)))
if waiting and st.button(Text("desk.codes.issue-waiting")):
    with refusing(Text("desk.codes.not-issued")):
        with suppress(ConflictError):  # the first of two clicks has issued them
            issue(waiting, only_first=True)
        st.rerun()
to_save = st.container()

st.header(Text("desk.codes.replace-one"), anchor=False)
with st.form("issue"):
    application = st.text_input(Text("desk.codes.application"), max_chars=100)
    blocks.aside(Text("desk.codes.old-one-stops"))
    sent = st.form_submit_button(Text("desk.codes.issue-one"))
if sent:
    with refusing(Text("desk.codes.not-issued")):
        (code,) = issue([application])
        blocks.banner("yes", code.code, Text("desk.codes.issued", application=code.application, day=code.expires))

if earlier := {code_list.name: code_list for code_list in code_lists.listing(desk)}:
    st.header(Text("desk.codes.replace-list"), anchor=False)
    titles = {
        name: Text("desk.codes.list-title", name=name, issued=found.issued, by=found.by)
        for name, found in earlier.items()
    }
    if name := st.selectbox(Text("desk.codes.list"), titles, index=None, format_func=titles.__getitem__):
        warning = Text("desk.codes.reissue-warning", n=earlier[name].unused)
        if confirmed(Text("desk.codes.reissue"), warning, Text("desk.codes.confirm-reissue"), f"reissue {name}"):
            with refusing(Text("desk.codes.not-issued")):
                issue(code_lists.unused(desk, name))
                blocks.banner("yes", Text("desk.codes.reissued"), Text("desk.codes.download-above"))

if codes := code_lists.unsaved(desk):
    with to_save:
        waits = Text("desk.codes.kept-for", days=KEPT_DAYS)
        blocks.banner("maybe", Text("desk.codes.to-save", n=len(codes)), waits)
        table = csv_bytes([access_codes.Code._fields, *codes])
        with st.container(horizontal=True):
            files.download(Text("desk.codes.download"), "access-codes.csv", lambda _: table, primary=True)
            warning = Text("desk.codes.forget-warning", n=len(codes))
            if confirmed(Text("desk.codes.saved"), warning, Text("desk.codes.confirm-saved"), f"saved {hash(table)}"):
                code_lists.mark_saved(desk)
                st.rerun()
