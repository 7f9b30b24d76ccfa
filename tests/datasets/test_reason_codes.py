"""A dictionary words the reasons of a notice."""

import pytest

from contest_core.datasets import dictionary
from contest_core.datasets.description import parse_description, read_toml
from contest_core.datasets.files import read_lines
from contest_core.errors import InputError
from contest_core.reports.spreadsheet import csv_bytes

HEADER = "field,reason when,reason code,reason\n"
REASONS = """duration,high,R1,The loan would run too long.
duration,low,R2,The loan would be repaid too quickly.
credit_amount,too high,R3,You asked for too much.
installment_commitment,,R3,
checking_status,A11,,Your account is overdrawn.
"""


def applied(about, rows):
    return dictionary.applied(about, read_lines((HEADER + rows).encode(), "dictionary.csv"))[0]


def reasons(about, name):
    (field,) = (field for field in about.fields if field.name == name)
    return [(reason.when, reason.code, reason.text) for reason in field.reasons]


def test_each_field_and_direction_has_its_reason_and_a_code_has_one_sentence(german):
    about = applied(german.about, REASONS)
    assert [code for _, code, _ in reasons(about, "duration")] == ["R1", "R2"]
    assert reasons(about, "installment_commitment") == [("", "R3", "You asked for too much.")]
    assert reasons(about, "checking_status") == [("A11", "", "Your account is overdrawn.")]
    changed = applied(about, "credit_amount,high,R3,The payments would be too high.")
    assert reasons(changed, "installment_commitment") == [("", "R3", "The payments would be too high.")]
    assert reasons(changed, "duration") == reasons(about, "duration")


def test_reasons_outlast_the_description_file_and_a_download(german):
    about = applied(german.about, REASONS)
    assert parse_description(read_toml(about.as_toml().encode(), "dataset.toml")).fields == about.fields
    downloaded = read_lines(csv_bytes(dictionary.as_rows(about)), "dictionary.csv")
    assert dictionary.applied(german.about, downloaded)[0].fields == about.fields


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("duration,high,R1,", "has no sentence"),
        ("duration,high,R1,One.\nage,low,R1,Another.", "two different sentences"),
        ("duration,high,R1,One.\nduration,high,R2,Another.", "two reasons"),
        ("purpose,high,R1,One.", "no case for a reason"),
    ],
)
def test_an_unclear_reason_is_refused(german, rows, fault):
    with pytest.raises(InputError, match=fault):
        applied(german.about, rows)
