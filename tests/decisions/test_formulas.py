"""Formulas against pandas, their spans against their values, and texts that are no formula."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from contest_core.errors import InputError
from contest_core.explainers.counterfactual import spans
from contest_core.schema import Field, Schema
from tests.support import levels, number

SCHEMA = Schema(
    fields=(
        number("a", -5, 5, may_be_blank=True),
        number("b", -5, 5, may_be_blank=True),
        number("Late payments", 0, 9, special=({"code": 9, "label": "No record"},)),
        Field(name="job", label="Job", kind="unordered", levels=levels("office", "sales", "none")),
    )
)
EXPECTED = {
    "a / b": lambda t: t.a / t.b,
    "(A + 2 * b) ** 2 - -a": lambda t: (t.a + 2 * t.b) ** 2 + t.a,
    "sqrt(a) + log(b)": lambda t: np.sqrt(t.a) + np.log(t.b),
    "max(a, b, 1) - abs(min(a, b))": lambda t: np.maximum(np.maximum(t.a, t.b), 1) - np.minimum(t.a, t.b).abs(),
    "fill(a, 7) * b ** -1": lambda t: t.a.fillna(7) / t.b,
    "round(a / 3, 1)": lambda t: (t.a / 3).round(1),
    "`Late payments` + 1": lambda t: t.late.replace(9, np.nan) + 1,
    "late_payments >= 3": lambda t: t.late.between(3, 8),
    "late_payments = 9 OR blank(a)": lambda t: (t.late == 9) | t.a.isna(),
    "-2 < a <= b": lambda t: (t.a > -2) & (t.a <= t.b),
    "a <> b": lambda t: (t.a != t.b) & t.a.notna() & t.b.notna(),
    "job in ('Sales', 'none') and not a > 0": lambda t: (t.job > 0) & (t.a <= 0),
    "not (a >= 2 and not b < 1)": lambda t: (t.a < 2) | (t.b < 1),
    "not (blank(a) or -2 < b <= 3)": lambda t: t.a.notna() & ((t.b <= -2) | (t.b > 3)),
    "not late_payments >= 3": lambda t: t.late < 3,
    "a if job == 'office' else a * b": lambda t: t.a.where(t.job == 0, t.a * t.b),
}


def records(rng, count=400):
    rows = np.column_stack([rng.integers(-5, 6, (count, 2)), rng.integers(0, 10, count), rng.integers(0, 3, count)])
    return np.where(rng.random(rows.shape) < [0.1, 0.1, 0, 0], np.nan, rows)


@pytest.mark.parametrize("text", EXPECTED)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_formula_gives_what_pandas_gives_with_a_blank_for_no_number(text):
    rows = records(np.random.default_rng(0))
    expected = EXPECTED[text](pd.DataFrame(rows, columns=["a", "b", "late", "job"])).astype(float)
    np.testing.assert_allclose(SCHEMA.formula(text).of(rows), expected.replace([np.inf, -np.inf], np.nan))


@pytest.mark.parametrize("text", EXPECTED)
def test_a_span_holds_every_value_and_is_exact_for_one_record(text):
    rng = np.random.default_rng(1)
    formula = SCHEMA.formula(text)
    steps, _ = spans.program([formula])
    for count in [1, 2, 3] * 100:
        rows = records(rng, count)
        ends = np.nanmin(rows, 0, initial=np.inf), np.nanmax(rows, 0, initial=-np.inf), np.isnan(rows).any(0)
        low, high, blank = spans.span_of(steps, np.column_stack(ends), np.zeros((len(steps), 3)))
        for value in formula.of(rows):
            assert blank if np.isnan(value) else low - 1e-12 <= value <= high + 1e-12
            if count == 1 and np.isnan(value):
                assert low > high
            elif count == 1:
                assert low == high
                assert not blank


def test_a_result_on_an_edge_falls_where_exact_fractions_put_it():
    schema = Schema(fields=tuple(number(name, 0, 100_000) for name in ("debt", "amount", "income")))
    rng = np.random.default_rng(0)
    debt, income = rng.integers(0, 300, 600), rng.integers(1000, 5000, 600)
    amount = 36 * income - 60 * debt + rng.integers(-1, 2, 600)
    rows = np.column_stack([debt, amount, income]).astype(float)
    exact = np.array([(int(d) + Fraction(int(a), 60)) / int(i) for d, a, i in rows])
    edge = Fraction(3, 5)
    assert ((debt + amount / 60) / income != 0.6)[exact == edge].any()
    ratio = "(debt + amount / 60) / income"
    assert (np.sign(schema.formula(ratio).of(rows) - 0.6) == np.sign(exact - edge)).all()
    for test, expected in {
        f"{ratio} > 0.6": exact > edge,
        f"{ratio} = 0.6": exact == edge,
        "debt + amount / 60 < income * 0.6": exact < edge,
        f"round({ratio} - 0.1) = 1": exact >= edge,
    }.items():
        formula = schema.formula(test)
        assert (formula.of(rows) == expected).all(), test
        steps, _ = spans.program([formula])
        for row, holds in zip(rows, expected, strict=True):
            ends = np.column_stack([row, row, np.zeros(3)])
            assert spans.span_of(steps, ends, np.zeros((len(steps), 3))) == (holds, holds, False)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('true')",
        "a.__class__",
        "[a for a in (1, 2)]",
        "lambda: a",
        "a ** 9 ** 9 ** 9",
        "'x' * 10 ** 9 + a",
        "a[0]",
        "f'{a}'",
        "(a := 1)",
        "a + 1e999",
        "job + 1",
        "job == 'pilot'",
        "a and b",
        "income / b",
        "2 + 2",
        "",
        "a +",
        "a\0",
        pytest.param("(" * 400 + "a" + ")" * 400, id="nested"),
        pytest.param("abs(" * 40 + "a" + ")" * 40, id="doubling"),
        pytest.param("a + " * 100_000 + "a", id="long"),
    ],
)
def test_what_is_no_formula_is_refused(text):
    with pytest.raises(InputError):
        SCHEMA.formula(text)
