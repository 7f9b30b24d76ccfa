"""Who can be given a case."""

import sqlalchemy as sa

from contest_core.desk.acting import READERS, STAFF, Actor, Desk, allowed
from contest_core.store.tables import staff


@allowed(*READERS)
def colleagues(desk: Desk) -> list[Actor]:
    """Those whom a case can be assigned to."""
    if desk.demo:
        return list(desk.demo_staff)
    query = sa.select(staff.c.role, staff.c.username, staff.c.name).where(staff.c.active, staff.c.role.in_(STAFF))
    query = query.order_by(staff.c.name)
    with desk.database.reading() as connection:
        return [Actor(*row) for row in connection.execute(query)]
