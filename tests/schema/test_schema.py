import numpy as np
import pytest

from contest_core import InputError
from contest_core.schema import Condition, Field, Schema, read_applicant, read_values
from contest_core.schema.policy import Knockout
from tests.support import levels, number, small_space

OWN = Schema(
    fields=(
        number("amount", 0, 1e6, decimals=2),
        Field(name="plan", label="Plan", kind="unordered", levels=levels("None", "NA", "gold"), may_be_blank=True),
    )
)


def test_a_blank_form_names_every_field(german):
    with pytest.raises(InputError) as refusal:
        read_applicant(german.schema, {}, german.schema.names)
    assert [problem.split(":")[0] for problem in refusal.value.problems] == list(german.schema.names)


def test_impossible_values_are_all_named(german):
    cells = {"age": -5, "credit_amount": "-1,000,000", "duration": 12.5, "purpose": "yacht", "salary": 1, "job": ""}
    with pytest.raises(InputError) as refusal:
        read_values(german.schema, cells)
    assert all(name in problem for name, problem in zip(cells, refusal.value.problems, strict=True))


@pytest.mark.parametrize("cell", ["inf", "1e999", float("inf"), True, "12 apples", "1,2,3", "--5", [3]])
def test_what_is_no_number_is_refused(german, cell):
    with pytest.raises(InputError, match="duration"):
        read_values(german.schema, {"duration": cell})


@pytest.mark.parametrize("cell", [2, 2.0, "2", " 2.0 ", "2,0", np.int64(2), np.float32(2), "25-34%"])
def test_a_level_is_the_same_however_it_is_typed(german, cell):
    assert read_values(german.schema, {"Installment Commitment": cell}) == {"installment_commitment": "2"}


@pytest.mark.parametrize("cell", [1344.55, "1344.55", "1,344.55", "1.344,55", "1344,55", "1 344,55"])
def test_an_amount_keeps_its_cents(cell):
    value = read_values(OWN, {"amount": cell})["amount"]
    assert value == 1344.55
    assert OWN["amount"].show(OWN.decode(OWN.encode({"amount": value}))["amount"]) == "1,344.55"


def test_a_number_with_two_readings_is_refused_unless_only_one_is_legal(german):
    with pytest.raises(InputError, match=r"could be 1\.344 or 1344"):
        read_values(OWN, {"amount": "1.344"})
    assert read_values(german.schema, {"credit_amount": "1.344 DM"}) == {"credit_amount": 1344}


def test_none_and_na_stay_levels_and_an_empty_cell_is_blank():
    assert [read_values(OWN, {"plan": cell})["plan"] for cell in ("None", "NA", "", None)] == ["None", "NA", None, None]


def test_a_label_in_both_tables_is_settled_by_the_rest_or_refused(german):
    assert read_values(german.schema, {"housing": "rent", "checking_status": "<0"})["housing"] == "A151"
    assert read_values(german.schema, {"housing": "rent", "checking_status": "overdrawn"})["housing"] == "A152"
    assert read_values(german.schema, {"housing": "rent"}, table="published")["housing"] == "A151"
    with pytest.raises(InputError, match=r"housing.*--labels"):
        read_values(german.schema, {"housing": "rent"})


def test_distance_follows_its_definition():
    space = small_space(np.random.default_rng(0))
    sd = space.rows.std(axis=0)
    expected = np.sqrt((3 / sd[0]) ** 2 + (2 / sd[2]) ** 2 + 1)
    assert space.distance(np.array([2, 1.5, 0, 0, 1]), np.array([5, 1.5, 2, 2, 1])) == pytest.approx(expected)
    assert space.distance(np.array([np.nan, 1.5, np.nan, 0, 1]), np.array([5, 1.5, np.nan, 0, 1])) == 1


def test_a_condition_is_open_below_and_closed_above(german):
    condition = Condition(field="age", above=20, at_most=30)
    assert condition.holds(german.schema["age"], np.array([20, 21, 30, 31, np.nan])).tolist() == [0, 1, 1, 0, 0]


@pytest.mark.parametrize(
    ("value", "shown"),
    [(99.999, "99.999"), (1.05001, "1.05001"), (94.36666667, "94.37"), (0.1 + 0.2, "0.3"), (9 / 44 + 0.2, "0.40455")],
)
def test_a_number_is_never_rounded_onto_what_could_be_an_edge(value, shown):
    assert OWN["amount"].show(value) == shown


def test_a_formula_knows_where_it_compares_a_blank():
    schema = Schema(fields=(number("a", may_be_blank=True), number("b", may_be_blank=True)))
    test = Knockout(name="rule", when="(a + fill(b, 0)) / 2 > 3", reason="Too much.").test(schema)
    rows = np.array([[1, 1], [np.nan, 1], [1, np.nan]])
    assert test.compares_a_blank(rows).tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("when", "divisors"), [("a / b", {1}), ("a / (b / 12)", {1}), ("1 / (a * b)", {0, 1}), ("1 / (a + b)", set())]
)
def test_a_formula_knows_which_zeros_leave_it_blank(when, divisors):
    schema = Schema(fields=(number("a"), number("b")))
    assert Knockout(name="rule", when=f"{when} > 3", reason="Too much.").test(schema).divisors == divisors
