import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from contest_core import open_workspace
from contest_core.desk.models import past_loans
from contest_core.models.scorecards.learning import SCALE, CardRecipe
from contest_core.schema import Schema
from tests.lender import history
from tests.office import Office
from tests.support import number


def test_a_card_keeps_a_stated_direction_and_is_about_as_good_as_a_regression():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 101, (6000, 2)).astype(float)
    repaid = rows[:, 0] / 25 - 1.5 * (np.abs(rows[:, 1] - 60) < 15) + rng.logistic(size=6000) > 1
    schema = Schema(fields=(number("a"), number("b")))
    line = np.column_stack([np.full(101, 50.0), np.arange(101)])
    free, falling = (CardRecipe(schema, [0, 1], signs)(rows[:3000], repaid[:3000]) for signs in ({}, {1: -1}))
    assert np.diff(free.score(line)).max() > 0 >= np.diff(falling.score(line)).max()
    peer = LogisticRegression().fit(rows[:3000], repaid[:3000]).predict_proba(rows[3000:])[:, 1]
    assert roc_auc_score(repaid[3000:], scores := free.score(rows[3000:])) > roc_auc_score(repaid[3000:], peer)
    assert scores.mean() == pytest.approx(repaid.mean(), abs=0.03)
    assert (SCALE.of(scores) % 1 == 0).all()


def test_special_codes_get_their_own_points_and_the_table_reads_back_as_the_same_card(init, contest, folder, tmp_path):
    table = history(1500)
    rng = np.random.default_rng(1)
    odds = np.where((table.Outcome == "repaid").to_numpy()[:, None], [0.03, 0.4], [0.4, 0.03])
    draw = rng.random(1500)
    table["Months"] = np.select([draw < odds[:, 0], draw > 1 - odds[:, 1]], [-8, -7], rng.integers(0, 60, 1500))
    assert init("--no-model", table=table)[0] == 0
    codes = [{"code": "-8", "label": "No record"}, {"code": "-7", "label": "Never late"}]
    past_loans.change_field(Office(folder).operator, "Months", {"special": codes})
    assert contest("models", "train", "--scorecard", "--name", "own", "--activate")[0] == 0
    (tmp_path / "card.csv").write_text(printed := contest("models", "points", "own")[1])
    months = pd.read_csv(io.StringIO(printed)).query("variable == 'Months'").set_index("bin").points
    assert months.idxmin() == "-8"
    assert months.idxmax() == "-7"

    lender = open_workspace(folder)
    people = table.drop(columns="Outcome")
    own = lender.score(people)
    code, _, error = contest("models", "add", tmp_path / "card.csv", "--cutoff", 488, "--name", "copy")
    assert code == 0, error
    assert lender.score(people, model="copy")[["points", "approved"]].equals(own[["points", "approved"]])
    result = lender.assess(applicant=people[(table.Months == -8) & ~own.approved][:1])[0]
    assert "No record" in str(result)
    assert not result["multiplicity"]["stand_ins"]
    assert all(found["changes"].get("Months", 0) >= 0 for found in result["counterfactuals"])


def test_a_card_that_is_trained_on_german_credit_sees_neither_sex_nor_nationality(contest):
    assert contest("models", "train", "--name", "card", "--scorecard", "--rivals", 2)[0] == 0
    points = contest("models", "points", "card")[1]
    assert "duration" in points
    assert "personal_status" not in points
    assert "foreign_worker" not in points
