"""`contest notices --refused` for many refusals: CPU time, peak memory and files, each size in a process of its own."""

import argparse
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.common import HOME, machine, print_table
from contest_core.desk.acting import OPERATOR, Desk
from contest_core.desk.decisions import stored_decisions
from contest_core.workspace.folder import WorkspaceFolder

SETTINGS = """public_url = "https://loans.example.org"
[lender]
name = "Example Bank"
address = "1 Example Street"
authority = "the data protection authority"
[deadlines]
country = "DE"
"""


def with_refusals(path: Path, count: int) -> None:
    """German Credit's refusals by the standard forest, over and over."""
    known = WorkspaceFolder(HOME).deployment()
    people = [known.dataset.applicant(row) for row in range(len(known.dataset.rows))]
    decided = stored_decisions.decide(known, people, 0.5)
    refused = [person for person, made in zip(people, decided, strict=True) if not made.approved]
    (path / "models").symlink_to(HOME / "models")
    (path / "settings.toml").write_text(SETTINGS)
    applicants = [replace(person, id=f"A-{at}") for at, person in enumerate(islice(cycle(refused), count))]
    stored_decisions.record(Desk.of(WorkspaceFolder(path), OPERATOR), known, applicants, 0.5)


def peak_memory(process: psutil.Process) -> int:
    """In bytes, with its children, until it ends."""
    peak = 0
    while process.status() != psutil.STATUS_ZOMBIE:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        time.sleep(0.1)
    return peak


def measure(count: int) -> list[object]:
    with TemporaryDirectory() as folder:
        path = Path(folder)
        with_refusals(path, count)
        command = ["notices", "--refused", "--out", str(path / "out" / "notices.pdf"), "--home", folder]
        process = subprocess.Popen([sys.executable, "-m", "contest_core", *command], stdout=subprocess.DEVNULL)
        peak = peak_memory(psutil.Process(process.pid))
        _, status, used = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"The command failed for {count} refusals.")
        sizes = [file.stat().st_size for file in (path / "out").iterdir()]
        seconds = used.ru_utime + used.ru_stime
        return [count, f"{seconds:.1f} s", f"{peak / 1e6:.0f} MB", len(sizes), f"{max(sizes) / 1e6:.1f} MB"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=int, nargs="*", default=[400, 1000])
    header = ["Refusals", "CPU time", "Peak memory", "Files", "Largest file"]
    print_table(f"Notices ({machine()})", header, map(measure, parser.parse_args().counts))
