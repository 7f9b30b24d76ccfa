import io
import json
from functools import partial
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest

from benchmarks import limits
from contest_core import InputError
from contest_core.datasets import files
from contest_core.datasets.applicants import read_people
from contest_core.datasets.files import read_bytes, read_lines
from contest_core.datasets.history import read_history
from contest_core.schema import Field, Schema

ROWS = [929, 735, 0, 1, 4]


@pytest.fixture(scope="module")
def people(german):
    return pd.DataFrame([german.applicant(row).values for row in ROWS])


def labelled(people, schema):
    return people.apply(lambda column: column.map(schema[column.name].show) if schema[column.name].levels else column)


def text(frame, encoding="utf-8", **options):
    return frame.to_csv(**{"index": False} | options).encode(encoding)


def saved(write):
    write(buffer := io.BytesIO())
    return buffer.getvalue()


def arff(frame):
    header = "".join(f"@ATTRIBUTE '{name}' string\n" for name in frame)
    return f"% it's a comment\n@relation x\n{header}@data\n".encode() + text(
        frame, header=False, quotechar="'", quoting=2
    )


FORMS = {
    "semicolons.csv": lambda p, s: text(p.astype({"age": float}), sep=";", decimal=","),
    "tabs-utf16.txt": lambda p, s: text(labelled(p, s), "utf-16", sep="\t"),
    "windows.csv": lambda p, s: text(labelled(p, s), "cp1252", sep=";", lineterminator="\r\n"),
    "bom.csv": lambda p, s: text(p, "utf-8-sig"),
    "published.csv": lambda p, s: text(
        labelled(p, s.labelled("published")), sep=";", quotechar="'", quoting=2, index=True
    ),
    "title.csv": lambda p, s: b"Applications, 2024\n\n" + text(p).replace(b"\n", b"\n\n") + b",,,\n",
    "totals.csv": lambda p, s: text(p) + b"Total,60,,,9000" + b"," * 15,
    "units.csv": lambda p, s: text(p).replace(b"\n", b"\ncode,months,,,DM" + b"," * 15 + b"\n", 1),
    "shuffled.csv": lambda p, s: text(
        p[p.columns[::-1]].rename(columns=lambda n: f" {n.upper().replace('_', ' ')} ")
    ).lower(),
    "thousands.csv": lambda p, s: text(p.assign(credit_amount=p.credit_amount.map("{:,}".format))),
    "headless.data": lambda p, s: text(p.assign(outcome=1), sep=" ", header=False).replace(b" ", b"  ", 1),
    "book.xlsx": lambda p, s: saved(lambda file: p.to_excel(file, index=False, startrow=2)),
    "table.parquet": lambda p, s: saved(p.to_parquet),
    "weka.arff": lambda p, s: arff(labelled(p, s.labelled("published"))),
    "list.json": lambda p, s: json.dumps(p.to_dict("records")).encode(),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_table_scores_alike(name, people, german, home, workspace, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name](people, german.schema))
    expected = home.deployment("all-fields").model.score(german.rows[ROWS])
    assert workspace.score(tmp_path / name, model="all-fields").probability_good.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda p: text(p.drop(columns="age")), "no column for: age"),
        (lambda p: text(p.rename(columns={"age": "aeg"})), "no column for: age.*'aeg'"),
        (lambda p: text(p.assign(age=[30, 30, None, 30, 30])), r"Row 2 \(line 4\), age: a value is needed"),
        (lambda p: text(p).replace(b"1344", b"1,344"), r"line 2\) has 21 cells"),
        (lambda p: text(p.assign(AGE=3)), "age: the table has two columns"),
        (lambda p: text(p[:0]), "no applicants"),
        (lambda p: text(p).replace(b"1344", b"13\x0044"), "line 2 holds a NUL"),
        (lambda p: b"", "empty"),
        (lambda p: bytes(range(256)) * 9, "cannot be read|No header"),
    ],
)
def test_a_faulty_table_names_its_fault(damage, message, people, workspace, tmp_path):
    (tmp_path / "t.csv").write_bytes(damage(people))
    with pytest.raises(InputError, match=message):
        workspace.score(tmp_path / "t.csv")


def test_an_unknown_column_is_named(people, workspace):
    with pytest.warns(UserWarning, match="shoe_size"):
        workspace.score(people.assign(shoe_size=42))


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_bytes(b"x" * 11)
    with pytest.raises(InputError, match="larger than the limit"):
        read_bytes(tmp_path / "big", 10)


@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("a.xlsx", partial(limits.stray, "XFD5000"), "stray cell"),
        ("a.xlsx", partial(limits.stray, "XFD1048576"), "stray cell"),
        ("a.xlsx", partial(limits.stray, "ZZ70"), "500 columns, in line 70"),
        ("a.json", limits.FILES["40,000 keys.json"], "500 columns"),
        ("a.parquet", partial(limits.constant, "x" * 4000, 500_000, 1), "once it is unpacked"),
        ("a.parquet", partial(limits.constant, "x", 500_000, 31), "15,000,000 cells"),
        ("a.csv", limits.text(lambda: "a,b\n" + "1,2\n" * 200 + "1," * 501), "500 columns, in line 202"),
        ("a.xlsx", limits.text(lambda: "a,b"), "cannot be read as a table"),
    ],
)
def test_a_small_file_cannot_take_the_memory(name, write, message, tmp_path):
    write(tmp_path / name)
    with pytest.raises(InputError, match=message):
        read_lines((tmp_path / name).read_bytes(), name)


@pytest.mark.parametrize("name", ["title.csv", "headless.data", "book.xlsx", "table.parquet", "weka.arff", "list.json"])
def test_the_limit_on_rows_is_exact(name, people, german, monkeypatch):
    content = FORMS[name](people, german.schema)
    monkeypatch.setattr(files, "MAX_ROWS", len(ROWS))
    assert len(read_history(read_lines(content, name)).lines) == len(ROWS)
    monkeypatch.setattr(files, "MAX_ROWS", len(ROWS) - 1)
    with pytest.raises(InputError, match="limit of 4 rows"):
        read_lines(content, name)


def test_a_workbooks_lines_have_the_numbers_of_its_rows(people):
    content = saved(lambda file: people.to_excel(file, index=False, startrow=2, startcol=3))
    assert read_history(read_lines(content, "a.xlsx")).lines == [4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("top", "names", "rows"),
    [
        (",X1,Y\nID,income,y", ["ID", "income", "y"], 4),
        ("ID,income,y\nnumber,EUR,outcome", ["ID", "income", "y"], 4),
        ("Loan,Loan,Result\nID,income,y", ["ID", "income", "y"], 4),
        ("ID,income,y\n-,$,", ["ID", "income", "y"], 4),
        (",income,y", ["column 1", "income", "y"], 4),
        ("Past loans,,\n,income,y", ["column 1", "income", "y"], 4),
        ("ID,income,y\nnew,typo,good", ["ID", "income", "y"], 5),
    ],
)
def test_the_header_is_told_from_the_rows(top, names, rows):
    history = read_history(read_lines(f"{top}\n0,40,good\n2,35,bad\n3,29,good\n7,20,bad".encode(), "a.csv"))
    assert [column.name for column in history.columns] == names
    assert len(history.lines) == rows


def test_a_last_row_of_totals_is_no_past_application():
    history = read_history(read_lines(b"ID,income,y\n1,40,good\n2,35,bad\nTotal,75,", "a.csv"))
    assert history.lines == [2, 3]
    assert "line 4 holds totals" in history.notes[0]


@pytest.mark.parametrize(("known", "written"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_is_the_same_however_it_is_stored(known, written):
    levels = [{"code": code, "label": code} for code in ("Bern", normalize(known, "Zürich"))]
    field = Field(name=normalize(known, "Wohnstätte"), label="Home", kind="unordered", levels=levels)
    lines = read_lines(normalize(written, "id,Wohnstätte\n1,Zürich").encode(), "a.csv")
    assert read_people(lines, Schema(fields=[field]), [field.name]).rows.tolist() == [[1]]


@pytest.mark.parametrize("name", ["german.data", "credit-g.arff"])
def test_public_copies_score_like_the_built_in_rows(name, public_data, workspace, home, german):
    scores = workspace.score(public_data / name, model="all-fields").probability_good
    assert np.array_equal(scores, home.deployment("all-fields").model.score(german.rows))


def test_the_public_copy_with_a_gap_names_its_row(public_data, workspace):
    with pytest.raises(InputError, match=r"^Row 10 \(line 12\), age: a value is needed.$"):
        workspace.score(public_data / "credit-g-semicolons.csv")
