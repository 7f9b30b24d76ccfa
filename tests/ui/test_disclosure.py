"""What a lender turns off is in no page, paper or download of an applicant's."""

import io
import re
import zipfile

import pytest

from contest_core.cases.history import History
from contest_core.desk.casework import downloads
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.upkeep import admin
from contest_core.drawing.text_report import report
from contest_core.journey.editing import Editing
from contest_core.judging.rules import Monotonicity
from contest_core.wording import Text, catalogue, figures, languages, worded
from tests.office import pdf_text
from tests.pages import Visitor
from tests.wording.translating import TRANSLATED

pytestmark = pytest.mark.parametrize("office", ["sqlite"], indirect=True)
#: The entries that name a figure, and that are drawn only where both are disclosed, or only for staff.
BEHIND_A_SWITCH = re.compile(
    r"charts\.|review\.|dashboard\.(card|risk-card|score)$|journey\.as-chances|verdict\.score-just"
    r"|claims\.gives-points|papers\.|letter\."  # whose {score} is a whole sentence
)


@pytest.fixture(autouse=True)
def desk_mode(monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")


def everything_shown(office, token):
    """By its place, each text that the applicant can reach, before and after a dispute with a correction."""
    applicant = office.holder(token)
    visitor = Visitor(token=token)
    shown = {"dashboard": visitor.unfold("dashboard", "findings").text}
    shown["edited"] = visitor.set("value-duration", "6").text
    for name in ("explanations", "opinions", "evidence", "dispute"):
        shown[name] = visitor.open(name).text
        shown[f"charts of {name}"] = " ".join(re.findall(r'"(?:name|text)": ?"([^"]*)"', charts(visitor)))
    case = office.file(applicant, {"duration": 6}, other="I have a new job.")
    office.decide(office.rule(case, "rejected"), "upheld")
    shown["my-case"] = visitor.open("my-case").text
    shown["report"] = report(journey_by_code(applicant).account(History()))
    with zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            shown[name] = pdf_text(content) if name.endswith(".pdf") else content.decode()
    return shown


def charts(visitor):
    return " ".join(chart.proto.spec for chart in visitor.app.get("plotly_chart"))


def places_of(shown, *needles):
    return sorted(place for place, text in shown.items() if any(needle in text for needle in needles))


@pytest.mark.parametrize("is_on", [True, False])
def test_the_score_and_the_threshold(office, is_on):
    admin.configure(office.admin, {"disclosure": {"score": is_on, "threshold": is_on}})
    token = office.entry()
    score = journey_by_code(office.holder(token)).inquiry.decision.probability_good
    shown = everything_shown(office, token)
    with_score = places_of(shown, f"score is {score:.2f}", f"of {score:.2f}", f": {score:.2f}", str(score)[:8])
    with_threshold = places_of(shown, "than 0.50", "threshold of 0.50", "hreshold 0.50", ", 0.50", '"threshold"')
    if is_on:
        assert {"dashboard", "report", "decision.json"} <= set(with_score) & set(with_threshold)
    else:
        assert with_score + with_threshold == []
        assert "Your score is not high enough." in shown["dashboard"]


def test_each_figure_has_its_own_switch(office):
    token = office.entry()
    admin.configure(office.admin, {"disclosure": {"threshold": False}})
    text = Visitor(token=token).open("dashboard").text
    assert "Your score is 0.38." in text
    assert "0.50" not in text
    admin.configure(office.admin, {"disclosure": {"score": False}})
    text = Visitor(token=token).open("dashboard").text
    assert "Approval needs more than 0.50." in text
    assert "0.38" not in text


def test_explanations_that_are_off_leave_the_reasons_and_the_grounds(office):
    token = office.entry()
    Editing(journey_by_code(office.holder(token))).object_to(Monotonicity(field="credit_amount", more="never_helps"))
    panels = [Text(f"dashboard.panel.{name}") for name in ("changes", "direction", "anchor")]
    sections = [Text(f"report.{name}") for name in ("advice", "lime", "anchor")]
    before = Visitor(token=token).open("dashboard").text
    assert all(words in before for words in (*panels, Text("dashboard.enough")))
    admin.configure(office.admin, {"disclosure": {"counterfactuals": False, "lime": False, "anchor": False}})
    shown = everything_shown(office, token)
    assert places_of(shown, *panels, *(f"\n{title}\n" for title in sections), Text("dashboard.enough")) == []
    assert Text("explanations.not-disclosed") in shown["explanations"]
    assert Text("dashboard.reasons.refused") in shown["dashboard"]
    assert Text("dashboard.panel.grounds") in shown["dashboard"]


def test_every_sentence_with_a_figure_has_a_twin_without(office):
    named = []
    for path in catalogue.FOLDER.glob("*.po"):
        for (context, code), forms in languages.read(path).items():
            names = {name for name, _ in catalogue.placeholders(forms)}
            has_figure = any(re.fullmatch(r"(\w+_)?score|threshold|cutoff", name) for name in names)
            if context == figures.CONTEXT:
                assert not has_figure
            elif has_figure and TRANSLATED.match(code) and not BEHIND_A_SWITCH.match(code):
                named.append(code)
    assert len(named) > 10
    assert [code for code in named if not catalogue.english(code, figures.CONTEXT)] == []


def test_a_sentence_made_earlier_loses_its_figures_and_regains_them(office):
    made = Text("verdict.by-model.refused", score="0.38", threshold="0.50")
    with figures.withheld(True):
        without = worded(made)
        with languages.using("de"):
            assert "0" not in worded(made)
    assert without == "The score is not high enough."
    assert worded(made) == made
