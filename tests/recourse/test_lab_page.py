"""What the lab offers can be run, and its settings outlast a visit to another page."""

import pytest

from contest_core.desk.access import demo
from contest_core.workspace.folder import WorkspaceFolder
from tests.decisions.lender import DERIVED, write_files
from tests.pages import Visitor

FIXED = "A field that cannot change"


def box(visitor, label):
    return next(each for each in (*visitor.app.selectbox, *visitor.app.multiselect) if each.label.startswith(label))


def on_own_data(folder):
    demo.take_role(WorkspaceFolder(folder), "a visitor", "Demo officer 1")
    return Visitor().open("recourse", study="Training").set("lab data", False).set("lab seeds", 2)


@pytest.fixture
def derived(init, tmp_path):
    assert init("--derived", DERIVED, *write_files(tmp_path))[0] == 0


@pytest.mark.usefixtures("derived", "short_lab")
def test_training_offers_no_derived_field(folder):
    visitor = on_own_data(folder)
    offered = box(visitor.open("recourse", study="Training"), FIXED).options
    assert "Income" in offered
    assert "Burden" not in map(str.capitalize, offered)
    visitor.app.session_state["study"] = "Training"
    visitor.click("Train both ways").wait()
    assert "Accuracy under attack" in visitor.open("recourse", study="Training").text


@pytest.mark.usefixtures("derived", "short_lab")
def test_the_command_fixes_no_derived_field(contest):
    assert contest("recourse", "train", "--seeds", 2)[0] == 0
    code, _, told = contest("recourse", "train", "--seeds", 2, "--fixed", "burden")
    assert code == 2
    assert "is worked out from other fields" in told


def test_the_settings_are_there_on_coming_back(folder):
    def settings():
        visitor.open("recourse", study="Training")
        widgets = (*visitor.app.main.selectbox, *visitor.app.number_input, *visitor.app.multiselect)
        return [widget.value for widget in widgets]

    visitor = on_own_data(folder)
    visitor.open("recourse", study="Training").app.multiselect[0].set_value(["duration"])
    box(visitor, FIXED).set_value("purpose")
    chosen = [False, "purpose", 2, ["duration"]]
    assert settings() == chosen
    visitor.open("queue").open("queue")
    assert settings() == chosen
