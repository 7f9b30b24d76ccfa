"""Limits hold through edits, and a range need not hold the present value."""

from contest_core.cases.history import History
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.workspace.folder import WorkspaceFolder


def test_a_lock_holds_when_its_entry_is_corrected(folder):
    journey = Journey(WorkspaceFolder(folder), "a visitor")
    Choosing(journey).choose_row(50)
    Editing(journey).lock(["checking_status"])
    Editing(journey).correct("checking_status", "A11")
    ways = journey.board(History()).counterfactuals
    assert ways
    assert [way.changes for way, _ in ways if "checking_status" in way.changes] == []


def test_all_advice_keeps_to_a_range_that_the_record_is_outside(workspace):
    result = workspace.assess(50, limits={"duration": {"maximum": 20}})
    advice = [*result["advice"]["found"], result["lasting_advice"] or result["safest_advice"]]
    assert result["record"]["duration"] == 24
    assert result["failed"] == []
    for found in filter(None, [*result["counterfactuals"], *advice]):
        assert found["changes"]["duration"] <= 20
        assert len(found["changes"]) <= 3
        assert workspace.score([result["record"] | found["changes"]]).approved.all()
    assert {found["kind"] for found in result["advice"]["found"]} == {"feasible"}


def test_a_wish_against_a_rule_is_granted_and_the_advice_makes_up_for_it(workspace):
    result = workspace.assess(50, limits={"duration": {"minimum": 30}})
    assert {found["changes"]["duration"] for found in result["advice"]["found"]} == {30}
