"""An audit's rows as one file, written a chunk at a time."""

import io
from collections.abc import Iterable
from typing import IO

from contest_core.oversight.audit.measures import COLUMNS
from contest_core.oversight.audit.running import Result
from contest_core.reports.spreadsheet import write_csv


def as_csv(file: IO[bytes], chunks: Iterable[Result]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    write_csv(text, [list(COLUMNS)])
    for chunk in chunks:
        write_csv(text, ([row[name] for name in COLUMNS] for row in chunk))
    text.detach()


def as_parquet(file: IO[bytes], chunks: Iterable[Result]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    schema = pa.schema(COLUMNS.items())
    with parquet.ParquetWriter(file, schema) as writer:
        for chunk in chunks:
            writer.write_table(pa.Table.from_pylist(chunk, schema))


WRITERS = {".csv": as_csv, ".parquet": as_parquet}
