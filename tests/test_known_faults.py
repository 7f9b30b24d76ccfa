"""Faults that similar tools have, followed through page, case and file. Those of one part are tested beside it."""

import csv
import io
import json

import numpy as np

from contest_core import open_workspace
from contest_core.desk.casework import downloads, officer_steps, records
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.wording import Text
from tests.lender import history
from tests.office import Office, pdf_text
from tests.pages import Visitor


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def looking_at(row, secret="a visitor", model="standard", **options):
    visitor = Visitor(secret)
    Choosing(visitor.journey).choose_model(model)
    Choosing(visitor.journey).choose_row(row)
    Editing(visitor.journey).set_options(**options)
    return visitor


def test_cents_are_the_same_on_screen_in_exports_and_after_reopening(init, folder):
    assert init()[0] == 0
    assert looking_at(0, model="v1").open("dashboard").value("value-Loan amount") == "1344.55"
    office = Office(folder)
    reference = office.file(office.applicant(0, threshold=0.99), {"Loan amount": "1344,56"}).reference
    officer = Office(folder).first
    assert records.read(officer, reference).snapshot.record["Loan amount"] == 1344.55
    assert "1,344.55" in pdf_text(downloads.dossier(officer, reference))
    (claim,) = rows_of(downloads.claims_csv(officer, reference))
    assert claim["record"] == "1,344.55"
    assert claim["claim"] == "1,344.56"


def by_late_payments(frame):
    return np.select([frame["Late payments"] == 0, frame["Late payments"] == 1], [0.71, 0.7], 0.6)


def test_a_threshold_of_07_refuses_06_and_07_on_every_page_and_in_every_search(init, folder):
    assert init("--model-function", "tests.test_known_faults:by_late_payments", "--threshold", 0.7)[0] == 0
    for late, outcome in [(2, "refused"), (1, "refused"), (0, "approved")]:
        row = int((history()["Late payments"] == late).argmax())
        visitor = looking_at(row, model="v1")
        assert Text(f"dashboard.decided.{outcome}") in visitor.open("dashboard").text
        assert Text(f"dashboard.why.{outcome}") in visitor.text
        assert Text("dashboard.ways.not-open" if late else "dashboard.ways.approved") in visitor.text
        anchor = visitor.journey.inquiry.explanations.short_anchor
        lead = f"dashboard.anchor.{outcome}" if anchor.conditions else f"dashboard.no-anchor.{outcome}"
        covered = Text(f"{lead}.{anchor.sampler}", hits=int(100 * anchor.agreement.precision))
        assert covered in visitor.open("explanations", view=Text("explanations.anchor-tab")).text
        nearest = open_workspace(folder).assess(row)["counterfactuals"][0]
        assert nearest["changes"] == {"Late payments": 0 if late else 1}


def test_a_level_that_training_never_saw_can_be_filed_and_is_marked(folder, home):
    office = Office(folder, home)
    case = office.rule(office.file(office.applicant(), {"purpose": "A47"}), "accepted")
    assert [claim.claimed for claim in case.claims] == [home.dataset.schema["purpose"].show("A47")]
    assert officer_steps.review(office.first, case.reference).decision.model == case.snapshot.decision.model
    visitor = looking_at(735).open("dashboard")
    assert Text("dashboard.unseen") not in visitor.text
    assert Text("dashboard.unseen") in visitor.set("value-purpose", "A47").set("kind-purpose", True).text


def test_borrowing_38_more_is_shown_as_a_conflict_and_never_as_advice(folder, home):
    assert home.deployment("paper-deep").others.rivals
    text = looking_at(929, model="paper-deep").open("explanations").text
    advice, faults = text.split(Text("explanations.faults"))
    assert "1,382 DM" in faults
    assert "1,382 DM" not in advice


def test_a_person_is_explained_alike_after_another_and_in_another_browser(folder):
    def explained(visitor):
        return [
            visitor.open("explanations", view=view).text for view in ("What to change", "Your score", "The pattern")
        ]

    first = explained(visitor := looking_at(735))
    Choosing(visitor.journey).choose_row(929)
    assert explained(visitor) != first
    Choosing(visitor.journey).choose_row(735)
    assert explained(visitor) == first == explained(looking_at(735, "another browser"))


def test_one_person_has_one_score_on_screen_in_the_letter_and_in_the_csv(folder, home, contest, tmp_path):
    (tmp_path / "one.json").write_text(json.dumps([home.dataset.applicant(735).values]))
    (line,) = rows_of(contest("score", tmp_path / "one.json")[1].encode())
    office = Office(folder, home)
    case = office.decide(office.file(office.applicant()), "upheld")
    assert float(line["probability_good"]) == case.snapshot.decision.probability_good
    papers = [pdf_text(paper(office.first, case.reference)) for paper in (downloads.dossier, downloads.letter)]
    shown = f"{float(line['probability_good']):.2f}"
    for text in (looking_at(735).open("dashboard").text, *papers):
        assert f"score is {shown}" in text or f"score of {shown}" in text


def test_an_export_has_record_and_claim_side_by_side_with_date_and_model(folder, home):
    office = Office(folder, home)
    case = office.file(office.applicant(), {"duration": 6})
    (claim,) = rows_of(downloads.claims_csv(office.first, case.reference))
    assert claim["record"] == "36 months"
    assert claim["claim"] == "6 months"
    assert claim["received"] == str(office.first.today)
    assert claim["model"] == home.deployment().model.fingerprint


def test_a_model_that_refuses_everyone_says_so(folder):
    visitor = looking_at(735, threshold=1.0)
    assert Text("advice.no-recourse") in visitor.open("explanations").text
