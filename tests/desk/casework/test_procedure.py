import csv
import io
import json
import zipfile
from datetime import UTC, date, datetime, timedelta

import pytest

from contest_core.cases.attachments import MAX_COUNT, Upload
from contest_core.desk.casework import disputes, downloads, officer_steps, post, records
from contest_core.desk.casework.notepad import Notepad
from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.journey.attachments import Tray
from contest_core.store.drafts import DraftFile
from contest_core.store.queue import PAGE, Filter
from tests.office import PROOF, pdf_text


def test_from_filing_through_proof_to_the_letter(office, workspace):
    applicant = office.applicant()
    case = office.file(applicant, {"duration": 6}, statement="It was six months.")
    assert case.status == "open"
    assert case.snapshot.verdict.level == "none"
    assert case.snapshot.verdict.if_proven == "epistemic"
    assert office.rule(case, "proof_requested").status == "proof_requested"
    assert officer_steps.review(office.first, case.reference).decision == case.snapshot.decision
    with pytest.raises(InputError, match="Accept or reject every claim"):
        office.decide(case, "overturned")
    assert disputes.answer(applicant, case.reference, "Here it is.", [PROOF]).status == "open"
    assert downloads.attachment(office.first, case.reference, 1) == PROOF.content

    office.rule(case, "accepted")
    reply = office.decide(case, "overturned").round.reply
    direct = workspace.score([case.snapshot.record | {"duration": 6}]).probability_good[0]
    assert reply.review.decision.probability_good == direct
    assert not reply.against_advice
    letter = pdf_text(downloads.letter(applicant, case.reference))
    parts = ["is overturned", f"{direct:.2f}", "Test first", "Art. 77", "36 months", "The score alone decided"]
    assert [part for part in parts if part not in letter] == []
    assert admin.verify(office.admin).faults == []


def test_a_review_uses_the_model_threshold_and_settings_of_the_decision(office, workspace):
    case = office.file(office.applicant(735, model="paper-shallow", threshold=0.97), {"duration": 6})
    admin.configure(office.admin, {"dissent": {"overturn": 0.0, "close_call": 0.0}, "deadlines": {"months": 3}})
    ruled = office.rule(case, "accepted")
    review = officer_steps.review(office.first, case.reference)
    direct = workspace.score([case.snapshot.record | {"duration": 6}], model="paper-shallow").iloc[0]
    assert review.decision.probability_good == direct.probability_good
    assert review.decision.model == direct.model
    assert review.decision.threshold == 0.97
    assert review.advice == "uphold"
    assert ruled.round.due == case.round.due


def test_no_other_model_stands_in_for_the_one_that_decided(office):
    case = office.file(office.applicant())
    office.workspace._known.deployments["standard"] = office.workspace.deployment("paper-deep")
    with pytest.raises(InputError, match="is not in the workspace"):
        officer_steps.review(office.first, case.reference)
    assert case.reference in pdf_text(downloads.dossier(office.first, case.reference))


@pytest.mark.parametrize(("factor", "advice"), [(1.01, "overturn"), (0.99, "uphold")])
def test_other_evidence_counts_once_judged_past_the_break_even(office, factor, advice):
    case = office.file(office.applicant(), other="A new job contract.")
    score = case.snapshot.decision.probability_good
    with pytest.raises(InputError, match="how many times"):
        office.rule(case, "accepted")
    office.rule(case, "accepted", ratio=factor * (1 - score) / score)
    assert officer_steps.review(office.first, case.reference).advice == advice


def test_one_appeal_to_another_officer(office):
    office.hire(office.first, office.second)
    applicant = office.applicant()
    case = office.file(applicant, {"duration": 6})
    office.rule(case, "accepted")
    assert office.decide(case, "upheld").round.reply.against_advice
    case = disputes.appeal(applicant, case.reference, "You accepted my correction.")
    for step in (
        lambda: office.rule(case, "rejected"),
        lambda: officer_steps.assign(office.second, case.reference, case.version, "first"),
        lambda: officer_steps.decide(office.first, case.reference, case.version, "upheld", "Again."),
    ):
        with pytest.raises(InputError, match="another officer"):
            step()
    office.rule(case, "rejected", office.second)
    office.decide(case, "upheld", office.second)
    with pytest.raises(InputError, match="appealed once"):
        disputes.appeal(applicant, case.reference, "Once more.")
    assert ["You may appeal" in pdf_text(downloads.letter(applicant, case.reference, n)) for n in (0, 1)] == [
        True,
        False,
    ]


def test_an_extension_needs_notice_in_time_and_works_once(office):
    office.now = datetime(2027, 1, 31, 12, tzinfo=UTC)
    early, late = (office.file(office.applicant(row)) for row in (735, 929))
    assert early.round.due == date(2027, 3, 1)
    assert officer_steps.extend(office.first, early.reference, 1, "It is complex.").round.due == date(2027, 4, 30)
    with pytest.raises(InputError, match="extended already"):
        officer_steps.extend(office.first, early.reference, 2, "More so.")
    office.now += timedelta(days=30)
    with pytest.raises(InputError, match="1 March 2027"):
        officer_steps.extend(office.first, late.reference, 1, "Too late.")
    assert [row.reference for row in officer_steps.page(office.first, Filter(show="overdue")).rows] == [late.reference]


def test_a_withdrawn_case_takes_no_answer_and_can_be_filed_anew(office):
    applicant = office.applicant()
    case = office.file(applicant)
    with pytest.raises(InputError, match=case.reference):
        office.file(applicant, statement="Something else.")
    disputes.withdraw(applicant, case.reference)
    with pytest.raises(InputError, match="closed"):
        office.decide(case, "upheld")
    assert office.file(applicant).reference != case.reference


def test_bad_attachments_are_named_and_nothing_is_filed(office):
    applicant = office.applicant()
    for uploads, cause in [
        ([Upload("run.exe", b"MZ")], "only PDF"),
        ([Upload("page.pdf", b"<html>")], "not that of a .pdf"),
        ([Upload("empty.txt", b"")], "empty"),
        ([Upload("large.txt", bytes(10 * 2**20 + 1))], "larger than 10 MB"),
        ([PROOF] * (MAX_COUNT + 1), "at most 20"),
    ]:
        with pytest.raises(InputError, match=cause):
            office.file(applicant, uploads=uploads)
    assert disputes.mine(applicant) == []


def test_all_of_an_applicants_data_and_nobody_elses(office):
    applicant = office.applicant()
    other = office.file(office.applicant(929), name="Somebody else")
    case = office.file(applicant, uploads=[PROOF])
    office.decide(case, "upheld")
    Notepad(applicant, case).put("message", "Not sent yet.")
    Tray(DraftFile(applicant.drafts, applicant.actor.id), case.reference).add([Upload("later.txt", b"Later.")])
    with zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))) as archive:
        files = {name.removeprefix(f"{case.reference}/"): archive.read(name) for name in archive.namelist()}
    assert files["attachments/1-proof.pdf"] == PROOF.content
    assert json.loads(files["decision.json"])["record"] == case.snapshot.record
    assert {"dossier.pdf", "reply-1.pdf", "case.json", "draft.json"} < files.keys()
    assert b"Not sent" in files["unsent.json"]
    assert files[f"unsent/{case.reference}/1-later.txt"] == b"Later."
    assert other.reference.encode() not in b"".join(files.values())


def test_a_tab_that_was_left_open_writes_nothing_back_after_an_erasure(office):
    case = office.file(office.applicant())
    pad = Notepad(office.first, case)
    admin.erase(office.admin, case.reference)
    with pytest.raises(InputError, match="erased"):
        pad.put("note", "About the applicant.")
    assert pad.all() == {}


def test_the_queue_and_the_overview_against_the_cases_themselves(office, refused):
    office.hire(office.first)
    cases = []
    for place, row in enumerate(refused[: PAGE + 3]):
        office.now += timedelta(days=place % 3)
        name = "Zoë Test" if place % 5 == 0 else "Other test"
        cases.append(office.file(office.applicant(row), {"duration": 5} if place < 4 else {}, name=name))
    office.now += timedelta(days=12)
    for case, outcome in zip(cases, ["overturned", "overturned", "upheld"], strict=False):
        office.rule(case, "accepted")
        office.decide(case, outcome)
    officer_steps.assign(office.first, cases[7].reference, 1, "first")
    cases = [records.read(office.first, case.reference) for case in cases]

    def listed(**wanted):
        found = []
        after = None
        while True:
            page = officer_steps.page(office.first, Filter(**wanted), after)
            found += [row.reference for row in page.rows]
            if not (after := page.next):
                return found

    references = [case.reference for case in cases]
    assert listed(show="all") == references
    assert listed(show="all", order="newest") == references[::-1]
    by_reference = {case.reference: case.snapshot.verdict for case in cases}
    ordered = [by_reference[reference] for reference in listed(show="all", order="strength")]
    weights = [
        (v.if_proven.overturns, v.level.overturns, bool(v.close_call and not v.if_proven.overturns)) for v in ordered
    ]
    assert len(ordered) == len(cases)
    assert weights == sorted(weights, reverse=True)
    assert len(set(weights)) > 2
    assert [officer_steps.total(office.first, Filter(**f)) for f in ({}, {"search": "zoe", "show": "all"})] == [PAGE, 5]
    assert listed(show="all", search="ZOE te") == references[::5]
    assert listed(search=references[9].lower()) == [references[9]]
    assert listed(assignee="first") == [references[7]]
    strong = [c.reference for c in cases if c.snapshot.verdict.if_proven.overturns]
    assert strong != []
    assert listed(show="all", least_strength=4) == strong

    totals = officer_steps.overview(office.first)
    today = office.first.today
    assert totals.open == PAGE
    assert totals.overdue == sum(c.is_open and c.round.due < today for c in cases)
    assert totals.median_days == (today - cases[1].round.received).days
    assert [sum(getattr(s, part) for s in totals.overturned.values()) for part in ("hits", "trials")] == [2, 3]
    assert totals.wrong_fields == {"duration": 3}
    exported = csv.DictReader(io.StringIO(downloads.queue_csv(office.first, Filter(show="all")).decode("utf-8-sig")))
    assert [(row["reference"], row["due"]) for row in exported] == [(c.reference, str(c.round.due)) for c in cases]


def test_the_commands_seed_list_and_verify(office, contest):
    references = contest("cases", "seed", "--count", 4)[1].split()
    rows = [json.loads(line) for line in contest("cases", "list", "--json")[1].splitlines()]
    assert [(row["reference"], row["status"], row["demo"]) for row in rows] == [(r, "open", True) for r in references]
    assert len({row["strength"] for row in rows}) > 1
    assert "Demo case" in pdf_text(downloads.dossier(office.first, references[0]))
    assert contest("verify")[0] == 0
    assert contest("cases", "seed", "--count", 0)[0] == 2


def test_a_request_for_proof_is_not_posted_after_the_decision(office):
    case = office.rule(office.file(office.applicant(), {"duration": 6}), "proof_requested")
    assert "proof" in [owed.event for owed in post.waiting(office.first)]
    office.decide(office.rule(case, "rejected"), "upheld")
    events = [owed.event for owed in post.waiting(office.first)]
    assert "proof" not in events
    assert "decided" in events
