"""What the reader of a dashboard can do to it."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from contest_core.drawing.sheet import Sheet
from contest_core.inquiry.questions import Question, Reply
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.schema import Schema, Value, read_values
from contest_core.ui import blocks, menu
from contest_core.ui.inputs import bound
from contest_core.wording import Text


class _Page(Sheet):
    def put(self, markup: blocks.Markup) -> None:
        st.html(markup)


@dataclass
class StaffHands(_Page):
    """An officer tries values out, and nothing is stored. The claims and rules stay the applicant's."""

    for_staff = True
    schema: Schema
    what_ifs: dict[str, Value] = field(default_factory=dict)

    def edit(self, name: str, text: str | None) -> None:
        if text:
            self.what_ifs = self.what_ifs | read_values(self.schema, {name: text})
        else:
            self.what_ifs = {other: value for other, value in self.what_ifs.items() if other != name}


@dataclass
class ApplicantHands(_Page):
    journey: Journey
    #: Whether a new edit is a correction. Otherwise it is a what-if until the person says so.
    correcting: bool = False

    def edit(self, name: str, text: str | None, correction: bool | None = None) -> None:
        journey = self.journey
        editing = Editing(journey)
        journey.catch_up()
        recorded = journey.to_file.applicant.values if journey.to_file else {}
        if not text or read_values(journey.schema, {name: text})[name] == recorded.get(name, ...):
            journey.undoably(editing.revert, name)
            return
        if correction is None:
            correction = self.correcting or name in journey.personal.disputed
        journey.undoably(editing.correct if correction else editing.try_out, name, text)

    def ask(self, key: str, questions: Callable[[], list[Question]]) -> None:
        """The questions are worked out only while their box is open."""
        box = st.expander(Text("dashboard.questions"), key=f"questions-{key}", on_change="rerun")
        if not box.open:
            return
        with box:
            for question in questions():
                self._ask(question)
            st.page_link(menu.page("intuitions"), label=Text("dashboard.own-rules"), query_params=menu.about_row())

    def _ask(self, question: Question) -> None:
        """A reply that states no rule has nothing to keep, so only this tab remembers it."""
        key = f"question-{zlib.crc32(question.rule.model_dump_json().encode())}"
        other: Reply = "no" if question.stated_by == "yes" else "yes"
        reply: Reply | None = None
        if any(listed.own and listed.rule == question.rule for listed in self.journey.rules):
            reply = question.stated_by
        elif st.session_state.get(f"declined {key} {self.journey.draft.who}"):
            reply = other
        options = {"yes": Text("dashboard.yes"), "no": Text("dashboard.no")}
        bound(st.segmented_control, question.words, key, reply, partial(self._reply, question, key), options=options)
        if reply == other:
            blocks.aside(Text("dashboard.nothing-to-test"))

    def _reply(self, question: Question, key: str, reply: Reply | None) -> None:
        editing = Editing(self.journey)
        states = reply == question.stated_by
        self.journey.undoably(editing.object_to if states else editing.take_back, question.rule)
        st.session_state[f"declined {key} {self.journey.draft.who}"] = reply is not None and not states


Hands = ApplicantHands | StaffHands
