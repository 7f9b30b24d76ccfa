"""Every step of a dispute in any order, against a plain account of what has happened so far."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run

from contest_core.desk.access import accounts
from contest_core.desk.casework import disputes, downloads, officer_steps, records, reviewers
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.journey.editing import Editing
from contest_core.judging.grounds import GROUNDS
from contest_core.judging.verdict import phrases
from contest_core.oversight import audits
from contest_core.store.queue import Filter
from contest_core.wording import Text
from tests.office import PROOF, pdf_text
from tests.pages import Visitor

#: A row, and the lender's recorded decision. The model refuses 735, 125 and 10, and approves 6.
PEOPLE = [(735, False), (125, False), (10, None), (6, False), (735, True)]
CORRECTIONS = [("duration", 6), ("duration", 48), ("checking_status", "A14"), ("savings_status", "A62")]
EVIDENCE = [("savings_status", "A65"), ("other_parties", "A103")]
OUTCOMES = {"upheld": "The decision stands.", "overturned": "The decision is overturned."}


def table(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def has_case(machine):
    return bool(machine.reference) and not machine.erased


def is_running(machine):
    return has_case(machine) and machine.running


class Dispute(RuleBasedStateMachine):
    def __init__(self, office, workspace, officer_page, numbers, reached):
        super().__init__()
        self.office = office
        self.workspace = workspace
        self.officer_page = officer_page
        self.reached = reached
        self.application = f"A{next(numbers)}"
        self.reference = ""
        self.erased = False

    @initialize(person=st.sampled_from(PEOPLE), correction=st.sampled_from([*CORRECTIONS, None]), appeal=st.booleans())
    def enter(self, person, correction, appeal):
        row, recorded = person
        self.record = self.office.workspace.dataset.applicant(row).values
        by_model = self.score({}) > 0.5
        self.refused = not (by_model if recorded is None else recorded)
        self.mismatch = self.refused == by_model
        self.token = self.office.entry(row, recorded=recorded, application=self.application)
        self.applicant = self.office.holder(self.token)
        self.filings = 0
        Editing(journey_by_code(self.applicant)).set_rules(())
        if correction:
            self.claim("correct", correction)
        self.file()
        if appeal:  # which chance alone seldom reaches
            self.decide("upheld", "accepted")
            self.appeal()

    def score(self, corrections):
        return self.workspace.score([self.record | corrections]).probability_good[0]

    @property
    def case(self):
        return records.read(self.office.admin, self.reference)

    @property
    def officer(self):
        return self.office.second if self.appealed else self.office.first

    def claim(self, how, claim):
        with suppress(InputError):  # one field cannot have two values
            getattr(Editing(journey_by_code(self.applicant)), how)(*claim)

    @precondition(lambda self: not self.erased)
    @rule(claim=st.sampled_from([*(("correct", c) for c in CORRECTIONS), *(("offer", e) for e in EVIDENCE)]))
    def claim_and_send(self, claim):
        self.claim(*claim)
        inquiry = journey_by_code(self.applicant).to_file
        if self.running and disputes.unsent(self.applicant, inquiry)[1]:
            disputes.amend(self.applicant, self.reference, inquiry)
            held = {(claim.field, claim.value) for claim in self.case.claims}
            assert held >= {*inquiry.claims.corrections.items(), *inquiry.claims.evidence.items()}
            self.reached["amended"] += 1

    @precondition(lambda self: has_case(self) and not (self.running or self.outcomes) and self.filings < 3)
    @rule()
    def file(self):
        self.reference = disputes.file(self.applicant, journey_by_code(self.applicant).to_file, name="Test").reference
        self.running = True
        self.appealed = False
        self.outcomes = []
        self.filings = self.filings + 1
        self.asked_erasure = self.held = False

    @precondition(lambda self: is_running(self) and self.case.claims)
    @rule(answer=st.sampled_from(["proof_requested", "accepted", "rejected"]), place=st.integers(0, 3))
    def answer_a_claim(self, answer, place):
        case = self.case
        given = {case.claims[place % len(case.claims)].key: {"answer": answer, "reason": "See the papers."}}
        case = officer_steps.rule(self.officer, self.reference, case.version, given)
        if answer == "proof_requested":
            assert case.status == "proof_requested"

    @precondition(is_running)
    @rule()
    def send_proof(self):
        assert disputes.answer(self.applicant, self.reference, "Here.", [PROOF]).status != "proof_requested"

    @precondition(is_running)
    @rule(outcome=st.sampled_from(["upheld", "upheld", "overturned"]), rest=st.sampled_from(["accepted", "rejected"]))
    def decide(self, outcome, rest):
        if waiting := self.case.answered(None, "proof_requested"):
            with pytest.raises(InputError, match="every claim"):
                self.office.decide(self.case, outcome, self.officer)
            self.office.rule(self.case.changed(claims=waiting), rest, self.officer)
        case = self.office.decide(self.case, outcome, self.officer)
        self.running = False
        self.outcomes = [*self.outcomes, outcome]
        self.the_letter_agrees(case, outcome)
        self.reached[outcome, self.appealed] += 1

    def the_letter_agrees(self, case, outcome):
        letter = pdf_text(downloads.letter(self.applicant, self.reference, int(self.appealed)))
        assert [words in letter for words in OUTCOMES.values()] == [name == outcome for name in OUTCOMES]
        assert (phrases.mismatch(self.refused) in letter) == self.mismatch
        assert self.mismatch or f"application was {'refused' if self.refused else 'approved'}" in letter
        assert all(f"{claim.title}: you state" in letter for claim in case.claims)
        true = {claim.field: claim.value for claim in case.answered("accepted") if claim.kind == "correction"}
        assert case.reply.review.decision.probability_good == self.score(true)
        grounds = {finding.ground for finding in case.reply.review.verdict.findings if finding.level.overturns}
        assert ("correction" in grounds) == (not self.mismatch and (self.score(true) > 0.5) == self.refused)
        titles = {name: Text(f"verdict.ground.{name}") for name in GROUNDS}
        assert {name for name, title in titles.items() if f"{title}. " in str(case.reply.letter)} == grounds
        if len(case.answered("accepted")) == len(case.claims):
            assert case.reply.review.verdict.level == case.snapshot.verdict.if_proven
        self.reached.update(grounds)

    @precondition(lambda self: has_case(self) and self.outcomes and not self.running)
    @rule()
    def appeal(self):
        if self.outcomes != ["upheld"] or self.appealed:
            with pytest.raises(InputError, match="appealed"):
                disputes.appeal(self.applicant, self.reference, "Again.")
        else:
            disputes.appeal(self.applicant, self.reference, "Again.")
            self.running = self.appealed = True

    @precondition(lambda self: is_running(self) and (self.appealed or self.filings == 1))
    @rule()
    def withdraw(self):
        disputes.withdraw(self.applicant, self.reference)
        self.running = False
        self.reached["withdrawn", self.appealed] += 1

    @precondition(has_case)
    @rule(hold=st.booleans())
    def move_towards_erasure(self, hold):
        if hold:
            admin.hold(self.office.admin, self.reference, self.case.version, "" if self.held else "A lawsuit.")
            self.held = not self.held
        elif not self.asked_erasure:
            self.asked_erasure = disputes.request_erasure(self.applicant, self.reference).erasure_requested
        elif any(case.hold for case in disputes.mine(self.applicant)):
            with pytest.raises(InputError, match="legal hold"):
                admin.erase(self.office.admin, self.reference)
        else:
            self.the_screens_and_the_audit_agree()
            admin.erase(self.office.admin, self.reference)
            self.erased = True
            self.reached["erased"] += 1

    @rule()
    def the_officer_is_away(self):
        for active in (False, True):
            accounts.set_active(self.office.admin, "first", active)
            self.an_open_case_is_somebodys()

    @invariant()
    def an_open_case_is_somebodys(self):
        if not self.reference:
            return
        wanted = Filter(search=self.reference)
        (row,) = table(downloads.queue_csv(self.office.admin, wanted.model_copy(update={"show": "all"})))
        waits = not self.erased and (self.running or (self.asked_erasure and not self.held))
        assert officer_steps.total(self.office.admin, wanted) == waits
        assert row["outcome"] == "".join(self.outcomes[-1:])
        if waits:
            able = {actor.id for actor in reviewers.colleagues(self.office.admin)}
            if self.appealed:
                able.discard("first")
            assert row["assignee"] in ({"", *able} if self.running else {""})
        if not self.erased:
            assert (row["strength"] == "Decision and model differ") == self.mismatch
            if not self.running:
                replied = [self.case.reply.outcome] if self.case.reply else []
                assert replied == self.outcomes[-1:]

    def the_screens_and_the_audit_agree(self):
        own = Visitor(token=self.token).open("my-case").text
        officers = self.officer_page.open("case", reference=self.reference).text
        dossier = pdf_text(downloads.dossier(self.applicant, self.reference))
        assert [phrases.mismatch(self.refused) in text for text in (own, officers, dossier)] == [self.mismatch] * 3
        if self.outcomes and not self.running:
            assert all(OUTCOMES[self.outcomes[-1]] in text for text in (own, officers))
            assert all(
                finding.summary in own for finding in self.case.reply.review.verdict.findings if finding.level.overturns
            )
        for row in table(downloads.claims_csv(self.office.admin, self.reference)):
            assert row["decision"] in dossier
        portfolio = audits.portfolio(self.office.admin)
        audits.run(self.office.admin, portfolio)
        (row,) = (row for row in table(audits.export(self.office.admin, portfolio)) if row["id"] == self.application)
        assert row["approved"] == str(not self.refused).lower()
        assert row["mismatch"] == str(self.mismatch).lower()
        assert (row["level"] in ("epistemic", "normative")) == self.case.snapshot.verdict.level.overturns

    def teardown(self):
        if has_case(self):
            self.the_screens_and_the_audit_agree()
            for case in disputes.mine(self.applicant):
                if case.hold:
                    admin.hold(self.office.admin, case.reference, case.version, "")
            admin.erase(self.office.admin, self.reference)  # which keeps the next audit small


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_screen_letter_export_and_audit_agree_after_any_steps(office, workspace, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    office.hire(office.first, office.second)
    page = Visitor(token=office.token(office.admin))
    numbers = count()
    reached = Counter()
    unhurried = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
    how = settings(unhurried, max_examples=14, stateful_step_count=16, phases=[Phase.generate])
    run(seed(0)(lambda: Dispute(office, workspace, page, numbers, reached)), settings=how)
    rare = {"amended", "erased", "correction", ("upheld", True), ("overturned", False), ("withdrawn", True)}
    assert rare - reached.keys() == set()
    assert admin.verify(office.admin).faults == []
