"""What the staff's pages keep, and what a second click does."""

from contest_core.desk.upkeep import admin
from tests.office import Office
from tests.pages import Visitor


def test_the_button_that_removes_an_adopted_rule_is_not_inherited_by_the_next(folder, home):
    rules = [{"kind": "reason", "conditions": [{"field": "Age", "above": age}]} for age in (30, 40)]
    admin.configure(Office(folder, home).admin, {"adopted_rules": rules})
    visitor = Visitor().open("settings").click("Go on as demo admin")
    first, second = (button.key for button in visitor.app.button if button.label == "Remove")
    visitor.click(first)
    assert [button.key for button in visitor.app.button if button.label == "Remove"] == [second]


def test_the_settings_of_a_new_model_outlast_a_visit_to_another_page(folder):
    visitor = Visitor().open("data").click("Go on as demo admin").set("new model threshold", 0.7)
    visitor.open("overview").open("data")
    assert visitor.app.number_input("new model threshold").value == 0.7


def test_the_answers_for_a_letter_outlast_a_visit_to_another_page(folder):
    visitor = Visitor().open("elsewhere").set("country", "DE").set("wrong", "My age")
    visitor.open("start").open("elsewhere")
    assert visitor.value("wrong") == "My age"
