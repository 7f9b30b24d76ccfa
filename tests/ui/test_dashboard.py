"""What the dashboard draws is read back from its HTML, and held against `assess --json`."""

import html
import json
import re
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
from scipy.stats import binomtest

from contest_core.cases.history import History
from contest_core.desk.acting import OPERATOR, Desk
from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.explainers.anchors import coverage
from contest_core.explainers.reasons import Reason
from contest_core.inquiry import questions
from contest_core.inquiry.account import Account
from contest_core.inquiry.background import background
from contest_core.inquiry.board import Board
from contest_core.journey.editing import Editing
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule
from contest_core.schema import Condition
from contest_core.ui.menu import PAGES
from contest_core.workspace.folder import WorkspaceFolder
from tests.pages import Visitor
from tests.support import inquire


@pytest.fixture
def assess(contest):
    return lambda *options: json.loads(contest("assess", "--json", *options)[1])


def opened(row):
    visitor = Visitor()
    visitor.app.query_params["row"] = str(row)
    return visitor.open("dashboard")


def panel(visitor, name):
    (block,) = (node for node in visitor.app._tree if getattr(node, "key", None) == f"result-{name}")
    return "".join(node.proto.body for node in block if node.type == "html")


def rows(visitor, name):
    """For each line with a track: its words, and the start and end of its marks by their class."""
    found = []
    for plot in panel(visitor, name).split('<div class="plot">')[1:]:
        marks = {}
        for kind, left, width in re.findall(r'<i class="([^"]*)" style="left:([\d.]+)%(?:;width:([\d.]+)%)?"', plot):
            marks.setdefault(kind, []).append((float(left) / 100, (float(left) + float(width or 0)) / 100))
        found.append((html.unescape(re.sub("<.*?>", "", plot.partition("</p>")[0])), marks))
    return found


def near(*values):
    return pytest.approx(values, abs=2e-4)


class Charts:
    """Holds each chart of a dashboard against an assessment. `before` is that of the record without edits."""

    def __init__(self, visitor, german, data, before):
        self.visitor = visitor
        self.german = german
        self.data = data
        self.before = before

    def field_of(self, words):
        labels = {field.label: field.name for field in self.german.schema.fields if words.startswith(field.label)}
        return labels[max(labels, key=len)]

    def at(self, name, value):
        """Where a number lies on its line, from the table itself."""
        column = self.german.rows[self.german.split[0], self.german.schema.column(name)]
        own = [self.data["record"][name], self.before["record"][name]]
        low = min(column.min(), *own)
        high = max(np.percentile(column, 99, method="higher"), *own)
        return min(1, max(0, (value - low) / (high - low)))

    def check_reasons(self):
        (_, scale), *reasons = rows(self.visitor, "why")
        assert (scale["you"][0][0], scale["threshold"][0][0]) == near(self.data["decision"]["probability_good"], 0.5)
        effects = {reason["field"]: reason["effect"] for reason in self.data["reasons"]}
        lengths = {self.field_of(words): np.ptp(m.get("bar for", m.get("bar against"))) for words, m in reasons}
        assert np.ptp([length / abs(effects[name]) for name, length in lengths.items() if length > 0.1]) < 0.02
        assert all(("bar for" in marks) == (effects[self.field_of(words)] > 0) for words, marks in reasons)
        same_side = self.data["decision"]["approved"] == self.before["decision"]["approved"]
        assert list(lengths) == (self.data if same_side else self.before)["main_reasons"]

    def check_vote(self):
        ballot = re.search(r'class="ballot.*?</div>', panel(self.visitor, "multiplicity"))[0]
        assert ballot.count('"yes') == self.data["multiplicity"]["approve"]
        assert ballot.count("<i ") == self.data["multiplicity"]["models"]
        assert 'class="yes' not in ballot.partition('class="no')[2]

    def check_arrows(self):
        data = self.data
        known = [*data["advice"]["found"], *data["contesting"]["found"], *data["counterfactuals"]]
        offered = {way: [data[f"{way}_advice"]] for way in ("lasting", "safest")}
        offered |= {"minimum": data["advice"]["found"], "risk": known, "other": known}
        offered |= {"offer": [data["loan_offer"]], "wait": [data["waiting"]]}
        offered["fault"] = [found for found in known if found["kind"] == "contesting"]
        for words, marks in rows(self.visitor, "changes"):
            name = self.field_of(words)
            for classes in (classes for classes in marks if classes.startswith("arrow")):
                _, kind, way = classes.split()
                span = marks[classes][0]
                drawn = span if way == "right" else span[::-1]
                now = self.at(name, data["record"][name])
                if kind == "edit":
                    assert drawn == near(self.at(name, self.before["record"][name]), now)
                else:
                    ends = [self.at(name, each["changes"][name]) for each in offered[kind] if name in each["changes"]]
                    assert any(drawn == near(now, end) for end in ends)
        assert rows(self.visitor, "changes") or not data["counterfactuals"]

    def check_weights(self):
        scales = []
        for words, marks in rows(self.visitor, "direction"):
            weight = self.data["lime"]["weights"][self.field_of(words)]
            kind = "bar for" if weight["weight"] > 0 else "bar against"
            (bar,) = marks[kind if weight["stable"] else "bar unclear"]
            scales.append((sum(bar) - 1) / weight["weight"])
        assert len(scales) == 4
        assert scales == pytest.approx([scales[0]] * 4, rel=0.02)

    def check_anchor(self):
        short = self.data["anchor"]["short"]
        markup = panel(self.visitor, "anchor")
        assert f"{int(100 * short['precision'])} in 100" in markup
        assert ("no firm rule" in markup) != short["eligible"]
        for (words, marks), condition in zip(rows(self.visitor, "anchor"), short["conditions"], strict=False):
            name = condition["field"]
            assert words == Condition(**condition).words(self.german.schema)
            for level in condition.get("levels", ()):
                label = re.escape(html.escape(self.german.schema[name].show(level)))
                assert re.search(f'class="level anchored[^"]*">{label}<', markup)
            if "levels" not in condition:
                above = condition["above"]
                if above is not None:
                    above += 0.75 * self.german.schema[name].step
                ends = (above, 0), (condition["at_most"], 1)
                assert marks["anchored"][0] == near(
                    *(edge if end is None else self.at(name, end) for end, edge in ends)
                )

    def check(self):
        self.check_reasons()
        self.check_vote()
        self.check_arrows()
        self.check_weights()
        self.check_anchor()


@pytest.mark.parametrize("row", [788, 475, 735, 30, 521])
def test_each_chart_shows_what_assess_prints(folder, german, assess, row):
    visitor = opened(row)
    data = assess("--row", row)
    Charts(visitor, german, data, data).check()
    assert data["verdict"]["answer"] in html.unescape(panel(visitor, "answer"))
    for name, status in data["grounds"].items():
        assert f'data-status="{status}"' in panel(visitor, name)


@pytest.mark.parametrize("months", [28, 6])
def test_every_chart_follows_an_edit_and_keeps_what_was(folder, german, assess, tmp_path, months):
    visitor = opened(735).set("value-duration", str(months))
    before = assess("--row", 735)
    (file := tmp_path / "edited.json").write_text(json.dumps([before["record"] | {"duration": months}]))
    after = assess("--applicant", file)
    Charts(visitor, german, after, before).check()
    assert rows(visitor, "why")[0][1]["before"][0][0] == pytest.approx(before["decision"]["probability_good"], abs=1e-4)
    ballot = panel(visitor, "multiplicity")
    gained = ballot.count('"yes changed"') - ballot.count('"no changed"')
    assert gained == after["multiplicity"]["approve"] - before["multiplicity"]["approve"]
    assert gained or months == 28
    assert all("before" in marks for _, marks in rows(visitor, "direction"))


def test_the_vote_says_how_many_it_takes(folder):
    needed = next(hits for hits in range(201) if binomtest(hits, 200).proportion_ci().low > 0.5)
    assert f"109 of them would approve you. It takes at least {needed} " in opened(368).text


def test_a_reason_has_a_direction_and_says_how_past_borrowers_did(folder, german):
    training = german.split[0]
    longer = german.rows[training, german.schema.column("duration")] >= 36
    text = opened(735).text
    assert "That is longer than for most people who get the loan." in text
    assert f"with 36 months or more, {round(100 * german.repaid[training][longer].mean())} in 100 paid" in text


def test_how_a_few_past_borrowers_did_is_withheld(home):
    inquiry = inquire(home, 735)
    rare = replace(inquiry, applicant=inquiry.applicant.changed({"duration": 72}))
    assert background(inquiry, Reason("duration", 36, -0.1)).past
    assert background(rare, Reason("duration", 72, -0.1)).past is None


@pytest.mark.parametrize("row", [475, 50])
def test_the_values_that_are_marked_as_enough_are_those_that_get_the_loan(folder, home, workspace, row):
    visitor = opened(row)
    record = home.dataset.applicant(row).values
    offered = visitor.journey.account(History()).enough
    for field in (field for field in home.dataset.schema.fields if field.levels):
        seen = [field.decode(level) for level in home.deployment().space.seen[home.dataset.schema.column(field.name)]]
        approved = workspace.score([{**record, field.name: level} for level in seen]).approved
        assert [run.low for run in offered.get(field.name, ())] == list(compress(seen, approved))
    for run in offered["duration"]:
        months = range(run.low, run.high + 1)
        assert workspace.score([{**record, "duration": each} for each in months]).approved.all()
    visitor.click("pick-duration-0")
    assert visitor.journey.personal.what_ifs == {"duration": offered["duration"][0].high}
    assert "With your changes, you would get the loan." in visitor.text


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_the_marks_count_as_one_query(office):
    admin.configure(office.admin, {"what_if_limit": 1})
    journey = journey_by_code(office.applicant(475))
    assert journey.enough(journey.account(History()))
    assert journey.queries_left == 0
    Editing(journey).try_out("duration", 6)
    assert journey.board(History()).edits == {}


def test_nobody_sees_a_conflict_before_they_have_stated_a_rule(folder):
    visitor = opened(125)
    pages = [visitor.unfold("dashboard", "findings").text]
    pages += [visitor.open("explanations", view=view).text for view in ("What to change", "Your score", "The pattern")]
    assert [text for text in pages if "makes a mistake" in text or "wrong way round" in text] == []
    visitor.open("dashboard").reply("Loan amount: should", "no")
    assert "If you are right, the model makes a mistake here." in panel(visitor, "direction")
    assert "cannot overturn" in panel(visitor, "direction")
    assert any("expected left" in marks for words, marks in rows(visitor, "direction") if "Loan amount" in words)
    assert "rule-result" not in panel(visitor.reply("Loan amount: should", "yes"), "direction")


def test_only_a_small_change_is_asked_about_and_none_is_both_advice_and_a_fault(home, refused):
    for row in refused:
        board = Board(Account(inquire(home, row, rules=[Continuity(epsilon=0.3)])), {})
        assert all(question.rule.epsilon <= 0.51 for question in questions.about_changes(board))
        advice = [found.changes for found, way in board.counterfactuals if way != "fault"]
        faults = [found.changes for found, way in board.counterfactuals if way == "fault"]
        assert [changes for changes in faults if changes in advice] == []


def test_two_tabs_keep_their_own_applicants(folder):
    first = opened(735)
    opened(475).set("value-age", "60")
    assert "past borrower 735" in first.open("opinions").text
    assert first.journey.draft.people["475"].what_ifs == {"age": 60}


def test_an_applicants_menu_has_at_most_five_entries():
    for venue in ("demo", "desk"):
        assert len([entry for entry in PAGES.values() if entry.is_listed("applicant", venue)]) <= 5


def test_a_what_if_is_no_claim_until_the_person_says_so_and_each_step_can_be_undone(folder):
    def state():
        return visitor.journey.personal.what_ifs, visitor.journey.to_file.claims.corrections

    visitor = opened(735).set("value-duration", "6")
    assert "the values that you are trying" in visitor.text
    assert "if you can prove" not in visitor.text
    assert "Your what-ifs are not sent: loan duration." in visitor.open("dispute").text
    assert state() == ({"duration": 6}, {})
    assert "if you can prove them" in visitor.open("dashboard").set("kind-duration", True).text
    visitor.set("value-duration", "7")
    assert state() == ({}, {"duration": 7})
    assert "is not a number" in visitor.set("value-duration", "soon").text
    visitor.set("value-duration", "36")
    assert state() == ({}, {})
    for expected in [({}, {"duration": 7}), ({}, {"duration": 6}), ({"duration": 6}, {}), ({}, {})]:
        visitor.click("Undo")
        assert state() == expected
    assert not visitor.journey.can_undo


def test_undo_never_takes_back_what_was_typed_elsewhere(folder):
    visitor = opened(735).set("value-duration", "6")
    Editing(Visitor().journey).write("statement", "From another tab.")
    visitor.journey.undo()
    assert visitor.journey.personal.statement == "From another tab."
    assert visitor.journey.personal.what_ifs == {"duration": 6}


def test_an_answer_about_a_reason_states_a_rule_that_assess_tests_alike(folder, german, assess, tmp_path):
    visitor = opened(788).reply("real estate", "no")
    (rule,) = visitor.journey.personal.objections
    assert rule == Monotonicity(field="property_magnitude", more="never_hurts", level="A124")
    assert 'data-result="conflict"' in panel(visitor, "direction")
    assert "No grounds to overturn" in visitor.text
    assert "If you are right" in visitor.open("explanations", view="Your score").text
    (file := tmp_path / "rules.json").write_text(json.dumps([rule.model_dump()]))
    assert assess("--row", 788, "--rules", file)["verdict"]["level"] == "somewhere_inaccurate"
    assert rule not in visitor.open("dashboard").reply("real estate", None).journey.inquiry.claims.rules


def test_each_chart_draws_the_answer_to_its_question(folder):
    visitor = opened(475).reply("too small to decide", "yes").reply("Age: should", "no").reply("all of these", "yes")
    assert list(map(type, visitor.journey.personal.objections)) == [Continuity, Monotonicity, ReasonRule]
    assert any("zone" in marks for _, marks in rows(visitor, "changes"))
    assert any("expected left" in marks for words, marks in rows(visitor, "direction") if words.startswith("Age"))
    assert all(marks["yours"] == marks["anchored"] for _, marks in rows(visitor, "anchor") if marks)
    assert all('data-result="conflict"' in panel(visitor, name) for name in ("changes", "direction", "anchor"))
    visitor.open("intuitions").click("add-reason")
    menu = next(box for box in visitor.app.selectbox if box.key.endswith("0-field"))
    assert set(menu.options) == {visitor.journey.schema[name].label for name in visitor.journey.deployment.fields}


def test_an_objection_is_one_applicants_and_leaves_the_general_rules_as_they_were(folder):
    visitor = opened(735)
    general = visitor.journey.inquiry.claims.rules
    opposite = Monotonicity(field="credit_amount", more="never_hurts")
    Editing(visitor.journey).object_to(opposite)
    rules = visitor.journey.inquiry.claims.rules
    assert [rule for rule in rules if getattr(rule, "field", "") == "credit_amount"] == [opposite]
    assert opened(475).journey.inquiry.claims.rules == general
    assert opened(735).open("intuitions").click("objection-2").journey.inquiry.claims.rules == general


def test_an_edit_keeps_what_another_tab_saved_and_stays_with_its_own_applicant(folder):
    first = opened(735).set("value-duration", "20").set("kind-duration", True)
    opened(735).set("value-duration", "18")
    opened(475).set("value-age", "60")
    people = first.set("value-age", "44").journey.draft.people
    assert people["735"].claims.corrections == {"duration": 18}
    assert people["735"].what_ifs == {"age": 44}
    assert people["475"].what_ifs == {"age": 60}


def test_no_dispute_is_filed_past_a_refused_entry_and_the_dashboard_follows_the_case(folder):
    visitor = opened(735).open("dispute").set("name", "Test").set("value-credit_amount", "25oo")
    assert "Your dispute was not filed" in visitor.click("File my dispute").text
    assert "2,500 DM" in visitor.set("value-credit_amount", "2500").click("File my dispute").text
    assert "is looking at it again" in panel(visitor.open("dashboard"), "answer")


def test_an_anchor_without_conditions_shows_the_neighbourhood_and_takes_a_rule(folder):
    visitor = opened(998).reply("all of these", "yes")
    board = visitor.journey.board(History())
    drawn = rows(visitor, "anchor")
    assert not board.shown.explanations.anchor.conditions
    assert coverage(board.own_rule.conditions, board.shown.schema, board.shown.explanations.nearby()) == 1
    assert board.result_of(board.own_rule).result == "conflict"
    assert drawn
    assert all(marks["yours"] == marks["anchored"] for _, marks in drawn if marks)


@pytest.mark.parametrize("row", ["1000", "-1", "x", "9" * 5000, "²"])
def test_a_link_to_no_row_says_so_and_keeps_the_applicant(folder, row):
    opened(735)
    visitor = opened(row)
    assert "This link names no applicant." in visitor.text
    assert visitor.journey.draft.who == 735


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_what_ifs_count_against_the_limit_and_are_never_filed(office):
    admin.configure(office.admin, {"what_if_limit": 2})
    journey = journey_by_code(applicant := office.applicant(735))
    for months, scored in [(6, True), (7, True), (8, False), (6, True)]:
        Editing(journey).try_out("duration", months)
        assert journey.board(History()).edits == ({"duration": months} if scored else {})
    assert not disputes.file(applicant, journey.to_file, name="Test").claims.corrections
    Editing(journey).correct("duration", 7)  # the same question as before
    assert journey.board(History()).edits == {"duration": 7}


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_what_accepting_a_claim_would_do_is_what_accepting_it_does(office):
    case = office.file(office.applicant(735), {"duration": 6, "age": 30})
    effects = officer_steps.effects(office.first, case.reference)
    reference = case.reference
    assert effects["correction-duration"].advice == "overturn"
    assert effects["correction-age"].advice == "uphold"
    for key, foreseen in [("correction-age", effects["correction-age"]), ("correction-duration", effects[""])]:
        case = officer_steps.rule(
            office.first, reference, case.version, {key: {"answer": "accepted", "reason": "Shown."}}
        )
        assert officer_steps.review(office.first, reference) == foreseen
    officer_steps.rule(
        office.first, reference, case.version, {"correction-age": {"answer": "rejected", "reason": "No."}}
    )
    assert officer_steps.inquiry(office.first, reference).claims.corrections == {"duration": 6}


def test_the_officer_gets_the_same_charts_and_stores_nothing(folder):
    applicant = opened(735).set("value-duration", "6").set("kind-duration", True)
    charts = [rows(applicant, name) for name in ("why", "anchor")]
    applicant.open("dispute").set("name", "Test").click("File my dispute")
    officer = applicant.open("queue").click("Go on as demo officer 1")
    reference = next(button.key for button in officer.app.button if button.label == "Review").removeprefix("open-")
    assert "If you accept this: The score goes from 0.38 to" in officer.open("case", reference=reference).text
    officer.open("case", shown="Dashboard")
    assert [rows(officer, name) for name in ("why", "anchor")] == charts
    assert "Does this seem right to you?" not in [box.label for box in officer.app.expander]
    assert "the values that you are trying" in officer.set("value-age", "50").text
    assert officer_steps.inquiry(officer.app.session_state["desk"], reference).claims.corrections == {"duration": 6}


def test_a_rejected_correction_leaves_the_applicants_score(folder):
    visitor = opened(735).open("dispute").set("name", "Test").set("value-duration", "6").click("File my dispute")
    assert "With your corrections" in panel(visitor.open("dashboard"), "why")
    (case,) = disputes.mine(visitor.app.session_state["desk"])
    rejection = {"correction-duration": {"answer": "rejected", "reason": "No."}}
    officer_steps.rule(Desk.of(WorkspaceFolder(folder), OPERATOR), case.reference, case.version, rejection)
    assert "With your corrections" not in panel(visitor.open("dashboard"), "why")
    assert "Rejected" in visitor.text
