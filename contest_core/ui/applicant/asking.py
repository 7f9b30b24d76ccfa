"""A plain question, of which one reply states a rule."""

import zlib
from functools import partial

import streamlit as st

from contest_core.inquiry.questions import Question, Reply
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.ui import blocks
from contest_core.ui.inputs import bound
from contest_core.wording import Text


def ask(journey: Journey, question: Question) -> None:
    """A reply that states no rule has nothing to keep, so only this tab remembers it."""
    key = f"question-{zlib.crc32(question.rule.model_dump_json().encode())}"
    other: Reply = "no" if question.stated_by == "yes" else "yes"
    reply: Reply | None = None
    if any(listed.own and listed.rule == question.rule for listed in journey.rules):
        reply = question.stated_by
    elif st.session_state.get(f"declined {key} {journey.draft.who}"):
        reply = other
    options = {"yes": Text("dashboard.yes"), "no": Text("dashboard.no")}
    bound(st.segmented_control, question.words, key, reply, partial(_reply, journey, question, key), options=options)
    if reply == other:
        blocks.aside(Text("dashboard.nothing-to-test"))


def _reply(journey: Journey, question: Question, key: str, reply: Reply | None) -> None:
    editing = Editing(journey)
    states = reply == question.stated_by
    journey.undoably(editing.object_to if states else editing.take_back, question.rule)
    st.session_state[f"declined {key} {journey.draft.who}"] = reply is not None and not states
