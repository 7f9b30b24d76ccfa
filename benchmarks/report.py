"""Time and peak memory of `contest report` on many decisions, against a tenth: `python -m benchmarks.report [ROWS]`."""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from benchmarks.bulk import applications
from benchmarks.common import HOME, machine, print_table
from benchmarks.memory import peak_megabytes
from contest_core.cli.main import main as contest
from contest_core.desk.access import gate
from contest_core.desk.acting import OPERATOR, VISITOR, Desk
from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions import access_codes, decision_files
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.journey.editing import Editing
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import lines_from

DECISIONS_FOR_A_DISPUTE = 2000
#: Disputes take turns to halve one of these.
CORRECTED = ("duration", "credit_amount")


def fill(folder: Path, rows: int) -> None:
    """With decisions, and disputes whose corrections are accepted."""
    folder.mkdir()
    (folder / "models").symlink_to(HOME / "models")
    desk = Desk.of(WorkspaceFolder(folder), OPERATOR)
    visitor = replace(desk, actor=VISITOR)
    table = applications(rows)
    decision_files.import_decisions(desk, lines_from(table))
    refused = table[(table.decision == "refused") & (table.duration >= 12) & (table.credit_amount >= 1000)]
    for at, person in enumerate(refused.head(rows // DECISIONS_FOR_A_DISPUTE).to_dict("records")):
        code = access_codes.issue_codes(desk, [person["id"]])[0].code
        applicant = visitor.acting(gate.identify(visitor, gate.enter(visitor, code, "benchmark")))
        journey = journey_by_code(applicant)
        field = CORRECTED[at % len(CORRECTED)]
        Editing(journey).correct(field, person[field] // 2)
        assert journey.to_file
        case = disputes.file(applicant, journey.to_file, name=person["name"])
        answers = {claim.key: {"answer": "accepted", "reason": "As the papers show."} for claim in case.claims}
        case = officer_steps.rule(desk, case.reference, case.version, answers)
        officer_steps.decide(desk, case.reference, case.version, "overturned", "The record was wrong.")


def measure(folder: Path) -> tuple[float, float]:
    """CPU seconds and megabytes, in a process of its own."""
    arguments = ["report", "--out", str(folder / "report.pdf"), "--home", str(folder)]
    command = [sys.executable, "-m", "benchmarks.report", "contest", *arguments]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    seconds, megabytes = output.splitlines()[-1].split()
    return float(seconds), float(megabytes)


def main(rows: int) -> None:
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        fill(warming := Path(scratch, "warming"), 200)
        measure(warming)  # trains and compiles whatever is missing
        for size in (rows // 10, rows):
            fill(folder := Path(scratch, str(size)), size)
            found[size] = measure(folder)
    least, _ = found[rows // 10]
    lines = (
        [f"{size:,}", f"{took:.0f} s", f"{took / least:.1f}", f"{peak:.0f} MB"] for size, (took, peak) in found.items()
    )
    print_table(f"The report ({machine()})", ["Decisions", "CPU time", "Times as long", "Peak memory"], lines)


if __name__ == "__main__":
    if sys.argv[1:2] == ["contest"]:
        try:
            contest(sys.argv[2:])
        finally:
            print(f"{time.process_time():.1f} {peak_megabytes():.0f}")
    else:
        main(int(sys.argv[1]) if sys.argv[1:] else 200_000)
