"""A lender's card through the commands, the desk and the routes."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from starlette.testclient import TestClient

from contest_core import open_workspace
from contest_core.cases import notice_wording
from contest_core.cases.disclosure import EVERYTHING
from contest_core.datasets import Dataset
from contest_core.desk.access import keys
from contest_core.desk.models import own_scores
from contest_core.models import Decider
from contest_core.models.foreign.doubts import Stated
from contest_core.models.foreign.formats import from_file, from_object
from contest_core.models.parity import reproduces
from contest_core.models.scorecards.card import Card
from contest_core.schema.policy import Knockout, Policy
from contest_core.store import versions
from contest_core.web import guards
from contest_core.workspace import folder as folders
from contest_core.workspace.folder import WorkspaceFolder
from tests.models.cards import INCOME, described, income_points, loans
from tests.office import Office
from tests.web.test_routes import SERVER

LOANS = loans(200)
HEADER = "Variable,Bin,Points\n"
MONTHS = "months,0-23,210\nmonths,24-99,260\nmonths,-9,300\n"
POINTS = income_points(LOANS) + np.select([LOANS.months == -9, LOANS.months < 24], [300, 210], 260)


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else content.to_csv(index=False))
        return tmp_path / name

    return write


def test_the_lenders_points_are_checked_unasked_wherever_they_arrive(init, contest, folder, file, monkeypatch):
    card = file("card.csv", HEADER + INCOME + MONTHS)
    code, _, told = init("--model-file", card, "--cutoff", 500, table=LOANS.assign(Points=POINTS + 5))
    assert code == 2
    assert "Points was taken for your own scores" in told
    code, _, told = init("--model-file", card, "--cutoff", 500, table=LOANS.assign(Points=POINTS))
    assert "The card reproduces your column Points, in all 200 rows" in told
    workspace = WorkspaceFolder(folder)
    assert workspace.described.about.structure == workspace.dataset.about.structure
    assert workspace.described.schema["months"].kept_codes == (-9,)
    assert workspace.described.schema.find("Points") is None

    other = file("other.csv", HEADER + INCOME)
    assert "totals differ from your" in contest("models", "add", other, "--cutoff", 250)[2]
    assert "decides every past" in contest("models", "add", other, "--cutoff", 1, "--scores", "none")[2]

    people = LOANS[:3].drop(columns="Outcome").assign(id=["a", "b", "c"])
    assert "in 3 of 3" in contest("decisions", "import", file("d.csv", people.assign(points=1)))[2]
    assert "months: the scorecard has no points" in contest("score", file("p.csv", people.assign(months=100)))[2]

    office = Office(folder)
    monkeypatch.setenv("CONTEST_MODE", "desk")
    monkeypatch.setattr(guards, "_allowance", {})
    monkeypatch.setitem(folders._opened, folder, office.workspace)
    key = keys.add(office.operator, "loans", ["decisions"])
    api = TestClient(SERVER, "http://127.0.0.1/api/v1", headers={"Authorization": f"Bearer {key}"})
    body = {"id": "A", "record": {"income": 3000, "months": -9}}
    answer = api.post("/decisions", json=body | {"score": 460})
    assert answer.status_code == 422
    assert "you have 460 points" in answer.text
    assert api.get("/decisions/A").status_code == 404
    assert api.post("/decisions", json=body | {"score": 520}).json()["decision"]["points"] == 520


@pytest.mark.parametrize(
    ("sent", "agrees"),
    [(0.6234, True), (0.38, True), (62, True), (0.504, True), (0.6, False), (0.6334, False), (1, False), (620, False)],
)
def test_one_score_may_be_on_any_scale_and_rounded_to_two_digits(sent, agrees):
    assert reproduces(0.62341, sent) == agrees


def test_a_column_named_score_is_left_alone_where_it_serves_for_something_else(tmp_path):
    def taken(dataset: Dataset, model, policy=None):
        in_points = isinstance(model, Card)
        return own_scores.by_name(dataset, model, policy or Policy(), Stated(), tmp_path, in_points=in_points)[0]

    bureau = described(LOANS.assign(score=LOANS.share * 1000), tmp_path)
    chances = described(LOANS.assign(score=LOANS.share), tmp_path)
    card = from_file((HEADER + INCOME).encode(), "card.csv")
    on_income = from_object(lambda frame: frame["income"] / 10_000)
    assert taken(bureau, card) == "score"
    assert taken(bureau, card, Policy(refuse=[Knockout(name="low", when="score < 450", reason="Low.")])) is None
    assert taken(bureau, from_file((HEADER + "score,<500,1\n").encode(), "card.csv")) is None
    assert taken(bureau, on_income) is None
    assert taken(chances, on_income) == "score"
    assert taken(chances, from_object(lambda frame: 1 - frame["score"])) is None


def test_a_card_of_risk_points_decides_and_explains_in_its_own_points(init, contest, folder, file):
    card = file("card.csv", HEADER + "income,<2500,90\nincome,2500-3999,60\nincome,>=4000,20\n")
    policy = file("policy.toml", "[refer]\nfrom = 60\n")
    options = ["--cutoff", 20, "--card-reading", "higher-is-riskier", "--policy", policy]
    code, _, told = init("--model-file", card, *options, table=LOANS)
    assert code == 0, told
    people = pd.DataFrame({"income": [2000, 3000, 4000], "id": ["a", "b", "c"]})
    scored = pd.read_csv(io.StringIO(contest("score", file("people.csv", people))[1]))
    assert scored.points.tolist() == [90, 60, 20]
    assert scored.outcome.tolist() == ["refused", "referred", "approved"]
    result = open_workspace(folder).assess(applicant={"income": 2000})
    assert "you have 90 points, and approval allows at most 20 points" in str(result)
    assert result["reasons"][0]["effect"] < 0
    assert result["counterfactuals"][0]["changes"] == {"income": 4000}
    model = WorkspaceFolder(folder).deployment().others.deciding()
    decision = model.decide(model.schema.encode({"income": 2000}))
    notice = notice_wording.automation(decision, Decider.SCORE, EVERYTHING, has_own_reasons=False)
    assert "Your score was 90 points. The points stand for risk. To pass, a score must be at most 20 points." in notice
    assert "but is 60 points or better, goes to a person." in notice


def test_not_passes_a_blank_except_in_a_version_that_was_stored_when_it_did_not(init, folder, file):
    table = LOANS.assign(months=LOANS.months.where(LOANS.months >= 0))
    card = file("card.csv", HEADER + INCOME + "recent,0,5\nrecent,1,0\n")
    policy = file("policy.toml", '[[refuse]]\nname = "new"\nwhen = "not (months >= 12)"\nreason = "Too new."\n')
    derived = "recent = 1 if NOT months >= 24 else 0"
    code, _, told = init("--model-file", card, "--cutoff", 250, "--policy", policy, "--derived", derived, table=table)
    assert code == 0, told
    person = [{"income": 5000, "months": None}]
    now = open_workspace(folder).score(person).iloc[0]
    assert now.outcome == "approved"
    assert now.points == 265

    path = folder / "models" / "v1" / versions.FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1}))
    then = open_workspace(folder).score(person).iloc[0]
    assert then.rules == "new"
    assert then.points == 260


def test_a_result_on_an_edge_is_on_it_except_in_a_version_that_was_stored_when_it_was_not(init, folder, file):
    card = file("card.csv", HEADER + INCOME)
    policy = file("policy.toml", '[[refuse]]\nname = "edge"\nwhen = "gross > 3300"\nreason = "Too much."\n')
    options = "--model-file", card, "--cutoff", 250, "--policy", policy, "--derived", "gross = income * 1.1"
    code, _, told = init(*options, table=LOANS)
    assert code == 0, told
    assert 3000 * 1.1 > 3300
    person = [{"income": 3000}]
    assert not open_workspace(folder).score(person).iloc[0].rules

    path = folder / "models" / "v1" / versions.FILE
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 1}))
    assert open_workspace(folder).score(person).iloc[0].rules == "edge"
