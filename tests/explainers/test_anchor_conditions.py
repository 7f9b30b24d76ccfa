"""What an anchor names, and how it reads. The truth comes from a card that is added up by hand."""

import numpy as np
import pytest

from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.schema import Condition, Field, Level, Schema, Space, all_hold
from tests.support import black_box, levels, number

REGIONS = ("coast", "south", "hills", "north", "island")
GRADES = ("a", "b", "c", "d", "e")
NO_FILE = -8
NEVER_LATE = -9
CODES = (Level(code=str(NO_FILE), label="no credit file"), Level(code=str(NEVER_LATE), label="never late"))
SCHEMA = Schema(
    fields=(
        number("income", 0, 100),
        Field(name="region", label="region", kind="unordered", levels=levels(*REGIONS)),
        Field(name="grade", label="grade", kind="ordered", levels=levels(*GRADES)),
        number("late", 0, 60, special=CODES, unit="months"),
    )
)
SAMPLERS = ["local", "population"]


def approves(rows):
    income, region, grade, late = rows.T
    points = np.where(income < 60, 0, 60)
    points += np.array([40, 40, 0, 0, 50])[region.astype(int)]
    points += np.array([45, 0, 0, 35, 0])[grade.astype(int)]
    points += np.select([late == NEVER_LATE, late >= 24], [90, 50], 0)
    return (points >= 30) & (late != NO_FILE)


@pytest.fixture(scope="module")
def space():
    rng = np.random.default_rng(0)
    count = 3000
    late = np.where(rng.random(count) < 0.02, rng.choice([NO_FILE, NEVER_LATE], count), rng.integers(0, 61, count))
    regions = rng.choice(5, count, p=[0.3, 0.3, 0.2, 0.195, 0.005])
    grades = rng.choice(5, count, p=[0.005, 0.3, 0.3, 0.3, 0.095])
    rows = np.array([rng.integers(0, 101, count), regions, grades, late], dtype=float).T
    return Space(SCHEMA, rows, approves(rows))


def explained(space, point, sampler):
    return Explanations(black_box(space, approves, point), Options(sampler=sampler))


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("point", [[20, 3, 2, 5], [55, 2, 2, 20], [58, 3, 1, 22]])
def test_no_level_or_code_in_an_anchor_would_alone_get_the_loan(space, point, sampler):
    person = explained(space, point, sampler)
    choices = {"region": range(5), "grade": range(5), "late": [NO_FILE, NEVER_LATE]}
    for anchor in (person.anchor, person.short_anchor):
        named = {condition.field for condition in anchor.conditions}
        assert "region" in named
        for name in named & choices.keys():
            rows = person.subject.copies(len(choices[name]))
            rows[:, SCHEMA.column(name)] = choices[name]
            assert rows[all_hold(anchor.conditions, SCHEMA, rows) & approves(rows)].tolist() == []


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_a_special_code_that_decides_is_named_by_its_label(space, sampler):
    anchor = explained(space, [90, 0, 3, NO_FILE], sampler).anchor
    assert [condition.words(SCHEMA) for condition in anchor.conditions] == ["late is “no credit file”"]
    assert (all_hold(anchor.conditions, SCHEMA, space.rows) == (space.rows[:, 3] == NO_FILE)).all()
    assert anchor.conditions[0].checked(SCHEMA) == anchor.conditions[0]
    assert anchor.eligible


def test_a_special_code_that_does_nothing_is_not_named(space):
    subject = black_box(space, lambda rows: rows[:, 0] > 60, [20, 0, 3, NO_FILE])
    assert Explanations(subject, Options()).anchor.conditions == ()


@pytest.mark.parametrize(
    ("above", "at_most", "words"),
    [
        (11, 12, "late is 12 months"),
        (11.5, 18.5, "late is 12 to 18 months"),
        (0, 1, "late is 1 month"),
        (None, 1, "late is at most 1 month"),
    ],
)
def test_whole_numbers_read_as_a_person_would_say_them(above, at_most, words):
    assert Condition(field="late", above=above, at_most=at_most).words(SCHEMA) == words
