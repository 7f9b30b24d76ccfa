"""The comparison fails when a fault that Contest once had is put back."""

from dataclasses import replace

import pytest

from contest_core.cases.history import History
from contest_core.desk.decisions import principal_reasons
from contest_core.explainers.reasons import largest_effects
from contest_core.inquiry import rulings
from contest_core.inquiry.account import Account
from contest_core.judging.grounds import reason
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import RuleResult
from contest_core.models import Decision, Outcome
from contest_core.ui import session
from tests.account import surfaces
from tests.account.comparison import statements, untrue


@pytest.fixture
def noticed(worlds):
    """Whether the reader is caught in an untruth on this fact, for anybody whom the fault concerns."""

    def look(fact, reader, concerns):
        people = [(world, person) for world in worlds.values() for person in world.people.values()]
        concerned = [(world, person) for world, person in people if concerns(world.truth(person))]
        assert concerned
        lines = (line for world, person in concerned for line in untrue(statements(world, person, [reader])))
        return any(line.startswith(fact) for line in lines)

    return look


def test_an_unsettled_rule_shown_as_no_conflict(noticed, monkeypatch):
    tested = Account.tested

    def two_valued(account, listed):
        found = tested(account, listed)
        return replace(found, result=RuleResult.NO_CONFLICT) if found.result is RuleResult.UNSETTLED else found

    monkeypatch.setattr(Account, "tested", two_valued)
    assert noticed("rule", surfaces.saved_findings, lambda truth: truth.outcome == "refused")


def test_a_reason_rule_that_ignores_the_own_record(noticed, monkeypatch):
    monkeypatch.setattr(reason, "_breaks_own_record", lambda *_: False)
    assert noticed("rule 4", surfaces.saved_findings, lambda truth: truth.expected("rule 4").values == {"conflict"})


def test_principal_reasons_that_are_chosen_apart(noticed, monkeypatch):
    """It reads the route, since a notice that another test has issued stays as it was."""

    class OfTheNotice(Account):
        @property
        def reasons(self):
            return largest_effects(self.inquiry.explanations.reasons.effects, 4)

    monkeypatch.setattr(principal_reasons, "Account", OfTheNotice)
    assert noticed("reasons principal", surfaces.decision_route, lambda truth: not truth.own_reasons)


def test_a_referral_shown_as_a_refusal(noticed, monkeypatch):
    final_outcome = Decision.final_outcome

    def two_valued(decision, recorded):
        return Outcome.APPROVED if final_outcome(decision, recorded) is Outcome.APPROVED else Outcome.REFUSED

    monkeypatch.setattr(Decision, "final_outcome", two_valued)
    assert noticed("outcome", surfaces.dashboard, lambda truth: truth.outcome == "referred")


def test_an_overturn_that_the_dashboard_ignores(noticed, monkeypatch):
    monkeypatch.setattr(session, "history", History)
    assert noticed("standing", surfaces.dashboard, lambda truth: truth.overturned)


def test_a_rejected_correction_that_still_counts(noticed, monkeypatch):
    monkeypatch.setattr(rulings, "applied", lambda inquiry, _: (inquiry, ()))
    assert noticed("force correction", surfaces.saved_findings, lambda truth: truth.answer == "rejected")


def test_a_rejection_that_a_later_review_forgets(noticed, monkeypatch):
    monkeypatch.setattr(rulings, "_answered_before", lambda _: [])
    assert noticed("rejections", surfaces.findings_panel, lambda truth: truth.rejections and truth.person.cases[1:])


def test_a_void_vote_that_counts(noticed, monkeypatch):
    monkeypatch.setattr(Inquiry, "void", lambda *_: None)
    assert noticed("force multiplicity", surfaces.saved_findings, lambda truth: truth.void == "unlike")
