"""Open a table in any of the formats that people keep, as numbered lines of cells. Limits apply as it is read."""

import csv
import io
import re
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from contest_core.datasets.lines import HEADER_WITHIN, Line, heading, is_filled
from contest_core.datasets.unpacking import Excess, UnreadableError, unpack
from contest_core.errors import InputError
from contest_core.wording import Text

MAX_BYTES = 200_000_000
MAX_COLUMNS = 500
MAX_ROWS = 500_000
#: Text pays for each cell with its size. A packed file does not, so it may have fewer.
MAX_CELLS = 50_000_000
MAX_PACKED_CELLS = 15_000_000
#: With the empty ones, of which a spreadsheet may write a whole sheet.
_MAX_LINES = 1_100_000
_PACKED = {".parquet": "parquet", ".json": "json"} | dict.fromkeys((".xlsx", ".xlsm", ".xls", ".ods"), "workbook")
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1) if path.stat().st_size <= limit else None
    except OSError as error:
        raise InputError(Text("tables.cannot-open", path=str(path), reason=error.strerror)) from None
    if content is None or len(content) > limit:
        raise InputError(Text("tables.file-too-large", name=path.name, megabytes=limit / 1000000.0))
    return content


def read_lines(content: bytes, name: str) -> list[Line]:
    """The lines that hold something, with the numbers that an editor or spreadsheet shows for them."""
    suffix = Path(name).suffix.lower()
    try:
        lines = _packed(content, _PACKED[suffix]) if suffix in _PACKED else _text(content, suffix == ".arff")
    except UnreadableError as error:
        raise InputError(Text(f"tables.unreadable.{error.fault}", name=name, **error.values)) from None
    except (ValueError, csv.Error) as error:
        raise InputError(Text("tables.unreadable.damaged", name=name, reason=str(error))) from None
    if not lines:
        raise InputError(Text("tables.empty", name=name))
    return lines


def trimmed(cells: Sequence[object]) -> Sequence[object]:
    return cells[: max((at + 1 for at, cell in enumerate(cells) if is_filled(cell)), default=0)]


def fits(line: Line, header: Sequence[object], usual: int) -> bool:
    """A line of the wrong length may have its values under the wrong names, even if its last cell is empty.

    Only a trailing separator on the header alone, or on the `usual` line, is harmless.
    """
    length = len(line.cells)
    return length == len(header) or length == usual >= len(trimmed(header)) >= len(trimmed(line.cells))


def refuse_or_list(faults: list[str], skip: bool) -> list[str]:
    """No row is dropped silently."""
    if faults and not skip:
        raise InputError(*faults)
    return [Text("tables.skipped", fault=fault) for fault in faults]


def _limit(count: int, most: int, excess: Excess) -> None:
    if count > most:
        raise UnreadableError(excess, most=most)


def _within_limits(lines: Iterable[Line]) -> Iterator[Line]:
    filled = (_narrow(line) for line in lines if _holds_something(line.cells))
    head = list(islice(filled, 2 * HEADER_WITHIN))
    if not head:
        return
    for count, line in enumerate(chain(head, filled), 1 - heading(head).length):
        _limit(count, MAX_ROWS, "too-many-rows")
        yield line


def _holds_something(cells: Sequence[object]) -> bool:
    return cells.count("") < len(cells) and any(map(is_filled, cells))  # counting is far quicker


def _narrow(line: Line) -> Line:
    if len(line.cells) <= MAX_COLUMNS:
        return line
    if _holds_something(line.cells[MAX_COLUMNS:]):
        raise UnreadableError("wide-line", most=MAX_COLUMNS, line=line.number)
    return Line(line.number, line.cells[:MAX_COLUMNS])


def _packed(content: bytes, kind: str) -> list[Line]:
    with closing(unpack(kind, content)) as rows:
        extent = next(rows)
        _limit(extent.rows, MAX_ROWS, "too-many-rows")
        _limit(extent.columns, MAX_COLUMNS, "too-many-columns")
        _limit(extent.cells, MAX_PACKED_CELLS, "too-many-packed-cells")
        lines = []
        size = 0
        first_number = 1 if kind == "workbook" else 0
        for line in _within_limits(Line(*row) for row in enumerate(rows, first_number)):
            size += sum(len(cell) for cell in line.cells if isinstance(cell, str))
            _limit(size, MAX_BYTES, "too-many-characters")
            lines.append(line)
        return lines


def _text(content: bytes, is_arff: bool) -> list[Line]:
    """A file with more lines than the limit allows rows is counted before any of it is kept."""
    breaks = max(content.count(b"\n"), content.count(b"\r"))
    if breaks > _MAX_LINES:
        _limit(breaks, MAX_ROWS, "too-many-rows")
    encoding = _encoding(content)
    if "16" not in encoding and (at := content.find(b"\0")) >= 0:
        raise UnreadableError("nul", line=content.count(b"\n", 0, at) + 1)

    def opened() -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(content), encoding)

    delimiter, quote = _arff_dialect(content) if is_arff else _dialect(opened().read(200_000))
    _limit(content.count(delimiter.encode()), MAX_CELLS, "too-many-cells")

    def lines() -> Iterator[Line]:
        if is_arff:
            return _within_limits(_arff(opened(), delimiter, quote))
        return _within_limits(_split(opened(), delimiter, quote))

    if breaks >= MAX_ROWS:
        deque(lines(), maxlen=0)
    return [Line(number, tuple(map(sys.intern, map(str, cells)))) for number, cells in lines()]  # most cells repeat


def _encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    # In UTF-16 every line break and separator has a zero byte. Plain text that repeats itself can pass for it too.
    encodings = [name for name in _ENCODINGS if "16" not in name or b"\0" in content]
    matches = from_bytes(content, cp_isolation=encodings, threshold=1.0)
    found = max(matches, key=lambda match: match.encoding == "utf_8" and match.multi_byte_usage > 0, default=None)
    if found is None:
        raise UnreadableError("encoding")
    return found.encoding.replace("utf_8", "utf_8_sig")


def _dialect(start: str) -> tuple[str, str]:
    from clevercsv import Detector

    filled = [line for line in start.replace("\0", "").splitlines()[:60] if line.strip()]
    # Titles and notes are short, and would mislead the detector.
    longest = max(map(len, filled), default=0)
    sample = "\n".join(line.strip() for line in filled if len(line) * 5 >= longest)[:20_000]
    marks = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in filled) >= len(filled)] or [" "]
    dialect = Detector().detect(sample, delimiters=marks, method="consistency") if sample else None
    if not dialect:
        return marks[0], '"'
    delimiter = dialect.delimiter or marks[0]
    return delimiter, _quote(filled, delimiter, dialect.quotechar or '"')


def _quote(lines: list[str], delimiter: str, guess: str) -> str:
    """An apostrophe also starts a cell that a spreadsheet must not run, and then it quotes nothing."""
    cells = [cell.strip() for line in lines for cell in line.split(delimiter)]
    opened = Counter(cell[:1] for cell in cells if not re.match(r"'\s*[=+\-@\t]", cell))
    if not opened['"'] and 0 < opened[guess] <= sum(cell.endswith(guess) for cell in cells):
        return guess
    return '"'


def _split(text: Iterable[str], delimiter: str, quote: str) -> Iterator[Line]:
    if delimiter == " ":
        text = (line.rstrip(" \n") + "\n" for line in text)
    reader = csv.reader(text, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    return (Line(reader.line_num, cells) for cells in reader)


def _arff_dialect(content: bytes) -> tuple[str, str]:
    rows = re.sub(rb"(?m)^[ \t]*[%@].*$", b"", content)
    if rows.count(b"'") >= rows.count(b'"'):
        return ",", "'"
    return ",", '"'


def _arff(text: io.TextIOWrapper, delimiter: str, quote: str) -> Iterator[Line]:
    declared = (re.match(r"""(?i)\s*@attribute\s+('.*?'|".*?"|\S+)""", line) for line in text)
    yield Line(0, [found[1].strip("'\"") for found in declared if found])
    text.seek(0)
    yield from _split(("\n" if line.lstrip().startswith(("%", "@")) else line for line in text), delimiter, quote)
