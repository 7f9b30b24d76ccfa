"""All that an applicant can see or download, after every step."""

import io
import zipfile

import pytest

from contest_core.cases.privacy import for_applicant
from contest_core.desk.acting import Actor
from contest_core.desk.casework import disputes, downloads, officer_steps, records
from contest_core.desk.upkeep import admin
from contest_core.judging.rules import read_rules
from contest_core.judging.verdict import Finding
from contest_core.oversight.fairness import referrals
from tests.office import PROOF, pdf_text
from tests.pages import Visitor

pytestmark = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
SECRETS = ["login-", "against the advice", "fraud inquiry", "past borrowers who met it", "training_rows", "biased"]
#: Few past borrowers meet it.
RULE = {
    "kind": "reason",
    "decision": "approve",
    "conditions": [{"field": "duration", "above": 20}, {"field": "purpose", "levels": ["A44"]}],
}


def all_that_is_shown(applicant, page):
    with zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if "/attachments/" not in name}
    texts = [pdf_text(content) if name.endswith(".pdf") else content.decode() for name, content in files.items()]
    return " ".join([*texts, page.open("my-case").text, repr(disputes.mine(applicant))])


def test_no_step_shows_an_applicant_what_is_the_lenders_or_another_persons(office, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    first = office.visitor.acting(Actor("officer", "login-one", "login-one"))
    boss = office.visitor.acting(Actor("admin", "login-two", "Test admin"))
    office.hire(first, boss)
    token = office.entry()
    applicant = office.holder(token)
    rules = read_rules([RULE], office.workspace.dataset.schema)
    case = office.file(applicant, {"duration": 6}, rules=rules)
    page = Visitor(token=token)
    assert [claim.kind for claim in case.claims] == ["correction", "rule"]

    def latest():
        return case.reference, records.read(boss, case.reference).version

    for step in [
        lambda: officer_steps.assign(boss, *latest(), "login-one"),
        lambda: office.rule(case, "proof_requested", first),
        lambda: disputes.answer(applicant, case.reference, "Here.", [PROOF]),
        lambda: (
            officer_steps.extend(first, *latest(), "It is complex."),
            officer_steps.write(first, *latest(), "Hello."),
        ),
        lambda: (office.rule(case, "accepted", first), office.decide(case, "upheld", first)),
        lambda: (referrals.refer(first, case.reference, "biased"), admin.hold(boss, *latest(), "A fraud inquiry.")),
        lambda: disputes.request_erasure(applicant, case.reference),
        lambda: disputes.appeal(applicant, case.reference, "Again."),
        lambda: (office.rule(case, "accepted", boss), office.decide(case, "overturned", boss)),
    ]:
        step()
        shown = all_that_is_shown(applicant, page)
        assert [secret for secret in SECRETS if secret in shown] == []
    inside = repr((records.read(boss, case.reference), records.history(boss, case.reference)))
    assert all(secret in inside for secret in SECRETS[:3])
    assert all(words in shown for words in ("Test admin", "An officer", "must be kept for now"))


@pytest.mark.parametrize(("people", "withheld"), [(4, True), (40, False)])
def test_what_the_first_release_stored_is_withheld_too(office, people, withheld):
    case = office.decide(office.file(office.applicant()), "upheld")
    case = admin.hold(office.admin, case.reference, case.version, "A fraud inquiry.")
    counts = {"anchor": 0, "rule": people, "rule_repaid": 1, "both": 0}
    words = {"summary": f"Some. Of {people} past borrowers who met it, 1 repaid.", "assumption": ""}
    finding = Finding(ground="reason", level="somewhere_contestable", numbers={"training_rows": counts}, **words)
    review = case.reply.review.model_copy(
        update={"verdict": case.snapshot.verdict.model_copy(update={"findings": (finding,)})}
    )
    notice = case.messages[0].model_copy(update={"text": "The data must be kept for now. A fraud inquiry."})
    old = case.with_round(reply=case.reply.model_copy(update={"review": review})).changed(messages=(notice,))
    shown = for_applicant(old).model_dump_json()
    assert [secret in shown for secret in ("fraud", "who met it", "training_rows")] == [
        False,
        not withheld,
        not withheld,
    ]
