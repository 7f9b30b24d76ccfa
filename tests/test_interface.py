import csv
import io
import json
import os
import socket
import subprocess
import sys

import pandas as pd
import pytest

from contest_core.cli.common import ProgressBar, warn
from contest_core.explainers.subject import Subject
from contest_core.workspace.folder import WorkspaceFolder
from tests import surface

KEYS = {
    "decision": {"probability_good", "threshold", "approved", "model"},
    "lime": {"weights"},
    "anchor": {"conditions", "precision", "precision_low", "coverage", "eligible"},
    "multiplicity": {"models", "approve", "theta", "dissent"},
    "verdict": {"level", "if_proven"},
}


@pytest.fixture
def table(german, tmp_path):
    def write(rows, **columns):
        frame = pd.DataFrame([german.applicant(row).values for row in rows]).assign(**{"id": rows} | columns)
        frame.to_csv(tmp_path / "people.csv", index=False)
        return tmp_path / "people.csv"

    return write


def test_the_public_surface_is_what_was_promised(contest, short_lab):
    found = set(surface.everything(lambda *arguments: contest(*arguments)[1]))
    documented = set(filter(surface.is_documented, found))
    assert sorted(surface.promised() - documented) == [], "Keep these and their docs, or say how to upgrade."
    assert sorted(documented - surface.promised()) == [], "The docs promise these: python -m tests.surface"


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("command contest assess --max-changes", True),
        ("command contest assess --reissue-all", False),
        ("json assess.lime.weights.*.low: number", True),
        ("json assess.lime.mean_squared_error: number", False),
        ("python Workspace.add_model(good_class=None)", True),
        ("python Workspace.add_model(verbose=False)", False),
        ("page /elsewhere", True),
        ("page /opinions", False),
    ],
)
def test_only_what_the_docs_show_is_promised(line, shown):
    assert surface.is_documented(line) is shown


def test_the_json_has_the_promised_keys_and_equals_the_python_result(contest, workspace):
    code, output, _ = contest("assess", "--row", 929, "--model", "paper-deep", "--json")
    result = json.loads(output)
    assert code == 0
    assert all(keys <= result[part].keys() for part, keys in KEYS.items())
    assert {"changes", "distance", "kind", "proven_nearest"} <= result["counterfactuals"][0].keys()
    assert {"weight", "low", "high"} <= result["lime"]["weights"]["credit_amount"].keys()
    assert {"ground", "level", "conditional"} <= result["findings"][0].keys()
    assert result == workspace.assess(929, model="paper-deep").to_dict()


def test_the_report_leads_with_the_answer(contest):
    report = contest("assess", "--row", 929, "--model", "paper-deep")[1]
    assert "No grounds to overturn" in report[:300]
    assert "1,382 DM instead of 1,344 DM" in report


def test_each_person_in_a_table_gets_the_answer_that_they_get_alone(contest, table, workspace):
    rows = [735, 30, 929, 735]
    results = [json.loads(line) for line in contest("assess", "--applicant", table(rows), "--json")[1].splitlines()]
    assert {result["decision"]["approved"] for result in results} == {True, False}
    assert results == [workspace.assess(row).to_dict() for row in rows]
    assert not any(result["failed"] or result["verdict"]["missing"] for result in results)


def test_another_process_gives_the_same_answer_and_another_seed_does_not(folder, workspace):
    command = [sys.executable, "-m", "contest_core", "--home", folder, "assess", "--row", "735", "--json"]
    assert json.loads(subprocess.check_output(command)) == workspace.assess(735).to_dict()
    assert workspace.assess(735, seed=1)["lime"] != workspace.assess(735)["lime"]


def test_the_commands_limits_reach_the_search(contest):
    limits = ["--lock", "checking_status", "--max-changes", 2, "--range", "duration=24..", "--direction", "age=down"]
    found = json.loads(contest("assess", "--row", 735, "--json", *limits)[1])["counterfactuals"]
    assert found
    for changes in (counterfactual["changes"] for counterfactual in found):
        assert len(changes) <= 2
        assert "checking_status" not in changes
        assert changes.get("duration", 24) >= 24
        assert changes.get("age", 0) < 29


def test_an_export_keeps_record_and_claim_apart(workspace):
    result = workspace.assess(735, correct={"duration": "12"})
    assert result["record"]["duration"] == 36
    assert result["decision"] == workspace.assess(735)["decision"]
    assert [(c["recorded"], c["claimed"]) for c in result["corrections"]["fields"]] == [(36, 12)]


@pytest.mark.parametrize("model", ["standard", "paper-deep"])
def test_a_level_that_training_never_saw_is_assessed_and_marked(workspace, german, model):
    result = workspace.assess(applicant=german.applicant(929).values | {"purpose": "A47"}, model=model)
    assert result["unseen"] == ["purpose"]
    assert result["failed"] == []


def test_score_prints_csv_in_which_text_stays_text(contest, table, workspace):
    code, output, _ = contest("score", table([735, 30], id=["=SUM(A1)", "007"]))
    rows = list(csv.DictReader(io.StringIO(output)))
    assert code == 0
    assert [(row["id"], row["approved"]) for row in rows] == [("'=SUM(A1)", "false"), ("007", "true")]
    assert float(rows[0]["probability_good"]) == workspace.assess(735)["decision"]["probability_good"]


def test_one_case_from_a_large_table_is_all_that_is_computed(workspace, german, monkeypatch):
    people = pd.DataFrame([german.applicant(735).values] * 3000)
    asked = set()
    agrees = Subject.agrees
    monkeypatch.setattr(Subject, "agrees", lambda self, rows: asked.add(id(self.point)) or agrees(self, rows))
    next(workspace.assess_each(applicant=people, rules=[]))
    assert len(asked) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "--row"),
        ("--row 1000", "no row 1000"),
        ("--row -1", "no row -1"),
        ("--row 1 --model deep", "Unknown model 'deep'"),
        ("--row 1 --threshold 1.5", "threshold"),
        ("--row 1 --threshold nan", "threshold"),
        ("--row 1 --correct age=-5", "age"),
        ("--row 1 --correct age=", "age"),
        ("--row 1 --correct age", "FIELD=VALUE"),
        ("--row 1 --correct age=30 --correct age=31", "age is given twice"),
        ("--row 1 --correct durration=3", "Did you mean 'duration'"),
        ("--row 1 --evidence age=30", "age: this model already uses"),
        ("--row 1 --evidence foreign_worker=A201", "foreign_worker"),
        ("--row 1 --lock salary", "salary"),
        ("--row 1 --lock age --direction age=up", "age: it cannot be locked"),
        ("--row 1 --max-changes 0", "max_changes"),
        ("--row 1 --seed -1", "seed"),
        ("--row 1 --sampler global", "--sampler"),
        ("--row 1 --rules nowhere.json", "nowhere.json"),
        ("--applicant nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_no_score(contest, arguments, cause):
    code, output, errors = contest("assess", *arguments.split())
    assert code == 2
    assert output == ""
    assert cause in errors


def test_bad_settings_are_named(contest, folder):
    (folder / "settings.toml").write_text("[dissent]\noverturn = 7")
    code, _, errors = contest("assess", "--row", 1)
    assert code == 2
    assert "settings.toml: dissent overturn" in errors


def test_a_port_in_use_is_named(contest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, errors = contest("serve", "--port", taken.getsockname()[1])
    assert code == 2
    assert "Try another --port" in errors


@pytest.mark.parametrize("command", ["--home {} verify", "verify --home {}", "--home other verify --home {}"])
def test_home_counts_before_and_after_a_command_and_for_that_run_only(contest, folder, tmp_path, command):
    assert f"no workspace at {tmp_path / 'none'}." in contest(*command.format(tmp_path / "none").split())[2]
    assert WorkspaceFolder().path == folder


def test_the_app_gets_the_home_and_mode_without_the_environment(contest, folder, tmp_path, monkeypatch):
    def app(_):
        seen.append(
            (WorkspaceFolder().path, WorkspaceFolder().mode, os.environ["CONTEST_HOME"], os.environ["CONTEST_MODE"])
        )

    monkeypatch.setattr("streamlit.web.cli.main", app)
    monkeypatch.setenv("CONTEST_HOME", str(tmp_path / "other"))
    monkeypatch.setenv("CONTEST_MODE", "demo")
    with socket.create_server(("127.0.0.1", 0)) as free:
        seen = []
        port = free.getsockname()[1]
    assert contest("serve", "--home", folder, "--mode", "desk", "--port", port)[0] == 0
    assert seen == [(folder, "desk", str(tmp_path / "other"), "demo")]
    assert WorkspaceFolder().mode == "demo"


def test_a_warning_does_not_share_its_line_with_a_progress_bar(capsys):
    bar = ProgressBar("auditing")
    bar(1, 2)
    warn(["Look."])
    bar(2, 2)
    assert "Warning: Look." in capsys.readouterr().err.splitlines()
