"""The chores that the desk does by itself."""

import threading
from datetime import timedelta

import pytest

from contest_core.desk.decisions import stored_decisions
from contest_core.desk.messages import outbox
from contest_core.desk.upkeep import admin, housekeeping
from tests.web.neighbours import eventually


class OneRound(threading.Event):
    def wait(self, timeout=None):
        stopped = self.is_set()
        self.set()
        return stopped


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_chore_that_fails_does_not_skip_the_others(office, monkeypatch, caplog):
    def failing(desk):
        raise ValueError("an applicant's name")

    for name in ("remind", "erase_expired", "erase_undisputed"):
        monkeypatch.setattr(housekeeping, name, failing)
    monkeypatch.setattr(outbox, "receivers", failing)
    housekeeping.keep_running(office.operator, OneRound())
    eventually(lambda: caplog.text.count("ValueError") == 4)
    assert "applicant's name" not in caplog.text


def test_undisputed_decisions_have_a_retention_period_of_their_own(office):
    def store(*rows, recorded=None):
        people = list(map(office.workspace.dataset.applicant, rows))
        return stored_decisions.record(office.first, office.workspace.deployment(), people, 0.5, recorded)

    def kept():
        return [decided.application for decided in stored_decisions.every(office.first)]

    store(1, 2)
    office.code(3)
    office.file(office.applicant(735))
    admin.configure(office.admin, {"code_days": 1000, "retention_months": 1})
    office.code(4)
    office.now += timedelta(days=100)
    store(2, recorded=[False])
    store(5)
    office.now += timedelta(days=100)
    assert housekeeping.erase_undisputed(office.operator) == 0
    admin.configure(office.admin, {"undisputed_retention_months": 6})
    assert housekeeping.erase_undisputed(office.operator) == 2
    assert kept() == ["2", "4", "5", "735"]
    assert store(1, 3) == []
    assert admin.verify(office.admin).faults == []
