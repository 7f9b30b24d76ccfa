"""A desk with staff, a clock that tests can set, and short ways through the procedure."""

import io
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache

from pypdf import PdfReader

from contest_core.cases.attachments import Upload
from contest_core.desk import Desk
from contest_core.desk.access import accounts, gate
from contest_core.desk.acting import OPERATOR, Actor
from contest_core.desk.casework import disputes, officer_steps, records
from contest_core.desk.decisions import access_codes, stored_decisions
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.journey.editing import Editing
from contest_core.workspace.folder import WorkspaceFolder

PASSWORD = "a long test password"
PROOF = Upload("proof.pdf", b"%PDF-1.7 the contract says six months")


class Office:
    def __init__(self, folder, trained=None):
        self.workspace = WorkspaceFolder(folder)
        self.now = datetime.now(UTC)
        if trained:  # the same models, already loaded
            self.workspace._known.deployments.update(trained._known.deployments)
        self.visitor = replace(Desk.of(self.workspace), clock=lambda: self.now)
        self.operator = self.visitor.acting(OPERATOR)
        self.first, self.second, self.admin = (
            self.visitor.acting(Actor(role, name, f"Test {name}"))
            for name, role in [("first", "officer"), ("second", "officer"), ("admin", "admin")]
        )

    def hire(self, *desks):
        for desk in desks:
            accounts.add(self.operator, desk.actor.id, desk.actor.role, desk.actor.name, password=PASSWORD, email=None)

    def token(self, desk):
        self.hire(desk)
        return gate.sign_in(self.visitor, desk.actor.id, PASSWORD, "here")

    def code(self, row, model=None, threshold=0.5, recorded=None, application=None):
        applicant = self.workspace.dataset.applicant(row)
        applicant = replace(applicant, id=application or applicant.id)
        stored_decisions.record(self.operator, self.workspace.deployment(model), [applicant], threshold, [recorded])
        return access_codes.issue_codes(self.operator, [applicant.id])[0].code

    def entry(self, row=735, **decided):
        return self.enter(self.code(row, **decided))

    def enter(self, code):
        return gate.enter(self.visitor, code, "here")

    def holder(self, token):
        return self.visitor.acting(gate.identify(self.visitor, token))

    def applicant(self, row=735, **decided):
        return self.holder(self.entry(row, **decided))

    def file(self, applicant, correct=None, other="", rules=(), **filing):
        journey = journey_by_code(applicant)
        Editing(journey).set_rules(rules)
        for rule in rules:
            Editing(journey).object_to(rule)
        Editing(journey).describe_evidence(other)
        for name, value in (correct or {}).items():
            Editing(journey).correct(name, value)
        return disputes.file(applicant, journey.to_file, **{"name": "Test applicant"} | filing)

    def rule(self, case, answer, officer=None, **more):
        officer = officer or self.first
        answers = {claim.key: {"answer": answer, "reason": "As the papers show.", **more} for claim in case.claims}
        return officer_steps.rule(officer, case.reference, records.read(officer, case.reference).version, answers)

    def decide(self, case, outcome, officer=None, reasons="For these reasons."):
        officer = officer or self.first
        reference = case.reference
        return officer_steps.decide(officer, reference, records.read(officer, reference).version, outcome, reasons)


@lru_cache(maxsize=64)
def pdf_text(content):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split())
