import os
import signal
import subprocess
from collections import Counter

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from contest_core import open_workspace
from contest_core.models import DecisionModel, FunctionModel
from contest_core.models.encoder import one_hot
from contest_core.models.flat import FlatModels
from contest_core.models.process import Process, SettingRange
from contest_core.models.training import holdout_auc, train_panel
from contest_core.workspace import panels
from tests.servers import hurried
from tests.support import SETTINGS, every_record, fitted, small_space


def test_approval_is_strictly_above_the_threshold():
    model = DecisionModel(FunctionModel(lambda rows: rows[:, 0], (0,)), 0.7)
    scores = np.array([[0.6], [0.7], [0.71]])
    assert model.approves(scores).tolist() == [False, False, True]
    assert [model.decide(row).approved for row in scores] == [False, False, True]


@pytest.mark.parametrize("blanks", [False, True])
@pytest.mark.parametrize("family", SETTINGS)
def test_both_fast_paths_score_like_scikit_learn(family, blanks):
    rng = np.random.default_rng(3)
    space = small_space(rng, blanks)
    model, reference = fitted(space, family)
    rows = rng.permutation(every_record(space))[:4000]
    # Values on a split, and the doubles on either side of it, where single precision would round.
    splits = model.flat.cut[model.flat.input == 1] if model.trees else [1.5]
    middles = np.arange(1.05, 2.2, 0.1)
    on = rng.choice([*splits, *middles, *middles.astype(np.float32)], 3000)
    rows[:3000, 1] = np.nextafter(on, on + rng.integers(-1, 2, 3000))
    tolerance = 0 if family in ("tree", "forest") else 1e-12
    assert np.abs(model.score(rows) - reference(rows)).max() <= tolerance
    assert np.abs(model.flat.score(model.encoder.transform(rows))[0] - reference(rows)).max() <= tolerance


def test_joined_models_score_as_they_do_alone():
    space = small_space(np.random.default_rng(0), blanks=True)
    models = [fitted(space, family) for family in ("logistic", "forest", "logistic", "boosting", "tree")]
    scores = FlatModels.join([model.flat for model, _ in models]).score(models[0][0].encoder.transform(space.rows))
    assert np.allclose(scores, [reference(space.rows) for _, reference in models], rtol=0, atol=1e-12)


def test_the_paper_trees_have_the_published_figures(home):
    figures = {}
    for name in ("paper-shallow", "paper-deep"):
        deployment = home.deployment(name)
        approved = deployment.others.test_scores > 0.5
        repaid = deployment.test.repaid
        figures[name] = round((approved == repaid).mean(), 3), round((~approved[repaid]).mean(), 3)
    assert figures == {"paper-shallow": (0.73, 0.071), "paper-deep": (0.68, 0.264)}
    assert (home.deployment("paper-deep").others.test_scores <= 0.5).sum() == 70


def test_standard_ignores_the_fields_that_it_is_not_shown(home, german):
    hidden = [german.schema.column(n) for n in ("personal_status", "foreign_worker", "savings_status", "other_parties")]
    rows = german.rows.copy()
    rows[:, hidden] = rows[::-1, hidden]
    standard = home.deployment().model
    everything = home.deployment("all-fields").model
    assert standard.trees == 100
    assert np.array_equal(standard.score(rows), standard.score(german.rows))
    assert not np.array_equal(everything.score(rows), everything.score(german.rows))


def test_stored_rivals_are_what_their_recipes_train(home):
    deployment = home.deployment()
    rivals = deployment.others.rivals
    record = deployment.others.track_record
    assert len({recipe.settings["random_state"] for recipe in rivals.selection.recipes}) == 200
    assert len(rivals) == 200
    assert min(Counter(rivals.families).values()) > 45
    inputs, test = (rivals.encoder.transform(part.rows) for part in (deployment.space, deployment.test))
    for at in {family: at for at, family in enumerate(rivals.families)}.values():
        scores = rivals.selection.recipes[at].estimator().fit(inputs, deployment.space.repaid).predict_proba(test)[:, 1]
        assert np.abs(record.rivals[at] - scores).max() < 1e-9
        assert record.rival_aucs[at] == pytest.approx(roc_auc_score(deployment.test.repaid, scores))


def test_weak_draws_are_dropped_and_training_repeats():
    space = small_space(np.random.default_rng(1))
    encoder = one_hot(space, range(5))
    process = Process(families={"logistic": {"C": SettingRange(low=0.1, high=10)}, "tree": {"max_depth": 1}})
    first, again = (train_panel(process, process.first("logistic"), encoder, space, 6) for _ in range(2))
    assert first.selection.drawn > 6
    floor = holdout_auc(process.first("logistic"), encoder.transform(space.rows), space.repaid) - 0.03
    assert min(first.selection.holdout_auc) >= floor
    assert np.array_equal(first.scores(space.rows), again.scores(space.rows))


def test_a_killed_first_start_and_two_at_once_leave_nothing_broken(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(panels, "RIVALS", 10)  # as in the command
    workspace = open_workspace(tmp_path_factory.mktemp("undisturbed"))
    command = [*hurried("rivals"), "assess", "--home", tmp_path, "--row=735", "--model=paper-shallow"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as killed:
        assert killed.stderr.read(9).strip() == "Training"
        os.killpg(killed.pid, signal.SIGKILL)
    assert not (tmp_path / "models/paper-shallow/rivals.npz").exists()
    results = [process.communicate() for process in [subprocess.Popen(command, **pipes) for _ in range(2)]]
    assert sum("Training" in errors for _, errors in results) == 1
    assert {output.strip() for output, _ in results} == {str(workspace.assess(735, model="paper-shallow"))}
