"""Bring a table of past applications."""

import streamlit as st

from contest_core.datasets.files import read_lines
from contest_core.datasets.history import History, read_history
from contest_core.datasets.proposal import Choices, likely_bad, propose
from contest_core.desk import Desk, past_loans
from contest_core.ui import blocks
from contest_core.ui.files import MAX_UPLOAD_MB, TABLE_TYPES
from contest_core.ui.inputs import refusing
from contest_core.ui.officer.model_list import scores_box

_MARKS = {None: "Work it out", "point": "A point, as in 1,234.5", "comma": "A comma, as in 1.234,5"}


def upload(desk: Desk) -> None:
    blocks.say("One row for each past loan, with a column that says whether it was repaid.")
    turn = st.session_state.setdefault("table-turn", 0)
    file = st.file_uploader("Past applications", TABLE_TYPES, max_upload_size=MAX_UPLOAD_MB, key=f"table-{turn}")
    if file is None:
        return
    with refusing("The table was not taken. Nothing has changed."):
        if st.session_state.get("history", [None])[0] != file.file_id:
            with st.spinner("Reading the table"):
                st.session_state["history"] = file.file_id, read_history(read_lines(file.getvalue(), file.name))
        history = st.session_state["history"][1]
        choices = _choices(history, "".join(about.scores for about in desk.workspace.descriptions[-1:]))
        if st.button("Propose a description", type="primary", disabled=choices is None) and choices:
            with st.spinner("Looking at each column"):
                proposal = propose(history, file.name.rpartition(".")[0], choices)
                with past_loans.taking(desk, proposal):
                    st.session_state.update({"table-notes": proposal.notes, "table-turn": turn + 1, "history": [None]})
            st.rerun()


def _choices(history: History, scored: str) -> Choices | None:
    names = [column.name for column in history.columns]
    blocks.aside(f"{len(history.lines) + len(history.faults):,} rows and {len(names)} columns.")
    likeliest = sorted(names, key=lambda name: len(history[name].counts) != 2)
    target = st.selectbox("Which column says how the loan ended?", likeliest, index=None)
    if target is None:
        return None
    values = list(dict.fromkeys(history[target].spelled().values()))[:50]
    good = st.selectbox("Which of its values means repaid?", values, index=None)
    bad = _bad(values, good) if good is not None and len(values) > 2 else []
    others = [name for name in names if name != target]
    protected = st.multiselect("Protected columns", others, placeholder="Any that their names do not give away")
    with st.expander("More choices", expanded=bool(history.faults)):
        identifier = st.selectbox("The application's id", others, index=None, placeholder="Work it out")
        scores = scores_box(others, scored, "It has none")
        drop = st.multiselect("Columns to leave out", others)
        keep = st.multiselect("Columns to keep, though they look like ids or leaks", others)
        decimal = st.selectbox("Decimal mark", list(_MARKS), format_func=_MARKS.__getitem__)
        skip = st.checkbox("Skip rows that cannot be read, and list them")
    stated = {"target": target, "good": good, "identifier": identifier, "protected": protected, "drop": drop}
    more = {"bad": bad, "keep": keep, "decimal": decimal, "skip_bad_rows": skip, "scores": scores}
    return None if good is None else Choices.model_validate(stated | more)


def _bad(values: list[str], good: str) -> list[str]:
    bad = st.multiselect("Which values mean not repaid?", [v for v in values if v != good], likely_bad(values, good))
    blocks.aside("Loans with any other value are left out, as still running.")
    return bad
