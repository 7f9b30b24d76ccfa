"""Choose whom the journey is about, and which model decides."""

import random
from functools import partial

import streamlit as st

from contest_core.errors import InputError
from contest_core.journey.choosing import Choosing
from contest_core.journey.draft import ENTERED
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.verdict import phrases
from contest_core.ui import blocks, menu
from contest_core.ui.inputs import attempt, bound, refusing, show_refusal, value_input
from contest_core.wording import Text

_LISTED = 300
_OUTCOMES = {"refused": False, "approved": True, "all": None}


def follow_link(journey: Journey) -> None:
    """The address names the row, for sharing and for a reload. One that this tab wrote itself chooses nothing."""
    asked = st.query_params.get("row", "").strip()
    state = st.session_state
    if asked and asked != state.get("linked row"):
        with refusing(Text("journey.bad-link")):
            if asked == ENTERED and journey.draft.entered:
                journey.change(who=ENTERED)
            elif asked.isascii() and asked.isdecimal() and len(asked) < 12:
                Choosing(journey).choose_row(int(asked))
            else:
                raise InputError(Text("journey.row-is-no-number"))
    if journey.draft.who is not None:
        st.query_params["row"] = state["linked row"] = str(journey.draft.who)
    else:
        st.query_params.pop("row", None)


def _choose(journey: Journey, row: int) -> None:
    Choosing(journey).choose_row(row)
    st.session_state["chosen"] = True


def choices(journey: Journey) -> None:
    if st.session_state.pop("chosen", False):
        menu.open_page("dashboard")
    blocks.say(Text("journey.pick-or-enter"))
    place, tab = blocks.tabs("way", Text("journey.pick-tab"), Text("journey.enter-tab"))
    with tab:
        if place == 0:
            _picker(journey)
        else:
            _form(journey)
    with st.expander(Text("journey.choose-model"), key="modelling", icon=":material/tune:"):
        _model_choice(journey)
    if journey.inquiry:
        menu.go_to("dashboard", Text("journey.to-dashboard"), primary=False)


def _picker(journey: Journey) -> None:
    roster = Choosing(journey).roster()
    search = st.text_input(Text("journey.search"), key="search", max_chars=100, persist_state="session")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {
            "refused": Text("journey.outcome.refused"),
            "approved": Text("journey.outcome.approved"),
            "all": Text("journey.outcome.all"),
        }
        outcome = st.segmented_control(
            Text("journey.outcome-label"),
            list(_OUTCOMES),
            default="refused",
            format_func=names.__getitem__,
            required=True,
            key="outcome",
            persist_state="session",
        )
        with_training = st.toggle(Text("journey.with-training"), key="with-training", persist_state="session")
    rows = roster.matching(search, _OUTCOMES[outcome or "all"], with_training)
    if not rows:
        blocks.banner("info", Text("journey.no-match"), Text("journey.change-search"))
        return
    listed = rows[:_LISTED]
    who = journey.draft.who
    label = Text("journey.found-many" if len(rows) > _LISTED else "journey.found", found=len(rows), listed=_LISTED)
    look = {"options": listed, "format_func": roster.line, "placeholder": Text("journey.choose-an-applicant")}
    bound(st.selectbox, label, "row", who if who in listed else None, partial(_choose, journey), **look)
    label = Text("journey.pick-at-random")
    st.button(label, icon=":material/casino:", on_click=lambda: _choose(journey, random.choice(rows)))


def _form(journey: Journey) -> None:
    """Each answer is saved as it is given, and all are checked together."""
    used = journey.deployment.fields
    stated = [field for field in journey.schema.fields if not field.formula]
    for place, field in enumerate(sorted(stated, key=lambda field: field.name not in used)):
        if place % 2 == 0:
            columns = st.columns(2)
        label = field.label if field.name in used else Text("journey.optional", label=field.label)
        with columns[place % 2]:
            text = journey.draft.form.get(field.name, "")
            save = partial(Choosing(journey).type_in_form, field.name)
            empty = Text("journey.blank" if field.may_be_blank else "journey.choose")
            value_input(field, label, f"form-{field.name}", text, save, empty=empty)
    st.button(Text("journey.see-decision"), type="primary", on_click=attempt, args=["form", _submit, journey])
    earlier = Text("journey.still-earlier") if journey.inquiry else ""
    show_refusal("form", Text("common.sentences", parts=[Text("journey.mend"), earlier]))
    if st.session_state.pop("whose-record", False):
        detail = phrases.sentences(Text("journey.earlier-claims"), earlier)
        blocks.banner("maybe", Text("journey.same-person-question"), detail)
        with st.container(horizontal=True):
            for label, same in ((Text("journey.same-person"), True), (Text("journey.somebody-else"), False)):
                st.button(label, on_click=attempt, args=["form", _submit, journey, same])


def _submit(journey: Journey, same_person: bool | None = None) -> None:
    if same_person is None and Choosing(journey).form_would_erase():
        st.session_state["whose-record"] = True
        return
    Choosing(journey).submit_form(same_person=bool(same_person))
    st.session_state["chosen"] = True


def _model_choice(journey: Journey) -> None:
    draft = journey.draft
    tables = journey.deployment.schema.tables
    models = journey.workspace.model_names
    bound(st.selectbox, Text("journey.model"), "model", draft.model, Choosing(journey).choose_model, options=models)
    blocks.aside(journey.deployment.spec.summary)
    if journey.deployment.spec.cutoff is not None or not journey.disclosure.threshold:
        return
    label = Text("journey.threshold")
    threshold = draft.options.threshold
    scale = {"min_value": 0.01, "max_value": 0.99, "step": 0.01}
    save = Editing(journey).set_options
    bound(st.slider, label, "threshold", threshold, lambda new: save(threshold=round(new, 2)), **scale)
    if len(tables) > 1:
        label = Text("journey.level-labels")
        bound(st.radio, label, "labels", draft.table, Choosing(journey).choose_labels, options=tables, horizontal=True)
