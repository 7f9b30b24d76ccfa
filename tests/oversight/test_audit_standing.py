"""The audit beside the desk: what has been overturned, what a vote is worth, and when results are stale."""

import io
import json
from dataclasses import replace

import pandas as pd
import pytest

from contest_core import open_workspace
from contest_core.desk.decisions import stored_decisions
from contest_core.judging.evidence.other_models import OtherModels
from contest_core.oversight import audits
from contest_core.oversight.audit import portfolio as portfolios
from tests.office import Office
from tests.pages import Visitor

ROWS = [30, 125, 735]


@pytest.fixture
def office(home, folder):
    office = Office(folder, home)
    stored_decisions.record(
        office.operator, office.workspace.deployment(), list(map(home.dataset.applicant, ROWS)), 0.5
    )
    return office


def overturn(office, row):
    return office.decide(office.rule(office.file(office.applicant(row), {"duration": 6}), "accepted"), "overturned")


def exported(office, audited):
    return pd.read_csv(io.BytesIO(audits.export(office.first, audited))).set_index("id")


def audit_page(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    return Visitor(token=office.token(office.first)).open("audit").click("Run the audit")


def test_a_refusal_that_is_overturned_after_the_audit_leaves_its_list(office):
    audits.run(office.first, audited := audits.portfolio(office.first))
    assert {row["id"] for row in audits.result(office.first, audited).weakest} == {"125", "735"}
    overturn(office, 735)
    office.file(office.applicant(125))
    summary = audits.result(office.first, audited)
    assert [row["id"] for row in summary.weakest] == ["125"]
    assert summary.everyone.refused == 1
    assert summary.everyone.overturned == 1
    assert exported(office, audited).standing.to_dict() == {30: "undisputed", 125: "disputed", 735: "overturned"}


def test_a_standing_belongs_to_the_same_person_under_the_same_decision(office, folder, german):
    overturn(office, 735)
    table = pd.DataFrame([german.applicant(row).values | {"id": "735"} for row in (735, 125)])
    workspace = open_workspace(folder)
    assert list(workspace.audit(table).standing) == ["overturned", "undisputed"]
    assert set(workspace.audit(threshold=0.6).standing) == {"undisputed"}


def test_the_page_offers_no_case_for_an_overturned_refusal(office, monkeypatch):
    page = audit_page(office, monkeypatch)
    assert "Application 735" in page.text
    assert "Decided by model standard" in page.text
    overturn(office, 735)
    assert "Application 735" not in page.run().text
    assert "1 refusal has been overturned already" in page.text
    page.app.text_input[0].set_value("735")
    assert "Application 735 Overturned" in page.run().text
    assert "Open a case" not in [button.label for button in page.app.button]


def test_a_void_vote_is_not_reported_as_no_grounds(office, monkeypatch, contest, tmp_path):
    monkeypatch.setattr(OtherModels, "unlike", lambda *_: "They are stricter.")
    page = audit_page(office, monkeypatch)
    assert "cannot tell which of the 2 refusals are weak" in page.text
    assert "They are stricter." in page.text
    assert "0 of 2" not in page.text
    assert "rivals approve" not in page.text
    _, output, told = contest("audit", "--out", tmp_path / "audit.csv", "--json")
    assert json.loads(output.splitlines()[0])["void_votes"] == 2
    assert "no ground for anyone" in told
    assert list(pd.read_csv(tmp_path / "audit.csv").vote_void) == ["memorised", "unlike", "unlike"]


def test_results_do_not_outlive_the_code_that_computed_them(office, monkeypatch):
    audits.run(office.first, audits.portfolio(office.first))
    assert audits.result(office.first, audits.portfolio(office.first)) is not None
    monkeypatch.setattr(portfolios, "code_digest", lambda: "an upgrade")
    assert audits.result(office.first, audits.portfolio(office.first)) is None


def test_any_change_to_the_code_changes_its_digest(monkeypatch, tmp_path):
    monkeypatch.setattr(portfolios, "_PACKAGE", tmp_path)
    (tmp_path / "grounds").mkdir()
    digests = set()
    for source in ("LIMIT = 1", "LIMIT = 2"):
        (tmp_path / "grounds" / "reason.py").write_text(source)
        digests.add(portfolios.code_digest.__wrapped__())
    assert len(digests) == 2


def test_results_do_not_outlive_the_training_rows(office):
    auditor = audits.portfolio(office.first).auditors[0]
    dataset = auditor.deployment.dataset
    fewer = replace(auditor.deployment, dataset=replace(dataset, split=(dataset.split[0][1:], dataset.split[1])))
    vars(fewer).update(model=auditor.deployment.model, others=auditor.deployment.others)
    assert replace(auditor, deployment=fewer).key != auditor.key


def test_a_rule_that_is_not_tested_in_full_is_unsettled(workspace, german):
    rule = {"kind": "monotonicity", "field": "duration", "more": "never_helps"}
    table = pd.DataFrame([german.applicant(int(row)).values for row in german.split[1][:20]])
    approved = workspace.audit(table, rules=rule).query("approved and conflicts == '[]'")
    assert {len(json.loads(rules)) for rules in approved.unsettled} == {1}
