import numpy as np
import pytest

from contest_core import InputError
from contest_core.explainers.counterfactual import Limit, nearest, rooms_within, several
from contest_core.explainers.subject import Subject
from contest_core.models import CompiledModel, DecisionModel
from contest_core.models.encoder import one_hot
from contest_core.models.flat import flat_linear
from contest_core.schema import Schema, Space
from tests.support import SETTINGS, black_box, every_record, fitted, inquire, legal, number, small_space, uniform_space


def random_limits(rng, space, point):
    """Limits, and the range of encoded values that each leaves."""
    limits = {}
    ranges = np.tile([-np.inf, np.inf], (len(point), 1))
    for at, field in enumerate(space.schema.fields):
        choice = rng.integers(7)
        if choice == 0:
            limits[field.name] = Limit(locked=True)
            ranges[at] = (np.inf, -np.inf)
        elif choice == 1 and field.has_order and not np.isnan(point[at]):
            limits[field.name] = Limit(direction="up")
            ranges[at, 0] = point[at]
        elif choice == 2 and field.has_order and not np.isnan(point[at]):
            ranges[at, 1] = min(round(point[at] + 2 * field.step, 1), field.bounds[1])
            limits[field.name] = Limit(maximum=field.decode(ranges[at, 1]))
    return limits, ranges


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("family", SETTINGS)
def test_the_search_equals_brute_force(family, seed):
    rng = np.random.default_rng(seed)
    space = small_space(rng, blanks=seed % 2 == 1)
    model, reference = fitted(space, family, seed)
    records = every_record(space)
    scores = reference(records)
    outcomes = set()
    for point in space.rows[:30]:
        threshold = rng.choice([0.3, 0.5, 0.7])
        most = int(rng.integers(1, 5))
        limits, ranges = random_limits(rng, space, point)
        changed = (records != point) & ~(np.isnan(records) & np.isnan(point))
        within = (~changed | ((records >= ranges[:, 0]) & (records <= ranges[:, 1]))).all(axis=1)
        flips = within & (changed.sum(axis=1) <= most) & ((scores > threshold) != (reference(point[None]) > threshold))
        subject = Subject(DecisionModel(model, threshold), space, point)
        search = nearest(subject, rooms_within(subject, limits), most)
        outcomes.add(search.outcome)
        assert search.outcome == ("found" if flips.any() else "none_exists")
        for found in search.found:
            assert found.proven_nearest
            assert found.distance == pytest.approx(space.distance(point, records[flips]).min(), rel=1e-6)
            assert (space.distance(found.point(subject), records[flips]) == 0).any()
        opaque = black_box(space, model.score, point, threshold)
        for found in nearest(opaque, rooms_within(opaque, limits), most).found:
            assert not found.proven_nearest
            assert (space.distance(found.point(opaque), records[flips]) == 0).any()
    assert "found" in outcomes


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("family", SETTINGS)
def test_a_range_without_the_present_value_is_met_by_every_result_and_equals_brute_force(family, seed):
    rng = np.random.default_rng(seed)
    space = small_space(rng, blanks=seed == 1)
    model, reference = fitted(space, family, seed)
    records = every_record(space)
    scores = reference(records)
    outcomes = set()
    for point in space.rows[~np.isnan(space.rows).any(axis=1)][:25]:
        limits = {}
        inside = ~np.isnan(records).any(axis=1)  # no search empties an entry
        for at in rng.choice([0, 1, 2, 4], rng.integers(1, 3), replace=False):
            field = space.schema.fields[at]
            low, high = np.sort(rng.choice(legal(field), 2))
            limits[field.name] = Limit(minimum=field.decode(low), maximum=field.decode(high))
            inside &= (records[:, at] >= low) & (records[:, at] <= high)
        most = int(rng.integers(1, 4))
        other_side = (scores > 0.5) != (reference(point[None]) > 0.5)
        flips = records[inside & other_side & ((records != point).sum(axis=1) <= most)]
        subject = Subject(DecisionModel(model), space, point)
        search = several(subject, rooms_within(subject, limits), most)
        outcomes.add(search.outcome)
        assert search.outcome == ("found" if len(flips) else "none_exists")
        for found in search.found:
            assert space.distance(found.point(subject), flips).min() == 0
        if search.found:
            assert search.found[0].proven_nearest
            assert search.found[0].distance == pytest.approx(space.distance(point, flips).min(), rel=1e-6)
    assert outcomes == {"found", "none_exists"}


def test_two_fields_of_the_real_forest_against_brute_force(home, refused):
    """Hundreds of cells in a field, so that blocks of them are skipped."""
    deployment = home.deployment()
    locks = {name: Limit(locked=True) for name in deployment.fields if name not in ("credit_amount", "age")}
    for row in refused[:4]:
        subject = inquire(home, row).subject
        amounts, ages = np.meshgrid(np.arange(200, 12_000), np.arange(18, 76))
        rows = subject.copies(amounts.size)
        rows[:, 4] = amounts.ravel()
        rows[:, 12] = ages.ravel()
        limits = locks | {"credit_amount": Limit(minimum=200, maximum=max(11_999, subject.point[4]))}
        distances = subject.space.distance(subject.point, rows[subject.model.approves(rows)])
        found = nearest(subject, rooms_within(subject, limits), 2).found
        assert [c.distance for c in found] == pytest.approx(np.sort(distances)[:1].tolist())


def test_a_linear_model_on_cents_meets_the_closed_form():
    rng = np.random.default_rng(0)
    schema = Schema(fields=tuple(number(name, -1e7, 1e7, decimals=2) for name in "abc"))
    space = Space(schema, np.round(rng.normal(0, [5e4, 2e4, 9e3], (500, 3)), 2), rng.random(500) < 0.5)
    weights = np.array([1e-5, -4e-5, 6e-5])
    model = CompiledModel(schema, one_hot(space, range(3)), flat_linear(-2.0, weights, np.zeros(3)))
    subject = Subject(DecisionModel(model), space, np.zeros(3))
    (found,) = nearest(subject, rooms_within(subject, {}), 3).found
    assert found.proven_nearest
    assert found.distance == pytest.approx(2 / np.linalg.norm(weights * space.scale), rel=1e-6)


def test_a_spent_budget_proves_nothing(home, refused):
    subject = inquire(home, refused[0]).subject
    (exact,), (hasty,) = (nearest(subject, rooms_within(subject, {}), 3, budget=b).found for b in (10**8, 3))
    assert exact.proven_nearest
    assert not hasty.proven_nearest
    assert hasty.distance >= exact.distance
    assert hasty.probability_good > 0.5


def test_none_exists_is_told_from_stopped_looking(home, refused):
    hopeless = inquire(home, refused[0], options={"threshold": 1.0}).subject
    assert nearest(hopeless, rooms_within(hopeless, {}), 3).outcome == "none_exists"
    locked = {name: Limit(locked=True) for name in home.dataset.schema.names}
    assert inquire(home, refused[0], options={"limits": locked}).alternatives.of_any_kind.outcome == "none_exists"
    opaque = black_box(uniform_space("a", "b"), lambda rows: np.zeros(len(rows)), [5, 5])
    assert nearest(opaque, rooms_within(opaque, {}), 2).outcome == "stopped"


def test_a_score_on_the_threshold_is_no_flip():
    subject = black_box(uniform_space("a"), lambda rows: rows[:, 0] / 100, [60], threshold=0.7)
    assert nearest(subject, rooms_within(subject, {}), 1).found[0].changes == {"a": 71}


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("age", Limit(locked=True, direction="up")),
        ("age", Limit(minimum=50, maximum=20)),
        ("age", Limit(maximum=-5)),
        ("purpose", Limit(direction="up")),
    ],
)
def test_contradictory_limits_are_refused_by_name(home, name, limit):
    with pytest.raises(InputError, match=f"^{name}: "):
        inquire(home, 929, options={"limits": {name: limit}})


def test_several_really_differ(home, refused):
    for row in refused[:10]:
        subject = inquire(home, row).subject
        found = several(subject, rooms_within(subject, {}), 3).found
        assert len({frozenset(c.changes) for c in found}) == len(found) > 1
        assert [c.distance for c in found] == sorted(c.distance for c in found)
        assert [c.proven_nearest for c in found] == [True] + [False] * (len(found) - 1)


def test_a_wide_model_is_scored_exactly_and_an_unfinished_search_says_how_far_it_is_proven():
    rng = np.random.default_rng(0)
    rows = rng.integers(0, 101, (1500, 60)).astype(float)
    repaid = rows[:, :12].sum(axis=1) + rng.normal(0, 40, 1500) > 560
    space = Space(Schema(fields=tuple(number(f"f{at}") for at in range(60))), rows, repaid)
    model, reference = fitted(space, "boosting")
    assert model.sweep
    assert model.score(rows) == pytest.approx(reference(rows), abs=1e-15)
    partly = 0
    for point in rows[model.score(rows) < 0.3][:8]:
        rooms = rooms_within(subject := Subject(DecisionModel(model), space, point), {})
        for best in nearest(subject, rooms, 3).found:
            assert best.proven_nearest
            for rough in (
                found for budget in (1000, 3000, 10_000) for found in nearest(subject, rooms, 3, budget=budget).found
            ):
                assert rough.none_within - 1e-9 <= best.distance <= rough.distance + 1e-9
                partly += 0 < rough.none_within < rough.distance
    assert partly
