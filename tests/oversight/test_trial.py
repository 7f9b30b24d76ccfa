import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression

from contest_core.judging.evidence.control import Refused, pooled
from contest_core.judging.evidence.stability import stability
from contest_core.models import DecisionModel
from contest_core.models.decision import FunctionModel
from contest_core.oversight import asking, trial, validation, validation_words
from contest_core.schema import Field, Schema, Space
from contest_core.workshop.lessons.real_loans import real_results
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import history
from tests.office import Office

SCHEMA = Schema(fields=tuple(Field(name=name, label=name, kind="number") for name in "abcd"))


def loans(seed, count=1500, weight=1.0):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(count, 4))
    return Space(SCHEMA, rows, rng.random(count) < expit(weight * rows.sum(axis=1)))


@dataclass
class Equals:
    model: FunctionModel

    def scores(self, rows):
        return self.model.score(rows)[None]


class StraightLine:
    """A lender whose model is quick to fit."""

    def fit(self, training):
        line = LinearRegression().fit(training.rows, training.repaid)
        return FunctionModel(lambda rows: rows @ line.coef_ + line.intercept_, (0, 1, 2, 3))

    def equals(self, training, size):
        return Equals(self.fit(training))

    def deciding(self, scorer):
        return DecisionModel(scorer, schema=SCHEMA)


def run(space, seed=0):
    rng = np.random.default_rng(seed)
    return trial.run(trial.cross_fitted(StraightLine(), space, rng), rng)


def test_both_grounds_are_found_where_every_field_tells_something():
    made = run(loans(0))
    evidence, correction = made.lines
    assert 0 < made.measured.refusals <= evidence.refusals
    assert evidence.beats_control
    assert correction.beats_control
    assert evidence.difference["low"] > 0.1


def test_nothing_is_found_on_shuffled_outcomes():
    for seed in range(3):
        space = loans(seed, 400)
        shuffled = replace(space, repaid=np.random.default_rng(seed).permutation(space.repaid))
        assert [line.ground for line in run(shuffled, seed).lines if line.beats_control] == []


def draws(seed, gain):
    """Ten draws on the same people. Those who look promising are picked again and again."""
    rng = np.random.default_rng(seed)
    people = np.arange(300)
    promising = rng.random(300) < 0.25
    repaid = rng.random(300) < 0.4 + gain * promising
    return [Refused(people, rng.random(300), repaid, promising & (rng.random(300) < 0.8)) for _ in range(10)]


def test_the_error_rate_holds_though_the_same_people_return_in_every_draw():
    lines = [pooled("ground", draws(seed, 0), 2) for seed in range(150)]
    assert sum(line.beats_control for line in lines) <= 6  # 1.25% are allowed, so 2 are expected
    assert np.mean([line.difference["low"] < 0 < line.difference["high"] for line in lines]) > 0.9


def test_a_gain_that_it_says_it_could_find_is_found_about_four_times_in_five():
    detectable = pooled("ground", draws(0, 0), 2).detectable
    gain = detectable / 0.75  # a quarter of the control is promising too
    found = np.mean([pooled("ground", draws(seed, gain), 2).beats_control for seed in range(60)])
    assert found == pytest.approx(0.8, abs=0.15)


def test_pooled_shares_are_those_of_plain_counting():
    made = draws(1, 0.2)
    line = pooled("ground", made, 2)
    picked = np.concatenate([draw.repaid[draw.picked] for draw in made])
    nearest = np.concatenate([draw.repaid[np.argsort(-draw.scores)[: draw.picked.sum()]] for draw in made])
    assert line.refusals == len(picked)
    assert line.repaid["mean"] == pytest.approx(picked.mean())
    assert line.control["mean"] == pytest.approx(nearest.mean())


def test_no_model_learns_from_a_loan_that_it_judges():
    space = loans(0, 200)
    folds = trial.cross_fitted(StraightLine(), space, np.random.default_rng(0))
    assert sorted(np.concatenate([fold.people for fold in folds])) == list(range(200))
    for fold in folds:
        assert not set(fold.training.rows[:, 0]) & set(fold.judged.rows[:, 0])


def test_a_held_back_field_moves_no_score():
    fold = trial.cross_fitted(StraightLine(), loans(0, 300), np.random.default_rng(0))[0]
    other = fold.judged.rows.copy()
    other[:, :2] = 9
    altered = replace(fold, judged=replace(fold.judged, rows=other))
    held_back = np.array([0, 1])
    assert trial.holding_back(altered, held_back)[0].scores == pytest.approx(
        trial.holding_back(fold, held_back)[0].scores
    )


def test_a_quarter_of_the_records_get_three_entries_of_one_other_file():
    space = loans(0, 2000)
    recorded = trial.with_errors(space, np.arange(4), np.random.default_rng(0))
    wrong = recorded != space.rows
    assert set(wrong.sum(axis=1)) == {0, 3}
    assert wrong.any(axis=1).mean() == pytest.approx(0.25, abs=0.03)
    for row, columns in list(zip(recorded, wrong, strict=True))[:100]:
        assert (space.rows[:, columns] == row[columns]).all(axis=1).any()


def test_a_small_table_says_what_it_could_have_found():
    line = pooled("correction", draws(0, 0), 2)
    assert line.detectable > trial.SOUGHT_GAIN
    assert "too few to rule one out" in validation_words.trial_finding(line)
    assert "would most likely have shown" in validation_words.trial_finding(line)


def test_the_quick_test_of_evidence_agrees_with_an_assessments(home, refused):
    deployment = home.deployment()
    retrained = deployment.others.retrained
    names = deployment.spec.evidence
    rows = home.dataset.rows[refused]
    expected = []
    for row in rows:
        values = {name: deployment.schema.decode(row)[name] for name in names}
        expected.append(retrained.measure(row, values, deployment.others.deciding().decide(row)).overrules)
    assert any(expected)
    assert retrained.would_overturn(rows, names, 0.5).tolist() == expected


def test_held_back_fields_are_ranked_by_plain_counting(home, refused):
    deployment = home.deployment()
    dataset = home.dataset
    ranked = asking.ranked((deployment, dataset.rows[row], dataset.repaid[row]) for row in refused)
    for asked in ranked:
        outcomes = []
        for row in refused:
            offered = {asked.field: dataset.applicant(row).values[asked.field]}
            decision = deployment.others.deciding().decide(dataset.rows[row])
            if deployment.others.retrained.measure(dataset.rows[row], offered, decision).overrules:
                outcomes.append(dataset.repaid[row])
        assert asked.rightly == outcomes.count(True)
        assert asked.wrongly == outcomes.count(False)
    assert [asked.rightly for asked in ranked] == sorted((asked.rightly for asked in ranked), reverse=True)


def test_a_model_is_called_stable_or_unstable_only_where_its_refusals_show_it():
    assert stability(np.r_[np.full(30, 0.9), np.full(70, 0.1)]).kind == "unstable"
    assert stability(np.r_[np.full(2, 0.9), np.full(98, 0.1)]).kind == "stable"
    assert stability(np.r_[np.full(3, 0.9), np.full(9, 0.1)]).kind == "unclear"
    assert stability(np.full(5, 0.9)) is None


def test_the_docs_table_is_what_lesson_3_shows():
    docs = (Path(__file__).parents[2] / "docs" / "benchmarks.md").read_text("utf-8").replace("−", "-")
    results = real_results()
    lines = [line for made in results.trials.values() for line in made.lines] + [vote.line for vote in results.votes]
    for line in lines:
        assert validation_words.gain(line.difference) in docs


def test_the_command_adds_the_trials_lines_and_the_result_is_kept(init, contest, folder, tmp_path, monkeypatch):
    monkeypatch.setattr(trial, "RETRAINED", 2)
    monkeypatch.setattr(trial, "_MOST_ROUNDS", 1)
    (process := tmp_path / "process.toml").write_text("[families.logistic]\nC = 1\n")
    assert init("--process", process, "--evidence", "Grade", "--evidence", "Income", table=history(400))[0] == 0
    history(200, seed=9).to_csv(later := tmp_path / "later.csv", index=False)
    code, output, told = contest("validate", later, "--trial", "--json")
    assert code == 0
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["ground"] for line in lines if line["trial"]] == ["overruling", "correction"]
    assert lines[-1].keys() == lines[1].keys()
    assert "not how common errors are" in told
    assert [asked["field"] for asked in lines[0]["evidence"]] == list(WorkspaceFolder(folder).deployment().asked_for)
    assert lines[0]["evidence"][0]["field"] == "Income"

    assert '"trial": true' not in contest("validate", later, "--json")[1]
    assert validation.latest(Office(folder).first).trial.draws == trial.FOLDS
