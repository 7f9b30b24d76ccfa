"""No page or report shows what only the program knows a thing by."""

import re

import pytest

from contest_core.desk.casework import seeding
from contest_core.journey.choosing import Choosing
from contest_core.journey.editing import Editing
from contest_core.judging.rules import Continuity
from contest_core.judging.verdict import Rung
from contest_core.ui.menu import PAGES
from contest_core.wording import Text, catalogue, languages
from tests.office import Office
from tests.pages import Visitor

RUNGS = "|".join(rung for rung in Rung if rung is not Rung.NONE)
UNSAID = {
    "a level code": r"\bA\d{2,3}\b",
    "a rung": rf"\b(?:[Rr]ungs?|{RUNGS})\b",
    "a distance": r"\d steps\b|\bin steps\b|\bdistance (?:is )?\d",
    "a settings key": r"\b[a-z]+(?:_[a-z]+)+\b",
    "one in the plural": r"(?<![\d.,])\b1 (?:hours|days|weeks|months|years)\b",
    "an invented person": r"(?:[Ss]omeone|[Pp]eople) (?:just )?like you\b",
    "a flat judgement": r"(?:The decision|two decisions) is wrong|\bis decided wrongly",
}
WIDGETS = ("button", "button_group", "checkbox", "multiselect", "number_input", "radio", "selectbox", "slider")
TABS = ("changes", "direction", "anchor")


def unsaid(text):
    return {kind: found for kind, pattern in UNSAID.items() if (found := re.findall(rf".{{0,30}}(?:{pattern})", text))}


def shown(visitor):
    """With the labels of its controls, and the choices in its menus."""
    controls = [control for kind in (*WIDGETS, "text_input", "text_area") for control in visitor.app.get(kind)]
    choices = [str(choice) for control in controls for choice in getattr(control, "options", ())]
    return "\n".join([visitor.text, *(control.label for control in controls), *choices])


def detail(visitor, tab):
    return visitor.open("explanations", view=Text(f"explanations.{tab}-tab"))


def visitor_at(row):
    visitor = Visitor()
    Choosing(visitor.journey).choose_row(row)
    return visitor


@pytest.mark.parametrize(
    "text",
    ["has A11", "Level epistemic", "0.25 steps", "max_depth 6", "is 1 months", "Someone just like you is approved"],
)
def test_the_sweep_knows_each_kind(text):
    assert len(unsaid(text)) == 1


def test_an_applicants_pages_with_every_rule_stated(folder):
    visitor = visitor_at(125)
    editing = Editing(visitor.journey)
    for listed in visitor.journey.rules:
        editing.object_to(listed.rule)
    editing.try_out("duration", 1)
    editing.offer("savings_status", "A64")
    pages = [shown(visitor.unfold("dashboard", "findings"))]
    pages += [shown(visitor.open(address)) for address in ("start", "choose", "opinions", "evidence", "dispute")]
    pages += [shown(detail(visitor, tab)) for tab in TABS]
    pages.append(shown(visitor.open("intuitions").click("rule-0-edit")))
    assert unsaid("\n".join(pages)) == {}


def test_the_staffs_pages(folder, home):
    (case,) = seeding.seed(Office(folder, home).admin, 1)
    visitor = Visitor().open("settings").click("Go on as demo admin")
    staffs = [page.address for page in PAGES.values() if "admin" in page.roles and "demo" in page.venues]
    pages = {address: shown(visitor.open(address, reference=case.reference)) for address in staffs}
    assert case.reference in pages["queue"]
    assert [address for address, text in pages.items() if "Go on as" in text] == []
    assert {address: unsaid(text) for address, text in pages.items() if unsaid(text)} == {}


def test_no_entry_of_the_catalogue_names_a_level_a_rung_or_a_distance():
    """Some are shown only after long work, which no page here waits for."""
    entries = [languages.read(path) for path in catalogue.FOLDER.glob("*.po")]
    text = "\n".join(re.sub(r"{[^}]*}", "9", form) for area in entries for forms in area.values() for form in forms)
    assert unsaid(text).keys() & {"a level code", "a rung", "a distance", "an invented person"} == set()


@pytest.mark.parametrize("arguments", [["--row", 125], ["--row", 735, "--correct", "duration=1"], ["--row", 30]])
def test_the_text_report(contest, arguments):
    code, report, _ = contest("assess", *arguments)
    assert code == 0
    assert unsaid(" ".join(report.split())) == {}


def test_starter_rules_are_asked_as_questions_and_a_result_waits_for_an_answer(folder):
    visitor = visitor_at(125).open("intuitions")
    asked = visitor.app.get("button_group")
    assert len(asked) == len(visitor.journey.deployment.starter_rules)
    assert [question.label for question in asked if not question.label.endswith("?")] == []
    assert "mistake" not in visitor.text
    next(question for question in asked if "Loan amount: should" in question.label).set_value("no")
    assert re.search("You said.*If you are right, the model makes a mistake.*cannot overturn", visitor.run().text)
    assert "If you are right" in detail(visitor, "direction").text


def test_only_a_small_difference_is_offered_as_one_that_should_not_matter(folder):
    visitor = visitor_at(125).open("intuitions").click("add-continuity").click("add-continuity")
    assert max(rule.epsilon for rule in visitor.journey.draft.rules if isinstance(rule, Continuity)) == 0.5
    assert "small" not in Continuity(epsilon=1.9, fields=("duration",)).words(visitor.journey.schema)


def test_no_change_on_the_page_of_detail_is_both_advice_and_odd(folder):
    visitor = visitor_at(125)
    Editing(visitor.journey).object_to(Continuity(epsilon=0.5))
    advice, odd = detail(visitor, "changes").text.split(Text("explanations.faults"))
    change = r"Loan \w+ [\d,]+ \w+ → [\d,]+"
    assert re.findall(change, advice)
    assert re.findall(change, odd)
    assert set(re.findall(change, advice)) & set(re.findall(change, odd)) == set()
