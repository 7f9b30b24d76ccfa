"""Rows that are nobody, numbers that could be misread, and columns that are not what they seem."""

from types import SimpleNamespace

import numpy as np
import pytest

from contest_core import InputError
from contest_core.datasets.applicants import read_people
from contest_core.datasets.files import read_lines
from contest_core.datasets.history import read_history
from contest_core.datasets.inference import limits, stray_levels
from contest_core.datasets.proposal import Choices, propose
from contest_core.schema import Field, Level, Schema
from contest_core.workspace.people import remarks
from tests.lender import history

PAST = np.array([[3000, 0.5, 0], [50000, 40.25, 1]])
LEVELS = tuple(Level(code=code, label=code) for code in ("None", "average"))
SCHEMA = Schema(
    fields=(
        Field(name="loan", label="Loan", kind="number", **limits("loan", PAST[:, 0])),
        Field(name="ratio", label="Ratio", kind="number", **limits("ratio", PAST[:, 1])),
        Field(name="rating", label="Rating", kind="unordered", levels=LEVELS, inferred=("filled",)),
    )
)


def people(*rows, header="id,loan,ratio,rating"):
    return read_people(read_lines("\n".join([header, *rows]).encode(), "new.csv"), SCHEMA, SCHEMA.names)


def proposed(table, **choices):
    past = read_history(read_lines(table.to_csv(index=False).encode(), "past.csv"))
    return propose(past, "past", Choices(target="Outcome", good="repaid", **choices))


def test_rows_that_are_nobody_are_skipped_by_line():
    rows = [",-,-,", "a,4000,1.5,", "North,,,", "b,,,None", "Total,4000,1.5,", "Average,4000,1.5,", "By J. Smith,,,"]
    read = people(*rows)
    assert read.ids == ["a", "b"]
    assert sorted(note.values["line"] for note in read.skipped) == [2, 4, 6, 7, 8]
    with pytest.raises(InputError, match="line 2 has no value"):
        people("North,,,")


def test_a_level_called_average_is_a_person():
    assert len(people("None,4000,1.5", "average,5000,2.5", header="rating,loan,ratio")) == 2
    assert len(people("average,4000,1.5,", "average,5000,2.5,", header="mood,loan,ratio,rating")) == 2


def test_other_columns_do_not_turn_thousands_into_a_fraction():
    with pytest.raises(InputError, match=r"loan: '27\.900' could be 27\.9 or 27,?900"):
        people("a,27.900,1.5,", "b,17.000,2.5,")
    assert people('a,"27,900",1.5,').rows[0, 0] == people("a,27.900,1,").rows[0, 0] == 27900
    assert people("a,27.900,1.5,", "b,4000.125,2.5,").rows[0, 0] == 27.9


def test_values_far_below_all_past_ones_get_a_warning():
    about = SimpleNamespace(target="bad", left_out=())
    dataset = SimpleNamespace(about=about, rows=PAST, schema=SCHEMA)
    deployment = SimpleNamespace(dataset=dataset, schema=SCHEMA, fields=SCHEMA.names)
    assert remarks(deployment, people("a,27.9,1,None", "b,5,1,None", "c,1000,1,None")) == [
        "loan is unlike all past values in 2 rows, taken as given: 27.9 (id a), for example."
    ]


def test_day_numbers_are_no_input_unless_kept():
    days = 45292 + np.arange(100) * 37 % 60
    table = history(100).assign(opened=days, Income=days)
    about = proposed(table).about
    assert "opened" in about.left_out
    assert "Income" not in about.left_out
    assert any("day numbers" in proposal.evidence and proposal.spare for proposal in about.proposals)
    assert "opened" not in proposed(table, keep=("opened",)).about.left_out


@pytest.mark.parametrize("stray", ["Office.", "\uff2fffice", "Ofice"])
def test_a_rare_level_that_is_nearly_another_gets_a_warning(stray):
    table = history(100)
    table.loc[0, "Job"] = stray
    (note,) = proposed(table).notes
    assert stray in note
    assert "'Office'" in note


def test_signs_and_digits_tell_levels_apart():
    common = ["A", "1 year", "15", "employed"]
    rare = ["A+", "A-", "<1 year", "1.5", "unemployed"]
    assert not list(stray_levels("x", common * 9 + rare))


def test_an_id_that_was_saved_with_a_decimal_is_the_same_id():
    assert people("7000.0,3000,1,None", "7.10,3000,1,None", "A7.0,3000,1,None").ids == ["7000", "7.10", "A7.0"]
