"""Peak memory of the bulk commands, and how long another writer waits meanwhile: `python -m benchmarks.bulk [ROWS]`."""

import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import HOME, machine, print_table
from benchmarks.memory import peak_megabytes
from contest_core import open_workspace
from contest_core.cli.main import main as contest
from contest_core.workspace.folder import WorkspaceFolder


def applications(rows: int) -> pd.DataFrame:
    """German Credit's people again and again, each with an id, a name and a date."""
    workspace = WorkspaceFolder(HOME)
    people = pd.DataFrame([workspace.dataset.applicant(row).values for row in range(1000)])
    people["decision"] = np.where(open_workspace(HOME).score(people).approved, "approved", "refused")
    table = people.sample(rows, replace=True, random_state=0)
    return table.assign(
        id=[f"A{row:07}" for row in range(rows)], name=[f"Name {row}" for row in range(rows)], date="2024-02-13"
    )


def measure(folder: Path, *arguments: object) -> list[str]:
    """Run a command, while this process asks for the write lock ten times a second."""
    command = [sys.executable, "-m", "benchmarks.bulk", "contest", *map(str, arguments), "--home", str(folder)]
    database = WorkspaceFolder(folder).database
    with database.reading():  # makes its file
        file = str(database.engine.url.database)
    waits = []
    with (
        tempfile.TemporaryFile("w+") as output,
        closing(sqlite3.connect(file, timeout=600, isolation_level=None)) as other,
    ):
        process = subprocess.Popen(command, stdout=output)
        while process.poll() is None:
            asked = time.monotonic()
            other.execute("BEGIN IMMEDIATE")
            waits.append(time.monotonic() - asked)
            other.execute("COMMIT")
            time.sleep(0.1)
        output.seek(0)
        seconds, megabytes = output.readlines()[-1].split()
    if process.returncode:
        raise SystemExit(f"{arguments} failed.")
    return [f"{seconds} s", f"{megabytes} MB", f"{max(waits):.2f} s"]


def main(rows: int) -> None:
    table = applications(rows)
    refusals = int((table.decision == "refused").sum())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "workspace")
        folder.mkdir()
        (folder / "models").symlink_to(HOME / "models")
        undecided = Path(scratch, "undecided.csv")
        table.drop(columns="decision").to_csv(undecided, index=False)
        decided = Path(scratch, "decided.csv")
        table.to_csv(decided, index=False)
        commands: dict[str, list[object]] = {
            f"Import {rows:,} rows": ["decisions", "import", undecided],
            f"Codes for {refusals:,} refusals": ["codes", "--refused"],
            "Import them again, with the lender's decisions": ["decisions", "import", decided],
            "Remove the batch": ["decisions", "remove", 1],
        }
        lines = ([name, *measure(folder, *arguments)] for name, arguments in commands.items())
        print_table(f"Bulk commands ({machine()})", ["Command", "CPU time", "Peak memory", "Longest wait"], lines)


if __name__ == "__main__":
    if sys.argv[1:2] == ["contest"]:
        try:
            contest(sys.argv[2:])
        finally:
            print(f"{time.process_time():.0f} {peak_megabytes():.0f}")
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
