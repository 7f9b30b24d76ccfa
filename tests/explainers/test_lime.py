import itertools
import math

import numpy as np
import pytest
from lime.lime_base import LimeBase
from sklearn.linear_model import LinearRegression

from contest_core.explainers import lime
from contest_core.explainers.curve import Curve
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.explainers.reasons import effects_of
from contest_core.explainers.sampling import Neighbourhood, local
from contest_core.judging.grounds import monotonicity
from contest_core.judging.grounds.reversals import find_reversal
from contest_core.judging.rules import Monotonicity
from contest_core.schema import Schema, Space
from tests.support import black_box, number, uniform_space

SPACE = uniform_space("a", "b", "c")


def explain(function, seed=0, **options):
    return lime.explain(
        black_box(SPACE, function, [50, 50, 50]), Neighbourhood(), np.random.default_rng(seed), **options
    )


def test_a_linear_model_gives_its_slopes():
    surrogate = explain(lambda rows: 0.5 + 0.004 * rows[:, 0] - 0.003 * rows[:, 1])
    assert [w.weight for w in surrogate.weights.values()] == pytest.approx([0.004, -0.003, 0] * SPACE.scale)
    assert [w.stable for w in surrogate.weights.values()] == [True, True, False]
    assert surrogate.fit == pytest.approx(1)


def test_weights_and_fit_are_those_of_the_lime_package_on_the_same_samples():
    def score(rows):
        return 0.3 + 0.2 * (rows[:, 0] > 55) + rows[:, 1] * rows[:, 2] / 3e4

    subject = black_box(SPACE, score, [50, 50, 50])
    rows = local(SPACE, subject.point, Neighbourhood()).draw(lime.SAMPLES, np.random.default_rng(0))
    _, weights, fit, _ = LimeBase(kernel_fn=np.ones_like).explain_instance_with_data(
        (rows - 50) / SPACE.scale,
        score(rows)[:, None],
        distances=np.zeros(len(rows)),
        label=0,
        num_features=3,
        feature_selection="none",
        model_regressor=LinearRegression(),
    )
    ours = explain(score)
    assert [w.weight for w in ours.weights.values()] == pytest.approx([weight for _, weight in sorted(weights)])
    assert ours.fit == pytest.approx(fit)
    assert 0.1 < fit < 0.99


def test_intervals_cover_the_true_weight():
    values = np.arange(36, 65)  # all whole numbers within half a standard deviation of 50
    truth = np.polyfit(values, values > 58, 1)[0] * SPACE.scale[0]
    fits = [explain(lambda rows: rows[:, 0] > 58, seed, check_stability=False).weights["a"] for seed in range(200)]
    assert 0.9 <= np.mean([weight.low <= truth <= weight.high for weight in fits]) <= 0.99


def test_a_sign_that_depends_on_the_neighbourhoods_size_is_marked():
    weight = explain(lambda rows: 0.5 + 0.3 * np.sin((rows[:, 0] - 50) / 5)).weights["a"]
    assert weight.low > 0
    assert not weight.stable


def test_a_badly_fitting_surrogate_claims_no_conflict():
    subject = black_box(SPACE, lambda rows: 0.2 + 0.0012 * rows[:, 0] + 0.1 * (rows[:, 1] % 2), [50, 50, 50])
    found = Explanations(subject, Options())
    check = monotonicity.check(found, Monotonicity(field="a", more="never_helps"))
    assert found.surrogate.fit < 0.1
    assert check.wrong_sign
    assert not check.conflict


@pytest.mark.parametrize("sign", [1, -1])
def test_reversals_against_all_pairs(sign):
    rng = np.random.default_rng(0)
    seen = set()
    for _ in range(200):
        scores = 0.5 + rng.normal(0, 0.05) + np.cumsum(rng.normal(0, 0.02, 8))
        found = find_reversal(Curve("a", np.arange(8.0), scores, np.ones(8, bool)), sign, 0.5)
        pairs = list(itertools.combinations(scores[::sign], 2))
        flips = [worse - better for worse, better in pairs if worse > 0.5 >= better]
        large = [worse - better for worse, better in pairs if worse - better >= 0.05]
        if flips or large:
            assert found.size == max(flips or large)
            assert found.flips == bool(flips)
        else:
            assert found is None
        seen.add(found and found.flips)
    assert seen == {None, True, False}


def test_main_reasons_are_shapley_values():
    def score(rows):
        return rows[:, 0] * rows[:, 1] / 2e4 + (rows[:, 2] > 30) * 0.2

    subject = black_box(SPACE, score, [90, 70, 10])

    def worth(known):
        return score(np.where([at in known for at in range(3)], subject.point, SPACE.rows)).mean()

    orders = list(itertools.permutations(range(3)))
    exact = [
        sum(worth(o[: o.index(at) + 1]) - worth(o[: o.index(at)]) for o in orders) / math.factorial(3)
        for at in range(3)
    ]
    reasons = effects_of(subject, np.random.default_rng(0))
    assert [r.effect for r in sorted(reasons.effects, key=lambda r: r.field)] == pytest.approx(exact, abs=0.01)
    assert reasons.average + sum(r.effect for r in reasons.effects) == pytest.approx(subject.decision.probability_good)


def test_a_small_count_is_varied_and_gets_its_slope():
    rows = np.random.default_rng(0).poisson(0.8, (500, 1)).astype(float)
    space = Space(Schema(fields=(number("late", 0, 20),)), rows, rows[:, 0] < 1)
    subject = black_box(space, lambda rows: 0.9 - 0.1 * rows[:, 0], [3])
    weight = Explanations(subject, Options()).surrogate.weights["late"]
    assert weight.weight == pytest.approx(-0.1 * rows.std())
    assert weight.stable
