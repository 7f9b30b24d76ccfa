"""A command, a function and a page do the same job in the same way."""

import inspect
import io
import warnings

import pandas as pd
import pytest

from contest_core import Workspace, create_workspace, open_workspace
from contest_core.cli import data_and_models, portfolio
from contest_core.desk.decisions import decision_files
from contest_core.oversight import audits
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import lines_from
from tests.decisions.lender import CUTOFF, DERIVED, write_files
from tests.lender import history
from tests.office import Office
from tests.pages import Visitor

#: Where the function has another name for an option.
RENAMED = {"data": "loans", "category": "categories", "model_good": "good_class", "model_file": "model"}
RENAMED |= {"function": "model"}


@pytest.mark.parametrize(
    ("command", "function", "its_own"),
    [
        (data_and_models.init, create_workspace, {"no_model"}),
        (data_and_models.add, Workspace.add_model, {"file", "home"}),
        (data_and_models.train, Workspace.train_model, {"home"}),
        (portfolio.audit, Workspace.audit, {"file", "out", "scheduler", "as_json", "home"}),
    ],
)
def test_the_function_has_every_choice_of_the_command(command, function, its_own):
    options = {RENAMED.get(name, name) for name in inspect.signature(command).parameters}
    assert options - set(inspect.signature(function).parameters) == its_own


def test_create_workspace_makes_and_says_what_init_does(init, folder, tmp_path):
    table = history().astype({"Income": object})
    table.loc[:9, "Outcome"] = "running"
    table.loc[20, "Income"] = "plenty"
    (words := tmp_path / "words.csv").write_text("name,label\nIncome,Monthly income\n")
    options = ["--bad", "defaulted", "--skip-bad-rows", "--dictionary", words, "--derived", DERIVED, "--name", "card"]
    code, _, told = init(*options, "--product", "Car", *write_files(tmp_path), table=table)
    assert code == 0, told
    with warnings.catch_warnings(record=True, action="always") as notes:
        made = create_workspace(
            tmp_path / "loans.csv",
            target="Outcome",
            good="repaid",
            bad="defaulted",
            skip_bad_rows=True,
            dictionary=words,
            derived={"burden": "`Loan amount` / Income"},
            name="card",
            product="Car",
            model=tmp_path / "card.csv",
            cutoff=CUTOFF,
            policy=tmp_path / "policy.toml",
            home=tmp_path / "other",
        )
    assert (made.home / "dataset.toml").read_text() == (folder / "dataset.toml").read_text()
    assert WorkspaceFolder(made.home).deployment().spec == WorkspaceFolder(folder).deployment("card").spec
    said = [line.removeprefix("Warning: ") for line in told.splitlines() if line.strip() and "%|" not in line]
    assert [str(note.message) for note in notes] == said


def test_function_and_command_read_the_decision_column(contest, folder, german, tmp_path):
    table = pd.DataFrame([german.applicant(row).values | {"id": "twice"} for row in (735, 30, 6, 125)])
    table["Decision"] = ["refused", "approved", "refused", "approved"]
    table.to_csv(tmp_path / "people.csv", index=False)
    assert "Decision" not in contest("audit", tmp_path / "people.csv", "--out", tmp_path / "out.csv")[2]
    for rows in (pd.read_csv(tmp_path / "out.csv"), open_workspace(folder).audit(table)):
        assert list(rows.lender_outcome) == list(table.Decision)
        assert list(rows.mismatch) == [False, False, True, True]


@pytest.mark.parametrize("job", [Workspace.score, Workspace.audit])
def test_a_frames_index_is_kept(job, folder, german):
    table = pd.DataFrame([german.applicant(row).values for row in (735, 30, 6)], pd.Index(["c", "a", "c"], name="who"))
    workspace = open_workspace(folder)
    assert job(workspace, table).index.identical(table.index)
    with pytest.warns(UserWarning, match="duration"):
        rest = job(workspace, table.assign(duration=[12, "long", 12]), skip_bad_rows=True)
    assert list(rest.index) == ["c", "c"]
    assert list(job(workspace, table.to_dict("records")).index) == [0, 1, 2]


def test_products_keep_the_tables_order_and_the_page_keeps_to_the_chosen_one(
    init, contest, folder, tmp_path, monkeypatch
):
    assert init("--product", "Car", "--name", "car")[0] == 0
    with warnings.catch_warnings(action="ignore"):
        open_workspace(folder).train_model(scorecard=True, product="Card", name="card")
    people = history(6, seed=5).drop(columns="Outcome").assign(Product=["Car", "Card", "Car"] * 2)
    people.to_csv(tmp_path / "people.csv", index=False)
    contest("audit", tmp_path / "people.csv", "--out", tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv")["product"]) == list(people.Product)

    office = Office(folder)
    decision_files.import_decisions(office.operator, lines_from(people))
    monkeypatch.setenv("CONTEST_MODE", "desk")
    page = Visitor(token=office.token(office.first)).open("audit").click("Run the audit")
    assert "among 6 stored decisions" in page.text
    next(box for box in page.app.selectbox if box.label == "Product").set_value("Card")
    assert "among 2 stored decisions. Decided by model card." in page.run().text
    exported = audits.export(office.first, audits.portfolio(office.first), "Card")
    assert list(pd.read_csv(io.BytesIO(exported)).model_name) == ["card", "card"]
