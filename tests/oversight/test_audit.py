import csv
import io
import json
import subprocess
import time

import numpy as np
import pandas as pd
import pytest

from contest_core.desk.access import gate
from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.judging.grounds.judging import judge
from contest_core.judging.verdict import guidance
from contest_core.oversight import audits
from contest_core.oversight.audit import running
from tests.office import Office
from tests.servers import CONTEST

pytestmark = pytest.mark.usefixtures("few_rivals")


@pytest.fixture
def people(german, tmp_path):
    def write(rows, **columns):
        table = pd.DataFrame([german.applicant(row).values for row in rows])
        table.assign(**{"id": [f"A{row}" for row in rows]} | columns).to_csv(tmp_path / "people.csv", index=False)
        return tmp_path / "people.csv"

    return write


def test_the_test_rows_against_assessments_and_plain_counting(contest, workspace, home, tmp_path):
    code, output, _ = contest("audit", "--out", tmp_path / "audit.parquet", "--json")
    table = pd.read_parquet(tmp_path / "audit.parquet")
    totals = [json.loads(line) for line in output.splitlines()]
    assert code == 0
    assert table.id.tolist() == [str(row) for row in sorted(home.dataset.split[1])]
    for row in table[~table.approved][:10].itertuples():
        alone = workspace.assess(int(row.id))
        assert row.probability_good == alone["decision"]["probability_good"]
        assert row.level == alone["verdict"]["level"]
        assert row.rivals_approve == alone["multiplicity"]["approve"]
        assert row.distance == alone["counterfactuals"][0]["distance"]
        assert len(json.loads(row.conflicts)) == sum(f["ground"] != "multiplicity" for f in alone["findings"])
        others = [alone["record"] | {"purpose": code} for code in home.dataset.schema["purpose"].codes if code != "A47"]
        assert ("purpose" in json.loads(row.fragile_fields)) == workspace.score(others).approved.any()
    record = home.deployment().others.track_record
    differs = (record.rivals > 0.5) != (record.deployed > 0.5)
    assert totals[0]["ambiguity"] == differs.any(axis=0).mean()
    assert totals[0]["discrepancy"] == differs.mean(axis=1).max()
    assert sum(group["people"] for group in totals if group["group"].startswith("Age")) == 200


def test_a_killed_audit_resumes_and_cores_and_a_cluster_that_loses_a_worker_agree(
    contest, people, tmp_path, monkeypatch
):
    from distributed import LocalCluster

    file = people([*range(600), 5], id=["=SUM(A1)", *range(600)])
    out = tmp_path / "audit.csv"
    parts = tmp_path / "audit.csv.parts"
    options = ["audit", file, "--model", "paper-shallow", "--out"]

    with subprocess.Popen([*CONTEST, *options, out, "--workers", "2"], stderr=subprocess.PIPE) as first:
        while not list(parts.glob("*.json")):
            time.sleep(0.02)
        first.kill()
        first.communicate()  # returns once its workers have gone too
    kept = {path.name for path in parts.glob("*.json")}
    assert 0 < len(kept) < 7
    assert not out.exists()
    measured = []
    measure = running._measure
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "_measure", lambda *task: measured.append(task[1]) or measure(*task))
        assert contest(*options, out, "--workers", 1)[0] == 0
    assert len(measured) == 7 - len(kept)
    resumed = out.read_text()
    rows = list(csv.DictReader(io.StringIO(resumed)))
    assert len(rows) == 601
    assert rows[0]["id"] == "'=SUM(A1)"
    assert rows[5] | {"id": 0} == rows[600] | {"id": 0}

    def lose_the_only_worker(*chunk):
        """With all that it holds, which is why it is not retired."""
        if victim.status.name == "running":
            cluster.sync(victim.close)
            cluster.scale(2)
            cluster.wait_for_workers(1)
        write(*chunk)

    local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    one_here = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp://"}
    with LocalCluster(scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}, **one_here, **local) as cluster:
        victim = cluster.workers[0]
        write = running.write
        monkeypatch.setattr(running, "write", lose_the_only_worker)
        assert contest(*options, out, "--scheduler", cluster.scheduler_address)[0] == 0
        assert victim.status.name == "closed"
    assert out.read_text() == resumed


def test_imported_decisions_are_checked_coded_audited_and_reviewed(contest, people, folder, home, tmp_path):
    file = people([735, 30, 6, 125], Decision=["Refused", "approved", "declined", "refused"])
    code, _, warnings = contest("decisions", "import", file)
    assert code == 0
    assert warnings.count("is recorded as") == 1
    assert "Application A6 is recorded as refused" in warnings
    codes = {row["application"]: row["code"] for row in csv.DictReader(io.StringIO(contest("codes", "--refused")[1]))}
    assert codes.keys() == {"A6", "A125", "A735"}
    assert contest("codes", "--refused")[1].count("\n") == 1
    contest("audit", "--out", tmp_path / "audit.csv")
    assert pd.read_csv(tmp_path / "audit.csv").id.tolist() == ["A6", "A30", "A125", "A735"]

    office = Office(folder, home)

    def enter(application):
        return office.visitor.acting(gate.identify(office.visitor, gate.enter(office.visitor, codes[application], "")))

    assert "its model approves" in guidance.answer(judge(journey_by_code(enter("A6")).inquiry)).headline
    assert officer_steps.review(office.first, office.file(enter("A6")).reference).advice == "judge"
    audits.run(office.first, portfolio := audits.portfolio(office.first))
    differing, weakest, *_ = audits.result(office.first, portfolio).weakest
    assert differing["id"] == "A6"
    case = audits.open_case(office.first, portfolio, weakest["at"])
    assert case.snapshot.application == "A125"
    assert officer_steps.review(office.first, case.reference).advice == "overturn"
    assert audits.open_case(office.first, portfolio, weakest["at"]).reference == case.reference
    assert [own.reference for own in disputes.mine(enter("A125"))] == [case.reference]
    assert office.file(enter("A125")).reference != case.reference
    contest("cases", "erase", "--application", "A735")
    assert not office.first.audits.exists()


def test_an_unclear_decision_column_is_not_guessed(contest, people):
    file = people([735, 30], decision=np.array([2, 1]))
    assert "--approved" in contest("decisions", "import", file)[2]
    assert contest("decisions", "import", file, "--approved", 1)[::2] == (0, "")


@pytest.mark.parametrize("stored", [True, False])
def test_the_audit_holds_the_lenders_decisions_and_not_the_models(contest, people, tmp_path, stored):
    file = people([735, 30, 6, 125], Decision=["refused", "approved", "refused", "approved"])
    out = tmp_path / "out.csv"
    if stored:
        contest("decisions", "import", file)
    totals = json.loads(contest("audit", *([] if stored else [file]), "--out", out, "--json")[1].splitlines()[0])
    rows = pd.read_csv(out).set_index("id")
    assert set(rows.index[~rows.approved]) == {"A735", "A6"}
    assert set(rows.index[rows.mismatch]) == {"A6", "A125"}
    assert totals["refused"] == 2
    assert totals["mismatches"] == 2
    assert totals["grounds"] == 0
