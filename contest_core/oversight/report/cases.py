"""The cases that arrived in a period, as they stand today."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.case import OPEN
from contest_core.cases.history import History
from contest_core.intervals import Share
from contest_core.oversight.report.scope import Scope
from contest_core.oversight.report.withholding import UNKNOWN
from contest_core.schema import Value
from contest_core.store.tables import cases

State = Literal["open", "withdrawn", "upheld", "overturned", "erased"]


class Error(NamedTuple):
    recorded: Value
    true: Value


@dataclass
class Cases:
    #: The applicants' disputes, and the lender's own reviews.
    disputes: int = 0
    reviews: int = 0
    #: An erased case counts under its reply, if it had one.
    states: Counter[State] = field(default_factory=Counter)
    overdue: int = 0
    appealed: int = 0
    overturned_on_appeal: int = 0
    against_advice: int = 0
    #: How long each first reply took.
    days: list[int] = field(default_factory=list)
    late: int = 0
    #: The answered cases, by ground and officer's username, and by whether they were overturned.
    answered: Counter[tuple[tuple[str, ...], bool]] = field(default_factory=Counter)
    officers: dict[str, str] = field(default_factory=dict)
    #: By field and decision, the oldest first.
    errors: defaultdict[str, dict[str, Error]] = field(default_factory=lambda: defaultdict(dict))
    labels: dict[str, str] = field(default_factory=dict)
    erased: int = 0
    demo: int = 0

    @property
    def received(self) -> int:
        return self.disputes + self.reviews

    @property
    def overturned(self) -> Share:
        return Share(self.states["overturned"], self.states["overturned"] + self.states["upheld"])

    def add(self, row: sa.Row[Any], case: Case | None, today: date) -> None:
        """`case` is None once it is erased."""
        state = _state(row)
        self.states[state] += 1
        self.overdue += bool(case and case.is_open and case.round.due < today)
        self.against_advice += row.against_advice
        if row.days_to_answer is not None:
            self.days.append(row.days_to_answer)
        if case and case.opened_by:
            self.reviews += 1
        else:
            self.disputes += 1
        officer = UNKNOWN
        if case:
            self._add_particulars(case, row.owner)
        if case and case.reply:
            officer = case.reply.by.username
            self.officers[officer] = case.reply.by.name or officer
        if state in ("upheld", "overturned"):
            self.answered[(row.ground, officer), state == "overturned"] += 1

    def _add_particulars(self, case: Case, decision: str) -> None:
        first = case.rounds[0]
        self.late += bool(first.reply and first.reply.on > first.due)
        self.appealed += case.is_appeal
        self.overturned_on_appeal += case.is_appeal and case.status == "overturned"
        if not (answer := History((case,)).in_force):
            return
        for name, true in answer.corrections("rejected").items():  # which takes back what an earlier case promised
            if decision in self.errors.get(name, ()) and self.errors[name][decision].true == true:
                del self.errors[name][decision]
        for name, true in answer.corrections("accepted").items():
            self.errors[name][decision] = Error(case.snapshot.record.get(name), true)
            self.labels[name] = next((entry.label for entry in case.snapshot.entries if entry.field == name), name)


def _state(row: sa.Row[Any]) -> State:
    if row.status in OPEN:
        return "open"
    return row.outcome or row.status


def read(connection: sa.Connection, scope: Scope, today: date) -> Cases:
    found = Cases()
    query = sa.select(cases).where(cases.c.received.between(scope.start or date.min, scope.end or date.max))
    for row in connection.execute(query.order_by(cases.c.number).execution_options(yield_per=100)):
        case = Case.model_validate_json(row.data) if row.data else None
        in_scope = scope.has_product(case.snapshot.product if case else "")
        if row.demo:
            found.demo += in_scope
            continue
        found.erased += case is None
        if in_scope:
            found.add(row, case, today)
    return found
