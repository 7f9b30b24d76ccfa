"""CSV that a spreadsheet shows as it is."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from contest_core.datasets.csv_lines import csv_lines

# A spreadsheet runs text that starts like this as a formula. A plain negative number is harmless.
_FORMULA = re.compile(r"(?!-[\d.]+$)(?:\s*[=+\-@]|[\t\r])")


def cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return value


def write_csv(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    file.writelines(csv_lines(map(cell, row) for row in rows))
    file.flush()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """For a download. Excel needs the byte order mark to read UTF-8."""
    text = io.StringIO()
    write_csv(text, rows)
    return text.getvalue().encode("utf-8-sig")
