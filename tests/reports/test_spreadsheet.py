import csv
import io
import re
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from contest_core.reports.spreadsheet import csv_bytes

ROOT = Path(__file__).parents[2]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(st.text('a1 ,"\r\n\t=+-@'), min_size=1, max_size=3), max_size=3))
@example([["A\r=1+1", "next"]])
def test_any_text_stays_in_its_cell_and_starts_no_formula(rows):
    read = list(csv.reader(io.StringIO(csv_bytes(rows).decode("utf-8-sig"), newline="")))
    assert [[cell.removeprefix("'") for cell in row] for row in read] == rows
    assert not any(re.match(r"\s*[=+@]", cell) for row in read for cell in row)


def test_there_is_one_writer():
    sources = [path for folder in ("contest_core", "pages") for path in (ROOT / folder).rglob("*.py")]
    writing = [path.name for path in sources if re.search(r"csv\.writer|DictWriter|\.to_csv\(", path.read_text())]
    assert writing == ["csv_lines.py"]
