"""A rule is in conflict, not in conflict, or not settled; and the rules are one list."""

import json
import re
from dataclasses import replace

import pytest

from contest_core.cases.history import History
from contest_core.desk.casework import disputes, downloads
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.inquiry import pointing
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.journey.editing import Editing
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, RuleResult, dump_rules, load_rules
from contest_core.schema import Condition
from tests.office import pdf_text
from tests.pages import Visitor
from tests.support import inquire
from tests.ui.test_dashboard import opened, panel

on_sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


def result_of(home, row, rule, **more):
    (tested,) = Account(inquire(home, row, rules=[rule], **more)).rules
    return tested


def test_a_refused_person_who_meets_their_own_rule_for_approval_is_in_conflict_with_it(home, refused):
    for row in [10, *refused]:
        inquiry = inquire(home, row)
        conditions = inquiry.explanations.short_anchor.conditions or Board(Account(inquiry), {}).surroundings
        if rule := pointing.at_anchor(inquiry.subject, conditions):
            assert result_of(home, row, rule).finding.level == "somewhere_contestable", row


def test_a_rule_is_held_against_the_lenders_outcome(home):
    anyone = ReasonRule(conditions=(Condition(field="age", above=1),))
    assert result_of(home, 30, anyone).result is RuleResult.NO_CONFLICT
    assert result_of(home, 30, anyone, recorded=False).result is RuleResult.CONFLICT


def test_a_value_that_gets_the_loan_against_a_direction_is_a_conflict_however_far(workspace):
    result = workspace.assess(50, rules=[{"kind": "monotonicity", "field": "duration", "more": "never_hurts"}])
    assert [each["result"] for each in result["rule_results"]] == ["conflict"]
    assert result["verdict"]["level"] == "somewhere_contestable"
    assert "16 months is approved, but 24 months is not" in result["findings"][0]["summary"]


def test_no_rule_that_objects_to_a_reason_or_a_stable_bar_is_said_to_be_kept(home, refused):
    results = []
    for row in refused:
        inquiry = inquire(home, row)
        weights = inquiry.explanations.surrogate.weights
        rules = [pointing.at_reason(inquiry.subject, each.field, each.effect) for each in inquiry.main_reasons]
        rules += [pointing.at_weight(inquiry.subject, name, w.weight) for name, w in weights.items() if w.stable]
        stated = inquire(home, row, rules=list(dict.fromkeys(rules)))
        stated.learn_from(inquiry)
        results += [(row, tested.rule, tested.result) for tested in Account(stated).rules]
    assert [each for each in results if each[2] is RuleResult.NO_CONFLICT] == []
    assert {result for *_, result in results} == {RuleResult.CONFLICT, RuleResult.UNSETTLED}


def test_each_result_is_reached_and_the_json_gives_them_in_the_order_of_the_rules(workspace):
    rules = [
        {"kind": "monotonicity", "field": "savings_status", "more": "never_hurts"},
        {"kind": "reason", "conditions": [{"field": "age", "above": 70}]},
        {"kind": "continuity", "epsilon": 3},
        {"kind": "continuity", "epsilon": 0.01},
    ]
    results = workspace.assess(735, rules=rules)["rule_results"]
    assert [each["result"] for each in results] == ["no_conflict", "unsettled", "conflict", "no_conflict"]
    assert [each["number"] for each in results] == [1, 2, 3, 4]


def test_a_what_if_and_the_record_can_break_a_rule_between_them(home):
    rule = Continuity(epsilon=10, fields=("duration", "age", "credit_amount", "checking_status"))
    inquiry = inquire(home, 998, rules=[rule, Monotonicity(field="age", more="never_helps")])
    small = Board(Account(inquire(home, 735, rules=[Continuity(epsilon=0.01)])), {"duration": 6})
    assert small.result_of(Continuity(epsilon=0.01)).result is RuleResult.NO_CONFLICT
    edits = {"duration": 6, "age": 50, "credit_amount": 1500, "checking_status": "A14"}
    assert Board(Account(inquiry), edits).result_of(rule).result is RuleResult.CONFLICT


def test_a_mark_names_its_rule_and_shows_the_two_records(folder):
    marks = re.findall(
        r'<div class="rule-result".*?</div>', panel(opened(125).reply("Loan amount: should", "no"), "direction")
    )
    assert marks
    for mark in marks:
        assert re.search(r"rule 2\): .*Loan amount: larger should never help", mark)
        assert re.search(r"is approved, but .* is not|scores .* but .* scores only", mark)


def test_the_rules_that_are_listed_saved_and_tested_are_one_list(folder):
    visitor = opened(735).reply("all of these", "yes")
    journey = visitor.journey
    Editing(journey).object_to(Monotonicity(field="credit_amount", more="never_hurts"))
    visitor.open("intuitions")
    assert [each.number for each in journey.account(History()).rules] == [2, 7]
    tested = Account(replace(journey.inquiry, tests_starters=True)).rules
    assert re.findall(r"You said \(rule (\d+)\)", visitor.text) == ["2", "7"]
    assert len(visitor.app.get("button_group")) == 5
    assert [each.number for each in tested] == list(range(1, 8))
    assert tested[1].rule == Monotonicity(field="credit_amount", more="never_hurts")
    assert "Loan amount: higher should never help" not in visitor.text
    saved = dump_rules([each.rule for each in journey.rules])
    assert len(json.loads(saved)["rules"]) == 7
    other = Visitor("another visitor").open("intuitions").journey
    Editing(other).replace_rules(load_rules(saved.encode(), other.schema))
    assert [each.rule for each in other.rules] == [each.rule for each in tested]


@on_sqlite
def test_a_starter_rule_is_filed_only_if_adopted_and_keeps_its_number(office):
    applicant = office.applicant(125)
    journey = journey_by_code(applicant)
    broken = [each for each in Account(inquire(office.workspace, 125)).rules if each.result is RuleResult.CONFLICT]
    case = disputes.file(applicant, journey.to_file, name="Test")
    assert len(broken) > 1
    assert case.claims == ()
    assert case.snapshot.rules == ()
    assert "should never" not in pdf_text(downloads.dossier(applicant, case.reference))
    disputes.withdraw(applicant, case.reference)
    Editing(journey).object_to(broken[-1].rule)
    case = disputes.file(applicant, journey.to_file, name="Test")
    assert [(claim.key, claim.rule) for claim in case.claims] == [(f"rule-{broken[-1].number}", broken[-1].rule)]


def test_with_an_edit_the_dashboard_still_gives_the_result_that_is_filed(folder):
    visitor = opened(735).reply("Loan amount: should", "no").set("value-duration", "12")
    (on_file,) = (tested for tested in visitor.journey.account(History()).rules if tested.own)
    markup = panel(visitor, "direction")
    assert f'data-result="{on_file.result}"' in markup
    assert on_file.result != "conflict"
    assert 'data-edited="conflict"' in markup
    assert "not sent to the lender" in markup
