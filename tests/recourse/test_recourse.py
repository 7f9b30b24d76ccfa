import io
import json
import subprocess
import sys
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from autograd import grad
from sklearn.linear_model import LogisticRegression

from contest_core.desk import Desk
from contest_core.desk.access import demo
from contest_core.desk.acting import OPERATOR
from contest_core.explainers.counterfactual import Limit
from contest_core.explainers.subject import Subject
from contest_core.journey.choosing import Choosing
from contest_core.models import DecisionModel
from contest_core.oversight import lab
from contest_core.paths import APP_FOLDER
from contest_core.recourse import comparison, conformal, dynamics, learning, measures, rivals, training_study
from contest_core.recourse.advising import OWN, advise, refused, setting_for
from contest_core.recourse.counterfactual_training import contrasts
from contest_core.recourse.generators import COST, GENERATORS, Generator
from contest_core.recourse.region import Region
from contest_core.recourse.search import STRIDE, search
from contest_core.recourse.world import World, toy
from contest_core.schema import Space, read_values
from contest_core.ui.menu import PAGES
from contest_core.workspace.folder import WorkspaceFolder
from tests.pages import Visitor
from tests.support import small_space


@pytest.fixture(scope="module")
def credit(home):
    world = lab.world(Desk.of(home, OPERATOR), on_toy=False)
    return world, setting_for(world, "ensemble", 0)


@pytest.fixture(scope="module")
def line():
    return setting_for(toy(), "logistic", 0)


def region_of(world, setting, rows):
    model = DecisionModel(setting.model)
    return Region.of(setting.model, rows, [world.rooms(Subject(model, setting.split.training, row)) for row in rows])


def agrees_with_finite_differences(function, at, rng):
    for direction in rng.normal(size=(3, *at.shape)):
        slope = (function(at + 1e-6 * direction) - function(at - 1e-6 * direction)) / 2e-6
        assert (grad(function)(at) * direction).sum() == pytest.approx(slope, rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("name", GENERATORS)
def test_each_objectives_gradient_matches_finite_differences(credit, name):
    setting = credit[1]
    rng = np.random.default_rng(0)
    generator = GENERATORS[name]
    start = setting.model.scaled(refused(setting, most=5))
    at = start + rng.normal(scale=0.3, size=start.shape)

    def place(state):
        return state

    if generator.latent:
        at = setting.autoencoder.posterior(start)[0]
        place = setting.autoencoder.decode
    agrees_with_finite_differences(lambda x: generator.objective(setting, place(x), start, np.ones(5)).sum(), at, rng)


def test_counterfactual_training_has_the_right_gradient_and_spares_fixed_fields(credit):
    (_, setting) = credit
    rng = np.random.default_rng(0)
    model = setting.model
    layers = setting.model.networks.layers
    batch = contrasts(model, layers, setting.split.training, [model.schema.column("duration")], rng)
    agrees_with_finite_differences(lambda first: batch.loss([first, *layers[1:]]), layers[0], rng)
    differing = {model.encoder.inputs[at].column for at in np.flatnonzero((batch.real != batch.made).any(axis=0))}
    assert differing == {model.schema.column("duration")}
    assert batch.finished.any()


def test_the_logistic_model_is_scikit_learns_and_its_exact_form_scores_alike():
    space = small_space(np.random.default_rng(0), blanks=True)
    model = learning.trained(learning.untrained(space, range(5), "logistic", 0), space)
    peer = LogisticRegression(C=1 / learning._DECAY).fit(model.scaled(space.rows), space.repaid)
    assert model.score(space.rows) == pytest.approx(peer.predict_proba(model.scaled(space.rows))[:, 1], abs=0.005)
    assert learning.for_the_products_search(model).score(space.rows) == pytest.approx(model.score(space.rows))


def test_wachter_on_a_linear_model_matches_the_closed_form(line):
    rows = refused(line)
    region = region_of(toy(), line, rows := rows[np.abs(rows[:, 0] - rows[:, 1]) < 1.5])
    weights, intercept = (part[0] @ [-1, 1] for part in line.model.networks.layers)
    margin = region.start @ weights + intercept
    length = np.linalg.norm(weights)

    def moved_to(log_odds):
        return region.start + np.outer(log_odds - margin, weights) / length**2

    first = search(line, GENERATORS["wachter"], region)
    assert np.linalg.norm(first.path[-1] - moved_to(0), axis=1).max() <= STRIDE + 0.01
    assert line.model.scaled(advise(toy(), line, "nearest", rows).rows) == pytest.approx(moved_to(0), abs=0.06)
    settled = search(line, Generator(term=lambda *_: 0), region)  # where the loss's slope equals the cost's
    assert settled.path[-1] == pytest.approx(moved_to(np.log(length / COST - 1)), abs=0.01)


def test_conformal_sets_reach_their_coverage(line):
    rng = np.random.default_rng(0)
    data = line.split.test
    covered = []
    of_the_truth = np.where(data.repaid, line.model.score(data.rows), 1 - line.model.score(data.rows))
    for _ in range(600):
        part, rest = np.split(rng.permutation(len(data.rows)), [39])
        least = conformal.least_chance(line.model, Space(data.schema, data.rows[part], data.repaid[part]))
        covered.append(np.mean(of_the_truth[rest] >= least))
    assert np.mean(covered) == pytest.approx(1 - conformal.MISS, abs=0.007)  # exact, as 0.1 * 40 is whole


@pytest.mark.parametrize("name", [*GENERATORS, *OWN])
def test_advice_is_legal_keeps_every_limit_and_is_the_same_alone(credit, name):
    world, setting = credit
    limits = {"checking_status": Limit(locked=True), "duration": Limit(minimum=18), "employment": Limit(maximum="A73")}
    world = replace(world, limits=limits)
    rows = refused(setting, most=12)
    schema = world.data.schema
    found = advise(world, setting, name, rows)
    assert (found.valid == (setting.model.score(found.rows) > 0.5)).all()
    assert found.valid.any()
    for before, after in zip(map(schema.decode, rows), map(schema.decode, found.rows), strict=True):
        assert read_values(schema, after) == after
        assert {field for field in after if after[field] != before[field]} <= set(world.changeable) - {
            "checking_status"
        }
        assert min(18, before["duration"]) <= after["duration"] <= before["duration"]
        assert before["employment"] <= after["employment"] <= max("A73", before["employment"])
        assert after["credit_amount"] <= before["credit_amount"]
        assert after["other_payment_plans"] in (before["other_payment_plans"], "A143")
    assert (advise(world, setting, name, rows[3:4]).rows == found.rows[3]).all()


def test_blanks_stay_blank_and_an_unordered_level_can_change():
    space = small_space(np.random.default_rng(0), blanks=True)
    schema = space.schema.model_copy(
        update={"fields": tuple(f.model_copy(update={"change": "any"}) for f in space.schema.fields)}
    )
    world = World(Space(schema, space.rows, space.rows[:, 3] == 1), schema.names)
    rows = refused(setting := setting_for(world, "network", 0))
    found = advise(world, setting, "wachter", rows)
    assert (np.isnan(found.rows) == np.isnan(rows)).all()
    assert (found.rows[~np.isnan(rows[:, 3]), 3] == 1).all()


def test_a_search_that_does_not_converge_says_so(line):
    rows = refused(line)
    rows = rows[line.model.score(rows) < 0.02]
    short = search(line, GENERATORS["eccco"], region_of(toy(), line, rows), steps=2)
    shut = advise(toy().locking("savings").locking("years"), line, "wachter", rows)
    assert set(short.outcome) == {"out_of_steps"}
    assert set(shut.outcome) == {"stuck"}
    assert not (short.valid | shut.valid).any()


def test_the_measures_against_direct_answers(line, credit):
    space = credit[1].split.training
    model = credit[1].model
    direct = np.sort(space.distance(space.rows[:9, None], space.rows[space.repaid][None], model.columns))[:, :5]
    assert measures.implausibility(credit[1], space.rows[:9]) == pytest.approx(direct.mean(axis=1))
    pair = np.array([[0.0], [1.0]])
    assert measures.discrepancy(pair, pair + 100) == pytest.approx(np.sqrt(1 + np.exp(-1)))
    weights, intercept = (part[0] @ [-1, 1] for part in line.model.networks.layers)
    test = line.split.test
    margin = (
        (line.model.scaled(test.rows) @ weights + intercept) * np.where(test.repaid, 1, -1) / np.linalg.norm(weights)
    )
    assert measures.accuracy(line, 0.25) == np.mean(margin > 0.25)
    assert line.model.score(measures.imagined_repayers(line)).min() > 0.99


def test_a_round_changes_only_those_who_take_advice(line):
    before = line.split.training
    ((after, valid),) = dynamics.rounds_of(toy(), line, "logistic", "wachter", 1)
    moved = (after.split.training.rows != before.rows).any(axis=1)
    assert moved.sum() == round(dynamics.SHARE * (line.model.score(before.rows) <= 0.5).sum())
    assert (after.split.training.repaid == before.repaid | moved).all()
    assert (line.model.score(before.rows[moved]) <= 0.5).all()
    ((still, none),) = dynamics.rounds_of(toy().locking("savings").locking("years"), line, "logistic", "wachter", 1)
    assert valid == 1
    assert none == 0
    assert dynamics.effects(line, still)["model_shift"] == 0


def test_the_commands(contest, request):
    code, out, err = contest("recourse", "compare", "--toy", "--kind", "logistic", "--seeds", 2, "--json")
    lines = {line["generator"]: line for line in map(json.loads, out.splitlines())}
    assert code == 0
    assert list(lines) == [*GENERATORS, "nearest"]
    assert "The claim" in err
    assert min(lines, key=lambda name: lines[name]["cost"]["mean"]) == "nearest"
    runs = [comparison._one_seed(toy(), "logistic", seed) for seed in (0, 1)]
    for name, measure in product(lines, comparison.MEASURES):
        one, other = (run[name][measure] for run in runs)
        mean = (one + other) / 2
        margin = np.tan(0.475 * np.pi) * abs(one - other) / 2  # Student's t for two is Cauchy
        most = 1 if measure in ("validity", "converged") else np.inf
        expected = {"mean": mean, "low": max(0, mean - margin), "high": min(most, mean + margin)}
        assert lines[name][measure] == pytest.approx(expected)
    assert lines["nearest"]["validity"]["mean"] == 1
    request.getfixturevalue("short_lab")  # no figure is checked from here on
    out = contest("recourse", "dynamics", "--toy", "--seeds", 1, "--rounds", 2, "--json")[1]
    assert [len(json.loads(line)["by_round"]) for line in out.splitlines()] == [2] * 5
    for arguments, cause in [
        (["compare", "--toy", "--lock", "savings", "--lock", "Years"], "No field can be changed"),
        (["compare", "--lock", "ages"], "Did you mean 'age'"),
        (["compare", "--range", "duration=30..10", "--seeds", 1], "lowest value allowed is above"),
        (["train", "--fixed", "foreign_worker"], "not shown this field"),
    ]:
        code, _, err = contest("recourse", *arguments)
        assert code == 2
        assert cause in err


def test_a_saved_network_is_contested_like_any_other(contest, folder, monkeypatch, few_rivals, short_lab):
    monkeypatch.setattr(rivals, "RIVALS", 2)
    code, out, _ = contest("recourse", "train", "--seeds", 1, "--save", "--json")
    assert code == 0
    assert [json.loads(line)["fixed"] for line in out.splitlines()] == ["age", "age"]
    saved = WorkspaceFolder(folder).deployment("v1")
    row = int(saved.dataset.split[1][np.flatnonzero(saved.others.test_scores <= 0.5)[0]])
    result = json.loads(contest("assess", "--row", row, "--model", "v1", "--json")[1])
    assert result["failed"] == []
    assert result["multiplicity"]["models"] == 2
    assert not result["multiplicity"]["stand_ins"]
    assert result["counterfactuals"][0]["probability_good"] > 0.5 >= result["decision"]["probability_good"]
    visitor = Visitor()
    Choosing(visitor.journey).choose_row(row)
    Choosing(visitor.journey).choose_model("v1")
    pages = ["dashboard", *(name for name, entry in PAGES.items() if entry.section == "detail")]
    assert not any("could not be worked out" in visitor.open(page).text for page in pages)


def test_the_page_runs_each_study_and_keeps_its_results(folder, short_lab):
    demo.take_role(WorkspaceFolder(folder), "a visitor", "Demo officer 1")
    visitor = Visitor().open("recourse").set("lab seeds", 2).set("compare kind", "logistic")
    assert "Unfaithfulness" in visitor.click("Compare the generators").wait().text
    assert "Shift in the model" in visitor.open("recourse", study="Dynamics").click("Run the rounds").wait().text
    assert "Accuracy under attack" in visitor.open("recourse", study="Training").click("Train both ways").wait().text
    assert "The smallest changes came from “Contest, nearest”" in Visitor().open("recourse").text
    (run,) = lab.runs(Desk.of(WorkspaceFolder(folder), OPERATOR), "compare")
    table = pd.read_csv(io.BytesIO(run.as_csv())).set_index(["method", "measure"])
    costs = [comparison._one_seed(toy(), "logistic", seed)["wachter"]["cost"] for seed in (0, 1)]
    assert table["mean"]["wachter", "cost"] == pytest.approx(np.mean(costs))
    assert set(table["settings"]) == {"A toy with two fields; 2 splits; logistic regression"}
    stored = "".join(path.read_text("utf-8") for path in folder.glob("lab/*.json"))
    assert " " not in stored.replace("Years in the job", "")  # codes, figures and a field's label


def test_a_run_that_was_stored_in_words_reads_the_same(folder):
    figure = {"mean": 0.5, "low": None, "high": None}
    lines = [{"training": name} | dict.fromkeys(training_study.MEASURES, figure) for name in training_study.METHODS]
    words = {"settings": "A toy; 2 splits", "finding": "So it went.", "answer": "It held.", "details": ["Shown."]}
    (folder / "lab").mkdir()
    stored = {"format": 1, "ended": "2026-01-02T12:00:00Z", "lines": lines, **words}
    (folder / "lab/train-20260102-120000-000000.json").write_text(json.dumps(stored))
    demo.take_role(WorkspaceFolder(folder), "a visitor", "Demo officer 1")
    text = Visitor().open("recourse", study="Training").text
    for part in ("Run on 2 January 2026: A toy; 2 splits.", "So it went.", "It held.", "Shown."):
        assert part in text


def test_nothing_of_the_lab_is_imported_before_it_is_opened():
    probe = (
        "import sys, app, contest_core.cli.main; print(list({'autograd', 'contest_core.recourse'} & {*sys.modules}))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True, cwd=APP_FOLDER).strip() == "[]"


@pytest.mark.parametrize(("validity", "warned"), [(0.6, True), (1.0, False)])
def test_a_gain_in_plausibility_that_costs_validity_says_so(monkeypatch, validity, warned):
    plain = dict.fromkeys(training_study.MEASURES, 1.0)
    runs = [{"plain": plain, "counterfactual": plain | {"implausibility": 0.5, "validity": validity}}] * 3
    monkeypatch.setattr(training_study.seeds, "over", lambda *_: runs)
    study = training_study.compare(toy(), "years", 3)
    assert study.held
    assert ("counts only valid advice" in study.details[-1]) == warned
    shortfall = " Only 60% of people got valid advice from counterfactual training."
    assert study.answer.endswith(f"held here.{shortfall * warned}")
