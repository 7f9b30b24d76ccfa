"""What the dashboard draws is read back from its HTML, and held against `assess --json`."""

import html
import json
import re

import numpy as np
import pytest

from contest_core.cases.history import History
from contest_core.desk.acting import OPERATOR, Desk
from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.explainers.anchors import coverage
from contest_core.journey.editing import Editing
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule
from contest_core.schema import Condition
from contest_core.workspace.folder import WorkspaceFolder
from tests.pages import Visitor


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
    """For each line: its words, and the start and end of its marks by their class."""
    found = []
    for words, track in re.findall(r'<div class="plot"><p>(.*?)</p><div class="track(.*?)</div>', panel(visitor, name)):
        marks = {}
        for kind, left, width in re.findall(r'<i class="(.*?)" style="left:([\d.]+)%(?:;width:([\d.]+)%)?"', track):
            marks.setdefault(kind, []).append((float(left) / 100, (float(left) + float(width or 0)) / 100))
        found.append((html.unescape(re.sub("<.*?>", "", words)), marks))
    return found


def near(*values):
    return pytest.approx(values, abs=2e-4)


def place(german, name, value, own):
    """Where a value lies on its field's line, from the table itself."""
    field = german.schema[name]
    if field.levels:
        return (field.codes.index(value) + 0.5) / len(field.codes)
    column = german.rows[german.split[0], german.schema.column(name)]
    low = min(column.min(), *own) - 0.5
    high = max(np.percentile(column, 99), *own) + 0.5
    return min(1, max(0, (value - low) / (high - low)))


def check_charts(visitor, german, data, before):
    schema = german.schema
    record = data["record"]
    approved = data["decision"]["approved"]
    by_label = {field.label: field.name for field in schema.fields}

    def at(name, value):
        return place(german, name, value, [record[name], before["record"][name]])

    def field_of(words):
        return by_label[max((label for label in by_label if label.lower() in words.lower()[:45]), key=len)]

    (_, scale), *reasons = rows(visitor, "why")
    assert (scale["you"][0][0], scale["threshold"][0][0]) == near(data["decision"]["probability_good"], 0.5)
    effects = {reason["field"]: reason["effect"] for reason in data["reasons"]}
    lengths = {field_of(w): np.ptp(m.get("bar for", m.get("bar against"))) for w, m in reasons}
    assert np.ptp([length / abs(effects[name]) for name, length in lengths.items() if length > 0.1]) < 0.02
    assert all(("bar for" in marks) == (effects[field_of(words)] > 0) for words, marks in reasons)
    if approved == before["decision"]["approved"]:
        assert list(lengths) == sorted(effects, key=effects.get, reverse=approved)[: len(lengths)]

    ballot = re.search(r'class="ballot.*?</div>', panel(visitor, "vote"))[0]
    votes = data["multiplicity"]
    assert ballot.count('"yes') == votes["approve"]
    assert ballot.count("<i ") == votes["models"]
    assert 'class="yes' not in ballot.partition('class="no')[2]

    known = [*data["advice"]["found"], *data["contesting"]["found"], *data["counterfactuals"]]
    twins = [f["numbers"] for f in data["findings"] if f["ground"] == "continuity"]
    offered = {way: [data[f"{way}_advice"]] for way in ("lasting", "safest")}
    offered |= {"minimum": data["advice"]["found"], "risk": known, "other": known}
    offered["fault"] = [*twins, *(found for found in known if found["kind"] == "contesting")]
    arrows = [
        (field_of(w), k.split(), s[0], m) for w, m in rows(visitor, "changes") for k, s in m.items() if "arrow" in k
    ]
    assert arrows or not data["counterfactuals"]
    for name, (_, kind, way), span, marks in arrows:
        tail, head = span if way == "right" else span[::-1]
        if kind == "edit":
            assert (tail, head) == near(at(name, before["record"][name]), at(name, record[name]))
            continue
        needed = [at(name, found["changes"][name]) for found in offered[kind] if name in found["changes"]]
        assert any((tail, head) == near(at(name, record[name]), end) for end in needed)
        if not schema[name].levels:
            reach = 0.25 * german.rows[german.split[0], schema.column(name)].std()
            assert marks["zone"][0] == near(at(name, record[name] - reach), at(name, record[name] + reach))

    signs = {r["field"]: r["more"] == "never_hurts" for r in data["rules"] if r["kind"] == "monotonicity"}
    scales = []
    for words, marks in rows(visitor, "direction"):
        weight = data["lime"]["weights"][field_of(words)]
        name = field_of(words)
        bar = marks["bar unclear" if not weight["stable"] else "bar for" if weight["weight"] > 0 else "bar against"][0]
        scales.append(scale := (sum(bar) - 1) / weight["weight"])
        assert marks["interval"][0] == pytest.approx([0.5 + scale * weight[end] for end in ("low", "high")], abs=1e-3)
        assert ("expected right" in marks) == (signs.get(name) is True)
        assert ("expected left" in marks) == (signs.get(name) is False)
    assert len(scales) == 4
    assert scales == pytest.approx([scales[0]] * 4, rel=0.02)

    short = data["anchor"]["short"]
    drawn = rows(visitor, "anchor")
    assert f"{int(100 * short['precision'])} in 100" in panel(visitor, "anchor")
    assert ("not certified" in panel(visitor, "anchor")) != short["eligible"]
    assert sum("anchored" in marks for _, marks in drawn) == len(short["conditions"]) <= 4
    for (words, marks), condition in zip(drawn, short["conditions"], strict=False):
        assert words == Condition(**condition).words(schema)
        name = condition["field"]
        spans = marks["anchored"]
        if "levels" in condition:
            assert tuple(np.mean(spans, axis=1)) == near(*(at(name, level) for level in condition["levels"]))
        else:
            ends = (condition["above"], 0), (condition["at_most"], 1)
            assert spans[0] == near(*(edge if end is None else at(name, end + 0.5) for end, edge in ends))
        assert any(low <= marks["you"][0][0] <= high for low, high in spans)


@pytest.mark.parametrize("row", [788, 475, 735, 30, 521])
def test_each_chart_shows_what_assess_prints(folder, german, assess, row):
    visitor = opened(row)
    data = assess("--row", row)
    check_charts(visitor, german, data, data)
    assert data["verdict"]["answer"] in html.unescape(panel(visitor, "answer"))
    reached = re.findall(r'<li class="reached"><span class="height">(\d)', panel(visitor, "grounds"))
    heights = ["somewhere_inaccurate", "somewhere_contestable", "epistemic", "normative"]
    levels = set() if data["decision"]["approved"] else {finding["level"] for finding in data["findings"]}
    assert {heights[int(height) - 1] for height in reached} == levels


@pytest.mark.parametrize("months", [28, 6])
def test_every_chart_follows_an_edit_and_keeps_what_was(folder, german, assess, tmp_path, months):
    visitor = opened(735).set("value-duration", str(months))
    before = assess("--row", 735)
    (file := tmp_path / "edited.json").write_text(json.dumps([before["record"] | {"duration": months}]))
    after = assess("--applicant", file)
    check_charts(visitor, german, after, before)
    assert rows(visitor, "why")[0][1]["before"][0][0] == pytest.approx(before["decision"]["probability_good"], abs=1e-4)
    gained = panel(visitor, "vote").count('"yes changed"') - panel(visitor, "vote").count('"no changed"')
    assert gained == after["multiplicity"]["approve"] - before["multiplicity"]["approve"]
    assert gained or months == 28
    assert all("before" in marks for _, marks in rows(visitor, "direction"))
    assert 'class="once"' in panel(visitor, "anchor")


def test_a_what_if_is_no_claim_until_the_person_says_so_and_each_step_can_be_undone(folder):
    def state():
        return visitor.journey.personal.what_ifs, visitor.journey.to_file.claims.corrections

    visitor = opened(735).set("value-duration", "6")
    assert "What-if: " in visitor.text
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


@pytest.mark.parametrize("name", ["property_magnitude", "installment_commitment"])
def test_pointing_at_a_reason_of_row_788_states_a_rule_that_the_model_breaks(folder, german, assess, tmp_path, name):
    visitor = opened(788)
    assert "Conflict" not in panel(visitor, "grounds")
    rule = visitor.click(f"point-reason-{name}").journey.personal.objections[-1]
    assert rule == Monotonicity(field=name, more="never_hurts", level=german.applicant(788).values[name])
    assert 'data-result="conflict"' in panel(visitor, "why")
    assert "Conflict" in panel(visitor, "grounds")
    assert "No grounds to overturn" in visitor.text
    assert "Conflict." in visitor.open("explanations", view="Direction").text
    (file := tmp_path / "rules.json").write_text(json.dumps([rule.model_dump()]))
    assert assess("--row", 788, "--rules", file)["verdict"]["level"] == "somewhere_inaccurate"
    assert rule not in visitor.open("dashboard").click(f"point-reason-{name}").journey.inquiry.claims.rules


def test_each_kind_of_mark_states_its_rule_on_fields_that_the_model_sees(folder):
    visitor = opened(735)
    seen = set(visitor.journey.deployment.fields)
    stated = []
    for key in ("point-way-0", "point-weight-age", "point-anchor"):
        stated.append(visitor.click(key).journey.personal.objections[-1])
    small, direction, reason = stated
    assert list(map(type, stated)) == [Continuity, Monotonicity, ReasonRule]
    assert {*small.fields, direction.field, *(condition.field for condition in reason.conditions)} <= seen
    assert visitor.journey.board(History()).result_of(small).result == "conflict"
    assert direction.sign * visitor.journey.inquiry.explanations.surrogate.weights["age"].weight < 0
    assert all(marks["yours"] == marks["anchored"] for _, marks in rows(visitor, "anchor"))
    visitor.open("intuitions").click("add-reason")
    menu = next(box for box in visitor.app.selectbox if box.key.endswith("0-field"))
    assert set(menu.options) == {visitor.journey.schema[name].label for name in seen}


def test_an_objection_is_one_applicants_and_leaves_the_general_rules_as_they_were(folder):
    visitor = opened(735)
    general = visitor.journey.inquiry.claims.rules
    opposite = Monotonicity(field="credit_amount", more="never_hurts")
    rules = visitor.click("point-weight-credit_amount").journey.inquiry.claims.rules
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
    assert "Under review" in panel(visitor.open("dashboard"), "answer")


def test_an_anchor_without_conditions_shows_the_neighbourhood_and_takes_a_rule(folder):
    visitor = opened(998).click("point-anchor")
    board = visitor.journey.board(History())
    drawn = rows(visitor, "anchor")
    assert not board.shown.explanations.anchor.conditions
    assert coverage(board.own_rule.conditions, board.shown.schema, board.shown.explanations.nearby()) == 1
    assert board.result_of(board.own_rule).result == "conflict"
    assert drawn
    assert all(marks["yours"] == marks["around"] for _, marks in drawn)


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
    assert not any((button.key or "").startswith("point-") for button in officer.app.button)
    assert "What-if: " in officer.set("value-age", "50").text
    assert officer_steps.inquiry(officer.app.session_state["desk"], reference).claims.corrections == {"duration": 6}


def test_a_rejected_correction_leaves_the_applicants_score(folder):
    visitor = opened(735).open("dispute").set("name", "Test").set("value-duration", "6").click("File my dispute")
    assert "Corrected" in panel(visitor.open("dashboard"), "why")
    (case,) = disputes.mine(visitor.app.session_state["desk"])
    rejection = {"correction-duration": {"answer": "rejected", "reason": "No."}}
    officer_steps.rule(Desk.of(WorkspaceFolder(folder), OPERATOR), case.reference, case.version, rejection)
    assert "Corrected" not in panel(visitor.open("dashboard"), "why")
    assert "Rejected" in visitor.text
