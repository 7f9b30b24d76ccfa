"""Oversized and garbled cards, policies and formulas get a short refusal. `benchmarks.oversized` times it."""

import random
import tracemalloc
from contextlib import suppress

import numpy as np
import pytest

from contest_core.desk.models.policies import read_policy
from contest_core.errors import InputError
from contest_core.models.foreign.formats import from_file
from contest_core.models.scorecards.ladder import Ladder
from tests.decisions.test_formulas import EXPECTED, SCHEMA, records
from tests.models.cards import BY_INCOME, described, imported, income_is, loans, pmml


def among(values):
    return f'<SimpleSetPredicate field="income" booleanOperator="isIn"><Array>{values}</Array></SimpleSetPredicate>'


def either(predicates):
    return f'<CompoundPredicate booleanOperator="or">{predicates}</CompoundPredicate>'


CARDS = {
    "a long array": lambda: pmml([(1, among(" ".join(map(str, range(600_000)))))]),
    "many arrays": lambda: pmml([(1, among("1 " * 150))] * 3000),
    "many predicates": lambda: pmml([(1, either(income_is("equal", 1) * 50_000))]),
    "a long token": lambda: pmml([(1, among("7" * 4_000_000))]),
    "a long value": lambda: pmml([(1, income_is("equal", "x" * 4_000_000))]),
    "a long name": lambda: pmml(BY_INCOME).replace("income", "x" * 1_000_000),
    "many elements": lambda: pmml(BY_INCOME, "<a/>" * 1_000_000),
    "an unknown encoding": lambda: '<?xml version="1.0" encoding="klingon"?>' + pmml(BY_INCOME),
    "a wide encoding": lambda: '<?xml version="1.0" encoding="shift_jis"?>' + pmml(BY_INCOME),
    "a long bin": lambda: "income," + "x" * 100_000 + ",1\n",
    "a bad bin": lambda: 'income,"' + "1," * 2000 + 'x",1\n',
}
POLICIES = {
    "nothing": "",
    "a dotted key": "a." * 90_000 + "a = 1",
    "a quoted key": '"a" . ' * 30_000 + "a = 1",
    "a dotted table": "[" + "a." * 90_000 + "a]",
    "a key in a table": "x = {" + "a." * 90_000 + "a = 1}",
    "a long key": "a" * 180_000 + " = 1",
    "many keys": "".join(f"k{number} = 1\n" for number in range(15_000)),
    "deep arrays": "a = " + "[" * 90_000,
}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    return described(loans(), tmp_path_factory.mktemp("cards"))


def assert_refused(read):
    with pytest.raises(InputError) as refusal:
        read()
    assert len(str(refusal.value)) < 3000


@pytest.mark.parametrize("name", CARDS)
def test_an_oversized_card_is_refused(dataset, tmp_path, name):
    assert_refused(lambda: imported(dataset, tmp_path, CARDS[name](), 250))


@pytest.mark.parametrize("name", POLICIES)
def test_an_oversized_or_empty_policy_is_refused(name):
    assert_refused(lambda: read_policy(POLICIES[name].encode(), "policy.toml"))


def test_a_dotted_key_takes_little_memory():
    tracemalloc.start()
    with pytest.raises(InputError, match="more than 20 dots"):
        read_policy(POLICIES["a dotted key"].encode(), "policy.toml")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def test_dots_in_a_reason_or_a_comment_are_no_key():
    text = f'[[refuse]]  # {"." * 50}\nname = "a"\nwhen = \'a > 1\'\nreason = """No "way"{". " * 50}"""'
    assert read_policy(text.encode(), "policy.toml").refuse[0].when == "a > 1"


def garbled(texts, pieces, count, seed):
    """Each has up to three pieces put in, or in the place of some of its characters."""
    rng = random.Random(seed)
    for _ in range(count):
        text = rng.choice(texts)
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(pieces) + text[at + rng.choice([0, 0, 1, 2, 6]) :]
        yield text


SIGNS = [*"[](){}<>=,;:.-+~|/%'\"_ \n\\kex0195é²٣", "", "inf", "nan", "1e999", "1e-999", " or ", "9" * 30, "\0"]
TABLES = [
    'v,Variable,Bin,Points,Count\n1,income,"(-inf, 4000.00)",220,3\n2,income,"[4000.00, inf)",260,3\n'
    "3,income,Special,1,2",
    "Feature,Score\nIntercept,5\nmonths:<=3,1\nmonths:3-20,2\nmonths:>20,3\nmonths:-9,4\nmonths:Missing,5",
    "Field;From;To (<);Points\nshare;;0,5;1\nshare;0,5;;2,5\nhome;owner;;1\nhome;Else;;2",
    "name,value,score\nhome,['owner' '-'],1\nhome,private tenant%,%with_parents,2\nmonths,[-inf ~ 5),1\nmonths,5+,2",
]
MARKUP = [
    "<True/>",
    "<Extension/>",
    either(""),
    among('"a" 1'),
    income_is("notEqual", "1e299"),
    '<Interval closure="openOpen" rightMargin="-1"/>',
    '<Value value="x" property="invalid"/>',
    '<Attribute partialScore="1"/>',
    "<Characteristic/>",
]


def read_or_refused(dataset, text, name):
    """Whether the card is read. It then has points for every past value."""
    try:
        card = from_file(text.encode(), name)
        for characteristic in card.characteristics:
            past = dataset.rows[:, dataset.schema.column(characteristic.name)]
            ladder = Ladder(card, characteristic, dataset.schema[characteristic.name], past)
            assert np.isfinite(ladder.points_of(past)).all(), text
            assert ladder.runs([]), text
    except InputError:
        return False
    return True


def garbled_pmml(count, seed):
    """Whole elements and values change, since nearly any other change is no XML."""
    rng = random.Random(seed)
    declared = '<Interval closure="closedOpen" leftMargin="0"/><Value value="7" property="missing"/>'
    sound = pmml([(1, either(among("1 2") + income_is("equal", 3))), *BY_INCOME], declared)
    for _ in range(count):
        mark, pieces = rng.choice([(">", MARKUP), ('="', SIGNS)])
        parts = sound.replace("income", rng.choice(["income", "income", "home"])).split(mark)
        at = rng.randrange(1, len(parts))
        parts[at] = rng.choice(pieces) + parts[at]
        yield mark.join(parts)


def test_a_garbled_table_is_read_or_refused(dataset):
    outcomes = {read_or_refused(dataset, text, "card.csv") for text in garbled(TABLES, SIGNS, 300, seed=0)}
    assert outcomes == {True, False}


def test_garbled_pmml_is_read_or_refused(dataset):
    assert {read_or_refused(dataset, text, "card.pmml") for text in garbled_pmml(500, seed=0)} == {True, False}


WORDS = [
    " not ",
    " and ",
    " if ",
    " else ",
    " in ",
    " is ",
    "**",
    "job",
    "'sales'",
    "blank(a)",
    "`",
    "()",
    "True",
    "*a",
]


def test_a_garbled_formula_is_read_or_refused():
    rows = records(np.random.default_rng(0), 20)
    read = 0
    for text in garbled(list(EXPECTED), SIGNS + WORDS, 1500, seed=0):
        with suppress(InputError):
            assert SCHEMA.formula(text).of(rows).shape == (20,), text
            read += 1
    assert read > 30
