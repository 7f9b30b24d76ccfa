"""What only an admin does: legal holds, erasure, settings, and care of the stored data."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from contest_core.cases import Case, steps
from contest_core.desk.acting import Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.models.forgetting import forget_erased
from contest_core.errors import InputError
from contest_core.store import backup, cases, erasure, histories, verification
from contest_core.store.drafts import DraftFile
from contest_core.wording import Text
from contest_core.workspace.settings import change_settings

_ONLY_IN_THE_FILE = {"mode", "database_url"}


@allowed("admin")
def hold(desk: Desk, reference: str, seen: int, reason: str) -> Case:
    """An empty reason lifts the hold."""
    action = "hold placed" if reason.strip() else "hold lifted"
    staff = desk.actor.staff
    return records.change(desk, reference, action, lambda case: steps.hold(case, reason, staff, desk.today), seen=seen)


@allowed("admin")
def erase(desk: Desk, reference: str) -> None:
    """Erase a case, with the decision behind it and every other case about that decision."""
    with desk.database.writing() as connection:
        case, owner = records.load(desk, connection, reference)
        erase_within(desk, connection, owner, histories.of_case(connection, owner, case).cases)
    desk.database.scrub()


@allowed("admin")
def erase_application(desk: Desk, application: str) -> None:
    """The same, for a person who may never have filed."""
    with desk.database.writing() as connection:
        key = stored_decisions.key_of(connection, application)
        erase_within(desk, connection, key, cases.owned_by(connection, key))
    desk.database.scrub()


def erase_within(desk: Desk, connection: sa.Connection, owner: str, owned: Sequence[Case]) -> None:
    if held := [Text("desk.under-hold", reference=case.reference, reason=case.hold) for case in owned if case.hold]:
        raise InputError(*held)
    for case in owned:
        desk.log(connection, "erased", case.reference, state=erasure.erase_case(connection, case.reference))
        shutil.rmtree(desk.drafts / case.reference, ignore_errors=True)
        shutil.rmtree(desk.workspace.path / "mail" / case.reference, ignore_errors=True)  # from earlier releases
    desk.log_each(connection, "decision erased", erasure.erase_decisions(connection, [owner]), erasure.BARRED)
    forget_erased(desk.workspace, connection)
    DraftFile(desk.drafts, owner).delete()
    shutil.rmtree(desk.audits, ignore_errors=True)


@allowed("admin")
def configure(desk: Desk, changes: Mapping[str, Any]) -> None:
    """Cases that are filed already keep the settings that they froze."""
    if refused := _ONLY_IN_THE_FILE & changes.keys():
        raise InputError(Text("desk.only-in-file", keys=sorted(refused)))
    with desk.database.writing() as connection:
        desk.log(connection, "settings changed", detail=", ".join(changes))
        change_settings(desk.workspace.path / "settings.toml", desk.workspace.dataset.schema, changes)


@allowed("admin", "auditor")
def verify(desk: Desk, receipts: Sequence[str] = ()) -> verification.Verification:
    with desk.database.reading() as connection:
        return verification.verify(connection, receipts)


@allowed("admin")
def back_up(desk: Desk, target: Path) -> None:
    if target.exists():
        raise InputError(Text("desk.backup-exists", target=target))
    try:
        backup.write_backup(desk.database, desk.workspace.path, target)
    except OSError as error:
        raise InputError(Text("desk.backup-unwritable", target=target, reason=error.strerror)) from None
    desk.database.scrub()  # while the backup was reading, an erasure could not do this


@allowed("admin")
def restore(desk: Desk, source: Path) -> verification.Verification:
    return backup.restore_backup(desk.database, desk.workspace.path, source)
