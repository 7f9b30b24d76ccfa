"""The limit on what-if queries about one decision."""

import sqlalchemy as sa

from contest_core.desk.acting import Desk, allowed
from contest_core.store.tables import queries


@allowed("applicant")
def ask(desk: Desk, digest: str) -> int | None:
    """Count a what-if query. Gives how many are left, or None if this one is past the limit. Repeats are free."""
    limit = desk.workspace.settings.what_if_limit
    with desk.database.writing() as connection:
        asked = set(connection.scalars(sa.select(queries.c.digest).where(queries.c.decision == desk.actor.id)))
        if digest not in asked:
            if len(asked) >= limit:
                return None
            connection.execute(sa.insert(queries), {"decision": desk.actor.id, "digest": digest})
        return max(0, limit - len(asked | {digest}))
