"""Columns whose numbers are not what they seem."""

import numpy as np
import pytest

from contest_core.datasets import hints
from tests.models.cards import described, loans

LOANS = loans(300)
REPAID = (LOANS.Outcome == "repaid").to_numpy()
RNG = np.random.default_rng(1)
AMOUNT = RNG.integers(1000, 40_000, 300)
AT = np.arange(300)


@pytest.mark.parametrize("codes", [[999.99], [-999.9], [-9.99], [99999.99, -99.5], [77777.7]])
def test_a_special_code_may_have_decimals(tmp_path, codes):
    ratio = RNG.uniform(0, 60, 300).round(2)
    dataset = described(LOANS.assign(x=np.where(AT % 5, ratio, np.resize(codes, 300))), tmp_path)
    numbers = dataset.schema["x"].numbers(dataset.rows[:, dataset.schema.column("x")])
    np.testing.assert_array_equal(numbers, np.where(AT % 5, ratio, np.nan))
    assert any(str(codes[0]) in proposed.evidence for proposed in dataset.about.proposals)


def test_what_came_back_of_the_amount_lent_is_a_leak_under_any_name(tmp_path):
    back = (AMOUNT * np.where(REPAID, RNG.uniform(1, 1.2, 300), RNG.uniform(0.3, 1, 300))).round()
    schema = described(LOANS.assign(loan_amount=AMOUNT, x=back), tmp_path).schema
    assert [field.name for field in schema.fields if field.use == "record"] == ["x"]


def test_a_telling_name_is_warned_of_though_the_column_tells_little(tmp_path):
    about = described(LOANS.assign(payments_received=np.ones(300) + AT // 2 % 2 * 50), tmp_path).about
    assert [proposed.column for proposed in about.proposals if proposed.topic == "leak"] == ["payments_received"]


@pytest.mark.parametrize(
    "name", ["TotalPaid", "amount_repaid", "interest_received", "paid_to_date", "last_payment_amt", "months_to_default"]
)
def test_a_name_shows_what_is_known_only_afterwards(name):
    assert hints.is_afterwards(name)


@pytest.mark.parametrize("name", ["monthly_payment", "previous_loans_paid_off", "PAY_AMT1", "late_payments"])
def test_a_name_of_what_is_known_before_is_not_doubted(name):
    assert not hints.is_afterwards(name)


@pytest.mark.parametrize("name", ["income_type", "IncomeSource", "salary_code", "Einkommensart", "loantype"])
@pytest.mark.parametrize("count", [4, 18])
def test_a_coded_type_is_nothing_to_raise(tmp_path, name, count):
    dataset = described(LOANS.assign(**{name: AT % count + 1}), tmp_path)
    assert dataset.schema[name].kind == "unordered"
    assert dataset.schema[name].change is None
    assert name not in [rule.get("field") for rule in dataset.about.rules]


@pytest.mark.parametrize("name", ["income", "start_salary", "Monatseinkommen"])
def test_an_amount_is_no_type(name):
    assert hints.change(name) == "up"
