import os

import pytest

from contest_core.cases.attachments import Upload
from contest_core.desk.acting import DEMO_STAFF
from contest_core.desk.casework import disputes, downloads
from contest_core.desk.casework.notepad import Notepad
from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.explainers import anchors
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.journey.journey import Journey
from contest_core.ui.menu import PAGES
from contest_core.wording.text import on_page
from tests.pages import Visitor

VIEWS = ["What to change", "Your score", "The pattern"]
PAYSLIP = Upload("pay_slip.txt", b"first line\nunsent marker")


@pytest.fixture
def visitor(folder):
    visitor = Visitor()
    Choosing(visitor.journey).choose_row(735)
    return visitor


@pytest.mark.parametrize(
    ("row", "model", "threshold"),
    [
        (735, "standard", 0.5),
        (30, "standard", 0.5),
        (1, "standard", 0.99),
        (929, "paper-deep", 0.5),
        (30, "paper-shallow", 0.01),
    ],
)
def test_every_page_renders_in_full(visitor, home, row, model, threshold):
    assert home.deployment(model).others.rivals
    Choosing(visitor.journey).choose_row(row)
    Choosing(visitor.journey).choose_model(model)
    Editing(visitor.journey).set_options(threshold=threshold)
    for step in ["dashboard", "intuitions", "explanations", "opinions", "evidence"]:
        for view in VIEWS if step == "explanations" else VIEWS[:1]:
            text = visitor.open(step, view=view).text
            assert PAGES[step].title in text
            assert "could not be worked out" not in text
            assert ("It does not show who would repay" in text) == (view == "The pattern")
            assert "Not checked" not in text


def test_a_step_without_an_applicant_sends_the_visitor_to_choose_one(folder):
    assert "Choose an applicant first" in Visitor().open("evidence").text


def test_the_form_names_each_fault_and_then_scores(folder, german, workspace):
    visitor = Visitor().open("choose", way="Enter a record")
    Choosing(visitor.journey).type_in_form("age", "-5")
    Choosing(visitor.journey).type_in_form("credit_amount", "-1,000,000")
    text = visitor.click("See the decision").text
    assert all(cause in text for cause in ("Age: '-5'", "Loan amount: '-1,000,000'", "Purpose: a value is needed"))
    assert visitor.journey.inquiry is None
    for name, value in german.applicant(735).values.items():
        Choosing(visitor.journey).type_in_form(name, str(value))
    visitor.open("choose", way="Enter a record").click("See the decision")
    assert f"Your score is {workspace.assess(735)['decision']['probability_good']:.2f}" in visitor.text


def test_corrections_show_at_once_refuse_nonsense_and_revert(visitor):
    visitor.open("dispute").set("value-duration", "6")
    assert "you would be approved" in visitor.text
    assert "On file: 36 months" in visitor.text
    assert "'-4' is outside" in visitor.set("value-duration", "-4").text
    assert visitor.journey.personal.claims.corrections == {"duration": 6}
    assert "you would be approved" not in visitor.click("revert-duration").text


def test_rules_can_be_added_edited_and_removed(visitor):
    visitor.open("intuitions").click("add-reason")
    visitor.set("rule-6-0-field", "age").set("rule-6-0-age-above", "25").click("rule-6-condition")
    assert "If age is 26 to 33 years, and current account" in visitor.text
    visitor.click("rule-0-edit").set("rule-0-epsilon", 0.5).click("rule-0-exempt").set("rule-0-exempt-0", "age")
    assert "unless age reaches 18 years" in visitor.set("rule-0-exempt-0-age", "18").text
    visitor.click("rule-1-edit").set("rule-1-field", "checking_status")
    assert "one rule says that more never helps" in visitor.text
    assert "Loan amount: larger" not in visitor.click("rule-1-remove").text


def test_a_draft_is_its_visitors_own_and_outlives_the_session(visitor):
    visitor.open("evidence").set("other-evidence", "a new job").set("evidence-savings_status", "A65")
    Choosing(visitor.journey).choose_row(929)
    assert visitor.journey.personal.claims.evidence == {}
    Choosing(visitor.journey).choose_row(735)
    assert Visitor().journey.draft == visitor.journey.draft
    assert Visitor("somebody else").journey.inquiry is None
    visitor.open("start").click("Yes, delete")
    assert Visitor().journey.inquiry is None


def attach(visitor, *uploads):
    visitor.app.file_uploader[0].set_value([(*upload, "text/plain") for upload in uploads])
    return visitor.run()


def is_on_disk(folder):
    return any(b"unsent marker" in path.read_bytes() for path in (folder / "drafts").rglob("*") if path.is_file())


def test_documents_outlive_the_session_stay_with_their_applicant_and_are_filed(visitor, folder):
    attach(visitor.open("dispute"), Upload("other.txt", b"other"), PAYSLIP, PAYSLIP).set("name", "Test applicant")
    assert "bad.pdf: the content is not" in attach(visitor, Upload("ok.txt", b"x"), Upload("bad.pdf", b"x")).text
    Choosing(visitor.journey).choose_row(929)
    assert "Ready to send" not in visitor.run().text
    Choosing(visitor.journey).choose_row(735)
    again = Visitor().open("dispute").click("Remove *(other.txt)*").click("File my dispute")
    desk = again.app.session_state["desk"]
    (case,) = disputes.mine(desk)
    assert [(a.name, downloads.attachment(desk, case.reference, a.number)) for a in case.attachments] == [
        PAYSLIP,
        ("ok.txt", b"x"),
    ]
    assert not is_on_disk(folder)


@pytest.mark.parametrize("end", ["deleted", "expired", "erased"])
def test_an_unsent_reply_and_its_documents_go_with_the_draft(visitor, folder, end):
    desk = visitor.open("dispute").set("name", "Test applicant").click("File my dispute").app.session_state["desk"]
    (case,) = disputes.mine(desk)
    attach(visitor.open("my-case"), PAYSLIP)
    Notepad(desk, case).put("message", "unsent marker")
    assert PAYSLIP.name in Visitor().open("my-case").text
    if end == "deleted":
        assert "is deleted." in visitor.open("start").click("Yes, delete").text
    elif end == "erased":
        admin.erase(desk.acting(next(actor for actor in DEMO_STAFF if actor.role == "admin")), case.reference)
    else:
        for path in (folder / "drafts").rglob("*.json"):
            os.utime(path, (0, 0))
        Journey(desk.workspace, "somebody else")
    assert not is_on_disk(folder)


def test_a_demo_case_is_reopened_as_it_was_left_unless_asked(visitor):
    key = f"example-{Choosing(visitor.journey).examples()[0][0].row}"
    visitor.open("start").click(key).open("evidence").set("other-evidence", "a new job")
    assert visitor.open("start").click(key).journey.personal.claims.other_evidence == ["a new job"]
    assert visitor.open("start").click(f"confirm anew-{key}").journey.personal.claims.other_evidence == []


def test_a_rule_edited_into_a_repeat_stays_and_counts_once(visitor):
    before = visitor.journey.draft.rules
    visitor.open("intuitions").click("add-continuity")
    Editing(visitor.journey).set_rules([*before, before[0].model_copy(update={"epsilon": 0.7})])
    assert "They count as one" in visitor.run().set(f"rule-{len(before)}-epsilon", before[0].epsilon).text
    assert visitor.journey.draft.rules == (*before, before[0])
    assert visitor.journey.to_file.claims.rules == before


@pytest.mark.parametrize(
    ("answer", "kept"), [("The same person: keep them", True), ("Somebody else: delete them", False)]
)
def test_a_changed_record_has_the_last_ones_claims_only_if_it_is_the_same_person(folder, german, answer, kept):
    def submit():
        return visitor.open("choose", way="Enter a record").click("See the decision")

    visitor = Visitor()
    for name, value in german.applicant(735).values.items():
        Choosing(visitor.journey).type_in_form(name, str(value))
    Editing(submit().journey).correct("duration", "6")
    attach(visitor.open("dispute"), PAYSLIP)
    assert "the same person" not in submit().text
    Choosing(visitor.journey).type_in_form("age", "old")
    assert "The other pages are still about the earlier applicant" in submit().text
    Choosing(visitor.journey).type_in_form("age", "61")
    assert submit().journey.personal.claims.corrections == {"duration": 6}
    assert visitor.click(answer).journey.to_file.applicant.values["age"] == 61
    assert visitor.journey.personal.claims.corrections == ({"duration": 6} if kept else {})
    assert is_on_disk(folder) == kept


def test_a_correction_and_evidence_cannot_give_one_field_two_values(visitor, german):
    label = german.schema["savings_status"].label
    visitor.unfold("dashboard", "unused")
    Editing(visitor.journey).correct("savings_status", "A64")
    assert f"{label}: your correction says" in visitor.open("evidence").set("evidence-savings_status", "A65").text
    visitor.set("evidence-savings_status", "A64")
    with pytest.raises(InputError, match="your correction says"):
        Editing(visitor.journey).correct("savings_status", "A62")
    assert (
        visitor.journey.personal.claims.corrections
        == visitor.journey.personal.claims.evidence
        == {"savings_status": "A64"}
    )


def test_a_refusal_names_things_as_the_page_does(visitor, german):
    visitor.open("intuitions").click("rule-1-edit").set("rule-1-field", "checking_status")
    assert f"applied. {german.schema['checking_status'].label}: one rule says" in visitor.text
    visitor.click("add-reason").set("rule-6-0-field", "age").set("rule-6-0-age-at_most", "")
    assert "applied. Age: a condition on a number needs a lower or an upper limit." in visitor.text
    with pytest.raises(InputError, match="other_evidence") as refusal:
        Editing(visitor.journey).describe_evidence("x" * 2001)
    assert [on_page(problem, {}) for problem in refusal.value.problems] == [
        "Other evidence: it may have at most 2,000 characters."
    ]


@pytest.mark.parametrize("step", ["start", "intuitions", "dashboard"])
def test_each_button_has_a_name_of_its_own(visitor, step):
    names = [button.label for button in visitor.open(step).app.button]
    assert len(set(names)) == len(names)


def test_drafts_expire(home):
    Choosing(Journey(home, "old")).choose_row(1)
    for path in (home.path / "drafts").iterdir():
        os.utime(path, (0, 0))
    assert Journey(home, "old").inquiry is None


def test_a_broken_explainer_leaves_the_other_panels_and_the_verdict(visitor, monkeypatch):
    monkeypatch.setattr(anchors, "find_anchor", lambda *_, **__: 1 / 0)
    assert "This part could not be worked out" in visitor.open("explanations", view="The pattern").text
    assert "equally good models would approve too" in visitor.open("explanations", view="What to change").text
    Editing(visitor.journey).object_to(visitor.journey.draft.rules[-1])
    assert "Not checked: facts that should settle it" in visitor.unfold("dashboard", "findings").text


def test_a_change_is_saved_although_its_callback_was_cut_off(visitor):
    visitor.open("evidence")
    state = visitor.app.session_state
    state[state["bound"]["other-evidence"].key] = "a new job"  # as the next run finds it, with no callback due
    assert visitor.run().journey.personal.claims.other_evidence == ["a new job"]
