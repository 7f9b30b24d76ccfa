"""Lists of access codes: those that an officer has yet to save, and those that can be issued again."""

import json
import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions.access_codes import ISSUED, Code
from contest_core.desk.decisions.storing import SENT_AGAIN
from contest_core.desk.tokens import code_hash
from contest_core.errors import InputError
from contest_core.store import chain, files, notices
from contest_core.store.drafts import DraftFile
from contest_core.store.tables import in_force, log
from contest_core.wording import Text

# The first release named no list, so there the minute stands for it.
_NAME = sa.func.coalesce(sa.func.nullif(log.c.detail, ""), sa.func.substr(log.c.at, 1, 16)).label("list_name")
#: The stored name of the folder of unsaved lists.
_FOLDER = "batches"


class CodeList(NamedTuple):
    name: str
    issued: str
    by: str
    unused: int


def _unused(*columns: Any) -> sa.Select[*tuple[Any, ...]]:
    """A code that was used, replaced or erased has a later entry in the log.

    So has one that went out in a notice. A look at the notice is no use of it. The first release's codes have no seed,
    and so are in no notice.
    """
    later = log.alias()
    since = later.c.subject == log.c.subject, later.c.number > log.c.number
    was_printed = in_force.c.code_seed.is_not(None) | (later.c.action != notices.ISSUED)
    last = ~sa.exists().where(*since, later.c.action.not_in(["notice read", SENT_AGAIN]), was_printed)
    joined = sa.select(*columns).join_from(log, in_force, in_force.c.key == log.c.subject)
    return joined.where(log.c.action == ISSUED, last)


@allowed(*STAFF)
def listing(desk: Desk) -> list[CodeList]:
    """Those with a code that nobody has used, newest first."""
    query = _unused(_NAME, sa.func.min(log.c.at), log.c.actor, sa.func.count()).group_by(_NAME, log.c.actor)
    with desk.database.reading() as connection:
        rows = connection.execute(query.order_by(sa.func.min(log.c.number).desc()))
        return [CodeList(name, chain.minute(at), by, unused) for name, at, by, unused in rows]


@allowed(*STAFF)
def unused(desk: Desk, name: str) -> list[str]:
    """The applications whose codes to issue again, if the list is lost."""
    query = _unused(in_force.c.application).where(_NAME.in_([name])).order_by(log.c.number)
    with desk.database.reading() as connection:
        found = list(connection.scalars(query))
    if not found:
        raise InputError(Text("desk.no-unused-code", name=name))
    return found


def _tray(desk: Desk) -> DraftFile:
    return DraftFile(desk.drafts, f"codes of {desk.actor.id}")


@allowed(*STAFF)
def put_by(desk: Desk, codes: Sequence[Code]) -> None:
    """Keep codes, without their ids, until this officer has saved them."""
    tray = _tray(desk)
    tray.touch()
    path = tray.folder_for(_FOLDER) / f"{secrets.token_hex(8)}.json"
    files.write(path, json.dumps([code.code for code in codes]).encode())


@allowed(*STAFF)
def unsaved(desk: Desk) -> list[Code]:
    """Of the codes that were put by, those that are in force."""
    paths = _tray(desk).folder_for(_FOLDER).glob("*.json")
    codes = {code_hash(code): code for path in paths for code in json.loads(path.read_bytes())}
    if not codes:
        return []
    query = sa.select(in_force.c.application, in_force.c.code_hash, in_force.c.code_expires)
    with desk.database.reading() as connection:
        rows = connection.execute(query.order_by(sa.func.length(in_force.c.application), in_force.c.application))
        return [Code(name, codes[hashed], expires) for name, hashed, expires in rows if hashed in codes]


@allowed(*STAFF)
def mark_saved(desk: Desk) -> None:
    _tray(desk).delete()
