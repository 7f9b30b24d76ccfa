"""What the desk does by itself: send the outbox, warn of deadlines, and erase what has been kept long enough."""

import logging
import threading
from collections.abc import Callable
from datetime import datetime, timedelta

import sqlalchemy as sa
from dateutil.relativedelta import relativedelta

from contest_core.desk.acting import Actor, Desk, allowed
from contest_core.desk.casework import records
from contest_core.desk.messages import events, outbox
from contest_core.desk.upkeep import admin
from contest_core.store import cases, chain, tables

HOUSEKEEPER = Actor("admin", "(housekeeping)", "Contest")
WARNING_DAYS = 5
#: Sent messages and idempotency keys are remembered this long.
_REMEMBERED = timedelta(days=30)


@allowed("admin")
def remind(desk: Desk) -> None:
    """Once for each deadline and officer."""
    soon = tables.cases.c.due <= desk.today + timedelta(days=WARNING_DAYS)
    query = sa.select(*tables.cases.c["reference", "assignee", "due"]).where(soon).filter_by(is_open=True, demo=False)
    old = (desk.clock() - _REMEMBERED).timestamp()
    with desk.database.writing() as connection:
        for reference, assignee, due in connection.execute(query).all():
            for username in events.responsible(connection, assignee):
                events.mail(desk, connection, username, "deadline", reference, due)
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
    for owner in owners:
        with desk.database.writing() as connection:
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
def keep_running(desk: Desk, stop: threading.Event) -> None:
    """The outbox each second, and the rest each hour. Several processes may do this at once."""
    next_hour = desk.clock()
    while not stop.wait(1):
        chores: list[Callable[[Desk], object]] = [outbox.deliver]
        if desk.clock() >= next_hour:
            next_hour = desk.clock() + timedelta(hours=1)
            chores = [remind, erase_expired, *chores]
        succeeded = [_attempt(chore, desk) for chore in chores]
        if not all(succeeded):
            stop.wait(10)


def _attempt(chore: Callable[[Desk], object], desk: Desk) -> bool:
    """Only the kind of a failure is logged, since its text could hold an applicant's data."""
    try:
        chore(desk)
    except Exception as error:
        logging.getLogger(__name__).error("Housekeeping failed with %s in %s", type(error).__name__, chore.__name__)
        return False
    return True
