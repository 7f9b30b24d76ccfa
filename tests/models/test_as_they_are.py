"""Each library's model, taken as it is: every decision equals the library's own, or the import stops."""

import pickle
import subprocess
import sys
import warnings

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from contest_core import InputError, create_workspace, open_workspace
from contest_core.desk.models import imported_models
from contest_core.explainers.counterfactual import nearest, rooms_within
from contest_core.explainers.subject import Subject
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.panels import Panels
from tests.models import credit_team as team
from tests.models.credit_team import NEW, NUMBERS, TABLE, X, with_words, without_codes

PROOFS = "can prove counterfactuals nearest"
ON_NUMBERS = "combines categories"
NO_PROOFS = "no counterfactual is proven nearest"
LIBRARIES = ("catboost", "interpret", "optbinning", "statsmodels", "category_encoders")


@pytest.fixture
def bring(tmp_path, monkeypatch):
    """`create_workspace` with a model, and without training rivals. Gives the workspace and what was said."""
    monkeypatch.setattr(Panels, "train", lambda *_: None)
    monkeypatch.setattr(imported_models, "_on_the_rivals", lambda _: [])

    def run(model, table=TABLE, **options):
        options = {"home": tmp_path / "home", "categories": ["region"]} | options
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            workspace = create_workspace(table, target="bad", good=0, model=model, **options)
        return workspace, "\n".join(str(warning.message) for warning in said)

    return run


def assert_scores(workspace, expected, table=NEW, tolerance=1e-12):
    with warnings.catch_warnings(action="ignore"):
        scored = workspace.score(table)
    assert scored.probability_good.to_numpy() == pytest.approx(expected, abs=tolerance)
    assert scored.approved.tolist() == (np.asarray(expected) > 0.5).tolist()


def chances(model, prepare=lambda table: table):
    return model, model.predict_proba(prepare(NEW))[:, 0]


def numbers_only(table):
    return table[NUMBERS]


def all_as_text(table):
    return table.astype({"job": str, "region": float}).astype({"region": str})


def logit_of_a_formula(formula):
    fitted = pytest.importorskip("statsmodels.formula.api").logit(formula, with_words(TABLE)).fit(disp=0)
    return fitted, 1 - fitted.predict(with_words(NEW))


KINDS = {
    "CatBoost on numbers": (lambda: chances(team.catboost(numbers_only), numbers_only), PROOFS),
    "CatBoost with categories": (lambda: chances(team.catboost(), with_words), PROOFS),
    "CatBoost with str()": (lambda: chances(team.catboost(all_as_text), all_as_text), PROOFS),
    "CatBoost depthwise": (lambda: chances(team.catboost(grow_policy="Depthwise"), with_words), PROOFS),
    "CatBoost with two outputs": (lambda: chances(team.catboost(loss_function="MultiClass"), with_words), PROOFS),
    "CatBoost with combinations": (lambda: chances(combining(), with_words), ON_NUMBERS),
    "EBM": (lambda: chances(team.ebm()), PROOFS),
    "Scorecard": (lambda: chances(team.scorecard()), PROOFS),
    "BinningProcess": (lambda: chances(make_pipeline(team.binning(), LogisticRegression()).fit(X, TABLE.bad)), PROOFS),
    "WoE and scaling": (lambda: chances(team.woe_pipeline(team.scaled())), PROOFS),
    "WoE and bins": (lambda: chances(team.woe_pipeline(team.binned())), PROOFS),
    "WoE and some bins": (lambda: chances(team.woe_pipeline(team.partly_binned())), NO_PROOFS),
    "statsmodels": (lambda: logit_of_a_formula("bad ~ income + months + C(job) + home + C(region)"), PROOFS),
}


def combining():
    return team.catboost(iterations=40, depth=6, max_ctr_complexity=4, model_size_reg=0, nan_mode="Max")


@pytest.mark.parametrize("kind", KINDS)
def test_the_stored_copy_scores_as_its_library(bring, kind):
    make, gets = KINDS[kind]
    model, expected = make()
    workspace, said = bring(model)
    assert gets in said
    assert_scores(open_workspace(workspace.home), expected)


def test_stored_models_open_without_their_libraries(bring, tmp_path):
    homes = [tmp_path / name for name in "abc"]
    for home, model in zip(homes, (combining(), team.ebm(), team.scorecard()), strict=True):
        bring(model, home=home)
    script = f"""
import sys
sys.modules.update(dict.fromkeys({LIBRARIES}))
from contest_core.workspace.folder import WorkspaceFolder
for home in sys.argv[1:]:
    print(WorkspaceFolder(home).deployment().model.fingerprint)
"""
    opened = subprocess.run([sys.executable, "-c", script, *homes], capture_output=True, text=True, check=True)
    assert opened.stdout.split() == [WorkspaceFolder(home).deployment().model.fingerprint for home in homes]


@pytest.mark.parametrize("form", ["cbm", "json"])
def test_catboosts_own_files_are_read_with_their_threshold(bring, tmp_path, form):
    model = team.catboost()
    model.set_probability_threshold(0.3)
    model.save_model(str(tmp_path / "model"), form)
    workspace, _ = bring(tmp_path / "model")
    assert workspace.score(NEW).approved.tolist() == (model.predict(with_words(NEW)) == 0).tolist()


def test_an_ebms_json_is_read(bring, tmp_path):
    with warnings.catch_warnings(action="ignore"):
        team.ebm().to_json(tmp_path / "model.json")
    assert_scores(bring(tmp_path / "model.json")[0], team.ebm().predict_proba(NEW)[:, 0])


def test_digits_that_catboost_takes_for_categories_become_levels(bring):
    model = team.catboost(all_as_text)
    workspace, said = bring(model, categories=[])
    assert PROOFS in said
    assert WorkspaceFolder(workspace.home).described.schema["region"].codes == ("10", "20", "30")
    assert_scores(workspace, model.predict_proba(all_as_text(NEW))[:, 0])


def test_a_word_for_blanks_that_catboost_does_not_tell_stops_the_import(bring):
    with pytest.raises(InputError, match="takes job as words"):
        bring(team.catboost(lambda table: with_words(table, "zzz")))


def test_catboosts_rivals_are_its_own_and_as_many_as_asked(tmp_path):
    model = team.catboost(iterations=12, depth=5, max_ctr_complexity=3, model_size_reg=0)
    with warnings.catch_warnings(action="ignore"):
        create_workspace(TABLE, target="bad", good=0, categories="region", model=model, rivals=2, home=tmp_path)
    deployment = WorkspaceFolder(tmp_path).deployment()
    rivals = deployment.others.rivals
    train = TABLE.iloc[deployment.dataset.split[0]]
    seed = rivals.selection.recipes[1].settings["random_state"]
    settings = {name: model.get_all_params()[name] for name in ("learning_rate", "leaf_estimation_iterations")}
    again = type(model)(**model.get_params() | settings, random_seed=seed).fit(with_words(train[X.columns]), train.bad)
    assert len(rivals) == 2
    assert rivals.scores(deployment.dataset.rows)[1] == pytest.approx(again.predict_proba(with_words(X))[:, 0])


@pytest.mark.parametrize("kind", ["CatBoost with combinations", "EBM", "Scorecard"])
def test_proofs_on_numbers_hold_against_the_library(bring, kind):
    model, _ = KINDS[kind][0]()
    deployment = WorkspaceFolder(bring(model)[0].home).deployment()
    schema = deployment.schema
    moved = [schema.column("ratio"), schema.column("months")]
    grid = np.stack(np.meshgrid(np.arange(101) / 100, np.arange(60.0)), axis=-1).reshape(-1, 2)
    plain = TABLE.index[TABLE.ratio.notna() & (TABLE.months >= 0)]
    for row in plain[np.argsort(np.abs(deployment.model.score(deployment.dataset.rows[plain]) - 0.4))[:3]]:
        subject = Subject(deployment.others.deciding(), deployment.space, deployment.dataset.rows[row])
        rooms = {room.column: room for room in rooms_within(subject, {})}
        (found,) = nearest(subject, [rooms[moved[0]].within(0, 1), rooms[moved[1]].within(0, 59)], 2).found
        tried = X.loc[[row] * len(grid)].assign(ratio=grid[:, 0], months=grid[:, 1])
        flips = model.predict_proba(with_words(tried) if "CatBoost" in kind else tried)[:, 0] > 0.5
        points = subject.copies(len(grid))
        points[:, moved] = grid
        assert found.proven_nearest
        assert found.distance == pytest.approx(deployment.space.distance(subject.point, points[flips], moved).min())


@pytest.mark.parametrize("reverse", [False, True])
def test_a_scorecard_with_a_cutoff_decides_by_its_rounded_points(bring, reverse):
    card = team.scorecard(reverse)
    cutoff = float(np.median(card.score(X)))
    workspace, said = bring(card, TABLE.assign(points=card.score(X)), cutoff=cutoff)
    scored = workspace.score(NEW)
    points = card.score(NEW)
    assert WorkspaceFolder(workspace.home).deployment().spec.checked, said
    assert scored.points.to_numpy() == pytest.approx(points)
    assert scored.approved.tolist() == (points <= cutoff if reverse else points >= cutoff).tolist()


def test_statsmodels_on_a_prepared_table_names_the_field_and_takes_a_reading(bring):
    statsmodels = pytest.importorskip("statsmodels.api")

    def prepared(table):
        filled = without_codes(table[[*NUMBERS, "home"]]).fillna(without_codes(X)[NUMBERS].median())
        return statsmodels.add_constant(pd.get_dummies(filled, drop_first=True, dtype=float))

    fitted = statsmodels.Logit(TABLE.bad, prepared(X)).fit(disp=0)
    with pytest.raises(InputError, match="ratio: the model cannot score a blank"):
        bring(fitted)
    assert_scores(bring(fitted, reading=["codes-as-blanks", "fill=median"])[0], 1 - fitted.predict(prepared(NEW)))


class Wrapper:
    def predict_proba(self, table):
        return team.OWN.predict_proba(table).tolist()


@pytest.mark.parametrize(
    "make",
    [
        lambda: chances(team.OWN),
        lambda: (Wrapper(), chances(team.OWN)[1]),
        lambda: logit_of_a_formula("bad ~ np.tanh(income / 2000) + C(job)"),
    ],
    ids=["own transformer", "own class", "formula with a function"],
)
def test_a_model_with_code_works_as_a_black_box_and_says_how_to_keep_it(bring, make):
    model, expected = make()
    workspace, said = bring(model)
    assert NO_PROOFS in said
    assert "--model-function module:name" in said
    assert_scores(workspace, expected)


def test_a_command_keeps_a_model_with_code_by_its_name_only(bring, contest, tmp_path):
    home = bring(team.scorecard())[0].home
    (tmp_path / "model.pkl").write_bytes(pickle.dumps(Wrapper()))
    code, _, said = contest("models", "add", tmp_path / "model.pkl", "--allow-pickle", "--home", home)
    assert code == 2
    assert "--model-function module:name" in said
    contest("models", "add", "--model-function", "tests.models.credit_team:OWN", "--activate", "--home", home)
    assert_scores(open_workspace(home), chances(team.OWN)[1])


def dummies(table):
    return pd.get_dummies(table, columns=["job", "home"])


BOOSTERS = {
    "LightGBM": lambda: lightgbm.LGBMClassifier(n_estimators=20, verbose=-1),
    "XGBoost": lambda: xgboost.XGBClassifier(n_estimators=20, max_depth=4, n_jobs=1),
    "CatBoost": lambda: team.catboost(cat_features=[], prepare=numbers_only, iterations=40).copy(),
}


@pytest.mark.parametrize("library", BOOSTERS)
def test_codes_that_were_blanks_stop_the_import_until_scores_or_a_reading_settle_it(bring, library):
    model = BOOSTERS[library]().fit(dummies(without_codes(X)), TABLE.bad)
    expected = model.predict_proba(dummies(without_codes(NEW)))[:, 0]
    with pytest.raises(InputError, match=r"a blank for each special code.*--reading codes-as-blanks"):
        bring(model)
    workspace, said = bring(model, reading="codes-as-blanks")
    assert PROOFS in said
    assert_scores(workspace, expected, tolerance=2e-6)
    scored = TABLE.assign(pd=model.predict_proba(dummies(without_codes(X)))[:, 1].round(4))
    assert_scores(bring(model, scored, scores="pd")[0], expected, tolerance=2e-6)


@pytest.mark.parametrize("library", BOOSTERS)
def test_a_booster_that_shows_that_it_saw_the_codes_needs_nothing_more(bring, library):
    model = BOOSTERS[library]().fit(dummies(X), TABLE.bad)
    assert_scores(bring(model)[0], model.predict_proba(dummies(NEW))[:, 0], tolerance=2e-6)


def test_a_model_that_never_saw_a_blank_is_not_given_one_on_a_guess(bring):
    model = BOOSTERS["LightGBM"]().fit(dummies(X.fillna({"ratio": X.ratio.median()})), TABLE.bad)
    with pytest.raises(InputError, match="--reading fill=median"):
        bring(model)


def test_a_booster_out_of_an_estimator_that_stopped_early_stops_the_import(bring):
    model = xgboost.XGBClassifier(early_stopping_rounds=10, n_jobs=1)
    model.fit(dummies(X)[:700], TABLE.bad[:700], eval_set=[(dummies(X)[700:], TABLE.bad[700:])], verbose=False)
    booster = model.get_booster()
    with pytest.raises(InputError, match=r"--reading best-round if it was, and with --reading all-rounds"):
        bring(booster)
    with pytest.raises(InputError, match="early stopping"):
        bring(booster, reading="as-is")
    with pytest.raises(InputError, match="Choose from: all-rounds, as-is, best-round"):
        bring(booster, reading="best")
    assert_scores(bring(booster, reading="best-round")[0], model.predict_proba(dummies(NEW))[:, 0], tolerance=2e-6)
    every_round = 1 - booster.predict(xgboost.DMatrix(dummies(NEW)))
    assert_scores(bring(booster, reading="all-rounds")[0], every_round, tolerance=2e-6)


def test_the_number_of_rivals_can_be_set(init, contest, folder):
    assert init("--rivals", 2)[0] == 0
    assert len(WorkspaceFolder(folder).deployment().others.rivals) == 2
    code, _, said = contest("models", "train", "--rivals", 0)
    assert code == 2
    assert "from 1 to 1,000" in said
