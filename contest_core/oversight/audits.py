"""Audits at the desk: whom they cover, where their results wait, and opening a case from one."""

import io
import shutil
import tempfile
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.casework import disputes, histories
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import InputError
from contest_core.models.training import Progress
from contest_core.oversight.audit import output, running, summary
from contest_core.oversight.audit.choosing import Choice
from contest_core.oversight.audit.measures import Auditor
from contest_core.oversight.audit.portfolio import Place, Portfolio, Standings
from contest_core.schema import Applicant
from contest_core.store import tables
from contest_core.store.files import replacing
from contest_core.wording import Text


@allowed(*READERS)
def portfolio(
    desk: Desk,
    table: Any = None,
    *,
    product: str | None = None,
    model: str | None = None,
    threshold: float | None = None,
    rules: Any = None,
    labels: str | None = None,
    skip_bad_rows: bool = False,
) -> Portfolio:
    """The people of a file or DataFrame; or else the stored decisions; or else the test rows."""
    choice = Choice(desk.workspace, model, product, threshold, rules)
    if table is not None:
        return choice.of_table(table, labels, skip_bad_rows)
    return choice.of_stored(stored_decisions.every(desk)) or choice.of_test_rows()


@allowed(*READERS)
def standings(desk: Desk, audited: Portfolio) -> Standings:
    """What has become of the audited decisions. It is asked anew each time, and never saved with the results."""
    found = {}
    with_case = {} if audited.test_rows else _with_case(desk)
    for group, (auditor, people) in enumerate(audited.groups):
        if audited.test_rows:
            known = histories.standings_of_test_rows(
                desk, auditor.deployment.model.fingerprint, auditor.options.threshold
            )
        else:
            known = histories.standings(desk)
        for at, name in enumerate(people.ids):
            if name in known and (audited.test_rows or _is_same(with_case.get(name), auditor, people.applicant(at))):
                found[group, at] = known[name]
    return found


def _with_case(desk: Desk) -> dict[str, Decided]:
    has_case = sa.exists().where(tables.cases.c.owner == tables.in_force.c.key)
    with desk.database.reading() as connection:
        stored = connection.scalars(sa.select(tables.in_force.c.data).where(has_case))
        return {decided.application: decided for decided in map(Decided.model_validate_json, stored)}


def _is_same(decided: Decided | None, auditor: Auditor, person: Applicant) -> bool:
    """A table may give a stored id to somebody else, and another model makes another decision."""
    if decided is None:
        return False
    deployment = auditor.deployment
    if (decided.decision.model, decided.decision.threshold) != (
        deployment.model.fingerprint,
        auditor.options.threshold,
    ):
        return False
    return all(decided.record.get(name) == person.values.get(name) for name in deployment.fields)


@allowed(*STAFF)
def to_file(desk: Desk, audited: Portfolio, out: Path, **how: Any) -> summary.Summary:
    """Finished chunks wait beside `out` until it is whole."""
    if out.suffix.lower() not in output.WRITERS or out.is_dir():
        raise InputError(Text("audit.output-kind", file=out))
    parts = out.with_name(f"{out.name}.parts")
    try:
        parts.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(Text("audit.cannot-write", file=out, cause=error.strerror)) from None
    _log(desk, "audit run", audited)
    running.run(audited, parts, **how)
    known = standings(desk, audited)
    with replacing(out) as file:
        output.WRITERS[out.suffix.lower()](file, audited.rows(parts, known))
    totals = summary.summarise(audited, parts, known, listed=0)
    shutil.rmtree(parts)
    return totals


@allowed(*STAFF)
def rows(desk: Desk, audited: Portfolio, **how: Any) -> list[dict[str, Any]]:
    """Nothing is kept."""
    _log(desk, "audit run", audited)
    with tempfile.TemporaryDirectory(prefix="contest-") as parts:
        running.run(audited, Path(parts), **how)
        return list(audited.rows(Path(parts), standings(desk, audited)))


@allowed(*READERS)
def run(desk: Desk, audited: Portfolio, progress: Progress | None = None) -> None:
    """Keep the results in the workspace, in place of any earlier audit's."""
    for path in desk.audits.glob("*.json"):
        if not path.name.startswith(audited.key):
            path.unlink(missing_ok=True)
    _log(desk, "audit run", audited)
    running.run(audited, desk.audits, progress=progress)


@allowed(*READERS)
def result(desk: Desk, audited: Portfolio, product: str = "") -> summary.Summary | None:
    if audited.missing(desk.audits):
        return None
    return summary.summarise(audited, desk.audits, standings(desk, audited), product=product)


@allowed(*READERS)
def state(desk: Desk) -> tuple[object, ...]:
    """Changes whenever the default portfolio does."""
    about_decisions = sa.select(sa.func.count()).where(tables.log.c.action.contains("decision"))
    with desk.database.reading() as connection:
        return connection.scalar(about_decisions), desk.workspace.deployment(), desk.workspace.settings


@allowed(*READERS)
def find(desk: Desk, audited: Portfolio, application: str) -> list[dict[str, Any]]:
    found = []
    for chunk in range(len(audited.chunks)):
        if application in audited.people(chunk).ids:
            saved = audited.result(desk.audits, chunk, standings(desk, audited))
            found += [row for row in saved if row["id"] == application]
    return found


@allowed(*READERS)
def export(desk: Desk, audited: Portfolio, product: str = "") -> bytes:
    _log(desk, "audit exported", audited, product)
    saved = audited.rows(desk.audits, standings(desk, audited))
    output.as_csv(file := io.BytesIO(), (row for row in saved if not product or row["product"] == product))
    return file.getvalue()


@allowed(*STAFF)
def open_case(desk: Desk, audited: Portfolio, at: Place) -> Case:
    auditor, people = audited.groups[at[0]]
    inquiry = auditor.inquiry(people.applicant(at[1]), people.recorded[at[1]])
    return disputes.open_review(desk, inquiry, demo=audited.test_rows)


def _log(desk: Desk, action: str, audited: Portfolio, product: str = "") -> None:
    with desk.database.writing() as connection:
        desk.log(connection, action, detail=str(audited.count(product)))
