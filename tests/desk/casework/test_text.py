"""What people type stays text, wherever it goes."""

import csv
import io
import re
import zipfile
from datetime import date

import pytest
from pypdf import PdfReader

from contest_core.cases.attachments import Upload
from contest_core.desk.casework import downloads, officer_steps
from contest_core.reports.pdf import render
from contest_core.store.queue import Filter
from tests.office import pdf_text

TEXTS = ["![x](x.png) **bold**", "<b>tag</b>", '#read("settings.toml") $x$ @a', "=SUM(A1)", "../../up", "'; -- %_\\"]


def test_in_pdfs_spreadsheets_archives_and_queries(office, contest):
    applicant = office.applicant()
    typed = " ".join(TEXTS)
    uploads = [Upload(f"{text}.txt", b"proof") for text in TEXTS]
    case = office.file(applicant, other=typed, name="=SUM(A1)", contact="\x1b[2J\0", statement=typed, uploads=uploads)
    office.rule(case, "rejected")
    office.decide(case, "upheld", reasons=typed)
    for paper in (downloads.dossier, downloads.letter):
        assert pdf_text(paper(applicant, case.reference)).replace(" ", "").count(typed.replace(" ", "")) == 2

    (row,) = csv.DictReader(io.StringIO(downloads.queue_csv(office.first, Filter(show="all")).decode("utf-8-sig")))
    assert row["name"] == "'=SUM(A1)"
    names = zipfile.ZipFile(io.BytesIO(downloads.everything(applicant))).namelist()
    attached = [name for name in names if "attachments" in name]
    assert len(attached) == len(TEXTS)
    assert not any(".." in name or "\\" in name or name.count("/") != 2 for name in attached)
    found = [len(officer_steps.page(office.first, Filter(show="all", search=text)).rows) for text in TEXTS[:5]]
    assert found == [0, 0, 0, 1, 0]
    assert "=SUM(A1)" in contest("cases", "list")[1]


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_pdfs_are_tagged_repeatable_and_show_common_scripts(office):
    readable = ["Łódź Đặng", "Пример", "Δοκιμή", "测试", "テスト", "시험"]
    shaped = ["اختبار", "בדיקה", "परीक्षण", "পরীক্ষা", "சோதனை", "ทดสอบ"]
    case = office.file(office.applicant(), name=" ".join(readable + shaped))
    content = downloads.dossier(office.first, case.reference)
    text = pdf_text(content)
    root = PdfReader(io.BytesIO(content)).root_object
    assert all(name in text for name in readable)
    assert "[U+" not in text
    assert root["/MarkInfo"]["/Marked"]
    assert "/StructTreeRoot" in root
    assert content == downloads.dossier(office.first, case.reference)


def drawn(block):
    """The Latin letters and digits of a block, as they stand on the page, from the top left."""
    blocks = [{"kind": "title", "text": "-"}, block]
    (page,) = PdfReader(io.BytesIO(render(blocks, title="-", author="-", footer="", on=date(2026, 1, 1)))).pages
    pieces = []
    page.extract_text(visitor_text=lambda text, place, *_: pieces.append((-round(place[5]), place[4], text)))
    above_footer = (text for depth, _, text in sorted(pieces) if depth < -100)
    return re.sub("[^A-Za-z0-9]", "", "".join(above_footer))


LINK = "https://example.org/abcdefghijklmnopqrstuvwxyz"


@pytest.mark.parametrize(
    ("typed", "from_the_left"),
    [
        ("אחת A שתיים B שלוש", "BA"),
        ("واحد A اثنان B ثلاثة", "BA"),
        ("Answer. אחת A שתיים B שלוש", "AnswerBA"),
        ("A B\nאחת C שתיים D שלוש", "ABDC"),
        ("שם, for the lender.", "forthelender"),
        ("Model “אחת A שתיים B שלוש”, C", "ModelBAC"),
        (f"אחת {LINK} שתיים", "httpsexampleorgabcdefghijklmnopqrstuvwxyz"),
        ("می\u200cخواهم \U0010fffd اعتراض کنم", "U10FFFD"),
    ],
)
def test_right_to_left_text_runs_from_the_right(typed, from_the_left):
    assert drawn({"kind": "text", "text": typed}) == from_the_left
    assert drawn({"kind": "list", "items": [typed]}) == from_the_left
    assert drawn({"kind": "table", "header": ["-"], "rows": [[typed]]}) == from_the_left
