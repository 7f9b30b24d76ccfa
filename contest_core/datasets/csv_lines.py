"""The one place where CSV is written."""

import csv
from collections.abc import Iterable, Iterator
from types import SimpleNamespace


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Before Python 3.13, a line break in a cell is quoted only if the writer ends its own lines with it."""
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\r\n")
    return (writer.writerow(row).removesuffix("\r\n") + "\n" for row in rows)
