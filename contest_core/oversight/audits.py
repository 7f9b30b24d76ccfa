"""Audits at the desk: whom they cover, where their results wait, and opening a case from one."""

import io
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.datasets.applicants import People
from contest_core.desk import decisions, disputes
from contest_core.desk.access import READERS, STAFF, Desk, allowed
from contest_core.errors import InputError, unknown
from contest_core.inquiry.request import Options, threshold_of
from contest_core.models.training import Progress
from contest_core.oversight.audit import output, running, summary
from contest_core.oversight.audit.measures import Auditor
from contest_core.oversight.audit.running import Portfolio
from contest_core.rules import Rule
from contest_core.schema import Applicant
from contest_core.schema.fields import name_key
from contest_core.store.files import replacing
from contest_core.store.tables import log
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment


@allowed(*READERS)
def portfolio(
    desk: Desk,
    people: Sequence[tuple[Deployment, People]] = (),
    *,
    product: str | None = None,
    model: str | None = None,
    threshold: float | None = None,
    rules: tuple[Rule, ...] | None = None,
    recorded: Mapping[str, bool] | None = None,
) -> Portfolio:
    """These people; or else the stored decisions, each under its own model; or else the test rows.

    Another model or threshold asks what that one would have decided, so the recorded decisions do not apply.
    """
    recorded, products = dict(recorded or {}), dict[str, str]()

    def auditor(deployment: Deployment, threshold: float | None) -> Auditor:
        settings = desk.workspace.settings.model_copy(update={"database_url": ""})
        options = Options(threshold=threshold_of(deployment, threshold), neighbourhood=settings.neighbourhood)
        own = deployment.starter_rules if rules is None else rules
        return Auditor(deployment, settings, own, options, recorded, products)

    if people:
        return Portfolio([(auditor(deployment, threshold), members) for deployment, members in people])
    groups: dict[tuple[str, float], list[Applicant]] = defaultdict(list)
    for decided in decisions.every(desk):
        if named := decided.particulars.product:
            products[decided.application] = named
        if product and name_key(product) != name_key(named):
            continue
        under = model or decided.model_name, decided.decision.threshold if threshold is None else threshold
        groups[under].append(Applicant(decided.record, decided.application))
        if under == (decided.model_name, decided.decision.threshold) and decided.outcome != "referred":
            recorded[decided.application] = decided.approved
    if product and products and not groups:
        raise unknown("product", product, sorted(set(products.values())))
    if not groups:
        chosen = desk.workspace.chosen(model, product)
        dataset, test = chosen.dataset, sorted(map(int, chosen.dataset.split[1]))
        ids = list(map(dataset.id_of, test))
        past = People(dataset.schema, ids, dataset.rows[test], dataset.schema.names)
        return Portfolio([(auditor(chosen, threshold), past)], test_rows=True)
    audited = [(desk.workspace.deployment(name), own, members) for (name, own), members in groups.items()]
    try:
        return Portfolio([(auditor(d, own), People.of(d.schema, members)) for d, own, members in audited])
    except ValueError:
        raise InputError(Text("audit.unknown-values", model=model)) from None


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
    with replacing(out) as file:
        output.WRITERS[out.suffix.lower()](file, (rows for _, rows in audited.results(parts)))
    totals = summary.summarise(audited, parts, listed=0)
    shutil.rmtree(parts)
    return totals


@allowed(*STAFF)
def rows(desk: Desk, audited: Portfolio, **how: Any) -> list[dict[str, Any]]:
    """Nothing is kept."""
    _log(desk, "audit run", audited)
    with tempfile.TemporaryDirectory(prefix="contest-") as parts:
        running.run(audited, Path(parts), **how)
        return [row for _, chunk in audited.results(Path(parts)) for row in chunk]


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
    return None if audited.missing(desk.audits) else summary.summarise(audited, desk.audits, product=product)


@allowed(*READERS)
def state(desk: Desk) -> tuple[object, ...]:
    """Changes whenever the default portfolio does."""
    about_decisions = sa.select(sa.func.count()).where(log.c.action.contains("decision"))
    with desk.database.reading() as connection:
        return connection.scalar(about_decisions), desk.workspace.deployment(), desk.workspace.settings


@allowed(*READERS)
def find(desk: Desk, audited: Portfolio, application: str) -> list[dict[str, Any]]:
    found = []
    for chunk, (group, start) in enumerate(audited.chunks):
        if application in audited.people(chunk).ids:
            rows = enumerate(audited.result(desk.audits, chunk), start)
            found += [row | {"at": (group, at)} for at, row in rows if row["id"] == application]
    return found


@allowed(*READERS)
def export(desk: Desk, audited: Portfolio) -> bytes:
    _log(desk, "audit exported", audited)
    output.as_csv(file := io.BytesIO(), (rows for _, rows in audited.results(desk.audits)))
    return file.getvalue()


@allowed(*STAFF)
def open_case(desk: Desk, audited: Portfolio, at: tuple[int, int]) -> Case:
    auditor, people = audited.groups[at[0]]
    return disputes.open_review(desk, auditor.inquiry(people.applicant(at[1])), demo=audited.test_rows)


def _log(desk: Desk, action: str, audited: Portfolio) -> None:
    with desk.database.writing() as connection:
        desk.log(connection, action, detail=str(len(audited)))
