"""Time and memory that `contest init` spends on files that are past a limit, or far larger than they look."""

import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.common import machine, print_table

_ROWS = 500_001
_ODS = (
    '<office:document-content xmlns:office="o" xmlns:table="t"><office:body><office:spreadsheet>'
    '<table:table table:name="a"><table:table-row table:number-rows-repeated="{}"><table:table-cell '
    'table:number-columns-repeated="{}" office:value-type="float" office:value="1"/></table:table-row></table:table>'
    "</office:spreadsheet></office:body></office:document-content>"
)


def stray(cell: str, path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook()
    for row in [("income", "y"), *((1000 + 37 * at % 11, "good" if at % 2 else "bad") for at in range(40))]:
        book.active.append(row)
    book.active[cell] = "x"
    book.save(path)


def repeated(rows: int, columns: int, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", _ODS.format(rows, columns))


def constant(value: object, rows: int, columns: int, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    column = pa.DictionaryArray.from_arrays(pa.repeat(0, rows), [value]) if isinstance(value, str) else [value] * rows
    table = pa.table(dict.fromkeys(map("c{}".format, range(columns)), pa.array(column)))
    parquet.write_table(table, path, compression="zstd", store_schema=False, write_statistics=False)


def text(make: Callable[[], str]) -> Callable[[Path], object]:
    return lambda path: path.write_text(make())


FILES: dict[str, Callable[[Path], object]] = {
    "a stray cell at XFD5000.xlsx": partial(stray, "XFD5000"),
    "a stray cell at XFD1048576.xlsx": partial(stray, "XFD1048576"),
    "a stray cell at SA25000.xlsx": partial(stray, "SA25000"),
    "a stray cell at B1048576.xlsx": partial(stray, "B1048576"),
    "one cell repeated 80 million times.ods": partial(repeated, 400_000, 200),
    "40,000 keys.json": text(lambda: json.dumps([{f"k{at}": 1} for at in range(40_000)])),
    "40 million empty lists.json": text(lambda: "[" + "[]," * 40_000_000 + "[]]"),
    "a long text in every row.parquet": partial(constant, "x" * 4000, 500_000, 1),
    "a huge text in every row.parquet": partial(constant, "x" * 5_000_000, 500_000, 1),
    "100 million cells.parquet": partial(constant, "x", 500_000, 200),
    "a list of 30 million blanks.parquet": lambda path: constant([None] * 30_000_000, 1, 1, path),
    "500,001 rows.parquet": partial(constant, 1, _ROWS, 2),
    "500,001 rows.csv": text(lambda: "a," * 40 + "y\n" + ("12345.67," * 40 + "good\n") * _ROWS),
    "500,001 rows.arff": text(lambda: "@attribute a real\n@attribute y real\n@data\n" + "1,0\n" * _ROWS),
    "100 million separators.csv": text(lambda: "," * 100_000_000),
    "40 million columns.csv": text(lambda: "a," * 40_000_000),
    "one cell of 190 MB.csv": text(lambda: "x" * 190_000_000),
    "a million empty lines.arff": text(lambda: "\n" * 1_000_000),
}


def measure(path: Path) -> tuple[str, ...]:
    options = [
        "--data",
        str(path),
        "--target",
        "y",
        "--good",
        "good",
        "--no-model",
        "--home",
        str(path.parent / "home"),
    ]
    peak = 0
    seconds = dict[int, float]()
    with psutil.Popen([sys.executable, "-m", "contest_core", "init", *options], stderr=subprocess.PIPE) as command:
        while command.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [command, *command.children()]
                peak = max(peak, sum(process.memory_info().rss for process in family))
                seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            time.sleep(0.02)
        said = command.stderr.read().decode().strip().replace(path.name, "It")
    return f"{path.stat().st_size / 1e3:,.0f}", f"{sum(seconds.values()):.1f}", f"{peak / 1e6:,.0f}", said[:90]


def main() -> None:
    def row(name: str) -> tuple[str, ...]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            FILES[name](path)
            return name, *measure(path)

    print_table(f"Limits ({machine()})", ["File", "kB", "CPU seconds", "Peak MB", "Answer"], map(row, FILES))


if __name__ == "__main__":
    main()
