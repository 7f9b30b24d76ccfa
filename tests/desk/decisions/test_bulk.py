"""Bulk work takes many short turns at the database, and an import is still all or nothing."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa

from contest_core.desk.decisions import access_codes, batches, intake, stored_decisions
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError
from contest_core.store import batches as stored_batches
from contest_core.store import tables, turns

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


class Killed(BaseException):
    pass


@pytest.fixture
def between_turns(monkeypatch):
    """Two rows for each turn. Gives a list of what is to be called after each."""
    calls = []
    writing = turns.Turns.writing

    @contextmanager
    def observed(self):
        with writing(self) as connection:
            yield connection
        for call in list(calls):
            call()

    monkeypatch.setattr(turns, "ROWS", 2)
    monkeypatch.setattr(turns.Turns, "writing", observed)
    return calls


def decide(office, rows, recorded=None):
    people = list(map(office.workspace.dataset.applicant, rows))
    return stored_decisions.decide(office.workspace.deployment(), people, 0.5, [recorded] * len(people))


def visible(office):
    return {decided.application: decided.recorded for decided in stored_decisions.every(office.first)}


def rows_in(office, table):
    with office.first.database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(table))


def after_turn(number, calls, action):
    turns_left = iter(range(number - 1, -1, -1))
    calls.append(lambda: action() if next(turns_left, None) == 0 else None)


def test_nobody_sees_part_of_an_import_or_of_a_removal(office, between_turns):
    stored_decisions.store(office.first, decide(office, range(3)))
    before = visible(office)
    seen = []
    between_turns.append(lambda: seen.append(visible(office)))
    stored_decisions.store(office.first, decide(office, range(8), recorded=False))
    after = dict.fromkeys("01234567", False)
    assert seen == [before] * 6 + [after] * 3
    assert [(batch.batch, batch.decisions) for batch in batches.listing(office.first)] == [(2, 5), (1, 3)]
    seen.clear()
    batches.remove(office.admin, 2)
    assert seen == [dict.fromkeys("012", False)] * 3
    assert rows_in(office, tables.decisions) == 3
    stored_decisions.store(office.first, decide(office, [7]))
    assert batches.listing(office.first)[0].batch == 3


@on_sqlite
@pytest.mark.parametrize(("turn", "is_stored"), [(2, False), (5, False), (6, True)])
def test_an_import_that_is_killed_leaves_all_or_nothing(office, between_turns, monkeypatch, turn, is_stored):
    def kill():
        patch.setattr(stored_batches, "_tidy", lambda database: None)
        raise Killed

    stored_decisions.store(office.first, decide(office, range(3)))
    expected = dict.fromkeys("0123456", False) if is_stored else visible(office)
    after_turn(turn, between_turns, kill)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        stored_decisions.store(office.first, decide(office, range(7), recorded=False))
    assert visible(office) == expected
    stored_batches.tidy_unless_busy(office.first.database, office.workspace.path)
    assert visible(office) == expected
    assert rows_in(office, tables.decisions) == len(expected)
    assert rows_in(office, tables.completions) == 0


@on_sqlite
@pytest.mark.parametrize(("turn", "row"), [(1, 0), (3, 0), (1, 1), (2, 1)])
def test_a_single_decision_wins_over_an_unfinished_import(office, between_turns, turn, row):
    stored_decisions.store(office.first, decide(office, [0]))
    (single,) = decide(office, [row], recorded=True)
    after_turn(turn, between_turns, lambda: intake.take(office.first, single))
    with pytest.raises(ConflictError, match="nothing was imported"):
        stored_decisions.store(office.first, decide(office, range(3), recorded=False))
    assert visible(office) == {"0": None} | {str(row): True}


def test_codes_take_turns_and_pass_over_a_decision_that_has_changed(office, between_turns):
    stored_decisions.store(office.first, decide(office, range(5), recorded=False))
    printed = []
    after_turn(1, between_turns, lambda: admin.erase_application(office.admin, "3"))
    with pytest.raises(ConflictError, match="Application 3 changed"):
        access_codes.issue_codes(office.first, list("01234"), deliver=printed.extend)
    assert all(office.enter(code.code) for code in printed if code.application != "3")
    assert admin.verify(office.admin).faults == []


def test_no_module_reads_a_decision_past_its_import():
    sources = {path.name: path.read_text() for path in Path(tables.__file__).parents[1].rglob("*.py")}
    assert [name for name, text in sources.items() if re.search(r"\bdecisions\.c\.data\b", text)] == []
