"""PostgreSQL keeps sample values of each column in `pg_stats`, where they would outlast an erasure."""

import sqlalchemy as sa

from contest_core.store import tables

#: The text columns that hold nothing about a person, and whose samples help to plan a query. No other is sampled.
_SAMPLED = {
    *("reference", "key", "owner", "status", "assignee", "ground", "outcome", "code_hash"),
    *("kind", "channel", "event", "state", "id"),
}


def keep_people_out(connection: sa.Connection) -> None:
    """Call this after a migration. Giving a column its own type again drops its samples, and rewrites no row."""
    if connection.dialect.name != "postgresql":
        return
    quoted = connection.dialect.identifier_preparer.quote
    for table in tables.metadata.sorted_tables:
        if table in (tables.log, tables.head):
            continue
        for column in table.c:
            if column.type.python_type in (str, bytes) and column.name not in _SAMPLED:
                alter = f"ALTER TABLE {quoted(table.name)} ALTER COLUMN {quoted(column.name)}"
                connection.exec_driver_sql(f"{alter} SET STATISTICS 0")
                connection.exec_driver_sql(f"{alter} TYPE {column.type.compile(connection.dialect)}")
