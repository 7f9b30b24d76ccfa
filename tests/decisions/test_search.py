"""Counterfactuals of the whole decision, against every record of a small world."""

import itertools

import numpy as np
import pytest

from contest_core.explainers.counterfactual.limits import rooms_within
from contest_core.explainers.counterfactual.search import nearest
from contest_core.explainers.subject import Subject
from contest_core.models.compiled import CompiledModel
from contest_core.models.decision import DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.process import mixed_process
from contest_core.models.scorecards.learning import CardRecipe
from contest_core.models.training import fit
from contest_core.schema import Field, Schema, Space
from contest_core.schema.policy import Policy
from tests.support import levels, number

SCHEMA = Schema(
    fields=(
        number("debt", 0, 14),
        number("income", 0, 12, may_be_blank=True),
        number("late", 0, 6, special=({"code": 3, "label": "No record"},)),
        Field(name="job", label="Job", kind="unordered", levels=levels("office", "sales", "none")),
        number("years", 0, 5),
        number("ratio", 0, 14, formula="debt / income", decimals=4, may_be_blank=True),
    )
)
WORLD = np.array(list(itertools.product(range(15), [*range(13), np.nan], range(7), range(3), range(6))), float)
RULES = {
    "ratio > 2": lambda debt, income, late, job, years: _ratio(debt, income) > 2,
    "late >= 2": lambda debt, income, late, job, years: (late >= 2) & (late != 3),
    "job == 'none' and years < 3": lambda debt, income, late, job, years: (job == 2) & (years < 3),
    "debt * years > 40 or blank(income)": lambda debt, income, late, job, years: (debt * years > 40) | np.isnan(income),
}


def _ratio(debt, income):
    return debt / np.where(income == 0, np.nan, income)


def whole(rows):
    return np.column_stack([rows, _ratio(*rows.T[:2])])


def lender(family, rng):
    """A model on some of the fields, under some of the rules, and its approvals worked out by hand."""
    rows = whole(WORLD[rng.integers(len(WORLD), size=600)])
    odds = 1.5 - np.nan_to_num(rows[:, 5], nan=2) + 0.3 * rows[:, 4] - 0.3 * rows[:, 2] + 2 * (rows[:, 2] == 3)
    space = Space(SCHEMA, rows, odds + rng.logistic(size=600) > 0)
    columns = [[2, 3, 4, 5], [0, 1, 2, 4, 5], [0, 1, 4]][rng.integers(3)]
    if family == "card":
        scorer = CardRecipe(SCHEMA, columns, {})(rows, space.repaid)
    else:
        encoder = one_hot(space, columns)
        scorer = CompiledModel(
            SCHEMA, encoder, fit(mixed_process().first(family), encoder.transform(rows), space.repaid)
        )
    chosen = rng.choice(list(RULES), rng.integers(3), replace=False)
    policy = Policy(refuse=[{"name": f"r{at}", "when": when, "reason": "No."} for at, when in enumerate(chosen)])
    approved = scorer.score(whole(WORLD)) > 0.5
    for when in chosen:
        approved &= ~RULES[when](*WORLD.T)
    return DecisionModel(scorer, 0.5, SCHEMA, policy), space, approved


@pytest.mark.parametrize("family", ["card", "forest", "boosting", "logistic"])
@pytest.mark.parametrize("seed", range(5))
def test_each_counterfactual_flips_the_whole_decision_and_no_nearest_one_can_be_beaten(family, seed):
    model, space, approved = lender(family, rng := np.random.default_rng(seed))
    assert (model.approves(whole(WORLD)) == approved).all()
    proven = 0
    divides = 5 in model.scorer.columns or any("ratio" in rule.when for rule in model.policy.refuse)
    for at in rng.integers(len(WORLD), size=15):
        own = WORLD[at]
        most = rng.integers(1, 4)
        subject = Subject(model, space, whole(WORLD[[at]])[0])
        changed = (own != WORLD) & ~(np.isnan(WORLD) & np.isnan(own))
        legal = ~(changed & np.isnan(WORLD)).any(1) & ~(changed[:, 2] & (WORLD[:, 2] == 3)) & (changed.sum(1) <= most)
        legal &= ~(changed[:, 1] & (WORLD[:, 1] == 0) & divides)
        flips = WORLD[legal & (approved != approved[at])]
        search = nearest(subject, rooms_within(subject, {}), most)
        assert len(flips) == 0 or search.outcome != "none_exists"
        proven += search.outcome == "none_exists"
        for found in search.found:
            assert "ratio" not in found.changes
            entered = SCHEMA.encode(SCHEMA.decode(subject.point) | found.changes)[:5]
            assert np.isclose(flips, entered, equal_nan=True).all(1).any()
            if found.proven_nearest:
                assert found.distance == pytest.approx(space.distance(own, flips).min())
                proven += 1
    assert proven >= 13
