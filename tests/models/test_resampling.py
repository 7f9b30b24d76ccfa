"""A recipe without randomness gets rivals that differ."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from contest_core import open_workspace
from contest_core.journey.choosing import Choosing
from contest_core.models.joining import on_shared_inputs, shared_encoder
from contest_core.models.resampling import resample
from contest_core.store.models import load, save
from contest_core.workspace.folder import WorkspaceFolder
from tests.models.zoo import GOOD, TABLE, pipeline, plain
from tests.pages import Visitor
from tests.support import SETTINGS, every_record, fitted, small_space

pytestmark = [pytest.mark.usefixtures("few_rivals"), pytest.mark.filterwarnings("ignore")]


@pytest.mark.parametrize(
    ("steps", "resampled"),
    [
        ([SelectKBest(k=8), LogisticRegression()], True),
        ([DecisionTreeClassifier(max_depth=3)], True),
        ([GradientBoostingClassifier(n_estimators=10)], True),
        ([KNeighborsClassifier(25)], True),
        ([RandomForestClassifier(10, max_depth=3)], False),
    ],
    ids=["logistic", "tree", "boosting", "black box", "forest"],
)
def test_a_rival_is_the_recipe_on_its_own_rows(init, contest, folder, steps, resampled):
    init("--no-model")
    open_workspace(folder).add_model(model := pipeline(*steps).fit(plain(TABLE), GOOD))
    assert json.loads(contest("models", "list", "--json")[1])["resampled"] == resampled
    deployment = WorkspaceFolder(folder).deployment()
    rivals = deployment.others.rivals
    train = deployment.dataset.split[0]
    scores = rivals.scores(deployment.dataset.rows)
    seed = rivals.selection.recipes[2].settings["random_state"]
    assert len(np.unique(scores, axis=0)) == len(rivals)
    rows = train[np.sort(np.random.default_rng(seed).integers(len(train), size=len(train)))] if resampled else train
    again = clone(model)
    again[-1].random_state = seed
    assert scores[2] == pytest.approx(again.fit(plain(TABLE).iloc[rows], GOOD[rows]).predict_proba(TABLE)[:, 1])


def test_a_declared_recipe_is_resampled_and_stored_rivals_stay(init, contest, folder, tmp_path):
    (process := tmp_path / "process.toml").write_text("[families.logistic]\nC = 1\n")
    assert init("--process", process)[0] == 0
    deployment = WorkspaceFolder(folder).deployment()
    scores = deployment.others.track_record.rivals
    assert deployment.others.rivals.selection.resampled
    assert len(np.unique(scores, axis=0)) == 4
    Choosing((visitor := Visitor()).journey).choose_row(int(deployment.dataset.split[1][0]))
    assert "each from a slightly different mix of those loans" in visitor.open("opinions").text
    assert "its own resample of the training rows" in visitor.text
    stored = load(path := deployment.folder / "rivals.npz")
    del stored.header["selection"]["resampled"]  # as earlier releases wrote it
    save(path, stored)
    assert not json.loads(contest("models", "list", "--json")[1])["resampled"]
    assert np.array_equal(WorkspaceFolder(folder).deployment().others.track_record.rivals, scores)


def test_a_resample_loses_no_rare_level_blank_or_outcome():
    space = small_space(np.random.default_rng(0))
    rows = space.rows.copy()
    rows[:, 3] = np.arange(300) == 7
    rows[9, 0] = np.nan
    space = replace(space, rows=rows, repaid=np.arange(300) != 11)
    assert all({7, 9, 11} <= set(resample(space, seed, np.arange(200))) for seed in range(20))


@pytest.mark.parametrize("family", SETTINGS)
def test_shared_inputs_change_no_score(family):
    space = small_space(np.random.default_rng(1), blanks=True)
    (model, reference) = fitted(space, family)
    records = every_record(space)
    inputs = shared_encoder(space.schema, trees=bool(model.trees)).transform(records)
    assert on_shared_inputs(model).score(inputs)[0] == pytest.approx(reference(records), abs=1e-9)
