"""A function that asks a service: few calls, honest results, and failures by name."""

import threading

import numpy as np
import pytest

from contest_core import create_workspace
from contest_core.errors import UnavailableError
from contest_core.models.foreign import calls
from tests.models.credit_team import TABLE, X

pytestmark = [pytest.mark.usefixtures("few_rivals"), pytest.mark.filterwarnings("ignore")]


def chance(table):
    """Its bump in income breaks a rule that more income must not hurt."""
    odds = 0.5 + (table.income - 2600) / 600 - 2 * table.ratio.fillna(0.9) + (table.home == "owns")
    odds += 2 * (table.months == -7) - table.income.between(2450, 2600) + (table.job == "office") * (table.region == 20)
    return 1 / (1 + np.exp(-odds.astype(float)))


class Service:
    def __init__(self):
        self.calls = 0
        self.answer = chance

    def __call__(self, table):
        self.calls += 1
        return self.answer(table)


@pytest.fixture
def served(tmp_path):
    service = Service()
    workspace = create_workspace(TABLE, target="bad", good=0, model=service, categories="region", home=tmp_path)
    service.calls = 0
    return workspace, service


def test_an_assessment_takes_at_most_fifty_calls_and_reports_only_the_services_own_answers(served):
    workspace, service = served
    person = {"income": 2420, "ratio": 0.7, "months": -9, "job": "farm", "home": "rents", "region": 20}
    rules = [{"kind": "monotonicity", "field": "income", "more": "never_hurts"}]
    result = workspace.assess(applicant=person, rules=rules, correct={"ratio": 0.6})
    assert service.calls <= 50
    assert result["failed"] == []
    assert result["rule_results"][0]["result"] == "conflict"
    assert result["anchor"]["eligible"]
    assert result["counterfactuals"]
    for found in result["counterfactuals"]:
        own = chance(X[:1].assign(**person | {name: _typed(value) for name, value in found["changes"].items()}))
        assert found["probability_good"] == pytest.approx(own.item())
        assert own.item() > 0.5
        assert not found["proven_nearest"]


def _typed(value):
    return int(value) if str(value).isdigit() else value


def down(table):
    raise ConnectionError("503 from the scoring service")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (down, "Service failed. ConnectionError: 503 from the scoring service"),
        (lambda table: [np.nan] * len(table), "must give one probability"),
        (lambda table: threading.Event().wait(2), "timed out: it gave no answer within 0.2 seconds"),
    ],
)
def test_a_failure_or_a_time_out_is_named(served, monkeypatch, answer, cause):
    workspace, service = served
    service.answer = answer
    if "timed out" in cause:
        monkeypatch.setattr(calls, "SECONDS", 0.2)
    with pytest.raises(UnavailableError, match=cause):
        workspace.assess(3)
    assert service.calls == 1
