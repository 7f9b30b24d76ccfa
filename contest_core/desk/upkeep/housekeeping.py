"""What the desk does by itself: send the outbox, warn of deadlines, and erase what has been kept long enough."""

import logging
import shutil
import threading
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

import sqlalchemy as sa
from dateutil.relativedelta import relativedelta

from contest_core.desk.acting import Actor, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.messages import events, outbox
from contest_core.desk.upkeep import admin
from contest_core.store import batches, cases, chain, erasure, tables
from contest_core.store.drafts import DraftFile
from contest_core.store.tables import in_force
from contest_core.store.turns import Turns, portions

HOUSEKEEPER = Actor("admin", "(housekeeping)", "Contest")
WARNING_DAYS = 5
#: Sent messages and idempotency keys are remembered this long.
_REMEMBERED = timedelta(days=30)
_REMINDERS_AT_ONCE = 10


@allowed("admin")
def remind(desk: Desk) -> None:
    """Once for each deadline and officer."""
    soon = tables.cases.c.due <= desk.today + timedelta(days=WARNING_DAYS)
    query = sa.select(*tables.cases.c["reference", "assignee", "due"]).where(soon).filter_by(is_open=True, demo=False)
    old = (desk.clock() - _REMEMBERED).timestamp()
    with desk.database.reading() as connection:
        pressing = connection.execute(query).all()
    writer = Turns(desk.database)
    for start in range(0, len(pressing), _REMINDERS_AT_ONCE):
        references = [row.reference for row in pressing[start : start + _REMINDERS_AT_ONCE]]
        with writer.writing() as connection:
            still = connection.execute(query.where(tables.cases.c.reference.in_(references))).all()
            for reference, assignee, due in still:
                for username in events.responsible(connection, assignee):
                    events.mail(desk, connection, username, "deadline", reference, due)
    with writer.writing() as connection:
        connection.execute(sa.delete(tables.requests).where(tables.requests.c.at < old))
        connection.execute(sa.delete(tables.outbox).where(tables.outbox.c.content == "", tables.outbox.c.created < old))


@allowed("admin")
def erase_expired(desk: Desk) -> int:
    """Each decision whose cases are all closed, free of a hold, and untouched for the retention period."""
    if not (months := desk.workspace.settings.retention_months):
        return 0
    before = desk.clock() - relativedelta(months=months)
    column = tables.cases.c
    count = 0
    old = column.data.is_not(None), ~column.is_open, ~column.demo, column.received <= desk.day_of(before)
    with desk.database.reading() as connection:
        owners = connection.scalars(sa.select(column.owner).where(*old).distinct()).all()
    writer = Turns(desk.database)
    for owner in owners:
        with writer.writing() as connection:
            owned = cases.owned_by(connection, owner)
            steps = [records.last_step(chain.entries(connection, case.reference)) for case in owned]
            is_old = all(datetime.fromisoformat(step.at) <= before for step in steps)
            if owned and is_old and not any(case.is_open or case.hold for case in owned):
                admin.erase_within(desk, connection, owner, owned)
                count += len(owned)
    if count:
        desk.database.scrub()
    return count


@allowed("admin")
def erase_undisputed(desk: Desk) -> int:
    """Each decision without a case or a valid access code that has been untouched for its own retention period."""
    if not (months := desk.workspace.settings.undisputed_retention_months):
        return 0
    before = desk.clock() - relativedelta(months=months)
    since = tables.log.c.at > before.astimezone(UTC).isoformat(timespec="seconds")
    expired = sa.select(in_force.c.key).where(
        in_force.c.stored_on < desk.day_of(before),
        in_force.c.code_expires.is_(None) | (in_force.c.code_expires < desk.today),
        ~sa.exists().where(tables.cases.c.owner == in_force.c.key),
        ~sa.exists().where(tables.log.c.subject == in_force.c.key, since),
    )
    with desk.database.reading() as connection:
        candidates = connection.scalars(expired).all()
    writer = Turns(desk.database)
    count = 0
    for portion in portions(candidates):
        with writer.writing() as connection:
            keys = connection.scalars(expired.where(in_force.c.key.in_(portion))).all()
            desk.log_each(connection, "decision erased", erasure.erase_decisions(connection, keys), erasure.BARRED)
        for key in keys:
            DraftFile(desk.drafts, key).delete()
        count += len(keys)
    if count:
        shutil.rmtree(desk.audits, ignore_errors=True)
        desk.database.scrub()
    return count


@allowed("admin")
def keep_running(desk: Desk, stop: threading.Event) -> None:
    """The outbox each second, and the rest each hour. Several processes may do this at once."""
    chores = _Chores(stop)

    def send() -> None:
        for receiver in outbox.receivers(desk):
            chores.start(f"sending to {receiver}", partial(outbox.deliver_to, desk, receiver))

    next_hour = desk.clock()
    while not stop.wait(1):
        if desk.clock() >= next_hour:
            next_hour = desk.clock() + timedelta(hours=1)
            chores.start("reminding", partial(remind, desk))
            chores.start("erasing cases", partial(erase_expired, desk))
            chores.start("erasing decisions", partial(erase_undisputed, desk))
            chores.start("tidying", partial(batches.tidy_unless_busy, desk.database, desk.workspace.path))
        chores.start("sending", send)


class _Chores:
    """Each runs in a thread of its own, so that one that fails or hangs holds up no other."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._threads: dict[str, threading.Thread] = {}

    def start(self, name: str, chore: Callable[[], object]) -> None:
        """Unless it is still running."""
        if name not in self._threads or not self._threads[name].is_alive():
            self._threads[name] = threading.Thread(target=self._attempt, args=[name, chore], daemon=True)
            self._threads[name].start()

    def _attempt(self, name: str, chore: Callable[[], object]) -> None:
        try:
            chore()
        except Exception as error:
            # An error's text could hold an applicant's data, and a webhook's address a secret.
            logging.getLogger(__name__).error(
                "Housekeeping failed with %s in %s", type(error).__name__, name.split()[0]
            )
            self._stop.wait(10)
