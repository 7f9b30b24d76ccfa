"""The worked examples and counterexamples of "Explainable AI Isn't Enough!"."""

import json
import re

import numpy as np
import pytest

from contest_core.paths import APP_FOLDER
from contest_core.workshop.lessons import reproduction
from contest_core.workshop.lessons.tent import Tent
from tests.pages import Visitor

PAPER_RULE = {
    "kind": "reason",
    "conditions": [{"field": "duration", "above": 31}, {"field": "savings_status", "levels": ["A64", "A65"]}],
}
#: All that the paper prints, in the order of `reproduce`.
APPENDIX_D = [700, 300, 0.73, 0.071, 0.68, 0.264, 16, "credit_amount 1344 to 1382", 0.0137, 0.0614]
APPENDIX_D += ["checking_status in A11, A12 and duration > 31.5", 83, 29, 10]


def test_row_929_has_conflicts_and_no_grounds(workspace):
    result = workspace.assess(929, model="paper-deep")
    first = result["counterfactuals"][0]
    assert not result["decision"]["approved"]
    assert first["changes"] == {"credit_amount": 1382}
    assert round(first["distance"], 4) == 0.0137
    assert first["kind"] == "contesting"
    assert first["proven_nearest"]
    assert {finding["ground"] for finding in result["findings"]} == {"continuity", "monotonicity"}
    assert result["verdict"]["level"] == result["verdict"]["if_proven"] == "somewhere_contestable"
    assert result["multiplicity"]["approve"] == 0
    assert all(advice["changes"].get("credit_amount", 0) < 1344 for advice in result["advice"]["found"])


def test_row_735_gives_the_papers_anchor_and_counts(workspace):
    result = workspace.assess(735, model="paper-shallow", rules=[PAPER_RULE])
    assert result["anchor"]["conditions"] == [
        {"field": "checking_status", "levels": ["A11", "A12"]},
        {"field": "duration", "above": 31.5, "at_most": None},
    ]
    assert result["anchor"]["reason_rules"][0]["training_rows"] == {
        "anchor": 83,
        "rule": 29,
        "rule_repaid": 23,
        "both": 10,
    }
    assert result["verdict"]["level"] == "somewhere_contestable"


def test_counterexample_1():
    world = Tent(0.2)
    assert world.continuity.twin.changes == {"x": 0.26}
    assert world.verdict.level == "somewhere_contestable"
    assert not world.wrong_for_you
    assert world.wrong_nearby


def test_counterexample_2():
    world = Tent(0.6)
    assert world.monotonicity.by_lime
    assert world.slope == pytest.approx(-2)
    assert world.verdict.level == "somewhere_inaccurate"
    assert not world.wrong_for_you
    assert not world.wrong_nearby


def test_counterexample_3():
    world = Tent(0.55)
    assert world.reason.conflict
    assert not world.reason.applies
    assert world.reason.overlap == pytest.approx(0.25, abs=0.001)
    assert world.verdict.level == "somewhere_contestable"
    assert not world.wrong_for_you
    assert world.wrong_nearby


def test_theorems_1_and_3_hold_all_over_the_tent():
    rng = np.random.default_rng(0)
    conflicts = 0
    for x, epsilon, threshold in rng.integers([0, 2, 5], [101, 41, 96], (150, 3)) / 100:
        world = Tent(x, epsilon, threshold)
        assert world.wrong_for_you == ((round(min(2 * x, 2 - 2 * x), 2) > threshold) != (x > threshold))
        if world.reason.conflict or (world.continuity.conflict and not world.twin_truly_differs):
            conflicts += 1
            assert world.wrong_nearby, world
        assert not world.verdict.level.overturns
    assert conflicts > 30


def test_reproduce_prints_the_published_figures_and_fails_on_a_difference(contest, monkeypatch):
    code, out, _ = contest("reproduce", "--json")
    figures = {figure["name"]: figure for figure in map(json.loads, out.splitlines())}
    assert code == 0
    assert {figure["matches"] for figure in figures.values()} == {True}
    assert round(figures["Row 929: LIME weight of the amount"]["ours"], 4) == 0.0614
    assert figures["Anchor and reason rule: overlap"]["ours"] == 10
    assert {figure["source"] for figure in figures.values()} == {"paper", "contest"}
    assert [figure["expected"] for figure in figures.values() if figure["source"] == "paper"] == APPENDIX_D
    monkeypatch.setattr(reproduction, "everything", lambda _: [reproduction.Figure("Depth", "contest", 16, 15)])
    code, out, _ = contest("reproduce")
    assert code == 1
    assert out.split()[-1] == "no"
    assert "paper" not in out


def test_lesson_1_says_whose_each_figure_is(folder):
    text = Visitor().open("lesson-1").set("guess1", "No, that is not enough").text
    assert "Reason rule: training rows The paper 29 29 Reason rule: of those, repaid Contest 23 23" in text
    assert "Nearest counterfactual: row Contest 929" in text


def test_the_guide_says_what_lesson_2_shows():
    guide = (APP_FOLDER / "docs" / "teachers.md").read_text()
    x, conflicts = re.search(r"At x = ([\d.]+\d) .*? only (.*?) conflicts", guide).groups()
    world = Tent(float(x))
    assert world.wrong_for_you
    assert world.continuity.twin is None
    assert [finding.ground for finding in world.verdict.findings] == ["reason"]
    assert conflicts == "the reason rule"
