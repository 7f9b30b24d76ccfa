"""All that leaves the desk as a file. Each download is logged."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import asdict

from contest_core.cases import Case
from contest_core.cases.attachments import describe, file_name
from contest_core.cases.case import PaperKind
from contest_core.cases.wording import first_decision
from contest_core.desk.acting import CASE_READERS, READERS, Desk, allowed
from contest_core.desk.casework import addresses, papers, records
from contest_core.desk.casework.notepad import Notepad
from contest_core.desk.decisions import notices, stored_decisions
from contest_core.errors import InputError
from contest_core.journey.attachments import Tray
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema import Frozen
from contest_core.store import cases, queue
from contest_core.store.drafts import DraftFile
from contest_core.wording import Text


def _take(desk: Desk, reference: str, what: str) -> Case:
    with desk.database.writing() as connection:
        case = records.load(desk, connection, reference)[0]
        desk.log(connection, "downloaded", case.reference, what)
        return case


def _paper(desk: Desk, case: Case, kind: PaperKind, edition: int) -> bytes:
    return papers.content(desk, case.reference, papers.issue(desk, case.reference, kind, edition).paper(kind, edition))


@allowed("applicant", *READERS)
def dossier(desk: Desk, reference: str) -> bytes:
    case = _take(desk, reference, "dossier")
    return _paper(desk, case, "dossier", case.edition("dossier"))


@allowed("applicant", *CASE_READERS)
def letter(desk: Desk, reference: str, round_: int = 0) -> bytes:
    """The reply to the dispute (round 0), or to the appeal (1)."""
    case = _take(desk, reference, "letter")
    if not (0 <= round_ < len(case.rounds) and case.rounds[round_].reply):
        raise InputError(Text("cases.no-reply"))
    return _paper(desk, case, "letter", round_)


@allowed("applicant", *READERS)
def attachment(desk: Desk, reference: str, number: int) -> bytes:
    case = _take(desk, reference, f"attachment {number:d}")
    with desk.database.reading() as connection:
        content = cases.attachment(connection, case.reference, number)
    if content is None:
        raise InputError(Text("cases.no-attachment"))
    return content


@allowed("applicant")
def everything(desk: Desk) -> bytes:
    """All that is held about this applicant, as a ZIP file."""
    with desk.database.writing() as connection:
        owned = [records.shown(desk, case) for case in cases.owned_by(connection, desk.actor.id)]
        subject = "" if desk.demo else desk.actor.id
        desk.log(connection, "own data downloaded", subject)
        log = records.log_of(desk, connection, desk.actor.id, *(case.reference for case in owned))
    draft = DraftFile(desk.drafts, desk.actor.id)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        if not desk.demo:
            archive.writestr("decision.json", _disclosed(desk, stored_decisions.own(desk)))
            for edition, notice in enumerate(notices.own(desk), 1):
                archive.writestr(f"notice-{edition}.pdf", notice)
        archive.writestr("draft.json", _as_json(desk, json.loads(draft.read() or b"{}")))
        archive.writestr("log.json", json.dumps([asdict(entry) for entry in log], indent=2))
        references = {draft.folder_for(case.reference): case.reference for case in owned}
        for number, folder in enumerate(draft.folders(), 1):
            purpose = references.get(folder, f"dispute-{number}")
            uploads = list(Tray.in_folder(draft, folder))
            for attached, upload in zip(describe(uploads), uploads, strict=True):
                archive.writestr(f"unsent/{purpose}/{file_name(attached)}", upload.content)
        for case in owned:
            for name, held in _files_of(desk, case):
                archive.writestr(f"{case.reference}/{name}", held)
    return content.getvalue()


def _disclosed(desk: Desk, held: Frozen) -> str:
    with desk.workspace.settings.disclosure.wording():
        return _as_json(desk, held.model_dump(mode="json"))


def _as_json(desk: Desk, data: object) -> str:
    return json.dumps(desk.workspace.settings.disclosure.of_data(data), indent=2, ensure_ascii=False)


def _files_of(desk: Desk, case: Case) -> Iterator[tuple[str, str | bytes]]:
    yield "case.json", _disclosed(desk, case)
    known = addresses.own(desk, case.reference)
    if known.address:
        yield "e-mail.json", json.dumps({"address": known.address, "confirmed": known.confirmed})
    yield "unsent.json", json.dumps(Notepad(desk, case).all(), indent=2)
    yield "dossier.pdf", dossier(desk, case.reference)
    for paper in case.papers:
        if paper.kind == "dossier" and paper.edition != case.edition("dossier"):
            yield f"earlier/dossier-{paper.edition + 1}.pdf", papers.content(desk, case.reference, paper)
    for number, round_ in enumerate(case.rounds):
        if round_.reply:
            yield f"reply-{number + 1}.pdf", letter(desk, case.reference, number)
    for attached in case.attachments:
        yield f"attachments/{file_name(attached)}", attachment(desk, case.reference, attached.number)


@allowed(*READERS)
def queue_rows(desk: Desk, wanted: queue.Filter) -> list[dict[str, object]]:
    with desk.database.writing() as connection:
        desk.log(connection, "queue exported")
    with desk.database.reading() as connection:
        return [_exported(row) for row in queue.every_row(connection, wanted, desk.today)]


def _exported(row: queue.Row) -> dict[str, object]:
    values = vars(row) | {
        "strength": Text(f"cases.strength.{row.strength}"),
        "ground": Text(f"verdict.ground.{row.ground}"),
        "received": str(row.received),
        "due": str(row.due),
    }
    return {name: values[name] for name in EXPORTED}


EXPORTED = (
    *("reference", "status", "received", "due", "name", "application", "assignee", "strength", "ground", "outcome"),
    *("against_advice", "erasure_requested", "demo"),
)


@allowed(*READERS)
def queue_csv(desk: Desk, wanted: queue.Filter) -> bytes:
    return csv_bytes([EXPORTED, *(list(row.values()) for row in queue_rows(desk, wanted))])


@allowed(*READERS)
def claims_csv(desk: Desk, reference: str) -> bytes:
    """Record and claim side by side, for correcting the lender's own systems."""
    case = _take(desk, reference, "claims")
    header = ["reference", "received", "model", "kind", "entry", "record", "claim", "answer", "decision"]
    rows: list[list[object]] = []
    for claim in case.claims:
        ruling = case.heard.rulings.get(claim.key)
        about = [case.reference, case.round.received, case.snapshot.decision.model]
        stated = [claim.kind, claim.title, claim.recorded, claim.claimed]
        answer = ruling.answer if ruling else ""
        rows.append([*about, *stated, answer, first_decision(case.snapshot)])
    return csv_bytes([header, *rows])
