"""The searches against brute force, in a small world with a sum, an order, two codes that go together, and time."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

from contest_core.advice.lasting import Candidates
from contest_core.explainers.counterfactual import Limit, nearest, rooms_within, several
from contest_core.explainers.counterfactual.waiting import LONGEST_WAIT
from contest_core.explainers.subject import Subject
from contest_core.judging.rules.kinds import advice_rooms, kind_of
from contest_core.models import CompiledModel, DecisionModel, FunctionModel
from contest_core.models.encoder import one_hot
from contest_core.models.from_sklearn import compile_estimator
from contest_core.models.process import Recipe
from contest_core.schema import Level, Schema, Space
from contest_core.schema.relations import Code, Equation, Order, Pairing
from tests.support import SETTINGS, number

NEVER = -7
CARD, LOAN, DEBT, MEAN, OLDEST, LATE, SINCE = range(7)
SCHEMA = Schema(
    fields=(
        number("card", 0, 3, change="down"),
        number("loan", 0, 3, change="any", loan_term=True),
        number("debt", 0, 6),
        number("mean", 0, 6, per_year=1),
        number("oldest", 0, 8, per_year=2),
        number("late", 0, 2, change="down"),
        number("since", 0, 3, change="up", special=(Level(code=str(NEVER), label="never"),)),
    )
)
RELATIONS = (
    Equation(kind="sum", result="debt", first="card", second="loan", decimals=0, slack=0.5),
    Order(lower="mean", upper="oldest"),
    Pairing(kind="together", codes=(Code(field="late", value=0), Code(field="since", value=NEVER))),
)
FAMILIES = ["tree", "forest", "boosting", "logistic"]


def is_possible(rows):
    adds_up = rows[..., DEBT] == rows[..., CARD] + rows[..., LOAN]
    codes_agree = (rows[..., LATE] == 0) == (rows[..., SINCE] == NEVER)
    return adds_up & (rows[..., MEAN] <= rows[..., OLDEST]) & codes_agree


@cache
def possible_records():
    values = [range(4), range(4), range(7), range(7), range(9), range(3), [NEVER, *range(4)]]
    rows = np.stack(np.meshgrid(*values), axis=-1).reshape(-1, 7).astype(float)
    return rows[is_possible(rows)]


@cache
def world(family, columns=tuple(range(7))):
    rng = np.random.default_rng(0)
    rows = rng.choice(possible_records(), 400)
    signal = rows @ [0.2, -0.2, -0.5, 0.9, -0.2, -0.9, 0] + np.sin(rows[:, OLDEST])
    space = Space(SCHEMA, rows, signal + rng.logistic(size=400) > np.median(signal), partial(tuple, RELATIONS))
    encoder = one_hot(space, columns)
    inputs = encoder.transform(rows)
    estimator = Recipe(family=family, settings=SETTINGS[family] | {"random_state": 0}).estimator()
    scorer = CompiledModel(SCHEMA, encoder, compile_estimator(estimator.fit(inputs, space.repaid), inputs))
    return space, DecisionModel(scorer, 0.5, SCHEMA)


def people(family, count, **options):
    space, model = world(family, **options)
    return Subject.several(model, space, space.rows[:count])


def least_distance(subject, rows, most):
    """The debt follows its parts, so it counts neither as a change nor in the distance."""
    counted = [CARD, LOAN, MEAN, OLDEST, LATE, SINCE]
    rows = rows[(rows != subject.point)[:, counted].sum(axis=1) <= most]
    distances = subject.space.distance(subject.point, rows, counted)
    return distances[~subject.agrees(rows)].min(initial=np.inf) if len(rows) else np.inf


def check(subject, search, least):
    if least == np.inf:
        assert search.outcome == "none_exists"
        return
    for found in search.found:
        assert is_possible(found.point(subject))
        assert not subject.agrees(found.point(subject)[None])[0]
    assert search.found[0].proven_nearest
    assert search.found[0].distance == pytest.approx(least)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("most", [1, 3])
def test_no_possible_record_is_nearer_than_the_nearest(family, most):
    for subject in people(family, 25):
        search = nearest(subject, rooms_within(subject, {}), most)
        check(subject, search, least_distance(subject, possible_records(), most))


def test_without_the_relations_the_same_search_gives_impossible_records():
    subjects = [replace(subject, space=subject.space.unrelated) for subject in people("forest", 25)]
    points = [nearest(subject, rooms_within(subject, {}), 3).found[0].point(subject) for subject in subjects]
    assert (~is_possible(np.array(points))).sum() >= 5


def test_fields_that_the_model_is_not_shown_move_where_a_relation_needs_it():
    for subject in people("forest", 25, columns=(DEBT, MEAN, LATE)):
        search = nearest(subject, rooms_within(subject, {}), 3)
        check(subject, search, least_distance(subject, possible_records(), 3))


@pytest.mark.parametrize(
    ("name", "limit", "allowed"),
    [
        ("debt", Limit(locked=True), lambda values, own: values == own),
        ("debt", Limit(maximum=2), lambda values, own: values <= 2),
        ("mean", Limit(minimum=5), lambda values, own: values >= 5),
    ],
)
def test_a_persons_limits_hold_together_with_the_relations(name, limit, allowed):
    column = SCHEMA.column(name)
    for subject in people("forest", 15):
        rows = possible_records()
        rows = rows[allowed(rows[:, column], subject.point[column])]
        check(subject, nearest(subject, rooms_within(subject, {name: limit}), 3), least_distance(subject, rows, 3))


def test_a_relation_that_the_record_itself_breaks_does_not_bind():
    space, _ = world("tree")
    model = DecisionModel(FunctionModel(lambda rows: rows[:, MEAN] / 10, tuple(range(7))))
    subject = Subject(model, space, np.array([1, 1, 2, 4, 3, 0, NEVER], float))
    assert nearest(subject, rooms_within(subject, {}), 3).found[0].changes == {"mean": 6}


def least_advice(subject, most):
    own = subject.point
    scale = subject.space.scale
    rows = possible_records()
    since_rises = (rows[:, SINCE] >= own[SINCE]) | (rows[:, SINCE] == NEVER)
    rows = rows[(rows[:, CARD] <= own[CARD]) & (rows[:, LATE] <= own[LATE]) & since_rises]
    chosen = [CARD, LOAN, LATE, SINCE]
    least = np.inf
    for months in range(LONGEST_WAIT + 1):
        later = np.minimum(own[[MEAN, OLDEST]] + [months // 12, months // 6], [6, 8])
        then = rows[(rows[:, [MEAN, OLDEST]] == later).all(axis=1)]
        then = then[(then != own)[:, chosen].sum(axis=1) + (months > 0) <= most]
        if len(then):
            waited = np.hypot(months / 12 / scale[MEAN], months / 6 / scale[OLDEST])
            distances = np.hypot(subject.space.distance(own, then, chosen), waited)
            least = min(least, distances[subject.model.approves(then)].min(initial=np.inf))
    return least


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("most", [1, 3])
def test_advice_with_time_is_the_nearest_that_a_person_could_follow(family, most):
    waits = 0
    for subject in people(family, 30):
        if subject.decision.approved:
            continue
        search = several(subject, advice_rooms(subject, rooms_within(subject, {}), ()), most)
        check(subject, search, least_advice(subject, most))
        for found in search.found:
            later = subject.point[[MEAN, OLDEST]] + [found.wait_months // 12, found.wait_months // 6]
            assert found.point(subject)[[MEAN, OLDEST]].tolist() == np.minimum(later, [6, 8]).tolist()
            assert kind_of(subject, found, ()) == "feasible"
            waits += found.wait_months > 0
    assert waits


class Copies:
    """Rivals that all score as the model does."""

    def __init__(self, scorer):
        self.scorer = scorer

    def scores(self, rows, first=None):
        return self.scorer.score(rows)[None]


def test_bolder_advice_and_a_black_boxs_advice_are_possible_too():
    space, model = world("forest")
    hidden = DecisionModel(FunctionModel(model.scorer.score, model.scorer.columns), 0.5, SCHEMA)
    points = []
    for subject in Subject.several(hidden, space, space.rows[~model.approves(space.rows)][:8]):
        rooms = advice_rooms(subject, rooms_within(subject, {}), ())
        if found := nearest(subject, rooms, 3).found:
            candidates = Candidates(subject, rooms, 3, found, Copies(model.scorer))
            points += list(candidates.problem.records(candidates.rows))
    assert len(points) > 20
    assert is_possible(np.array(points)).all()
    assert model.approves(np.array(points)).all()
