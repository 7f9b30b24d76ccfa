"""What the staff's pages keep, and what a second click does."""

from contest_core.desk.casework import officer_steps
from contest_core.desk.models import model_versions
from contest_core.desk.upkeep import admin
from contest_core.ui import session
from tests.office import Office
from tests.pages import Visitor


def test_the_button_that_removes_an_adopted_rule_is_not_inherited_by_the_next(folder, home):
    rules = [{"kind": "reason", "conditions": [{"field": "Age", "above": age}]} for age in (30, 40)]
    admin.configure(Office(folder, home).admin, {"adopted_rules": rules})
    visitor = Visitor().open("settings").click("Go on as demo admin")
    first, second = (button.key for button in visitor.app.button if button.label == "Remove")
    visitor.click(first)
    assert [button.key for button in visitor.app.button if button.label == "Remove"] == [second]


def test_the_settings_of_a_new_model_outlast_a_visit_to_another_page(folder, monkeypatch):
    monkeypatch.setattr(model_versions, "listing", lambda _: [])  # it would test every model
    visitor = Visitor().open("data").click("Go on as demo admin").set("new model threshold", 0.7)
    visitor.open("overview").open("data")
    assert visitor.app.number_input("new model threshold").value == 0.7


def test_the_answers_for_a_letter_outlast_a_visit_to_another_page(folder):
    visitor = Visitor().open("elsewhere").set("country", "DE").set("wrong", "My age")
    visitor.open("start").open("elsewhere")
    assert visitor.value("wrong") == "My age"


def test_a_reason_for_an_extension_is_shown_when_a_colleague_has_extended_first(folder, home, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    office = Office(folder, home)
    case = office.file(office.applicant(), {"duration": 6})
    second = Visitor(token=office.token(office.second)).open("case", reference=case.reference)
    second.set(f"{case.reference} delay", "My own words")
    officer_steps.extend(office.first, case.reference, case.version, "Another reason")
    assert "My own words" in second.run().text


def test_the_country_for_a_letter_is_found_in_the_address_in_any_language(folder):
    address = Visitor().open("elsewhere").set("country", "AT").app.query_params
    assert Visitor().open("elsewhere", lang="de", **address).value("country") == "AT"


def test_the_timers_of_one_persons_page_are_forgotten_when_another_takes_the_tab(folder, monkeypatch):
    forgotten = []
    monkeypatch.setattr(session, "forget_fragments", lambda: forgotten.append(True))
    visitor = Visitor().open("queue")
    assert forgotten == []
    visitor.click("Go on as demo officer 1")
    assert forgotten == [True]


def test_a_setting_out_of_range_is_refused_beside_the_button(folder):
    visitor = Visitor().open("settings").click("Go on as demo admin")
    next(box for box in visitor.app.number_input if "access code" in box.label).set_value(9999)
    assert "Nothing was saved" in visitor.click("Save the settings").text
    assert "3650" in visitor.text.replace(",", "")
    assert "Saved." not in visitor.text
    next(box for box in visitor.app.number_input if "access code" in box.label).set_value(30)
    next(box for box in visitor.app.number_input if box.label == "Months to answer").set_value(12)
    assert "quote EU law, which allows one" in visitor.click("Save the settings").text
