"""An audit's rows as one file, written as they come."""

import io
from collections.abc import Iterable
from itertools import islice
from typing import IO, Any

from contest_core.reports.spreadsheet import write_csv

#: With their types in Parquet. New ones go last, so that none moves.
COLUMNS = {
    **{"id": "string", "probability_good": "double", "approved": "bool", "threshold": "double", "model": "string"},
    **{"level": "string", "close_call": "bool", "training_row": "bool"},
    **{"rivals": "int64", "rivals_approve": "int64", "dissent": "double", "dissent_low": "double", "theta": "double"},
    **{"counterfactual": "string", "distance": "double", "kind": "string", "proven_nearest": "bool"},
    **{"search": "string", "conflicts": "string", "fragile_fields": "string", "mismatch": "bool"},
    **{"outcome": "string", "rules": "string", "product": "string", "rivals_mean": "double", "recourse": "string"},
    **{"lender_outcome": "string", "standing": "string", "vote_void": "string", "unsettled": "string"},
    **{"model_name": "string", "points": "double"},
}
_ROWS_AT_ONCE = 1000


def as_csv(file: IO[bytes], rows: Iterable[dict[str, Any]]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    write_csv(text, [list(COLUMNS)])
    write_csv(text, ([row[name] for name in COLUMNS] for row in rows))
    text.detach()


def as_parquet(file: IO[bytes], rows: Iterable[dict[str, Any]]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    schema = pa.schema(COLUMNS.items())
    waiting = iter(rows)
    with parquet.ParquetWriter(file, schema) as writer:
        while some := list(islice(waiting, _ROWS_AT_ONCE)):
            writer.write_table(pa.Table.from_pylist(some, schema))


WRITERS = {".csv": as_csv, ".parquet": as_parquet}
