import json
from dataclasses import replace

import numpy as np
import pytest

from contest_core import InputError
from contest_core.explainers.anchors import Agreement
from contest_core.judging.grounds import continuity
from contest_core.judging.grounds.continuity import check_continuity
from contest_core.judging.grounds.reason import check_reason
from contest_core.judging.rules import Continuity, Exemption, dump_rules, load_rules
from tests.support import black_box, inquire, uniform_space


def test_rules_survive_a_file_in_any_encoding(home):
    rules = (*home.starter_rules, Continuity(epsilon=1, fields=("age",), exempt=(Exemption(field="age", at=21),)))
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert load_rules(dump_rules(rules).encode(encoding), home.dataset.schema) == rules


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"{", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        ({"rule": []}, "rules: "),
        ({"format": 9, "rules": []}, "format: "),
        ([3], "Rule 1: it must be an object"),
        ([{"kind": "magic"}], "Unknown kind 'magic'"),
        ([{"kind": "continuity", "epsilon": -1}], "Rule 1: epsilon"),
        ([{"kind": "continuity", "epsilom": 1}], "Rule 1: epsilom"),
        ([{"kind": "monotonicity", "field": "salary", "more": "never_helps"}], "Unknown field 'salary'"),
        ([{"kind": "monotonicity", "field": "purpose", "more": "never_helps"}], "purpose: its levels have no order"),
        (
            [{"kind": "monotonicity", "field": "age", "more": m} for m in ("never_helps", "never_hurts")],
            "^age: one rule",
        ),
        ([{"kind": "reason", "conditions": [{"field": "job", "levels": ["pilot"]}]}], "job: 'pilot'"),
        ([{"kind": "reason", "conditions": [{"field": "age", "above": 9, "at_most": 3}]}], "age: no value"),
        ([{"kind": "reason", "conditions": []}], "conditions"),
    ],
)
def test_a_malformed_file_names_its_fault(german, content, message):
    with pytest.raises(InputError, match=message):
        load_rules(content if isinstance(content, bytes) else json.dumps(content).encode(), german.schema)


@pytest.mark.parametrize("age", [17, 18])
def test_a_justified_step_is_no_conflict(age):
    subject = black_box(uniform_space("age", "other"), lambda rows: rows[:, 0] >= 18, [age, 0])
    rules = [Continuity(), Continuity(exempt=(Exemption(field="age", at=18),)), Continuity(fields=("other",))]
    assert [check_continuity(subject, rule, 2).conflict for rule in rules] == [True, False, False]


def test_continuity_needs_a_twin_strictly_nearer_than_epsilon(home):
    found = inquire(home, 929, "paper-deep").explanations
    distance = continuity.check(found, Continuity()).twin.distance
    assert [continuity.check(found, Continuity(epsilon=distance * f)).conflict for f in (1, 1.0001)] == [False, True]


def test_an_anchor_that_is_not_eligible_or_too_loose_supports_no_finding(home):
    found = inquire(home, 735, "paper-shallow").explanations
    rule = home.starter_rules[-1]

    def conflict(low, target):
        anchor = replace(found.anchor, agreement=Agreement(0.99, low, 100), target=target)
        return check_reason(found.subject, rule, anchor, found.nearby(), np.random.default_rng(0)).conflict

    assert [conflict(0.96, 0.95), conflict(0.94, 0.95), conflict(0.3, 0.2)] == [True, False, False]
