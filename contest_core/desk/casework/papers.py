"""Issue each dossier and letter once. The PDF is kept, and the log vouches for it, so no upgrade can redraw it."""

import hashlib
import logging

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.cases.case import Paper, PaperKind
from contest_core.cases.disclosure import Disclosure
from contest_core.cases.privacy import for_applicant
from contest_core.desk.acting import Desk
from contest_core.desk.casework import records
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import UnavailableError
from contest_core.reports import case_papers
from contest_core.schema.frozen import STORING
from contest_core.store import chain, tables
from contest_core.wording import Text, languages


def issue_now(desk: Desk, case: Case, kind: PaperKind) -> Case:
    """After a step that is saved already, so a failure must not undo it. The first download then issues the paper.

    A demo case waits for that too, which keeps seeding and a class quick.
    """
    if case.demo:
        return case
    try:
        return issue(desk, case.reference, kind, case.edition(kind))
    except Exception as error:
        logging.getLogger(__name__).error("Issuing a %s failed with %s", kind, type(error).__name__)
        return case


def issue(desk: Desk, reference: str, kind: PaperKind, edition: int) -> Case:
    """The paper is drawn before the log is locked, since that takes a while."""
    with desk.database.reading() as connection:
        case, owner = records.load(desk, connection, reference)
        address = stored_decisions.address_of(connection, owner)
        entries = list(chain.entries(connection, case.reference))
    if case.paper(kind, edition):
        return records.shown(desk, case)
    disclosure = desk.workspace.settings.disclosure
    with languages.using(case.language, country=case.deadlines.country), disclosure.wording():
        in_language = Case.model_validate_json(case.model_dump_json(context=STORING))
        content = _drawn(for_applicant(in_language), kind, edition, entries, disclosure, address)
    paper = Paper(kind=kind, edition=edition, sha256=hashlib.sha256(content).hexdigest())
    with desk.database.writing() as connection:
        case, owner = records.load(desk, connection, reference)
        if not case.paper(kind, edition):
            row = {"reference": case.reference, "sha256": paper.sha256, "content": content}
            connection.execute(sa.insert(tables.papers), row)
            case = case.changed(papers=(*case.papers, paper))
            records.save(desk, connection, case, owner, records.ISSUED, kind)
    return records.shown(desk, case)


def _drawn(
    case: Case, kind: PaperKind, edition: int, entries: list[chain.LogEntry], disclosure: Disclosure, address: str
) -> bytes:
    if kind == "dossier":
        filed = next(entry for entry in entries if entry.action == "filed")
        return case_papers.dossier(case, case_papers.Receipt(filed.number, filed.hash), disclosure)
    decided = [entry for entry in entries if entry.action in ("upheld", "overturned")][edition]
    return case_papers.letter(case, edition, case_papers.Receipt(decided.number, decided.hash), disclosure, address)


def content(desk: Desk, reference: str, paper: Paper | None) -> bytes:
    if paper is None:
        raise UnavailableError(Text("cases.paper-missing"))
    kept = tables.papers.c
    query = sa.select(kept.content).where(kept.reference == reference, kept.sha256 == paper.sha256)
    with desk.database.reading() as connection:
        found = connection.scalar(query)
    if found is None:
        raise UnavailableError(Text("cases.paper-missing"))
    return found
