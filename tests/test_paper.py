"""The worked examples and counterexamples of "Explainable AI Isn't Enough!"."""

import numpy as np
import pytest

from contest_core.explainers.sampling import Neighbourhood
from contest_core.rules import Continuity, Monotonicity, ReasonRule
from contest_core.schema import Condition, Schema, Space
from contest_core.services.explanations import Explanations
from contest_core.services.request import Options
from contest_core.verdict import Verdict
from contest_core.verdict.conflicts import conflict_finding
from tests.support import black_box, number

PAPER_RULE = {
    "kind": "reason",
    "conditions": [{"field": "duration", "above": 31}, {"field": "savings_status", "levels": ["A64", "A65"]}],
}


def test_row_929_has_conflicts_and_no_grounds(workspace):
    result = workspace.assess(929, model="paper-deep")
    first = result["counterfactuals"][0]
    assert not result["decision"]["approved"]
    assert (first["changes"], round(first["distance"], 4)) == ({"credit_amount": 1382}, 0.0137)
    assert (first["kind"], first["proven_nearest"]) == ("contesting", True)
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


def tent_world(x, decimals):
    """The truth is p(x) = x, the model is a tent, and the neighbourhood reaches 0.1."""
    rows = np.linspace(0, 1, 1001)[:, None]
    space = Space(Schema(fields=(number("x", 0, 1, decimals=decimals),)), rows, rows[:, 0] > 0.5)
    subject = black_box(space, lambda r: np.where(r[:, 0] < 0.5, 2 * r[:, 0], 2 - 2 * r[:, 0]), [x])
    assert subject.decision.approved == (x > 0.5), "the decision itself is right"
    return Explanations(subject, Options(neighbourhood=Neighbourhood(radius=0.1 / space.scale[0])))


def level(world, check):
    finding = conflict_finding(world.subject.schema, world.subject, check)
    return Verdict(approved=world.subject.decision.approved, findings=(finding,)).if_proven


def test_counterexample_1():
    world = tent_world(0.2, decimals=2)
    check = world.conflict(Continuity(epsilon=world.options.neighbourhood.radius))
    assert check.twin.changes == {"x": 0.26}
    assert level(world, check) == "somewhere_contestable"


def test_counterexample_2():
    world = tent_world(0.6, decimals=4)
    check = world.conflict(Monotonicity(field="x", more="never_hurts"))
    assert check.by_lime
    assert check.weight.weight / world.subject.space.scale[0] == pytest.approx(-2)
    assert level(world, check) == "somewhere_inaccurate"


def test_counterexample_3():
    world = tent_world(0.55, decimals=4)
    check = world.conflict(ReasonRule(conditions=(Condition(field="x", at_most=0.4999),), decision="reject"))
    assert (world.anchor.agreement.precision, check.applies) == (1, False)
    assert check.overlap == pytest.approx(0.25, abs=0.001)
    assert level(world, check) == "somewhere_contestable"
