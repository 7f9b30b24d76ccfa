import sys

import numpy as np
import pytest
from scipy.stats import binomtest

from contest_core import InputError
from contest_core.explainers import sampling
from contest_core.explainers.anchors import coverage, find_anchor, measure, with_alibi
from contest_core.explainers.anchors.measure import covered_sample
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share, lower_bound
from contest_core.models import DecisionModel
from contest_core.schema import Condition, Space, all_hold
from tests.support import black_box, every_record, fitted, inquire, missing, small_space, uniform_space


def test_nine_in_ten_certify_nothing():
    assert lower_bound(9, 10, error=0.3758096384) == pytest.approx(0.8)
    assert lower_bound(9, 10) < 0.61


@pytest.mark.parametrize("hits", [0, 1, 124, 200])
def test_intervals_equal_scipys(hits):
    assert (Share(hits, 200).low, Share(hits, 200).high) == pytest.approx(tuple(binomtest(hits, 200).proportion_ci()))


def test_a_group_of_one_gets_no_interval():
    assert [str(Share(0, 0)), str(Share(1, 1))] == ["0 of 0 (too few to tell)", "1 of 1 (too few to tell)"]


def test_the_bound_errs_at_its_promised_rate():
    space = uniform_space("a")
    subject = black_box(space, lambda rows: rows[:, 0] >= 95, [3])
    sampler = sampling.Sampler([np.arange(100.0)], joint=False)
    rng = np.random.default_rng(0)
    wrong = np.mean([measure(subject, (), sampler, rng, samples=2000).low > 0.95 for _ in range(2000)])
    assert 0.025 < wrong < 0.065


def test_searching_does_not_certify_rules_that_just_miss():
    """Refusals are scattered like noise, so no rule is really above 94%, however good it looks in a search."""
    space = uniform_space("a", "b", "c", "d")

    def scattered(rows):
        return np.sin(rows @ [12.9898, 78.233, 37.719, 4.581]) * 43758.5453 % 1 < 0.06

    subject = black_box(space, scattered, [50, 50, 50, 51])
    sampler = sampling.local(space, subject.point, sampling.Neighbourhood(radius=2))
    assert not subject.decision.approved
    for seed in range(8):
        anchor = find_anchor(subject, sampler, np.random.default_rng(seed))
        truth = measure(subject, anchor.conditions, sampler, np.random.default_rng(99), samples=100_000)
        assert not anchor.eligible or truth.precision >= 0.95


@pytest.mark.parametrize("sampler", ["local", "population"])
def test_anchors_hold_on_fresh_samples_and_need_every_condition(home, refused, sampler):
    """The search aims at 96.25%, so a condition may stay while the rule is a little above 95% without it."""
    rng = np.random.default_rng(5)
    for row in refused[:10]:
        found = inquire(home, row, options={"sampler": sampler}).explanations
        rule = found.anchor.conditions
        subject = found.subject
        assert found.anchor.eligible
        assert all_hold(rule, subject.schema, subject.point[None])[0]
        fresh = measure(subject, rule, found.sampler(), rng)
        assert fresh.precision > 0.95 - 4 * np.sqrt(0.95 * 0.05 / fresh.samples)
        for at in range(len(rule)):
            assert measure(subject, rule[:at] + rule[at + 1 :], found.sampler(), rng, samples=4000).precision < 0.975
        assert len(found.anchor_steps) == len(rule) + 1


@pytest.mark.parametrize("seed", range(5))
def test_the_known_rule_is_found_with_no_needless_condition(seed):
    space = uniform_space("a", "b", "c")
    subject = black_box(space, lambda rows: ~((rows[:, 0] <= 40) & (rows[:, 1] > 60)), [10, 90, 50])
    anchor = find_anchor(subject, sampling.population(space), np.random.default_rng(seed))
    assert {condition.field for condition in anchor.conditions} == {"a", "b"}
    assert 0.12 < anchor.coverage < 0.18


def test_a_model_that_needs_no_condition_says_so(workspace):
    result = workspace.assess(929, threshold=0.99)
    assert result["anchor"]["conditions"] == []
    assert result["anchor"]["precision"] == 1
    assert result["anchor"]["coverage"] == 1
    assert "No condition was found. 100.0%" in str(result)


@pytest.mark.parametrize("blanks", [False, True])
def test_a_trees_path_is_exact_and_minimal(blanks):
    space = small_space(np.random.default_rng(2), blanks)
    model, reference = fitted(space, "tree")
    records = every_record(space)
    approved = reference(records) > 0.5
    for point in space.rows[:25]:
        subject = Subject(DecisionModel(model), space, point)
        rule = find_anchor(
            subject, sampling.local(space, point, sampling.Neighbourhood()), np.random.default_rng(0)
        ).conditions
        agrees = approved == subject.decision.approved
        assert all_hold(rule, space.schema, point[None])[0]
        assert agrees[all_hold(rule, space.schema, records)].all()
        assert not any(
            agrees[all_hold(rule[:at] + rule[at + 1 :], space.schema, records)].all() for at in range(len(rule))
        )


@pytest.mark.parametrize("joint", [False, True])
def test_anchors_cover_a_record_with_blanks(joint):
    space = small_space(np.random.default_rng(4), blanks=True)
    model, _ = fitted(space, "forest")
    for point in space.rows[np.isnan(space.rows).any(axis=1)][:8]:
        subject = Subject(DecisionModel(model), space, point)
        sampler = sampling.population(space) if joint else sampling.local(space, point, sampling.Neighbourhood())
        anchor = find_anchor(subject, sampler, np.random.default_rng(0))
        assert anchor.eligible
        assert all_hold(anchor.conditions, space.schema, point[None])[0]


def test_the_population_sampler_replaces_only_what_breaks_the_rule():
    twins = np.repeat(np.arange(100.0), 2).reshape(-1, 2)
    space = Space(uniform_space("a", "b").schema, twins, np.ones(100, bool))
    rule = [Condition(field="a", at_most=29)]
    a, b = covered_sample(
        black_box(space, np.sum, [0, 0]), rule, sampling.population(space), 5000, np.random.default_rng(0)
    ).T
    assert (a[b <= 29] == b[b <= 29]).all()
    assert set(a[b > 29]) == set(range(30))
    assert coverage([*rule, Condition(field="b", at_most=49)], space.schema, sampling.population(space)) == 0.3


def test_the_neighbourhood_is_bounded_legal_and_independent(home):
    found = inquire(home, 929).explanations
    rows = found.nearby().draw(40_000, np.random.default_rng(0))
    own = found.subject.point
    space = found.subject.space
    assert (rows == rows.round()).all()
    assert rows[:, 4].min() == 100
    assert rows[:, 4].max() == np.floor(1344 + space.rows[:, 4].std() / 2)
    assert np.bincount(rows[:, 6].astype(int)) / 40_000 == pytest.approx([0, 0.2, 0.6, 0.2], abs=0.01)
    assert np.mean(rows[:, 3] != own[3]) == pytest.approx(0.2 * np.mean(space.rows[:, 3] != own[3]), abs=0.01)
    assert np.abs(np.corrcoef(rows.T) - np.eye(20)).max() < 0.03


@pytest.mark.skipif(sys.version_info >= (3, 13), reason="alibi has no release for Python 3.13")
def test_the_real_alibi_engine_is_certified_afresh(home):
    if not with_alibi.is_installed():
        missing("alibi")
    options = {"anchors": "alibi", "sampler": "population"}
    first, again = (inquire(home, 735, "paper-shallow", options).explanations for _ in range(2))
    anchor = first.anchor
    subject = first.subject
    assert anchor == again.anchor
    assert anchor.engine == "alibi"
    assert anchor.agreement.samples == 20_000
    assert {"checking_status", "duration"} <= {condition.field for condition in anchor.conditions}
    assert all_hold(anchor.conditions, subject.schema, subject.point[None])[0]
    fresh = measure(subject, anchor.conditions, first.sampler(), np.random.default_rng(1))
    assert anchor.agreement.precision == pytest.approx(fresh.precision, abs=0.02)


def test_without_alibi_its_option_says_how_to_get_it(workspace, monkeypatch):
    monkeypatch.setattr(with_alibi, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install alibi"):
        workspace.assess(929, anchors="alibi")
