"""Reports at the desk: making one, and handing it over as files or as an archive."""

import hashlib
import io
import os
import zipfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from contest_core.desk.acting import READERS, Desk, allowed
from contest_core.errors import InputError
from contest_core.models.training import Progress
from contest_core.oversight import validation
from contest_core.oversight.report import approvals, cases, decisions, entries, findings, paper, refusals, sheets
from contest_core.oversight.report.figures import Figures
from contest_core.oversight.report.scope import Scope
from contest_core.oversight.report.withholding import split
from contest_core.store import chain, files
from contest_core.wording import Text, languages


@dataclass(frozen=True)
class Report:
    #: By title.
    findings: dict[str, str]
    pdf: bytes
    #: CSV, by the table's name.
    tables: dict[str, bytes]

    def files(self, name: str) -> dict[str, bytes]:
        """By file name. `name` is the PDF's, which comes first."""
        return {name: self.pdf} | {f"{Path(name).stem}-{table}.csv": text for table, text in self.tables.items()}

    def zipped(self, name: str) -> bytes:
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for own, data in self.files(name).items():
                archive.writestr(own, data)
        return content.getvalue()


@allowed(*READERS)
def make(desk: Desk, scope: Scope, progress: Progress | None = None) -> Report:
    """It is in English. The log keeps the digest of its PDF."""
    country = desk.workspace.settings.deadlines.country
    with languages.using(languages.ENGLISH, country=country):
        figures = _figures(desk, scope, progress)
        report = Report(findings.five(figures), paper.pdf(figures, country), sheets.as_csv(figures))
    with desk.database.writing() as connection:
        desk.log(connection, "report made", detail=hashlib.sha256(report.pdf).hexdigest())
    return report


@allowed(*READERS)
def to_files(desk: Desk, scope: Scope, out: Path, progress: Progress | None = None) -> tuple[Report, list[Path]]:
    """Write the PDF to `out`, and its tables beside it."""
    if out.suffix.lower() != ".pdf" or out.is_dir():
        raise InputError(Text("committee.output-kind", file=out))
    if not (out.parent.is_dir() and os.access(out.parent, os.W_OK)):
        raise InputError(Text("committee.no-folder", folder=out.parent))
    report = make(desk, scope, progress)
    contents = {out.with_name(name): content for name, content in report.files(out.name).items()}
    for path in reversed(contents):  # once the PDF is there, so are its tables
        files.write(path, contents[path])
    return report, list(contents)


def _figures(desk: Desk, scope: Scope, progress: Progress | None) -> Figures:
    workspace = desk.workspace
    today = desk.today
    with desk.database.reading() as connection:
        head = chain.last(connection)
        received = cases.read(connection, scope, today)
        wrong = entries.most_wrong(received)
        decided = decisions.read(connection, workspace, scope, partial(entries.count_alike, wrong))
    standing = [each for each in decided.sample if each.application not in decided.overturned]
    by_ground, by_officer = split(received.answered, 2)
    models = sorted({version.name for version, opened in decided.versions.items() if opened})
    return Figures(
        scope=scope,
        day=today,
        lender=workspace.settings.lender,
        head=head,
        decisions=decided,
        approvals=approvals.of(decided, workspace.deployment()),
        reasons=refusals.reasons(workspace, decided.sample),
        audited=refusals.audit(workspace, standing, progress),
        cases=received,
        by_ground=by_ground,
        by_officer=by_officer,
        entries=wrong,
        validations={name: validation.latest(desk, name) for name in models},
    )
