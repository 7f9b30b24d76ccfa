"""Open a table in any of the formats that people keep, as numbered lines of cells."""

import csv
import io
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from contest_core.errors import InputError

MAX_BYTES = 200_000_000
MAX_COLUMNS, MAX_ROWS = 500, 500_000
HEADER_WITHIN = 50
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


class Line(NamedTuple):
    number: int
    cells: Sequence[object]


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if content is None or len(content) > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit / 1e6:g} MB.")
    return content


def read_lines(content: bytes, name: str) -> list[Line]:
    """The lines that hold something, with the numbers that an editor or spreadsheet shows for them."""
    suffix = Path(name).suffix.lower()
    readers = {".parquet": _parquet, ".json": _json, ".arff": _arff} | dict.fromkeys(_SPREADSHEETS, _spreadsheet)
    if suffix not in readers and content.count(b"\n") > 2 * MAX_ROWS:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
    try:
        lines = readers.get(suffix, _delimited)(content)
    except Exception as error:  # each library has its own errors for a damaged file
        raise InputError(f"{name} cannot be read as a table: {error}") from None
    lines = [line for line in lines if any(is_filled(cell) for cell in line.cells)]
    if not lines:
        raise InputError(f"{name} is empty.")
    if len(lines) > MAX_ROWS + HEADER_WITHIN:
        raise InputError(f"{name} has more than the limit of {MAX_ROWS:,} rows.")
    if (width := max(sum(map(is_filled, line.cells)) for line in lines[:100])) > MAX_COLUMNS:
        raise InputError(f"{name} has {width} columns, and the limit is {MAX_COLUMNS}.")
    return lines


def is_filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def trimmed(cells: Sequence[object]) -> Sequence[object]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if is_filled(cell)), default=0)]


def misfit(line: Line, header: Sequence[object], usual: int) -> str:
    """A line of the wrong length may have its values under the wrong names, even if its last cell is empty.

    Only a trailing separator on the header alone, or on the `usual` line, is harmless.
    """
    length = len(line.cells)
    if length == len(header) or length == usual >= len(trimmed(header)) >= len(trimmed(line.cells)):
        return ""
    return f"has {length} cells, but the header has {len(header)}."


def refuse_or_list(faults: list[str], skip: bool) -> list[str]:
    """No row is dropped silently."""
    if faults and not skip:
        raise InputError(*faults)
    return [f"Skipped: {fault}" for fault in faults]


def _decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    text = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if text is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252.")
    return str(text)


def _split(text: str, delimiter: str, quote: str) -> list[Line]:
    text = re.sub(r"(?m) +(?=\r?$)", "", text) if delimiter == " " else text
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    return [Line(reader.line_num, tuple(map(sys.intern, cells))) for cells in reader]  # most cells repeat


def _delimited(content: bytes) -> list[Line]:
    from clevercsv import Detector

    text = _decode(content)
    filled = [line for line in text[:200_000].splitlines()[:60] if line.strip()]
    # Titles and notes are short, and would mislead the detector.
    longest = max(map(len, filled), default=0)
    sample = "\n".join(line.strip() for line in filled if len(line) * 5 >= longest)
    marks = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in filled) >= len(filled)] or [" "]
    dialect = Detector().detect(sample, delimiters=marks, method="consistency") if sample else None
    return _split(text, (dialect and dialect.delimiter) or marks[0], (dialect and dialect.quotechar) or '"')


def _arff(content: bytes) -> list[Line]:
    text = _decode(content)
    names = [name.strip("'\"") for name in re.findall(r"""(?im)^\s*@attribute\s+('.*?'|".*?"|\S+)""", text)]
    body = re.sub(r"(?m)^[ \t]*[%@].*$", "", text)
    return [Line(0, names), *_split(body, ",", "'" if body.count("'") >= body.count('"') else '"')]


def _spreadsheet(content: bytes) -> list[Line]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = (book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names)
    widest = max(sheets, key=lambda rows: len(rows[0]) if rows else 0)
    return [Line(number, cells) for number, cells in enumerate(widest, 1)]


def _parquet(content: bytes) -> list[Line]:
    from pyarrow import parquet

    file = parquet.ParquetFile(io.BytesIO(content))
    if file.metadata.num_rows > MAX_ROWS or file.metadata.num_columns > MAX_COLUMNS:
        raise ValueError(f"it is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns.")
    return _records(file.read().to_pylist())


def _json(content: bytes) -> list[Line]:
    data = json.loads(content)
    records = data if isinstance(data, list) else [data]
    if not all(isinstance(record, dict) for record in records):
        raise ValueError("it must hold one object, or a list of objects.")
    return _records(records)


def _records(records: list[dict[str, object]]) -> list[Line]:
    names = list(dict.fromkeys(name for record in records for name in record))
    rows = ([str(v) if isinstance(v := record.get(name), list | dict) else v for name in names] for record in records)
    return [Line(0, names), *(Line(number, cells) for number, cells in enumerate(rows, 1))]
