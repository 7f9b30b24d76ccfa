"""A command names its options and the keys of `dataset.toml`. A page names its boxes."""

from datetime import date

import pytest

from contest_core import InputError
from contest_core.datasets import load_dataset
from contest_core.datasets.dataset import draw_split
from contest_core.datasets.dates import read_dates
from contest_core.datasets.description import parse_description, read_toml
from contest_core.datasets.files import read_lines
from contest_core.datasets.history import read_history
from contest_core.datasets.proposal import Choices, propose
from contest_core.datasets.recorded import with_scores
from contest_core.wording.text import on_page


def proposal(**columns):
    columns = {"income": range(500, 1700, 3), "Outcome": ["repaid", "lost"]} | columns
    rows = [columns, *([cells[at % len(cells)] for cells in columns.values()] for at in range(600))]
    text = "\n".join(";".join(map(str, row)) for row in rows)
    return propose(read_history(read_lines(text.encode(), "t.csv")), "t", Choices(target="Outcome", good="repaid"))


def refusal(action, *given, **named):
    with pytest.raises(InputError) as refused:
        action(*given, **named)
    return refused.value.problems[-1]


@pytest.fixture
def about(tmp_path):
    found = proposal(savings=["<100", "100+", "unknown"], debt=[*range(100, 140), "", -999])
    (path := tmp_path / found.about.rows).write_bytes(found.rows)
    path.with_suffix(".split").write_text(draw_split(found.repaid))
    return found.about


@pytest.mark.parametrize(
    ("columns", "option", "box"),
    [
        ({"x": ["1,234", "2,345"]}, "--decimal point or comma", "the box “Decimal mark” (point or comma)"),
        ({"x": [f"t {n}" for n in range(120)]}, "--drop", "the box “Columns to leave out”"),
        ({"Outcome": ["repaid", "b", "c"]}, "--bad", "the box “Which values mean not repaid?”"),
    ],
)
def test_a_refused_table_names_the_box_that_mends_it(columns, option, box):
    problem = refusal(proposal, **columns)
    assert option in problem
    assert on_page(problem) == problem.replace(option, box)


def test_dates_and_scores_name_their_boxes(about, tmp_path):
    dates = refusal(read_dates, "Decided", ["01/02/2026"], None, date(2026, 6, 1))
    assert "could be 1 February 2026 or 2 January 2026" in dates
    assert on_page(dates).endswith("with the box “Order of dates” (day-first or month-first).")
    scores = refusal(with_scores, load_dataset(about.model_dump(), tmp_path), "own", tmp_path)
    assert on_page(scores).endswith("with the box “Column of your own scores”.")


@pytest.mark.parametrize(
    ("changes", "in_file", "page"),
    [
        (
            {"minimum": "low"},
            "dataset.toml: fields 3 minimum: it should be a valid number.",
            "The box “Lowest possible”: it should be a valid number.",
        ),
        (
            {"minimum": 1e9},
            "dataset.toml: fields 3: debt: the minimum is above the maximum",
            "debt: the minimum is above the maximum",
        ),
        (
            {"may_be_blank": False, "inferred": []},
            "dataset.toml does not fit row 40. debt: it is blank, so the field needs may_be_blank = true.",
            "The description does not fit row 40. "
            "debt: it is blank, so the field needs the box “May be blank” (ticked).",
        ),
    ],
)
def test_a_fault_in_a_field_names_its_key_or_its_box(about, tmp_path, changes, in_file, page):
    data = about.model_dump()
    data["fields"][2].update(changes)
    problem = refusal(load_dataset, data, tmp_path)
    assert problem == in_file
    assert on_page(problem) == page


def test_the_file_keeps_a_proposals_code_and_shows_its_words():
    about = proposal(Outcome=["repaid", "lost", "Current"], savings=["<100", "100+", "unknown", "n/a"]).about
    text = about.as_toml()
    again = parse_description(read_toml(text.encode(), "dataset.toml"))
    assert again == about
    assert [p.question for p in again.proposals] == [p.question for p in about.proposals]
    assert [words for p in about.proposals for words in (p.evidence, p.action) if f"# {words}" not in text] == []
    assert "the box “Which values mean not repaid?”" in on_page(again.proposals[0].evidence)


@pytest.mark.parametrize("code", ["tables.nothing", "nowhere.nothing", "tables.no-such-row"])
def test_a_proposal_that_was_spoiled_by_hand_is_refused(about, code):
    data = about.model_dump()
    data["proposals"][0]["evidence"] = {"code": code, "values": {}}
    assert (
        refusal(parse_description, data) == "dataset.toml: proposals 1 evidence: it is no message that Contest knows."
    )
