"""A data dictionary through the command, the desk and the page."""

import pytest

from contest_core.cli.common import open_desk
from contest_core.datasets.files import read_lines
from contest_core.desk.models import past_loans
from contest_core.errors import InputError
from contest_core.schema import read_values
from tests.lender import history

WORDS = "field,label,unit,description,levels\nIncome,Pay,USD,# of dollars *net*,\nJob,Work,,,NA = retired\n"


def test_init_names_the_fields_and_still_reads_the_tables_own_spelling(init, folder, tmp_path):
    table = history(100).assign(Income=lambda t: t.Income.map("${:.0f}".format))
    path = tmp_path / "words.csv"
    path.write_text(f"{WORDS}Age,Pay,,,\n")
    code, _, told = init("--no-model", "--dictionary", path, table=table)
    assert code == 2
    assert "row 4" in told
    assert list(folder.glob("**/*.csv")) == []
    for words in (WORDS.replace("Pay", "Wage"), WORDS):  # it goes before what was inherited
        path.write_text(words)
        code, _, told = init("--no-model", "--dictionary", path, table=table)
    assert code == 0
    assert "Late payments, Age" in told
    schema = open_desk().workspace.described.schema
    assert schema["Income"].label == "Pay"
    assert schema["Income"].show(900) == "900 USD"
    for cells in ({"Income": "$900", "Job": "NA"}, {"Pay": "900 USD", "Work": "retired"}):
        assert read_values(schema, cells) == {"Income": 900, "Job": "NA"}


def test_it_applies_at_once_or_not_at_all(init):
    init("--no-model", table=history(100))
    desk = open_desk()

    def apply(content):
        return past_loans.apply_dictionary(desk, read_lines(content, "words.csv"))[0]

    assert apply(WORDS.encode()) == 2
    assert desk.workspace.described.schema["Job"].show("NA") == "retired"
    before = desk.workspace.description.read_bytes()
    assert apply(past_loans.dictionary_csv(desk)) == 0
    with pytest.raises(InputError, match="row 3"):
        apply(b"field,label\nGrade,Rating\nAge,Pay")
    with pytest.raises(InputError, match="could not be told from Income"):
        past_loans.change_field(desk, "Age", {"label": "pay"})
    assert desk.workspace.description.read_bytes() == before
