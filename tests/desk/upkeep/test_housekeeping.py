"""The chores that the desk does by itself."""

import threading

import pytest

from contest_core.desk.messages import outbox
from contest_core.desk.upkeep import housekeeping


class OneRound(threading.Event):
    def wait(self, timeout=None):
        stopped = self.is_set()
        self.set()
        return stopped


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_chore_that_fails_does_not_skip_the_others(office, monkeypatch, caplog):
    tried = []

    def failing(name):
        def chore(desk):
            tried.append(name)
            raise ValueError("an applicant's name")

        return chore

    for module, name in [(housekeeping, "remind"), (housekeeping, "erase_expired"), (outbox, "deliver")]:
        monkeypatch.setattr(module, name, failing(name))
    housekeeping.keep_running(office.operator, OneRound())
    assert tried == ["remind", "erase_expired", "deliver"]
    assert caplog.text.count("ValueError") == 3
    assert "applicant's name" not in caplog.text
