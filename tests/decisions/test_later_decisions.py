"""A person decides a referral days later, and another model may be active by then."""

from datetime import date, timedelta

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from contest_core import web
from contest_core.desk.access import keys
from contest_core.desk.decisions import access_codes, decision_files, intake, stored_decisions
from contest_core.errors import InputError
from contest_core.workspace.people import lines_from
from tests.decisions.lender import DERIVED, decided, write_files
from tests.lender import history
from tests.office import Office

NEW = decided(history(80, seed=3)).drop(columns="Outcome")
FILE = NEW.drop(columns=["outcome", "rules"]).rename(columns={"points": "score"})
WAITING = FILE[NEW.outcome == "referred"].head(2)
FIRST = str(WAITING["Customer no"].iloc[0])


@pytest.fixture(params=["same model", "another model"])
def lender(request, init, contest, folder, tmp_path):
    assert init("--derived", DERIVED, *write_files(tmp_path))[0] == 0
    bring(Office(folder), WAITING.assign(decision="referred", date="2024-02-01", reasons="Sent for review"))
    if request.param == "another model":
        assert contest("models", "train", "--scorecard", "--name", "newer", "--activate")[0] == 0
    return Office(folder)


def bring(office, table):
    return decision_files.import_decisions(office.operator, lines_from(table))


def test_a_file_brings_the_persons_decision_and_then_they_can_dispute(lender):
    referral = intake.find(lender.operator, FIRST).decided
    with pytest.raises(InputError, match="before the referral of 1 February 2024"):
        bring(lender, WAITING.assign(decision="refused", date="2024-01-31"))
    with pytest.raises(InputError, match="Add a date"):
        bring(lender, WAITING.assign(decision="refused"))
    later = WAITING.assign(decision=["refused", "approved"], date="2024-02-09", reasons=["Income unproven", ""])
    assert bring(lender, later).refused == [FIRST]
    stored = intake.find(lender.operator, FIRST).decided
    assert stored.model_name == referral.model_name
    assert stored.decision == referral.decision
    assert stored.particulars.dated == date(2024, 2, 9)
    assert stored.particulars.reasons == ("Income unproven",)
    for again in (later, WAITING.assign(decision="referred", date="2024-02-01", reasons="Sent for review")):
        assert bring(lender, again).made[0] == stored
    with pytest.raises(InputError, match=r"another record or decision.*differ in: decision\.$"):
        bring(lender, later.assign(decision="approved"))
    (code,) = access_codes.issue_codes(lender.operator, access_codes.refused_without_code(lender.operator))
    assert lender.file(lender.holder(lender.enter(code.code))).snapshot.decision == referral.decision


def test_new_applications_in_the_same_file_go_to_the_active_model(lender):
    referred_by = intake.find(lender.operator, FIRST).decided.model_name
    new = FILE.index[NEW.outcome == "approved"][0]
    table = FILE.loc[[WAITING.index[0], new]].drop(columns="score")
    made = bring(lender, table.assign(decision=["refused", "approved"], date="2024-02-09")).made
    models = {decided.application: decided.model_name for decided in made}
    assert models == {FIRST: referred_by, str(FILE["Customer no"][new]): lender.workspace.active}


def test_the_route_takes_the_persons_decision_and_gives_the_code_and_the_standing(lender, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    key = keys.add(lender.operator, "loans", ["decisions", "cases"])
    api = TestClient(
        Starlette(routes=[web.ROUTE]), "http://127.0.0.1/api/v1", headers={"Authorization": f"Bearer {key}"}
    )
    referral = intake.find(lender.operator, FIRST).decided
    record = {name: value for name, value in referral.record.items() if name != "burden"}
    answer = api.post("/decisions", json={"id": FIRST, "record": record, "decision": "refused"})
    assert answer.status_code == 201, answer.text
    about = intake.find(lender.operator, FIRST).decided.particulars
    assert (date.today() - about.dated).days in (-1, 0, 1)
    assert about.reasons == ()
    assert answer.json()["version"] == referral.model_name
    assert answer.json()["standing"] == "undisputed"
    case = lender.file(lender.holder(lender.enter(answer.json()["access_code"])))
    assert api.get(f"/decisions/{FIRST}").json()["standing"] == "disputed"
    lender.decide(case, "overturned")
    assert api.get(f"/decisions/{FIRST}").json()["standing"] == "overturned"
    assert api.get(f"/cases/{case.reference}").json()["replaced_by"] is None


@pytest.mark.parametrize("lender", ["same model"], indirect=True)
def test_what_the_lender_has_yet_to_decide_is_not_stored_as_the_models_refusal(lender):
    refusal = FILE[NEW.outcome == "refused"].head(1)
    result = bring(lender, refusal.assign(decision="Manual review"))
    assert len(result.made) == 0
    assert any("your file has it as undecided" in note for note in result.notes)
    bring(lender, refusal)
    (note,) = (note for note in bring(lender, refusal.assign(decision="Pending")).notes if "undecided" in note)
    assert "stored as decided already" in note


@pytest.mark.parametrize("lender", ["same model"], indirect=True)
def test_only_a_persons_decision_moves_the_day_of_an_undated_one(lender):
    table = FILE.loc[[NEW.index[NEW.outcome == "refused"][0], NEW.index[NEW.outcome == "referred"][2]]]
    first_day = lender.operator.today
    bring(lender, table)
    lender.now += timedelta(days=40)
    bring(lender, table.assign(decision="refused", address="1 High Street"))
    with lender.operator.database.reading() as connection:
        rows = stored_decisions.rows_of(connection, list(map(str, table["Customer no"])))
    assert [row.stored_on for row in rows] == [first_day, lender.operator.today]


@pytest.mark.parametrize("lender", ["same model"], indirect=True)
def test_a_file_without_ids_keeps_its_numbers_once_its_pending_row_is_decided(lender):
    refusals = FILE[NEW.outcome == "refused"].drop(columns="Customer no").reset_index(drop=True)
    bring(lender, refusals[:2])
    later = refusals[2:4].reset_index(drop=True)
    (first,) = bring(lender, later.assign(decision=["refused", "pending"])).made
    assert bring(lender, later.assign(decision="refused")).made[0].application == first.application


@pytest.mark.parametrize("lender", ["same model"], indirect=True)
def test_a_referrals_note_does_not_come_back_with_its_old_file(lender):
    still = bring(lender, WAITING.assign(decision="referred", date="2024-02-05", reasons="Awaiting payslips")).made[0]
    assert (still.particulars.dated, still.particulars.reasons) == (date(2024, 2, 1), ("Awaiting payslips",))
    refusal = WAITING.assign(decision="refused", date="2024-02-09")
    bring(lender, refusal)
    again = bring(lender, WAITING.assign(decision="referred", date="2024-02-01", reasons="Sent for review"))
    assert again.made[0].particulars.reasons == ()
    assert any("were not taken" in note for note in again.notes)
    assert bring(lender, refusal.assign(reasons="Income unproven")).made[0].particulars.reasons == ("Income unproven",)
