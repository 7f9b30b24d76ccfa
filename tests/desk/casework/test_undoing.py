"""An admin's edits stay, mistakes can be taken back, and neither stops a case."""

import json
import re
import threading
from datetime import date

import numpy as np
import pytest

from contest_core import InputError
from contest_core.datasets import review
from contest_core.desk.access import demo
from contest_core.desk.casework import freezing, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.models import model_versions, new_models, orders, past_loans
from contest_core.judging.grounds import Claims, claims_of
from contest_core.judging.rules import read_rules
from contest_core.models.foreign import formats
from contest_core.wording import Text
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import history, score
from tests.office import Office
from tests.pages import Visitor

pytestmark = pytest.mark.usefixtures("few_rivals")

EDITS = {
    "Income": {"label": "Monthly pay", "unit": "€", "change": "up"},
    "Late payments": {"label": "Missed", "unit": "times", "relevant": False},
    "Job": {"label": "Work", "protected": True},
}
TABLES = {
    "more": lambda t: t.assign(Pets=np.arange(len(t)) % 17),
    "fewer": lambda t: t.drop(columns=["Income"]),
    "reordered": lambda t: t[t.columns[::-1]],
    "another level": lambda t: t.assign(Job=t.Job.mask(t.index < 30, "Farm")),
}


@pytest.fixture
def edited(init, folder):
    """Model v1, and edits that were made after it."""
    assert init("--model-function", "tests.lender:score")[0] == 0
    office = Office(folder)
    levels = [{"code": code, "label": f"In {code}"} for code in office.workspace.dataset.schema["Job"].codes]
    for name, changes in [*EDITS.items(), ("Job", {"levels": levels})]:
        past_loans.change_field(office.admin, name, changes)
    return office


def has_the_edits(schema):
    wanted = {name: changes for name, changes in EDITS.items() if name in schema.names}
    assert {name: schema[name].model_dump(include=set(changes)) for name, changes in wanted.items()} == wanted
    return schema["Job"].show("Office") == "In Office"


def admins_page(folder):
    demo.take_role(WorkspaceFolder(folder), "a visitor", "Demo admin")
    return Visitor().open("data")


def test_edits_stay_through_any_new_table_and_come_back_with_their_column(edited, init, folder):
    scores = edited.workspace.deployment().others.test_scores
    for change in [*TABLES.values(), lambda t: t]:
        assert init("--no-model", table=change(history(seed=1)))[0] == 0
        home = WorkspaceFolder(folder)
        assert has_the_edits(home.described.schema)
        assert has_the_edits(home.deployment("v1").schema)
        assert np.array_equal(home.deployment("v1").others.test_scores, scores)
    past_loans.change_field(edited.admin, "Age", {"label": "Years"})
    assert edited.workspace.deployment("v1").schema["Age"].label == "Years"


def test_a_change_of_kind_loses_nothing_and_can_be_taken_back(edited, init):
    home = edited.workspace
    before = edited.workspace.described.about
    assert any(rule.get("field") == "Late payments" for rule in before.rules)
    past_loans.change_field(edited.admin, "Late payments", {"kind": "unordered"})
    assert has_the_edits(home.deployment().schema)
    assert sorted(map(str, home.dataset.about.rules)) == sorted(map(str, before.rules))
    assert init("--no-model", table=history()[:400])[0] == 0
    assert home.described.schema["Late payments"].kind == "unordered"
    assert init("--no-model")[0] == 0
    past_loans.change_field(edited.admin, "Late payments", {"kind": "number"})
    assert home.described.about.fields == before.fields
    assert sorted(map(str, home.described.about.rules)) == sorted(map(str, before.rules))


def test_a_reversed_proposal_stays_reversed_unless_the_lender_says_otherwise(init, folder):
    def take(rows, *options):
        table = history(rows).assign(Savings=lambda t: np.where(t.index % 9, t.index * 7 % 311, -999))
        assert init("--no-model", *options, table=table)[0] == 0
        schema = WorkspaceFolder(folder).described.schema
        return schema["Sex"].protected, schema["Sex"].use, schema["Savings"].unknown_code

    assert take(500) == (True, "record", -999)
    admin = Office(folder).admin
    for proposed in admin.workspace.described.about.proposals:
        if proposed.topic in ("protected", "reading") and proposed.column in ("Sex", "Savings"):
            past_loans.describe(admin, review.decided(admin.workspace.described.about, proposed, False).as_toml())
    assert take(450) == (False, "model", None)
    assert take(400, "--protected", "Sex") == (True, "record", None)


def test_numbered_columns_keep_their_labels_only_in_their_places(init, folder):
    def take(*columns):
        table = history()[["Outcome", *columns]].to_csv(index=False, header=False).encode()
        assert init("--no-model", "--target", "1", table=table)[0] == 0

    take("Income", "Age", "Late payments")
    past_loans.change_field(Office(folder).admin, "column 2", {"label": "Pay"})
    take("Age", "Late payments")
    assert WorkspaceFolder(folder).described.schema["column 2"].label != "Pay"


@pytest.mark.filterwarnings("ignore:(?s).*last wording")
def test_no_edit_of_the_description_stops_a_case(edited, folder):
    dataset = edited.workspace.dataset
    file = edited.workspace.description
    row = int(dataset.split[1][np.argmin(edited.workspace.deployment().others.test_scores)])
    applicant = edited.applicant(row)
    good = file.read_text()
    case = edited.file(applicant, {"Income": 9000})
    rule = {"kind": "continuity", "exempt": [{"field": "Income", "at": 9000}]}
    rule = read_rules([rule], dataset.schema)[0].model_dump(mode="json")
    case = edited.rule(case, "accepted")
    with_rule = Claims([*case.claims, *claims_of([rule])])
    expected = officer_steps.review(edited.first, case.reference).decision
    for text in [
        "not [ toml",
        good.replace('kind = "continuity"', 'kind = "nonsense"'),
        good.replace("rows-", "lost-"),
        re.sub(r'(name = "Income".*?maximum = )\S+', r"\g<1>8000", good, count=1, flags=re.S),
        None,
    ]:
        if text is None:
            file.unlink()
        else:
            file.write_text(text)
        office = Office(folder)
        assert officer_steps.review(office.first, case.reference).decision == expected
        assert freezing.rejudged(office.workspace, case, with_rule).corrected == expected
        assert has_the_edits(journey_by_code(office.visitor.acting(applicant.actor)).schema)


def test_the_page_mends_a_broken_description(edited, folder):
    good = edited.workspace.description.read_text()
    assert edited.workspace.descriptions
    edited.workspace.description.write_bytes(b"\xff [")
    with pytest.warns(UserWarning, match="not valid TOML"):
        page = admins_page(folder)
    assert "The description cannot be used" in page.text
    assert "Monthly pay" in page.click("Go back to the last one that worked").text
    assert edited.workspace.description.read_text() == good


def test_training_outlasts_its_page_and_tells_how_it_ended(init, folder, monkeypatch):
    init("--no-model")
    go = threading.Event()
    add = new_models.add
    monkeypatch.setattr(new_models, "add", lambda *given: go.wait() and add(*given))
    page = admins_page(folder).click("Train a model")
    assert next(button for button in page.app.button if button.label == "Train a model").disabled
    page.open("queue")
    go.set()
    assert "Model v1 was added" in admins_page(folder).wait().text
    assert "cannot be compared with standard" in page.open("data").click("Activate v1").text
    assert WorkspaceFolder(folder).active == "standard"
    page.click("Yes, activate")
    assert WorkspaceFolder(folder).active == "v1"
    refusal = InputError(Text("tables.too-many-levels", name="zip", count=120, most=100))
    for error, words in [(refusal, "Leave it out with the box “Columns to leave out”."), (KeyError(), "KeyError")]:
        monkeypatch.setattr(new_models, "add", lambda *_, error=error: (_ for _ in ()).throw(error))
        page.click("Train a model")
        assert all(part in admins_page(folder).wait().text for part in ("No model was added", words))


def test_versions_tell_their_accuracy_and_what_activating_changes(init, contest, folder):
    init("--model-function", "tests.lender:score")
    contest("models", "add", "--model-function", "tests.lender:score", "--threshold", 0.8)
    office = Office(folder)
    table = history()
    test = table.iloc[office.workspace.dataset.split[1]]
    rows = [json.loads(line) for line in contest("models", "list", "--json")[1].splitlines()]
    assert [row["accuracy"] for row in rows] == [
        ((score(test) > t) == (test.Outcome == "repaid")).mean() for t in (0.5, 0.8)
    ]
    assert {(row["source"], row["added"]) for row in rows} == {("imported", date.today().isoformat())}
    for row in range(20):
        office.code(row)
    tested, stored = (score(part).between(0.5, 0.8, "right").sum() for part in (test, table[:20]))
    assert model_versions.consequences(office.admin, "v2") == [
        f"Model v2 would change {tested} of the 100 decisions that v1 makes on test rows: 0 to an approval, and "
        f"{tested} to a refusal.",
        f"It would have changed {stored} of the 20 decisions on file: 0 to an approval, and {stored} to a refusal.",
    ]
    assert f"would change {tested} of" in contest("models", "activate", "v2")[2]


def test_an_edit_made_while_a_checked_model_trains_is_kept(init, folder):
    init("--no-model", "--keep", "Own", table=history().assign(Own=score))
    admin = Office(folder).admin

    def edit(*_):
        past_loans.change_field(admin, "Income", {"label": "Monthly pay"})

    for column in ("Own", None):
        order = orders.Order(formats.from_object(score), scores=column)
        new_models.add(admin, admin.workspace.described, order, edit if column else None)
    schema = admin.workspace.described.schema
    assert schema["Income"].label == "Monthly pay"
    assert "Own" not in schema.names
    assert re.search("v2 .* Unchecked .* v1 .* Reproduces your scores", admins_page(folder).text)


def test_an_empty_fairness_page_says_what_to_do(init, folder):
    init("--model-function", "tests.lender:score", "--drop", "Age", "--drop", "Sex")
    assert "An admin can mark one under Data and model" in admins_page(folder).open("fairness").text
