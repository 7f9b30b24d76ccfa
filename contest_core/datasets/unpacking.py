"""Unpack a workbook, Parquet or JSON file in a process of its own, which is stopped if it takes too much.

A few kilobytes of these can stand for gigabytes, and their libraries ask for the memory before they tell the size.
The process runs this file as a script, so it imports nothing from Contest.
"""

import io
import json
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import IO, Any, Literal, NamedTuple

MAX_MEMORY = 500_000_000
_CELLS_AT_ONCE = 50_000
Excess = Literal["too-many-cells", "too-many-characters", "too-many-columns", "too-many-packed-cells", "too-many-rows"]
Fault = Literal[Excess, "damaged", "encoding", "huge", "huge-workbook", "no-objects", "nul", "wide-line"]


class UnreadableError(Exception):
    """Why a file is no table: a code and its values, which `files` words."""

    def __init__(self, fault: Fault, **values: object) -> None:
        self.fault = fault
        self.values = values


class Extent(NamedTuple):
    """What a file says of itself."""

    rows: int
    columns: int
    cells: int


Rows = Iterable[Sequence[object]]


def unpack(kind: str, content: bytes) -> Generator[Any]:
    """The table's `Extent`, and then its rows. Closing this ends the process."""
    pipe = subprocess.PIPE
    command = [sys.executable, "-P", __file__, kind]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child:
        assert child.stdin
        assert child.stdout
        threading.Thread(target=_watch, args=(child, 3 + len(content) / 1e6), daemon=True).start()
        try:
            with child.stdin:
                child.stdin.write(content)
            yield Extent(*_received(child.stdout))
            while rows := _received(child.stdout):
                yield from rows
        except (EOFError, pickle.UnpicklingError, BrokenPipeError):
            raise UnreadableError("huge-workbook" if kind == "workbook" else "huge") from None
        finally:
            child.kill()


def _received(pipe: IO[bytes]) -> Any:
    if isinstance(sent := pickle.load(pipe), dict):
        raise UnreadableError(**sent)
    return sent


def _watch(child: "subprocess.Popen[bytes]", cpu_seconds: float) -> None:
    import psutil

    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(child.pid)
        while child.poll() is None:
            if process.memory_info().rss > MAX_MEMORY or process.cpu_times().user > cpu_seconds:
                child.kill()
            time.sleep(0.01)


def _workbook(content: bytes) -> tuple[Extent, Rows]:
    """The sheet with the fullest line at its top."""
    from python_calamine import CalamineWorkbook

    def width(sheet: Any) -> int:
        return max((len(row) - row.count("") for row in sheet.to_python(nrows=100)), default=0)

    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheet = max(map(book.get_sheet_by_name, book.sheet_names), key=width)
    rows = sheet.iter_rows() if sheet.height else []
    return Extent(0, 0, sheet.height * sheet.width), rows


def _parquet(content: bytes) -> tuple[Extent, Rows]:
    import pyarrow as pa
    from pyarrow import parquet

    file = parquet.ParquetFile(pa.BufferReader(content), pre_buffer=False)
    count = file.metadata.num_rows
    names = file.schema_arrow.names

    def rows() -> Rows:
        # pandas stores an index that has no name under this one, and last.
        order = sorted(range(len(names)), key=lambda at: names[at] != "__index_level_0__")
        yield [names[at].replace("__index_level_0__", "") for at in order]
        for batch in file.iter_batches(1000, use_threads=False):
            yield from zip(*(map(_flat, batch.column(at).to_pylist()) for at in order), strict=True)

    return Extent(count, len(names), count * len(names)), rows()


def _json(content: bytes) -> tuple[Extent, Rows]:
    data = json.loads(content)
    records = data if isinstance(data, list) else [data]
    if not all(isinstance(record, dict) for record in records):
        raise UnreadableError("no-objects")
    names = list(dict.fromkeys(name for record in records for name in record))

    def rows() -> Rows:
        yield names
        yield from ([_flat(record.get(name)) for name in names] for record in records)

    return Extent(len(records), len(names), len(records) * len(names)), rows()


def _flat(cell: object) -> object:
    if isinstance(cell, list | dict | bytes):
        return str(cell)
    return cell


def _interned(cell: object) -> object:
    """Equal strings are then sent, and kept, only once."""
    if type(cell) is str:
        return sys.intern(cell)
    return cell


def _send(kind: str, content: bytes) -> Iterator[object]:
    """A dict is an error, and an empty list the end. To stop without either means that the table is too large."""
    try:
        extent, rows = {"workbook": _workbook, "parquet": _parquet, "json": _json}[kind](content)
        yield tuple(extent)
        rows = iter(rows)
        step = 1
        while some := [tuple(map(_interned, row)) for row in islice(rows, step)]:
            yield some
            step = 1 + min(1000, _CELLS_AT_ONCE // (1 + len(some[0])))
        yield []
    except UnreadableError as error:
        yield {"fault": error.fault}
    except Exception as error:  # each library has its own errors for a damaged file
        if not isinstance(error, MemoryError) and "limit exceeded" not in str(error):
            yield {"fault": "damaged", "reason": str(error)}


if __name__ == "__main__":
    for message in _send(sys.argv[1], sys.stdin.buffer.read()):
        pickle.dump(message, sys.stdout.buffer)
        sys.stdout.buffer.flush()
