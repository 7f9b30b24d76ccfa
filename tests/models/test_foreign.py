import json
import pickle

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from skops import io as skops
from xgboost import XGBClassifier

from contest_core import InputError, open_workspace
from contest_core.desk.casework import officer_steps
from contest_core.models import CompiledModel
from contest_core.workspace.folder import WorkspaceFolder
from tests import lender
from tests.lender import LEVELS, NUMBERS, history
from tests.office import Office

pytestmark = pytest.mark.usefixtures("few_rivals")

TABLE = history()
NEW = history(200, seed=1).drop(columns="Outcome")
GOOD = (TABLE.Outcome == "repaid").astype(int)


def pipeline(last, indicator=True):
    numbers = make_pipeline(SimpleImputer(add_indicator=indicator), StandardScaler())
    return make_pipeline(ColumnTransformer([("n", numbers, NUMBERS), ("l", OneHotEncoder(), LEVELS)]), last)


def as_skops(last, labels=TABLE.Outcome, good="repaid"):
    model = pipeline(last).fit(TABLE[TABLE.columns[-2::-1]], labels)
    return skops.dumps(model), model.predict_proba(NEW)[:, list(model.classes_).index(good)]


def as_xgboost():
    model = XGBClassifier(n_estimators=20, max_depth=3).fit(pd.get_dummies(TABLE[NUMBERS + LEVELS]), GOOD)
    return model.get_booster().save_raw("json"), model.predict_proba(pd.get_dummies(NEW[NUMBERS + LEVELS]))[:, 1]


def as_lightgbm(columns):
    old, new = (t[columns].astype({name: "category" for name in columns if name == "Job"}) for t in (TABLE, NEW))
    model = LGBMClassifier(n_estimators=20, colsample_bytree=0.7, min_data_per_group=5, verbose=-1).fit(old, GOOD)
    return model.booster_.model_to_string().encode(), model.predict_proba(new)[:, 1]


def as_onnx():
    if "alpha" in LogisticRegression().get_params():
        pytest.skip("skl2onnx, which writes the test's file, cannot be imported with scikit-learn 1.10")
    from skl2onnx import to_onnx

    table = TABLE[NUMBERS + LEVELS].astype(dict.fromkeys(NUMBERS, np.float32))
    model = pipeline(LogisticRegression(), indicator=False).fit(table, TABLE.Outcome)
    return to_onnx(model, table[:1]).SerializeToString(), model.predict_proba(NEW)[:, 1]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("make", "readable", "rivals"),
    [
        (lambda: as_skops(RandomForestClassifier(15, max_depth=6)), True, "recipe"),
        (lambda: as_skops(GradientBoostingClassifier(n_estimators=15, subsample=0.8)), True, "recipe"),
        (lambda: as_skops(LogisticRegression()), True, "recipe"),
        (lambda: as_skops(MLPClassifier((6,), solver="lbfgs", max_iter=30, alpha=3)), False, "recipe"),
        (as_xgboost, True, "stand_ins"),
        (lambda: as_lightgbm(NUMBERS), True, "recipe"),
        (lambda: as_lightgbm([*NUMBERS, "Job"]), True, "recipe"),
        (as_onnx, True, "stand_ins"),
    ],
    ids=["forest", "boosting", "logistic", "network", "xgboost", "lightgbm", "lightgbm categories", "onnx"],
)
def test_an_imported_model_scores_as_in_its_own_library(init, folder, tmp_path, make, readable, rivals):
    content, expected = make()
    (tmp_path / "model").write_bytes(content)
    code, _, errors = init("--model-file", tmp_path / "model")
    assert code == 0, errors
    workspace = open_workspace(folder)
    deployment = WorkspaceFolder(folder).deployment()
    assert isinstance(deployment.model, CompiledModel) == readable
    assert deployment.spec.rivals == rivals
    assert workspace.score(NEW).probability_good.to_numpy() == pytest.approx(expected, abs=2e-6)
    result = workspace.assess(int(deployment.dataset.split[1][deployment.others.test_scores.argsort()[8]]), rules=[])
    assert result["failed"] == []
    assert result["multiplicity"]["stand_ins"] == (rivals == "stand_ins")
    assert result["counterfactuals"][0]["proven_nearest"] == readable
    assert all(workspace.score(result["record"] | c["changes"]).approved[0] for c in result["counterfactuals"])


def test_a_summary_is_stored_as_a_code_and_an_earlier_one_keeps_its_words(init, contest, folder):
    def summary():
        return json.loads(contest("models", "list", "--json")[1])["summary"]

    init()
    stored = json.loads((file := folder / "models" / "v1" / "version.json").read_text())
    assert stored["spec"]["summary"]["code"] == "versions.trained.forest"
    assert summary() == "Random forest, trained by Contest."
    stored["spec"]["summary"] = "As it was."
    file.write_text(json.dumps(stored))
    assert summary() == "As it was."


def test_cloned_rivals_are_the_recipe_under_other_seeds(init, folder):
    init("--no-model")
    open_workspace(folder).add_model(pipeline(RandomForestClassifier(10, max_depth=4)).fit(TABLE, TABLE.Outcome))
    deployment = WorkspaceFolder(folder).deployment()
    train = TABLE.iloc[deployment.dataset.split[0]]
    seed = deployment.others.rivals.selection.recipes[2].settings
    again = pipeline(RandomForestClassifier(10, max_depth=4, **seed)).fit(train, train.Outcome)
    assert deployment.others.rivals.scores(deployment.dataset.rows)[2] == pytest.approx(
        again.predict_proba(TABLE)[:, 1]
    )


@pytest.mark.parametrize(("good", "bad"), [("good", "bad"), (1, 0), (1, 2), (0, 1)])
def test_any_labels_give_the_same_scores(init, folder, tmp_path, good, bad):
    labels = np.where(GOOD, good, bad)
    (tmp_path / "model").write_bytes(as_skops(LogisticRegression(tol=1e-10), labels, good)[0])
    assert init("--good", good, "--model-file", tmp_path / "model", table=TABLE.assign(Outcome=labels))[0] == 0
    expected = as_skops(LogisticRegression(tol=1e-10))[1]
    assert open_workspace(folder).score(NEW).probability_good.to_numpy() == pytest.approx(expected, abs=1e-6)


def test_a_model_that_runs_the_wrong_way_is_refused_until_its_class_is_stated(init, tmp_path):
    (tmp_path / "model").write_bytes(as_skops(LogisticRegression(), 1 - GOOD, 0)[0])
    assert "--model-good 0" in init("--model-file", tmp_path / "model")[2]
    assert init("--model-file", tmp_path / "model", "--model-good", 0)[0] == 0


def test_a_model_of_other_data_is_refused(init, tmp_path):
    model = LogisticRegression().fit(TABLE[["Income", "Age"]].rename(columns={"Age": "Height"}), GOOD)
    (tmp_path / "model").write_bytes(skops.dumps(model))
    code, _, errors = init("--model-file", tmp_path / "model")
    assert code == 2
    assert "no field: Height" in errors


def test_a_pickle_needs_its_flag_and_foreign_code_is_never_loaded(init, folder, tmp_path):
    model = pipeline(LogisticRegression()).fit(TABLE, GOOD)
    (file := tmp_path / "model.skops").write_bytes(pickle.dumps(model))
    assert "--allow-pickle" in init("--model-file", file)[2]
    with pytest.raises(InputError, match="is a pickle"):
        open_workspace(folder).add_model(file)
    assert init("--model-file", file, "--allow-pickle")[0] == 0
    file.write_bytes(skops.dumps(make_pipeline(FunctionTransformer(lender.score), LogisticRegression())))
    assert "will not load: tests.lender.score" in init("--model-file", file)[2]
    file.write_bytes(b"not a model")
    assert "cannot be read as a skops" in init("--model-file", file)[2]


@pytest.mark.filterwarnings("ignore")
def test_a_function_is_stored_if_it_can_be_imported_and_must_keep_its_scores(init, folder, monkeypatch):
    init("--no-model")
    workspace = open_workspace(folder)
    assert workspace.add_model(lender.score, threshold=0.7) == "v1"
    workspace.add_model(lambda frame: lender.score(frame) ** 2)
    assert np.allclose(workspace.score(NEW).probability_good, lender.score(NEW) ** 2)
    assert workspace.assess(3, rules=[])["failed"] == []
    scores = open_workspace(folder).score(NEW)
    assert scores.approved.tolist() == (lender.score(NEW) > 0.7).tolist()
    monkeypatch.setattr(lender, "score", lambda frame: frame["Age"] / 100)
    with pytest.raises(InputError, match="no longer scores as it did"):
        open_workspace(folder).score(NEW)


def test_a_declared_process_gives_the_rivals(init, folder, tmp_path):
    (tmp_path / "model").write_bytes(as_xgboost()[0])
    (process := tmp_path / "process.toml").write_text("[families.boosting]\nmax_iter = 9\nmax_dept = 3\n")
    assert "max_dept" in init("--model-file", tmp_path / "model", "--process", process)[2]
    process.write_text("[families.boosting]\nmax_iter = 9\nmax_depth = { low = 2, high = 4, whole = true }\n")
    init("--model-file", tmp_path / "model", "--process", process)
    deployment = WorkspaceFolder(folder).deployment()
    assert deployment.spec.rivals != "stand_ins"
    assert {(r.family, r.settings["max_iter"]) for r in deployment.others.rivals.selection.recipes} == {("boosting", 9)}


def test_a_new_model_or_data_set_changes_no_old_case(init, contest, folder, tmp_path):
    office = Office(folder)
    cases = []
    for row, change, options in [(735, {"duration": 6}, []), (4, {"Income": 4000}, ["--drop", "Income"])]:
        case = office.rule(office.file(office.applicant(row), change), "accepted")
        cases.append((case, officer_steps.review(office.first, case.reference)))
        assert init(*options)[0] == 0
    assert [row["active"] for row in map(json.loads, contest("models", "list", "--json")[1].splitlines())] == [
        False,
        True,
    ]
    contest("backup", tmp_path / "backup.zip")
    assert contest("restore", tmp_path / "backup.zip", "--home", tmp_path / "new")[0] == 0
    for desk in (office.first, Office(tmp_path / "new").first):
        assert desk.workspace.active == "v2"
        assert all(officer_steps.review(desk, case.reference) == review for case, review in cases)
