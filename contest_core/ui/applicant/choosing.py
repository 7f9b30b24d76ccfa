"""Choose whom the journey is about, and which model decides."""

import random
from functools import partial

import streamlit as st

from contest_core.inquiry.journey import Journey
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, bound, show_refusal, value_input

_LISTED = 300
_OUTCOMES = {"Refused": False, "Approved": True, "All": None}


def choices(journey: Journey) -> None:
    if journey.inquiry is None:
        blocks.say("Pick one of the past borrowers, or enter a record yourself.")
        st.session_state["choosing"] = True
    with st.expander("Choose the applicant", key="choosing", on_change="rerun", icon=":material/person_search:"):
        pick, enter = st.tabs(
            ["Pick from the data", "Enter a record"], key="way", on_change="rerun", bind="query-params"
        )
        if enter.open:
            with enter:
                _form(journey)
        else:
            with pick:
                _picker(journey)
    with st.expander("Choose the model and threshold", key="modelling", icon=":material/tune:"):
        _model_choice(journey)


def _picker(journey: Journey) -> None:
    roster = journey.roster()
    search = st.text_input("Search by row number or details", key="search", max_chars=100, persist_state="session")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        outcome = st.segmented_control(
            "Outcome", list(_OUTCOMES), default="Refused", required=True, key="outcome", persist_state="session"
        )
        with_training = st.toggle("Include training rows", key="with-training", persist_state="session")
    rows = roster.matching(search, _OUTCOMES[outcome or "All"], with_training)
    if not rows:
        blocks.banner("info", "No applicant matches.", "Change the search or the filters.")
        return
    listed, who = rows[:_LISTED], journey.draft.who
    label = f"Applicant ({len(rows):,} found{f', first {_LISTED} listed' if len(rows) > _LISTED else ''})"
    bound(
        st.selectbox,
        label,
        "row",
        who if who in listed else None,
        journey.choose_row,
        options=listed,
        format_func=roster.line,
        placeholder="Choose an applicant",
    )
    st.button("Pick one at random", icon=":material/casino:", on_click=lambda: journey.choose_row(random.choice(rows)))


def _form(journey: Journey) -> None:
    """Each answer is saved as it is given, and all are checked together."""
    used = journey.deployment.fields
    for place, field in enumerate(sorted(journey.schema.fields, key=lambda field: field.name not in used)):
        if place % 2 == 0:
            columns = st.columns(2)
        label = field.label if field.name in used else f"{field.label} (optional)"
        with columns[place % 2]:
            text = journey.draft.form.get(field.name, "")
            save = partial(journey.type_in_form, field.name)
            value_input(
                field, label, f"form-{field.name}", text, save, empty="(blank)" if field.may_be_blank else "Choose"
            )
    st.button("See the decision", type="primary", on_click=attempt, args=["form", _submit, journey])
    earlier = " The decision below is still about the earlier applicant." if journey.inquiry else ""
    show_refusal("form", f"Please mend these entries, so that this record can be scored.{earlier}")
    if st.session_state.pop("whose-record", False):
        blocks.banner(
            "maybe",
            "Is this the same person as in the record that you entered before?",
            f"You gave claims, words or documents for that record.{earlier}",
        )
        with st.container(horizontal=True):
            for label, same in (("The same person: keep them", True), ("Somebody else: delete them", False)):
                st.button(label, on_click=attempt, args=["form", _submit, journey, same])


def _submit(journey: Journey, same_person: bool | None = None) -> None:
    if same_person is None and journey.form_would_erase():
        st.session_state["whose-record"] = True
        return
    journey.submit_form(same_person=bool(same_person))
    st.session_state["choosing"] = False


def _model_choice(journey: Journey) -> None:
    draft, schema = journey.draft, journey.deployment.schema
    bound(st.selectbox, "Model", "model", draft.model, journey.choose_model, options=journey.workspace.model_names)
    blocks.aside(journey.deployment.spec.summary)
    bound(
        st.slider,
        "Threshold: a score above this is approved",
        "threshold",
        draft.options.threshold,
        lambda threshold: journey.set_options(threshold=round(threshold, 2)),
        min_value=0.01,
        max_value=0.99,
        step=0.01,
    )
    if len(schema.tables) > 1:
        bound(
            st.radio,
            "Labels of the levels",
            "labels",
            draft.table,
            journey.choose_labels,
            options=schema.tables,
            horizontal=True,
        )
