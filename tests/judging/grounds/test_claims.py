"""Claims alone and together, and grounds that are held against the lender's own decision."""

import numpy as np
import pytest

from contest_core.api import Assessment
from contest_core.judging.grounds.judging import judge
from contest_core.judging.rules import ReasonRule
from contest_core.judging.verdict import guidance, phrases
from tests.support import inquire

EVIDENCE = {"savings_status": "A65", "other_parties": "A103"}


def grounds(verdict):
    return {finding.ground: finding for finding in verdict.findings if finding.level.overturns}


def test_a_helpful_correction_takes_no_ground_from_the_evidence(home):
    alone = grounds(judge(inquire(home, 10, evidence=EVIDENCE)))["overruling"]
    for proven in (False, True):
        both = inquire(home, 10, evidence=EVIDENCE, corrections={"checking_status": "A13"}, proven=proven)
        assert both.if_true.corrected.after.probability_good > both.decision.probability_good
        assert grounds(judge(both))["overruling"].numbers == alone.numbers
        assert judge(both).if_proven == "normative"


def test_a_vote_on_a_record_that_the_person_calls_wrong_falls_with_it(home, workspace):
    record = home.dataset.applicant(125).values
    theirs = workspace.assess(applicant=record | {"duration": 48})["multiplicity"]["approve"]
    verdict = judge(inquire(home, 125, corrections={"duration": 48}))
    assert verdict.level.overturns
    assert not verdict.if_proven.overturns
    assert f"corrected record, {theirs} of 200" in grounds(verdict)["multiplicity"].assumption
    assert "not on the record that you say is true" in guidance.answer(verdict).headline
    assert phrases.force(grounds(verdict)["multiplicity"], verdict).startswith("Falls if")


def test_a_vote_on_verified_corrections_does_not_call_the_first_refusal_bad_luck(home):
    amount = home.dataset.applicant(125).values["credit_amount"] + 1
    found = grounds(judge(inquire(home, 125, corrections={"credit_amount": amount}, proven=True)))["multiplicity"]
    assert found.summary.startswith("On your corrected record")
    assert "a refusal of that record" in found.summary
    assert not found.conditional


def test_if_proven_is_what_a_review_finds_and_no_single_ground_is_lost(home, refused):
    rng = np.random.default_rng(0)
    seen = set()
    for row in rng.choice(refused, 40):
        other = home.dataset.applicant(int(rng.integers(1000))).values
        corrections = {name: other[name] for name in rng.choice(["duration", "checking_status", "credit_amount"], 2)}
        evidence = {name: rng.choice([other[name], value]).item() for name, value in EVIDENCE.items()}

        def verdict(row=int(row), **claims):
            return judge(inquire(home, row, rules=(), **claims), in_full=False)

        claimed = verdict(corrections=corrections, evidence=evidence)
        assert claimed.if_proven == verdict(corrections=corrections, evidence=evidence, proven=True).level
        assert claimed.level == verdict().level
        for kind, values in {"corrections": corrections, "evidence": evidence}.items():
            for name, value in values.items():
                assert grounds(verdict(**{kind: {name: value}}, proven=True)).keys() <= grounds(claimed).keys()
        seen |= {(finding.ground, finding.falls) for finding in claimed.findings}
    assert {falls for _, falls in seen} == {False, True}


def test_two_values_for_one_field_are_refused_by_name(contest):
    given = ["assess", "--row", 735, "--correct", "savings_status=A64", "--evidence"]
    code, _, errors = contest(*given, "savings_status=A65")
    assert code == 2
    assert "savings_status" in errors
    assert "Only one can be true" in errors
    assert contest(*given, "savings_status=A64")[0] == 0


def test_no_limit_on_advice_changes_a_finding(home, refused):
    def twins(**options):
        checks = (judge(inquire(home, row, options=options), in_full=False).findings for row in refused)
        return [finding.numbers["changes"] for found in checks for finding in found if finding.ground == "continuity"]

    assert twins(max_changes=1, limits={"duration": {"locked": True}}) == (free := twins())
    assert max(map(len, free)) > 1


def test_an_approval_is_not_said_to_have_grounds_to_overturn(home):
    verdict = judge(inquire(home, 929))
    assert not verdict.refused
    assert verdict.level.overturns
    assert {phrases.force(f, verdict) for f in grounds(verdict).values()} == {"Speaks against the approval"}
    assert "speak against the approval" in guidance.answer(verdict).detail


@pytest.mark.parametrize(("row", "recorded"), [(929, False), (125, True)])
def test_where_the_lender_did_not_follow_its_model_no_model_gives_a_ground(home, row, recorded):
    inquiry = inquire(home, row, recorded=recorded, corrections={"duration": 60}, evidence=EVIDENCE)
    result = Assessment(inquiry)
    lead = phrases.mismatch(refused=not recorded)
    assert result["decision"]["approved"] == recorded
    assert result["decision"]["mismatch"]
    assert grounds(judge(inquiry)) == {}
    assert judge(inquiry).close_call == ""
    assert result["verdict"]["answer"].startswith(lead)
    assert lead in str(result).splitlines()[1]
    assert "no ground" not in str(result["verdict"]["notes"])


def test_an_adopted_rule_is_held_against_the_recorded_refusal(home):
    inquiry = inquire(home, 929, recorded=False)
    rule = ReasonRule(conditions=[{"field": "duration", "above": 1}])
    inquiry.settings = home.settings.model_copy(update={"adopted_rules": (rule,)})
    assert list(grounds(judge(inquiry))) == ["reason"]
