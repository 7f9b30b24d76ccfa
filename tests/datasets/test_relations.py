import numpy as np
import pytest

from contest_core.datasets import built_in, hints
from contest_core.datasets.relating import relations_in
from contest_core.schema import Level, Schema, Space
from tests.support import number

ROWS = 600


def found_in(columns, **fields):
    schema = Schema(fields=tuple(number(name, -10, 1e7, **fields.get(name, {})) for name in columns))
    return relations_in(schema, np.array(list(columns.values()), float).T)


@pytest.fixture
def amounts():
    rng = np.random.default_rng(0)
    return rng.integers(200, 900, ROWS) * 100.0, rng.integers(10, 900, ROWS) * 100.0


@pytest.mark.parametrize(("times", "decimals"), [(1, 2), (100, 0), (12, 3), (1, 9)])
def test_a_rounded_ratio_is_found_despite_a_few_wrong_rows(amounts, times, decimals):
    income, loan = amounts
    ratio = np.round(times * loan / income, decimals)
    ratio[:5] = 77
    (found,) = found_in({"x": ratio, "income": income, "loan": loan}, income={"change": "up"}, loan={"change": "down"})
    assert (found.kind, found.fields, found.times) == ("ratio", ("x", "loan", "income"), times)


def test_of_a_sum_and_its_two_differences_the_field_that_is_worked_out_follows(amounts):
    first, second = amounts
    total, *_ = found_in({"total": first + second, "a": first, "b": second})
    rest, *_ = found_in({"income": first + second, "costs": first, "c": second})
    assert (total.kind, total.result) == ("sum", "total")
    assert (rest.kind, rest.fields) == ("difference", ("c", "income", "costs"))


def test_an_order_counts_only_where_chance_would_break_it(amounts):
    oldest, other = amounts
    found = found_in({"oldest": oldest, "mean": np.minimum(oldest, other), "age": other / 1000 + np.arange(ROWS) % 7})
    assert [relation.key for relation in found] == ["mean <= oldest"]


def test_a_special_code_goes_with_a_count_of_none():
    rng = np.random.default_rng(0)
    late = rng.integers(0, 4, ROWS)
    since = np.where(late == 0, -7, rng.integers(1, 80, ROWS))
    found = found_in({"late": late, "since": since}, since={"special": (Level(code="-7", label="never"),)})
    assert "late = 0 <-> since = -7" in [relation.key for relation in found]


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_columns_give_nothing(seed):
    rng = np.random.default_rng(seed)
    counts = {f"n{at}": rng.poisson(0.05 + at / 4, ROWS) for at in range(10)}
    sizes = {f"x{at}": rng.lognormal(at / 2, 1, ROWS).round(1) for at in range(10)}
    assert found_in(counts | sizes) == ()


def test_german_credit_has_no_relation_and_no_extreme_value():
    german = built_in()
    space = german.space(german.split[0])
    assert german.relations == ()
    assert space.scale.tolist() == space.deviation.tolist()


@pytest.mark.parametrize("share_with_none", [0, 0.9])
def test_a_few_extreme_rows_do_not_stretch_a_step(amounts, share_with_none):
    income = np.where(np.arange(ROWS) < share_with_none * ROWS, 0, amounts[0])
    rows = np.append(income, [4e6, 9e6, 5e7])[:, None]
    space = Space(Schema(fields=(number("income", 0, 1e9),)), rows, np.ones(len(rows), bool))
    assert space.scale[0] == pytest.approx(income.std())


@pytest.mark.parametrize(
    ("name", "rate"),
    [("MSinceOldestTradeOpen", 12), ("AverageMInFile", 12), ("years_at_job", 1), ("AGE", 1), ("term_months", 0)],
)
def test_a_name_suggests_how_fast_time_moves_a_field(name, rate):
    assert hints.per_year(name) == rate
