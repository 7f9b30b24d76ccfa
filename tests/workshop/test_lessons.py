import numpy as np
import pytest
from scipy import stats

from contest_core.judging.rules import Monotonicity
from contest_core.models import approves
from contest_core.schema import all_hold
from contest_core.ui.menu import LESSONS
from contest_core.workshop.lessons import bounds, nine_of_ten, real_mistakes
from contest_core.workshop.lessons import simulated_lender as world
from contest_core.workshop.lessons.salary_and_dogs import MODELS, Household, WayToApproval
from contest_core.workshop.lessons.tent import Tent
from tests.pages import Visitor


@pytest.fixture(scope="module")
def lender(home):
    lender = world.simulated_lender(home)
    lender.panels.train()
    return lender


def test_the_grid_and_its_known_answer():
    rule = nine_of_ten.GridRule()
    assert rule.coverage.value == 0.1
    assert rule.precision.hits == 9
    assert rule.precision.trials == 10
    assert nine_of_ten.chance_of_at_least(rule.precision, 0.8) == pytest.approx(0.3758096384, abs=1e-12)
    needed = rule.queries_to_certify(0.8)
    chances = [stats.binomtest(n * 9 // 10, n, 0.8, "greater").pvalue for n in (needed - 10, needed)]
    assert chances[0] > 0.05 >= chances[1]
    assert rule.queries_to_certify(0.9) is None


def test_salary_and_dogs_give_the_papers_three_scenarios():
    assert Household("salary").ways == [WayToApproval("feasible", 50, 0)]
    assert Household("dogs", dogs=1).ways == [WayToApproval("contesting", 44, 2)]
    assert Household().ways == [
        WayToApproval("feasible", 50, 0),
        WayToApproval("contesting", 44, 2),
        WayToApproval("mixed", 47, 1),
    ]
    assert [way.adversarial for way in Household().ways] == [False, True, True]
    for model in MODELS:
        for salary, dogs in np.random.default_rng(0).integers([20, 0], [60, 6], (15, 2)):
            for way in Household(model, salary, dogs).ways:
                assert Household(model, way.salary, way.dogs).subject.decision.approved


def test_the_simulated_world_is_what_it_claims(lender):
    rows = world.people(200_000, np.random.default_rng(5))
    assert world.chance_by_record(rows).mean() == pytest.approx(world.chance(rows).mean(), abs=0.002)
    rules = lender.starter_rules
    for reason in (rule for rule in rules if rule.kind == "reason"):
        assert world.chance_by_record(rows[all_hold(reason.conditions, lender.schema, rows)]).min() > 0.5
    for rule in (rule for rule in rules if isinstance(rule, Monotonicity)):
        step = np.eye(rows.shape[1])[lender.schema.column(rule.field)]
        assert (rule.sign * (world.chance(rows + step) - world.chance(rows)) >= 0).all()


def test_the_tally_agrees_with_a_direct_count(lender):
    refusals = real_mistakes.refusals(lender)
    rows = lender.test.rows
    refused = ~approves(lender.model.score(rows), 0.5)
    clean = real_mistakes.tally(refusals, 0, "everything")
    assert clean.base.hits == (world.chance(rows[refused]) > 0.5).sum()
    assert clean.base.trials == refused.sum()
    assert real_mistakes.tally(refusals, 0, "outcome").base.hits == lender.test.repaid[refused].sum()
    votes = approves(lender.others.rivals.scores(rows[refused]), 0.5).sum(axis=0)
    outvoted = stats.binom.sf(votes - 1, len(lender.others.rivals), 0.5) < 0.025
    assert clean.by_ground["multiplicity"].trials == outvoted.sum()
    spoilt = real_mistakes.tally(refusals, 0.3, "everything")
    assert clean.by_ground["correction"].trials == 0 < spoilt.by_ground["correction"].trials


def test_the_bounds_of_theorems_4_and_6_hold(lender):
    bands = bounds.theorem_4(lender)
    assert sum(band.deployed.trials for band in bands) == world.APPLICANTS
    assert all(band.wrong >= band.theta for band in bands)
    assert all(bounds.theorem_6(lender, t, weighted=True).holds for t in np.linspace(0.1, 0.9, 17))
    chance = world.chance_by_record(lender.test.rows)
    assert bounds.theorem_6(lender, 0.5, weighted=True).without == pytest.approx(np.minimum(chance, 1 - chance).mean())


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_reveals_only_after_a_prediction_and_takes_any_setting(shared_models, lender, name):
    visitor = Visitor().open(name)
    assert "Discuss" not in visitor.text
    question = visitor.app.radio[0]
    results = ["Your prediction holds" in visitor.set(question.key, answer).text for answer in question.options]
    assert 0 < sum(results) < len(results)
    texts = {visitor.text}
    for slider in visitor.app.slider:
        for end in (slider.min, slider.max):
            texts.add(visitor.set(slider.key, type(slider.value)(end)).text)
    assert len(texts) > 2
    assert all("Discuss" in text for text in texts)


def test_the_guides_person_is_wrongly_approved_and_has_no_twin():
    """The tent gives 0.4 a score of 0.8, and everybody within 0.1 of it more than 0.6."""
    person = Tent(0.4)
    assert person.decision.approved
    assert person.wrong_for_you
    assert person.continuity.twin is None
    assert [finding.ground for finding in person.verdict.findings] == ["reason"]
