"""A data dictionary, as analysts write it."""

import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from contest_core.datasets import Description, dictionary, naming, translations
from contest_core.datasets.description import Proposed
from contest_core.datasets.files import read_lines
from contest_core.errors import InputError
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema import Field, Level


def field(name, *codes):
    levels = [Level(code=code, label=code) for code in codes]
    kind = "unordered" if codes else "number"
    return Field(name=name, label=name.capitalize(), kind=kind, levels=levels, may_be_blank=True)


ABOUT = Description(
    title="loans",
    target="BAD",
    good="0",
    left_out=("NAME", "ZIP"),
    fields=(field("CLAGE"), field("NINQ"), field("WHY", "DebtCon", "HomeImp"), field("BAND", "01", "<=5", "a=b;c")),
    proposals=(Proposed(topic="left_out", column="ZIP", evidence="", spare=field("ZIP")),),
)
PAIRS = "DebtCon = debts, all in one; HomeImp = repairs"


def read(content, about=ABOUT, name="words.csv"):
    return dictionary.applied(about, read_lines(content.encode() if isinstance(content, str) else content, name))


def labels(about):
    return [about.fields[0].label, about.fields[2].label, *(level.label for level in about.fields[2].levels)]


@pytest.mark.parametrize(
    "text",
    [
        f'field,label,level labels\nCLAGE,Oldest account,\nWHY,Purpose,"{PAIRS}"\nBAD,Defaulted,1 = yes\nNAME,Name,',
        f'Our fields\n\nVARIABLE;Definition;Values\n\nclage;Oldest account.;0-900\nwhy;Purpose;"{PAIRS}"',
        f"Column\tName\tDescription\n1\tCLAGE\tOldest account\n2\tWHY\tPurpose ({PAIRS})",
        'Name,Variable,Codes\nOldest account,CLAGE,\nPurpose,WHY,"debtcon: debts, all in one\nhomeimp: repairs"',
        'LoanStat,Label,Levels\nCLAGE,Oldest account\nWHY,Purpose,"DebtCon=debts, all in one, HomeImp=repairs"',
        "field|level|label\nCLAGE||Oldest account\nWHY||Purpose\nWHY|DebtCon|debts, all in one\nWHY|HomeImp|repairs",
        "Variable;Label;Value;Label\nCLAGE;Oldest account;;\nWHY;Purpose;DebtCon;debts, all in one\n;;HomeImp;repairs",
        "var;label;code;meaning\nCLAGE;Oldest account;;\n"
        "WHY;Purpose;DebtCon;debts, all in one\nWHY;Purpose;HomeImp;repairs",
        "code;label;meaning;var\n;Oldest account;;CLAGE\n"
        "DebtCon;Purpose;debts, all in one;WHY\nHomeImp;Purpose;repairs;WHY",
        f"Item|Level|Meaning (short)\nCLAGE|Interval|Oldest account\nWHY|Nominal|Purpose: {PAIRS}",
    ],
)
def test_each_layout_says_the_same(text):
    about, notes = read(text)
    assert labels(about) == ["Oldest account", "Purpose", "debts, all in one", "repairs"]
    assert notes[0].values["names"] == ["NINQ", "BAND"]
    assert not any(" row " in note for note in notes)
    assert about.structure == ABOUT.structure
    assert read(text, about)[0] == about


def test_a_workbook_has_numbers_for_codes():
    rows = [
        ["Fields"],
        [],
        ["Field", "Code", "Label"],
        ["BAND", 1, "first"],
        [None, "<=5", "low"],
        ["ZIP", None, "Area"],
    ]
    pd.DataFrame(rows).to_excel(file := io.BytesIO(), header=False, index=False)
    about, _ = read(file.getvalue(), name="words.xlsx")
    assert [level.label for level in about.fields[3].levels] == ["first", "low", "a=b;c"]
    assert about.proposals[0].spare.label == "Area"


def test_only_a_short_description_of_one_field_serves_as_its_label():
    long = "The months since the oldest account that is on the bureau's file was opened"
    about, notes = read(f"field,unit,description\nCLAGE,months,{long}\nNINQ,count,Enquiries\nWHY,,Coded\nBAND,-,Coded")
    assert [(f.label, f.unit, f.note) for f in about.fields] == [
        ("Clage", "months", long),
        ("Enquiries", "", ""),
        ("Why", "", "Coded"),
        ("Band", "", "Coded"),
    ]
    assert notes[0].values["names"] == ["CLAGE", "WHY", "BAND"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("CLAG,Age,", "Did you mean 'CLAGE'"),
        ("WHY,,DebtConn = debts", "Did you mean 'DebtCon'"),
        ("NINQ,Searches,", "where row 2 says 'Enquiries'"),
        ("CLAGE,enquiries,", "CLAGE could not be told from NINQ"),
        ("CLAGE,Why,", "CLAGE could not be told from WHY"),
        ("CLAGE,Bad,", "CLAGE could not be told from BAD"),
        ("CLAGE,???,", "needs a letter"),
        ("WHY,,DebtCon = loan; HomeImp = Loan", "'DebtCon' of WHY could not be told from 'HomeImp'"),
        ("WHY,,DebtCon = homeimp; HomeImp = repairs", "could not be told from 'HomeImp'"),
        ("WHY,,DebtCon = (blank)", "could not be told from '.blank.'"),
        ("WHY,,DebtCon = debts; HomeImp repairs", "code = label"),
        ("CLAGE,Age, in months,", "4 cells"),
        (f"CLAGE,{'long ' * 30},", "at most 100"),
    ],
)
def test_a_fault_is_named_with_its_row(row, cause):
    with pytest.raises(InputError, match=f"row 3: .*{cause}"):
        read(f"field,label,levels\nNINQ,Enquiries,\n{row}\nBAND,Size,")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("CLAGE,Age\nNINQ,Enquiries", "needs a header"),
        ("field,label", "No row"),
        ("field,label\nPETS,Pets", "No row"),
        ("field,description,definition\nNINQ,a,b", "row 1: .* mean the same"),
    ],
)
def test_what_is_no_dictionary_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_what_the_table_lacks_is_skipped_and_named():
    about, notes = read("field,label,levels,owner\nPETS,Pets,,\nNINQ,Enquiries,0 = none,\nWHY,,Car = a car,")
    assert about.fields[1].label == "Enquiries"
    for told in (
        "'owner'",
        "row 2: The table has no column 'PETS'",
        "row 3: NINQ is read as a number",
        "row 4: WHY has",
    ):
        assert told in "\n".join(notes)


WORDS = st.lists(st.sampled_from([*"ab é,;|\t'\"=-\n", "none", "DebtCon = ", "label"]), max_size=20).map("".join)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(WORDS, min_size=5, max_size=5))
def test_a_round_trip_changes_nothing(words):
    label, unit, note, other, level = words
    first, second, why, band = ABOUT.fields
    levels = (why.levels[0].model_copy(update={"label": level}), why.levels[1])
    first = first.model_copy(update={"label": label, "unit": unit, "note": note})
    why = why.model_copy(update={"note": other, "levels": levels})
    about = ABOUT.model_copy(update={"fields": (first, second, why, band)})
    if level.strip() and not naming.clashes(about, ABOUT):
        assert read(csv_bytes(dictionary.as_rows(about)), about)[0] == about


def test_a_list_of_levels_is_translated_level_by_level(german):
    text = "field,level labels,level labels de\nhousing,A151 = rents; A152 = owns,A152 = Eigentum; A151 = Miete\n"
    _, found = translations.split(read_lines(text.encode(), "dictionary.csv"), german.about)
    assert {"rents": "Miete", "owns": "Eigentum"}.items() <= found["de"].items()
