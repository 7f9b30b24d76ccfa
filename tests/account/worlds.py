"""Makes a lender real: a workspace with its model, its decisions and their cases."""

from contextlib import contextmanager
from functools import cached_property

import numpy as np
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from contest_core import web
from contest_core.cli.main import main
from contest_core.desk.access import keys
from contest_core.desk.casework import disputes, officer_steps, records
from contest_core.desk.decisions import access_codes
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.models import model_versions, new_models, orders, policies
from contest_core.journey.editing import Editing
from contest_core.judging.rules import read_rules
from contest_core.models.foreign import cloning, formats
from contest_core.oversight import audits
from contest_core.wording import languages
from contest_core.workspace import folder as folders
from contest_core.workspace import panels
from tests.account import cast
from tests.account.lenders import DERIVED, FIELDS, ID, RIVALS
from tests.account.oracle import Setting, Truth
from tests.notices import give_details
from tests.office import Office


class World:
    def __init__(self, lender, path, histories):
        self.lender = lender
        self.path = path
        self.office = None
        #: By the person's id: their session, and the references of their cases.
        self.tokens = {}
        self.references = {}
        rng = np.random.default_rng([lender.seed, 3])
        with self.entered():
            self._set_up()
        with self.entered():
            self.setting = self._setting(cast.draw_rules(rng))
            self.people = cast.draw_people(self.setting, rng, histories)
            for person in self.people.values():
                self._decide(person)
            for person in self.people.values():
                with languages.using(person.language):
                    self._live_through(person)

    @contextmanager
    def entered(self, mode="desk"):
        """Commands, pages and routes then use this workspace."""
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("CONTEST_HOME", str(self.path / "workspace"))
            patch.setenv("CONTEST_MODE", mode)
            patch.setattr(panels, "RIVALS", RIVALS)
            patch.setattr(cloning, "FEWEST", RIVALS)
            if self.office:
                patch.setitem(folders._opened, self.office.workspace.path, self.office.workspace)
            yield

    def truth(self, person):
        return Truth(self.setting, person)

    def _set_up(self):
        lender = self.lender
        lender.past.to_csv(self.path / "loans.csv", index=False, float_format="%g")
        command = ["init", "--data", str(self.path / "loans.csv"), "--target", "Repaid", "--good", "1", "--no-model"]
        with pytest.raises(SystemExit) as stop:
            main([*command, *(["--derived", DERIVED] if lender.policy else [])])
        assert stop.value.code == 0
        (self.path / "policy.toml").write_text(lender.policy_file())
        policy = policies.from_path(self.path / "policy.toml" if lender.policy else None)
        if lender.card:
            card = formats.from_file(lender.model.as_csv(), "card.csv")
            order = orders.Order(card, cutoff=lender.model.line, policy=policy)
        else:
            rivals = tuple(formats.from_object(rival.forest) for rival in lender.rivals)
            order = orders.Order(formats.from_object(lender.model.forest), policy=policy, rivals=rivals)
        self.office = Office(self.path / "workspace")
        operator = self.office.operator
        give_details(self.office, bureau="")
        name, _ = new_models.add(operator, self.office.workspace.described, order)
        model_versions.activate(operator, name)
        key = keys.add(operator, "test", ["decisions", "cases", "read"])
        server = Starlette(routes=[web.ROUTE])
        self.routes = TestClient(server, "http://127.0.0.1/api/v1", headers={"Authorization": f"Bearer {key}"})

    def _setting(self, rules):
        deployment = self.office.workspace.deployment()

        def rivals_pass(table):
            if not self.lender.card:
                return sum(rival.passes(rival.score(table)) for rival in self.lender.rivals)
            given = table[FIELDS].astype(object).where(table[FIELDS].notna(), None).to_dict("records")
            rows = np.array([deployment.schema.encode(deployment.schema.completed(record)) for record in given])
            return (deployment.others.rivals.scores(rows) > deployment.spec.threshold).sum(axis=0)

        training = self.lender.past.iloc[deployment.dataset.split[0]]
        return Setting(self.lender, training, rivals_pass, RIVALS, rules)

    def row_of(self, person):
        return list(self.lender.past[ID]).index(person.id)

    def _decide(self, person):
        sent = {"id": person.id, "record": person.record, "language": person.language}
        answer = self.routes.post(
            "/decisions", json=sent | {"decision": person.recorded, "reasons": person.own_reasons}
        )
        assert answer.status_code == 201, answer.text

    def _live_through(self, person):
        if self.truth(person).outcome == "referred":  # they have no code until somebody decides
            return
        (code,) = access_codes.issue_codes(self.office.operator, [person.id])
        self.tokens[person.id] = self.office.enter(code.code)
        applicant = self.office.holder(self.tokens[person.id])
        journey = journey_by_code(applicant)
        Editing(journey).set_rules(self.setting.rules)
        Editing(journey).describe_evidence(person.evidence)
        for name, value in person.correction.items():
            Editing(journey).correct(name, value)
        self.references[person.id] = []
        for case in person.cases:
            filed = disputes.file(applicant, journey.to_file, name="Applicant") if case.own else self._review(person)
            self.references[person.id].append(filed.reference)
            self._hear(applicant, filed, case.rounds[0], self.office.first)
            for appeal in case.rounds[1:]:
                disputes.appeal(applicant, filed.reference, "Please look again.")
                self._hear(applicant, filed, appeal, self.office.second)

    def _review(self, person):
        audited = audits.portfolio(self.office.first)
        ((_, people),) = audited.groups
        return audits.open_case(self.office.first, audited, (0, list(people.ids).index(person.id)))

    def _hear(self, applicant, case, round_, officer):
        if round_.answer:
            answers = {
                claim.key: {"answer": round_.answer if claim.kind == "correction" else "rejected", "reason": "Seen."}
                for claim in case.claims
            }
            officer_steps.rule(officer, case.reference, records.read(officer, case.reference).version, answers)
        if round_.end == "withdrawn":
            disputes.withdraw(applicant, case.reference)
        elif round_.end != "open":
            self.office.decide(case, round_.end, officer)

    @property
    def rules(self):
        return read_rules(self.setting.rules, self.office.workspace.deployment().schema)

    @cached_property
    def audit(self):
        """Its rows, by id."""
        audited = audits.portfolio(self.office.first, rules=self.rules)
        return {row["id"]: row for row in audits.rows(self.office.first, audited, workers=1)}
