"""Bring a table of past applications."""

from typing import Literal

import streamlit as st

from contest_core.datasets.files import read_lines
from contest_core.datasets.history import PastTable, read_history
from contest_core.datasets.proposal import Choices, likely_bad, propose
from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.ui import blocks
from contest_core.ui.files import MAX_UPLOAD_MB, TABLE_TYPES
from contest_core.ui.inputs import refusing
from contest_core.ui.officer.model_list import scores_box
from contest_core.wording import Text


def upload(desk: Desk) -> None:
    blocks.say(Text("describing.upload.intro"))
    turn = st.session_state.setdefault("table-turn", 0)
    file = st.file_uploader(
        Text("describing.upload.file"), TABLE_TYPES, max_upload_size=MAX_UPLOAD_MB, key=f"table-{turn}"
    )
    if file is None:
        return
    with refusing(Text("describing.upload.refused")):
        if st.session_state.get("history", [None])[0] != file.file_id:
            with st.spinner(Text("describing.upload.reading")):
                st.session_state["history"] = file.file_id, read_history(read_lines(file.getvalue(), file.name))
        history = st.session_state["history"][1]
        choices = _choices(history, "".join(about.scores for about in desk.workspace.descriptions[-1:]))
        if st.button(Text("describing.upload.propose"), type="primary", disabled=choices is None) and choices:
            with st.spinner(Text("describing.upload.proposing")):
                proposal = propose(history, file.name.rpartition(".")[0], choices)
                notes: list[str] = []
                with past_loans.taking(desk, proposal, tell=notes.extend):
                    st.session_state.update({"table-notes": notes, "table-turn": turn + 1, "history": [None]})
            st.rerun()


def _choices(history: PastTable, scored: str) -> Choices | None:
    names = [column.name for column in history.columns]
    blocks.aside(Text("describing.upload.size", rows=len(history.lines) + len(history.faults), columns=len(names)))
    likeliest = sorted(names, key=lambda name: len(history[name].counts) != 2)
    target = st.selectbox(Text("describing.upload.target"), likeliest, index=None)
    if target is None:
        return None
    values = list(dict.fromkeys(history[target].spelled().values()))[:50]
    good = st.selectbox(Text("describing.upload.good"), values, index=None)
    bad = []
    if good is not None and len(values) > 2:
        bad = _bad(values, good)
    others = [name for name in names if name != target]
    protected = st.multiselect(
        Text("describing.upload.protected"), others, placeholder=Text("describing.upload.protected-hint")
    )
    with st.expander(Text("describing.upload.more"), expanded=bool(history.faults)):
        identifier = st.selectbox(
            Text("describing.upload.id"), others, index=None, placeholder=Text("describing.upload.id-hint")
        )
        scores = scores_box(others, scored, Text("describing.upload.no-scores"))
        evidence = st.multiselect(Text("tables.box.evidence"), others)
        categories = st.multiselect(Text("tables.box.categories"), others)
        drop = st.multiselect(Text("describing.upload.drop"), others)
        keep = st.multiselect(Text("describing.upload.keep"), others)
        decimal = st.selectbox(Text("describing.upload.decimal"), [None, "point", "comma"], format_func=_mark)
        skip = st.checkbox(Text("describing.upload.skip"))
    if good is None:
        return None
    stated = {"target": target, "good": good, "identifier": identifier, "protected": protected, "drop": drop}
    more = {"bad": bad, "keep": keep, "decimal": decimal, "skip_bad_rows": skip, "scores": scores}
    marked = {"evidence": evidence, "categories": categories}
    return Choices.model_validate(stated | more | marked)


def _mark(mark: Literal["point", "comma"] | None) -> Text:
    return Text(f"describing.mark.{mark or 'open'}")


def _bad(values: list[str], good: str) -> list[str]:
    others = [value for value in values if value != good]
    bad = st.multiselect(Text("describing.upload.bad"), others, likely_bad(values, good))
    blocks.aside(Text("describing.upload.still-running"))
    return bad
