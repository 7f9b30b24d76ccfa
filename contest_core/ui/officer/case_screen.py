"""The officer's view of one case, and the bookkeeping that keeps two officers from overwriting each other."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from contest_core.cases import Case, steps
from contest_core.cases.history import History
from contest_core.desk import Desk
from contest_core.desk.acting import STAFF
from contest_core.desk.casework import histories, records
from contest_core.desk.casework.notepad import Notepad
from contest_core.ui import blocks, case_facts
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


@dataclass
class Screen:
    desk: Desk
    case: Case
    history: History
    pad: Notepad
    #: The version of each case that this officer knows of. A rerun alone does not move it.
    seen: dict[str, int]

    @staticmethod
    def open(desk: Desk, reference: str) -> "Screen":
        case = records.read(desk, reference)
        seen = st.session_state.setdefault("seen", {})
        seen.setdefault(case.reference, case.version)
        return Screen(desk, case, histories.of_case(desk, reference), Notepad(desk, case), seen)

    @property
    def decides(self) -> bool:
        """An auditor does not."""
        return self.desk.actor.role in STAFF

    @property
    def may_work(self) -> bool:
        return self.decides and self.case.is_open and self.desk.actor.id != self.case.barred

    @property
    def may_extend(self) -> bool:
        return self.may_work and not steps.bar_to_extension(self.case, self.desk.today)

    def save(self, call: Callable[..., Case], *arguments: Any, clear: tuple[str, ...] = ()) -> None:
        reference = self.case.reference
        with refusing(Text("review.not-saved")):
            self.seen[reference] = call(self.desk, reference, self.seen[reference], *arguments).version
            self.pad.clear(*clear)
            st.rerun()

    def changes(self) -> None:
        if self.seen[self.case.reference] == self.case.version:
            return
        last = records.last_step(records.history(self.desk, self.case.reference))
        headline = Text("review.saved-first", action=last.action, actor=last.actor.strip("()"))
        blocks.banner("maybe", headline, Text("review.text-kept"))
        st.button(Text("review.go-on"), on_click=self.seen.update, args=[{self.case.reference: self.case.version}])

    def unsent(self) -> None:
        """Text that has lost its form: the case was closed or extended, or its claim replaced. Or format 2 kept it."""
        lost: tuple[str, ...] = ("letter",)
        if not self.may_work:
            lost += ("reason", "note")
        if not self.may_extend:
            lost += ("delay",)
        present = {f"reason {claim.key} " for claim in self.case.claims}

        def has_no_form(key: str) -> bool:
            return key.startswith(lost) or (key.startswith("reason ") and key not in present)

        texts = [text for key, text in self.pad.all().items() if text and has_no_form(key)]
        if texts:
            case_facts.quote(Text("review.unsent-text"), "\n\n".join(texts))
