"""What the reader of a dashboard can do to it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from contest_core.drawing.sheet import Sheet
from contest_core.inquiry.questions import Question
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import Value, read_values
from contest_core.ui import blocks, menu
from contest_core.ui.applicant import asking
from contest_core.wording import Text


class _Page(Sheet):
    def put(self, markup: blocks.Markup) -> None:
        st.html(markup)


@dataclass
class StaffHands(_Page):
    """An officer tries values out, and nothing is stored. The claims and rules stay the applicant's."""

    for_staff = True
    inquiry: Inquiry
    what_ifs: dict[str, Value] = field(default_factory=dict)

    def edit(self, name: str, text: str | None) -> None:
        if text:
            new = read_values(self.inquiry.schema, {name: text})
            if 0 in new.values():
                self.inquiry.require_computable({**self.inquiry.claims.corrections, **self.what_ifs, **new})
            self.what_ifs = self.what_ifs | new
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
                asking.ask(self.journey, question)
            st.page_link(menu.page("intuitions"), label=Text("dashboard.own-rules"), query_params=menu.about_row())


Hands = ApplicantHands | StaffHands
