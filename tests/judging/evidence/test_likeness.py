"""A vote counts only if the rivals are like the lender's model."""

import re

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import accuracy_score
from xgboost import XGBClassifier

from contest_core import InputError, open_workspace
from contest_core.desk import Desk
from contest_core.desk.acting import OPERATOR
from contest_core.judging.evidence.likeness import less_skill, other_approvals
from contest_core.judging.evidence.track_record import TrackRecord
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.judging import judge
from contest_core.oversight import audits
from contest_core.oversight.fairness import candidates, reviews
from contest_core.schema import Condition
from contest_core.workspace import panels
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import NUMBERS, history
from tests.office import Office

pytestmark = pytest.mark.usefixtures("few_rivals")

TABLE = history(1500)
UNSEEN = history(600, seed=1).assign(**{"Customer no": range(600)})
GOOD = (TABLE.Outcome == "repaid").astype(int)


@pytest.fixture
def workspace(init, folder, monkeypatch):
    monkeypatch.setattr(panels, "RIVALS", 8)  # enough for a unanimous vote to be a ground
    assert init("--no-model", table=TABLE)[0] == 0
    return open_workspace(folder)


def test_rivals_that_are_more_lenient_with_everyone_give_no_ground(workspace, tmp_path):
    model = XGBClassifier(n_estimators=30, max_depth=2, scale_pos_weight=0.2).fit(TABLE[NUMBERS], GOOD)
    model.save_model(file := tmp_path / "model.json")
    with pytest.warns(UserWarning, match="no ground for anyone. They approve .* more lenient"):
        workspace.add_model(file, holdout=UNSEEN)
    portfolio = audits.portfolio(Desk.of(WorkspaceFolder(), OPERATOR), UNSEEN[:60])
    auditor, people = portfolio.groups[0]
    outvoted = [inquiry for inquiry in map(auditor.inquiry, people) if inquiry.vote.dissent.low > 0.5]
    assert len(outvoted) > 8
    for inquiry in outvoted:
        inquiry.claims = claims_of()
        verdict = judge(inquiry, in_full=False)
        assert verdict.findings == ()
        assert verdict.close_call == ""
        assert "8 other models would approve you. That is no ground, because these" in verdict.notes[0]


def test_class_weights_that_a_file_does_not_record_are_found_again(workspace, tmp_path):
    for weight in ("balanced", None):
        model = LGBMClassifier(n_estimators=30, num_leaves=6, class_weight=weight, verbose=-1)
        model.fit(TABLE[NUMBERS], GOOD).booster_.save_model(file := tmp_path / "model.txt")
        deployment = WorkspaceFolder().deployment(workspace.add_model(file, holdout=UNSEEN))
        assert deployment.fitting.lender_recipe.estimator.class_weight == weight
        assert deployment.others.unlike("rivals", 0.5) == ""


def test_a_holdout_keeps_a_model_from_being_judged_on_rows_that_it_learned(workspace, folder, uncompiled_shap):
    model = RandomForestClassifier(9, random_state=0).fit(TABLE[NUMBERS], GOOD)
    with pytest.warns(UserWarning, match="rightly.*may have learned from.*--holdout"):
        workspace.add_model(model)
    deployment = WorkspaceFolder().deployment(workspace.add_model(model, holdout=UNSEEN))
    own = accuracy_score(UNSEEN.Outcome == "repaid", model.predict(UNSEEN[NUMBERS]))
    assert deployment.others.track_record.accuracies(0.5)[0] == pytest.approx(own)
    assert deployment.others.unlike("rivals", 0.5) == ""
    assert len(deployment.training.rows) == len(TABLE)

    office = Office(folder)
    course = reviews.resume(office.first, reviews.start(office.first, [Condition(field="Age", at_most=30)]).number)
    course = reviews.answer(office.first, course, "right")
    assert candidates.contrast(office.first, course).before.right.value == pytest.approx(own)
    assert len(WorkspaceFolder().deployment(candidates.keep(office.first, course)).test.rows) == len(UNSEEN)


def test_a_holdout_from_the_past_applications_is_taken_out_of_training(workspace, contest, tmp_path):
    TABLE[1000:].rename(columns=str.upper).to_csv(file := tmp_path / "held.csv", index=False, sep=";")
    assert contest("models", "train", "--holdout", file, "--activate")[0] == 0
    training, test = WorkspaceFolder().dataset.split
    assert sorted(training) == list(range(1000))
    assert sorted(test) == list(range(1000, 1500))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (UNSEEN.drop(columns="Outcome"), "no column 'Outcome'"),
        (UNSEEN.replace("defaulted", "running"), "not 'running'"),
        (UNSEEN[:20], "at least 15"),
        (TABLE, "nearly all past applications"),
    ],
)
def test_a_holdout_that_cannot_serve_is_refused(workspace, table, cause):
    with pytest.raises(InputError, match=cause):
        workspace.add_model(RandomForestClassifier(2).fit(TABLE[NUMBERS], GOOD), holdout=table)
    assert WorkspaceFolder().versions == {}


def test_models_that_differ_by_chance_alone_are_seldom_called_unlike():
    rng = np.random.default_rng(0)
    alarms = []
    for size in [100, 400, 2000] * 30:
        odds = rng.normal(1, 1.5, size)
        own, *others = 1 / (1 + np.exp(-odds - rng.normal(0, 0.4, (21, size))))
        record = TrackRecord(own, np.array(others), odds + rng.logistic(size=size) > 0)
        alarms.append(bool(less_skill(record, 0.5) or other_approvals(record, 0.5)))
        shifted = TrackRecord(1 / (1 + (1 / own - 1) * 3), record.rivals, record.repaid)
        assert "more lenient" in other_approvals(shifted, 0.5)
    assert np.mean(alarms) < 0.08


def test_a_blank_that_is_a_main_reason_is_the_first_thing_said(workspace):
    model = LGBMClassifier(n_estimators=30, num_leaves=6, verbose=-1).fit(TABLE[NUMBERS], GOOD)
    workspace.add_model(model, holdout=UNSEEN)
    blank = UNSEEN[UNSEEN["Debt ratio"].isna()]
    helped = blank[(model.predict(blank[NUMBERS]) == 0) & (model.predict(blank[NUMBERS].fillna(10)) == 1)][:1]
    answer = workspace.assess(applicant=helped)[0]["verdict"]["answer"]
    assert answer.startswith("Your record has no answer for debt ratio")
    low, high = map(float, re.search(r"at ([\d.]+) to ([\d.]+)", answer).groups())
    values = [*np.linspace(low, high, 50), high + 0.1]
    assert model.predict(pd.concat([helped[NUMBERS].fillna(value) for value in values])).tolist() == [1] * 50 + [0]
    filled = workspace.assess(applicant=helped, correct={"Debt ratio": 10})[0]["verdict"]
    assert filled["answer"].startswith("There are grounds")
    assert filled["if_proven"] == "epistemic"
