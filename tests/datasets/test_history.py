import json

import numpy as np
import pytest

from contest_core import InputError, open_workspace
from contest_core.datasets.history import read_history
from contest_core.datasets.proposal import Choices, propose
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import lines_from
from tests.datasets.test_files import arff, saved, text
from tests.lender import history

pytestmark = pytest.mark.usefixtures("few_rivals")


def proposed(source, **choices):
    return propose(read_history(lines_from(source)), "t", Choices(**{"target": "Outcome", "good": "repaid"} | choices))


def test_the_proposed_description(init, folder):
    table = history().assign(Savings=np.where(np.arange(500) % 9, np.arange(500) * 7 % 311, -999), Branch="north")
    table["Written off"] = (table.Outcome != "repaid").astype(int)
    table["Opened"] = "2024-01-" + (table.Age % 28 + 1).astype(str)
    code, _, warnings = init("--no-model", table=table)
    dataset = WorkspaceFolder(folder).described
    schema = dataset.schema
    assert code == 0
    assert schema.identifier == "Customer no"
    assert dataset.id_of(1) == "7013"
    assert schema["Grade"].kind == "ordered"
    assert schema["Grade"].codes == ("low", "medium", "high")
    assert schema["Job"].codes == ("Café", "NA", "None", "Office")
    assert not schema["Job"].may_be_blank
    assert schema["Sex"].kind == "unordered"
    assert schema["Sex"].protected
    assert schema["Sex"].use == "record"
    assert schema["Late payments"].kind == "number"
    assert schema["Debt ratio"].may_be_blank
    assert dataset.applicant(0).values["Loan amount"] == 1344.55
    assert dataset.applicant(0).values["Savings"] is None
    assert np.array_equal(dataset.repaid, table.Outcome == "repaid")
    expected = ["Customer no looks like an identifier", "Written off may be a leak", "-999 is taken", "holds dates"]
    assert [words for words in [*expected, "Branch is left out"] if words not in warnings] == []
    assert "Income may be a leak" not in warnings


FORMS = {
    "semicolons.csv": lambda t: text(t, "cp1252", sep=";", decimal=",", lineterminator="\r\n"),
    "tabs.txt": lambda t: text(t, "utf-16", sep="\t"),
    "title.csv": lambda t: b"Loans, 2024\n\n" + text(t).replace(b"\n", b"\n\n") + b",,,\n",
    "thousands.csv": lambda t: text(t.assign(Income=t.Income.map("{:,.0f}".format))),
    "padded.csv": lambda t: text(t.assign(Grade=t.Grade.where(t.index % 5 > 0, " " + t.Grade.str.upper()))),
    "book.xlsx": lambda t: saved(lambda file: t.to_excel(file, index=False, startrow=2)),
    "table.parquet": lambda t: saved(t.to_parquet),
    "weka.arff": arff,
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_history_gives_the_same_data_set(name, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name](history()))
    (tmp_path / "clean.csv").write_bytes(text(history()))
    assert proposed(tmp_path / name).about == proposed(tmp_path / "clean.csv").about


@pytest.mark.parametrize(
    ("damage", "options", "cause"),
    [
        (lambda t: t, ["--good", "fine"], "never has the good outcome 'fine'"),
        (lambda t: t, ["--target", "Outcom"], "Did you mean 'Outcome'"),
        (lambda t: t, ["--protected", "Shoes"], "Unknown column 'Shoes'"),
        (lambda t: t.assign(Outcome=t.Grade), ["--good", "low"], "must hold two outcomes"),
        (lambda t: t[:20], [], "at least 15 rows"),
        (lambda t: t.assign(Outcome=t.Outcome.mask(t.index == 3)), [], "Line 5, Outcome: the outcome is missing"),
        (lambda t: t.assign(Age=t.Age.astype(str).mask(t.index == 3, "old")), [], "Line 5, Age: 'old' is not"),
        (lambda t: t.assign(Town=[f"t{n % 120}" for n in range(500)]), [], "120 levels, and the limit is 100"),
        (lambda t: t.assign(AGE=t.Age), [], "the same name"),
        (lambda t: t[["Outcome"]].assign(x=[f"{n % 90 + 1}.250" for n in range(500)]), [], "--decimal"),
        (lambda t: t, ["--name", "../up"], "A model's name"),
    ],
)
def test_a_bad_table_names_its_fault_and_leaves_the_workspace_alone(init, folder, damage, options, cause):
    code, _, errors = init(*options, table=damage(history()))
    assert code == 2, errors
    assert cause in errors, errors
    assert not WorkspaceFolder(folder).has_lender_data
    assert list(folder.glob("data/*")) == []


def test_ragged_lines_are_named_or_skipped_and_listed(init, contest, folder, tmp_path):
    lines = text(history()).splitlines()
    lines[19] += b",extra"
    assert "Line 20 has 11 cells" in init(table=b"\n".join(lines))[2]
    code, _, warnings = init("--skip-bad-rows", table=b"\n".join(lines))
    assert code == 0
    assert "Skipped: Line 20" in warnings
    assert len(WorkspaceFolder(folder).dataset.rows) == 499
    code, scores, warnings = contest("score", tmp_path / "loans.csv", "--skip-bad-rows")
    assert len(scores.splitlines()) == 500
    assert scores.splitlines()[1][:5] == "7000,"
    assert "line 20" in warnings


def test_a_blank_can_be_corrected_and_a_level_is_one_however_it_is_written(init, contest, folder):
    init("--evidence", "Grade")
    workspace = open_workspace(folder)
    dataset = WorkspaceFolder(folder).dataset
    row = next(int(row) for row in dataset.split[1] if dataset.applicant(row).values["Debt ratio"] is None)
    result = json.loads(
        contest("assess", "--row", row, "--correct", "debt ratio=12", "--evidence", "Grade=high", "--json")[1]
    )
    assert result["failed"] == []
    assert result["verdict"]["missing"] == []
    assert result["corrections"]["fields"][0]["recorded"] is None
    scores = workspace.score([result["record"] | {"Debt ratio": 12, "Sex": sex} for sex in (2, 2.0, "2")])
    assert set(scores.probability_good) == {result["corrections"]["probability_good"]}
    for found in result["counterfactuals"]:
        assert workspace.score(result["record"] | found["changes"]).approved[0] != result["decision"]["approved"]


def test_wording_applies_at_once_and_a_new_kind_from_the_next_model(init, contest, folder):
    init()
    home = WorkspaceFolder(folder)
    before = home.deployment().others.test_scores
    file = home.description
    file.write_text(file.read_text().replace('label = "Income"', 'label = "Monthly pay"'))
    assert home.deployment().schema["Income"].label == "Monthly pay"
    file.write_text(file.read_text().replace('"Late payments"\nkind = "number"', '"Late payments"\nkind = "ordered"'))
    assert np.array_equal(home.deployment().others.test_scores, before)
    assert contest("models", "train", "--activate")[1] == "v2\n"
    assert [home.deployment(name).schema["Late payments"].kind for name in ("v1", None)] == ["number", "ordered"]
    assert init("--no-model")[0] == 0
    assert home.described.schema["Income"].label == "Monthly pay"
    file.write_text(file.read_text().replace("maximum = 120.0", "maximum = 30"))
    with pytest.raises(InputError, match=r"does not fit row \d+. Age"):
        _ = home.described


def test_the_stored_split_is_scikit_learns(german):
    from sklearn.model_selection import train_test_split

    expected = train_test_split(np.arange(1000), test_size=0.2, stratify=german.repaid, random_state=42)
    assert all(map(np.array_equal, german.split, expected))


def test_public_tables(public_data):
    fields = proposed(public_data / "taiwan.csv", target="default payment next month", good="0").about.fields
    assert [field.name for field in fields if field.levels] == ["SEX", "EDUCATION", "MARRIAGE"]
    with pytest.raises(InputError) as refusal:
        proposed(public_data / "hmeq-ragged.csv", target="BAD", good="0")
    assert [int(problem.split()[1]) for problem in refusal.value.problems] == [20, 3740, 5467, 5624]
    assert proposed(public_data / "german.data", target="21", good="1").repaid.sum() == 700
