"""Contest scores and decides as the lender's own library does, or says that it cannot."""

import io
import json
import re
import zipfile
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from scipy.special import logit
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, TunedThresholdClassifierCV
from sklearn.preprocessing import LabelEncoder
from sklearn.svm import SVC
from skops import io as skops

from contest_core import open_workspace
from contest_core.desk.models import imported_models
from contest_core.models import CompiledModel
from contest_core.models.parity import compare
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.panels import Panels
from tests.lender import NUMBERS, history
from tests.models.zoo import GOOD, KINDS, NEW, TABLE, categories, dummies, pipeline, plain, saved, to_onnx

pytestmark = [pytest.mark.usefixtures("few_rivals"), pytest.mark.filterwarnings("ignore")]
MANUAL = (Path(__file__).parents[2] / "docs" / "own-data.md").read_text()
BLANK_JOBS = TABLE.assign(
    Job=TABLE.Job.replace({"None": "Sales", "NA": "Other", "Café": "Manager"}).mask(TABLE.Age < 28)
)
PADDED = TABLE.assign(Job=TABLE.Job.str.ljust(8), Grade=TABLE.Grade.str.rjust(8))


@pytest.fixture(autouse=True)
def _no_rivals(monkeypatch):
    monkeypatch.setattr(Panels, "train", lambda *_: None)
    monkeypatch.setattr(imported_models, "_on_the_rivals", lambda _: [])


@pytest.fixture
def bring(init, tmp_path):
    """`contest init` with a model file. Gives the exit code and what was said."""

    def run(content, *options, table=TABLE, scores=None):
        (tmp_path / "model").write_bytes(content)
        if scores is not None:
            table = table.assign(Score=scores)
            options = (*options, "--scores", "Score")
        return init("--model-file", tmp_path / "model", *options, table=table)[::2]

    return run


def scored(folder, table):
    return open_workspace(folder).score(table.drop(columns="Outcome", errors="ignore"))


@pytest.mark.parametrize("kind", KINDS)
def test_the_manual_says_what_each_kind_of_model_gets(init, folder, tmp_path, recwarn, kind):
    model, expected = KINDS[kind]()
    if isinstance(model, bytes):
        (tmp_path / "model").write_bytes(model)
        model = tmp_path / "model"
    init("--no-model")
    open_workspace(folder).add_model(model)
    gap = np.abs(scored(folder, NEW).probability_good - expected).max()
    deployment = WorkspaceFolder(folder).deployment()
    assert gap < 2e-6
    scores = "exact" if gap < 1e-12 else "to single precision"
    proven = "yes" if isinstance(deployment.model, CompiledModel) else "no"
    assert any("can prove" in str(warning.message) for warning in recwarn) == (proven == "yes")
    rivals = {"recipe": "its own", "stand_ins": "stand-ins"}[deployment.spec.rivals]
    row = f"| {kind} | {scores} | {proven} | {rivals} |"
    assert row in MANUAL.splitlines(), row


def test_the_manual_lists_no_other_kind():
    table = MANUAL[MANUAL.index("| Your model |") :].partition("\n\n")[0]
    assert [line.split(" | ")[0][2:] for line in table.splitlines()[2:]] == list(KINDS)


def reread(table, **options):
    return pd.read_csv(io.StringIO(table.to_csv(index=False)), **options)


def boosted(frame, **settings):
    model = xgboost.XGBClassifier(n_estimators=15, max_depth=4, n_jobs=1, **settings).fit(frame, GOOD)
    return saved(model), model.predict_proba(frame)[:, 1]


def coded(table, code):
    return plain(table).assign(Job=code(table.Job), Grade=code(table.Grade))


def cat_codes(column):
    return column.astype("category").cat.codes


def stopped_early(only_the_best):
    whole = xgboost.DMatrix(dummies(TABLE), GOOD)
    old = whole.slice(range(400))
    held = whole.slice(range(400, 500))
    settings = {"objective": "binary:logistic", "nthread": 1}
    booster = xgboost.train(settings, old, 99, evals=[(held, "held")], early_stopping_rounds=3, verbose_eval=False)
    return saved(booster), booster.predict(whole, iteration_range=(0, only_the_best * (booster.best_iteration + 1)))


def estimator_stopped_early():
    frame = dummies(TABLE)
    model = xgboost.XGBClassifier(early_stopping_rounds=3, n_jobs=1)
    model.fit(frame[:400], GOOD[:400], eval_set=[(frame[400:], GOOD[400:])], verbose=False)
    return saved(model), model.predict_proba(frame)[:, 1]


def piped(frame, onnx=False):
    model = pipeline(LogisticRegression(), indicator=False).fit(plain(frame), GOOD)
    content = to_onnx(model, plain(frame)) if onnx else skops.dumps(model)
    return content, model.predict_proba(frame)[:, 1]


def light(frame):
    model = lightgbm.LGBMClassifier(n_estimators=15, min_data_per_group=5, verbose=-1).fit(frame, GOOD)
    return model.booster_.model_to_string().encode(), model.predict_proba(frame)[:, 1]


def filled_with_the_median():
    frame = TABLE[NUMBERS].fillna(TABLE[NUMBERS].median())
    model = LogisticRegression().fit(frame, GOOD)
    return skops.dumps(model), model.predict_proba(frame)[:, 1]


#: The table, and a model whose file tells how it was given that table.
TOLD = {
    "padding into a pipeline": (PADDED, lambda: piped(PADDED)),
    "padding into ONNX": (PADDED, lambda: piped(PADDED, onnx=True)),
    "padding into LightGBM": (PADDED, lambda: light(categories(PADDED))),
    "padding into dummies": (PADDED, lambda: boosted(dummies(PADDED))),
    "padding that the lender stripped": (PADDED, lambda: piped(TABLE)),
    "capitals": (TABLE, lambda: piped(TABLE.assign(Job=TABLE.Job.str.upper()))),
    "None read as a blank": (TABLE, lambda: piped(reread(TABLE))),
    "None as a blank into LightGBM": (TABLE, lambda: light(categories(reread(TABLE)))),
    "None as a blank into XGBoost": (TABLE, lambda: boosted(categories(reread(TABLE)), enable_categorical=True)),
    "None as a blank into dummies": (TABLE, lambda: boosted(pd.get_dummies(plain(reread(TABLE)), dummy_na=True))),
    "digits as text": (TABLE, lambda: piped(TABLE.astype({"Sex": str}))),
    "blank text into ONNX": (BLANK_JOBS, lambda: piped(BLANK_JOBS, onnx=True)),
    "blanks as None": (BLANK_JOBS, lambda: piped(BLANK_JOBS.replace({"Job": {np.nan: None}}))),
    "blanks as a word": (BLANK_JOBS, lambda: piped(BLANK_JOBS.fillna({"Job": "Missing"}))),
    "an estimator stopped early": (TABLE, estimator_stopped_early),
}
#: The same where only scores can tell, and the cause that is named without them.
UNTOLD = {
    "missing=0": (TABLE, lambda: boosted(dummies(TABLE), missing=0), "missing=0"),
    "cat.codes": (BLANK_JOBS, lambda: boosted(coded(BLANK_JOBS, cat_codes)), "Job, Grade as numbers"),
    "cat.codes of None": (TABLE, lambda: boosted(coded(reread(TABLE), cat_codes)), "Job, Grade as numbers"),
    "factorize": (BLANK_JOBS, lambda: boosted(coded(BLANK_JOBS, lambda c: c.factorize()[0])), "as numbers"),
    "LabelEncoder": (BLANK_JOBS, lambda: light(coded(BLANK_JOBS, LabelEncoder().fit_transform)), "as numbers"),
    "codes and missing=0": (TABLE, lambda: boosted(coded(TABLE, lambda c: c.factorize()[0]), missing=0), "as numbers"),
    "all rounds": (TABLE, lambda: stopped_early(False), "early stopping"),
    "the best round": (TABLE, lambda: stopped_early(True), "early stopping"),
    "the median for a blank": (TABLE, filled_with_the_median, "NaN"),
}


@pytest.mark.parametrize("case", TOLD)
def test_what_the_file_tells_needs_no_scores(bring, folder, case):
    table = TOLD[case][0]
    content, expected = TOLD[case][1]()
    code, said = bring(content, table=table)
    assert code == 0, said
    assert scored(folder, table).probability_good.to_numpy() == pytest.approx(expected, abs=2e-6)
    assert "renamed" not in said
    assert "marked unchecked" in said
    assert not WorkspaceFolder(folder).deployment().spec.checked


@pytest.mark.parametrize("case", UNTOLD)
def test_what_the_file_leaves_open_stops_the_import_and_scores_settle_it(bring, folder, case):
    table, make, cause = UNTOLD[case]
    content, expected = make()
    code, said = bring(content, table=table)
    assert code == 2
    assert cause in said
    code, said = bring(content, table=table, scores=(1 - expected).round(4))
    assert code == 0, said
    assert "as the chance of default" in said, said
    assert scored(folder, table).probability_good.to_numpy() == pytest.approx(expected, abs=2e-6)
    assert WorkspaceFolder(folder).deployment().spec.checked


def test_a_function_gets_the_tables_own_spelling(init, folder):
    table = TABLE.assign(Job=PADDED.Job)
    init("--no-model", table=table)
    model = pipeline(LogisticRegression()).fit(table, GOOD)
    workspace = open_workspace(folder)
    workspace.add_model(lambda frame: model.predict_proba(frame))
    assert workspace.score(TABLE).probability_good.to_numpy() == pytest.approx(model.predict_proba(table)[:, 1])


def test_spellings_that_only_the_model_tells_apart_are_named(bring):
    table = TABLE.assign(Job=TABLE.Job.mask((TABLE.Job == "Office") & (TABLE.Age < 30), "office"))
    for content, scores in (piped(table), boosted(dummies(table))):
        for given in (None, scores):
            code, said = bring(content, table=table, scores=given)
            assert code == 2
            assert "tells 'Office' from 'office'" in said


def test_renamed_levels_are_named(bring):
    assert "table lacks: 'Clerk'" in bring(piped(TABLE.replace("Office", "Clerk"))[0])[1]
    assert "no field has: 'h', 'l', 'm'" in bring(piped(TABLE.assign(Grade=TABLE.Grade.str[0]))[0])[1]


def test_a_model_that_misses_the_scores_is_refused_with_the_worst_rows(bring, folder):
    content, scores = piped(TABLE)
    scores[[7, 300]] += np.where(scores[[7, 300]] < 0.5, 1, -1) * [0.002, 0.3]
    code, said = bring(content, scores=scores.round(3))
    assert code == 2
    assert "2 of 500 rows" in said
    assert re.findall(r"Application (\d+)", said) == [str(TABLE["Customer no"][row]) for row in (300, 7)]
    assert not WorkspaceFolder(folder).versions


def test_scores_are_checked_beside_a_holdout(bring, tmp_path):
    history(200, seed=2).to_csv(holdout := tmp_path / "holdout.csv", index=False)
    content, scores = piped(TABLE)
    assert "in all 500 rows" in bring(content, "--holdout", holdout, scores=scores)[1]


def test_scores_that_init_did_not_know_are_found_or_asked_for(init, contest, folder, tmp_path):
    content, scores = piped(TABLE)
    (file := tmp_path / "model").write_bytes(content)
    init("--no-model", "--drop", "Score", table=TABLE.assign(Score=scores))
    said = contest("models", "add", file, "--scores", "score")[2]
    assert "Score was left out" in said
    assert "name that column with --scores COLUMN" in said
    assert "Unknown column 'PD'" in contest("models", "add", file, "--scores", "PD")[2]
    init("--no-model", table=TABLE.assign(Score=scores))
    assert open_workspace(folder).add_model(file, scores="Score") == "v1"
    assert contest("models", "add", file)[0] == 0
    assert (
        "Score"
        not in WorkspaceFolder(folder).described.schema.names + WorkspaceFolder(folder).deployment().schema.names
    )
    listed = map(json.loads, contest("models", "list", "--json")[1].splitlines())
    assert [version["checked"] for version in listed] == [True, True]  # a column of that name is checked unasked


OURS = np.random.default_rng(0).beta(5, 1, 300)


@pytest.mark.parametrize(
    ("recorded", "meaning"),
    [
        (OURS.astype(np.float32).astype(float), "the chance of repayment"),
        (np.where(OURS > 0.9, np.nan, OURS.round(2)), "the chance of repayment"),
        (np.array([float(f"{value:.3g}") for value in 1 - OURS]), "the chance of default"),
        ((100 - 100 * OURS).round(), "the chance of default in percent"),
        (logit(OURS).round(3), "the log-odds of repayment"),
    ],
)
def test_scores_are_read_on_their_scale_and_to_their_rounding(recorded, meaning):
    parity = compare(OURS, recorded)
    assert parity.meaning == meaning
    assert parity.differing == []
    assert compare(OURS - 0.02 * (np.arange(300) == (row := int(OURS.argmin()))), recorded).differing == [row]


def test_decisions_and_points_do_not_pass_for_scores():
    assert all(len(compare(OURS, other).differing) > 290 for other in (OURS.round(), (300 + 500 * OURS).round()))


def votes():
    """Its scores are tenths, so many lie on the threshold."""
    return pipeline(RandomForestClassifier(10, random_state=0))


@pytest.mark.parametrize(
    ("model", "good"),
    [
        (FixedThresholdClassifier(votes(), threshold=0.7), 1),
        (FixedThresholdClassifier(votes(), threshold=0.2), 0),
        (FixedThresholdClassifier(votes(), threshold=0.9), 0),
        (FixedThresholdClassifier(votes(), threshold=0.3, pos_label=0), 1),
        (FixedThresholdClassifier(votes()), 1),
        (GridSearchCV(FixedThresholdClassifier(votes()), {"threshold": [0.6]}, cv=2), 1),
        (pipeline(FixedThresholdClassifier(LogisticRegression(), threshold=1, response_method="decision_function")), 0),
        (TunedThresholdClassifierCV(votes(), cv=2, thresholds=11), 0),
    ],
)
def test_a_models_own_threshold_decides(bring, folder, model, good):
    model.fit(plain(TABLE), GOOD if good else 1 - GOOD)
    code, said = bring(skops.dumps(model), "--model-good", good)
    assert code == 0, said
    assert scored(folder, NEW).approved.tolist() == (model.predict(plain(NEW)) == good).tolist()


def test_a_threshold_that_cannot_be_followed_is_refused(bring):
    content = skops.dumps(FixedThresholdClassifier(votes(), threshold=0.2).fit(plain(TABLE), 1 - GOOD))
    assert "repayment above 0.8" in bring(content, "--model-good", 0, "--threshold", 0.2)[1]
    assert bring(content, "--model-good", 0, "--threshold", 0.8)[0] == 0
    margins = FixedThresholdClassifier(SVC(probability=True), threshold=0.8, response_method="decision_function")
    assert "no threshold on its chance" in bring(skops.dumps(pipeline(margins).fit(plain(TABLE), GOOD)))[1]


def test_a_file_from_another_release_names_it(bring):
    def as_of_an_older_release(*changes):
        with zipfile.ZipFile(io.BytesIO(piped(TABLE)[0])) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
            for name in old.namelist():
                part = old.read(name)
                if name == "schema.json":
                    for pattern, text in changes:
                        part = re.sub(pattern, text, part)
                new.writestr(name, part)
        return bring(content.getvalue())

    release = rb"(?s)(_sklearn_version.{1,400}?)\d+\.\d+\.\w+", rb"\g<1>1.5.2"
    code, said = as_of_an_older_release(release, (b'"StandardScaler"', b'"_SinceRemoved"'))
    assert code == 2
    assert "scikit-learn 1.5" in said
    assert "holds code" not in said
    code, said = as_of_an_older_release(release)
    assert code == 0
    assert "scikit-learn 1.5" in said
    assert "scikit-learn" not in as_of_an_older_release()[1]
