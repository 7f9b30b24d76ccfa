"""Transactions on SQLite or PostgreSQL. One that does not reach its end is rolled back."""

import logging
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa
from filelock import FileLock

from contest_core.errors import InputError, UnavailableError
from contest_core.store import statistics, tables
from contest_core.wording import Text

#: The latest migration.
REVISION = "0008"
_MIGRATION_LOCK = 0x636F6E74
_WAIT_SECONDS = 30
_PATIENCE = {"lock_timeout": f"{_WAIT_SECONDS}s", "idle_in_transaction_session_timeout": "5min"}
# Alembic keeps the running migration in a global.
_ONE_MIGRATION = threading.Lock()
_Cause = Literal["shared", "no-right", "not-utf8", "full", "damaged"]
#: By PostgreSQL's SQLSTATE, or SQLite's name of the error.
_CAUSES: dict[str, _Cause] = {
    "42P07": "shared",
    "42723": "shared",
    "42501": "no-right",
    "3F000": "no-right",
    "22P05": "not-utf8",
    "53100": "full",
    "SQLITE_FULL": "full",
    "SQLITE_NOTADB": "damaged",
    "SQLITE_CORRUPT": "damaged",
}
log = logging.getLogger(__name__)


def sqlite_url(path: Path) -> str:
    return sa.URL.create("sqlite", database=str(path)).render_as_string()


class Database:
    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self._current = False

    @property
    def is_sqlite(self) -> bool:
        return self.engine.dialect.name == "sqlite"

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        """All queries see the same moment."""
        self._bring_up_to_date()
        options = {} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"}
        with self._transaction(**options) as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sa.Connection]:
        """Writers take turns, across processes too. The change is on disk when the block ends."""
        self._bring_up_to_date()
        with self._transaction(exclusive=True) as connection:
            if not self.is_sqlite:  # or one stalled writer would hold up all others for ever
                connection.execute(sa.select(*(sa.func.set_config(*limit, True) for limit in _PATIENCE.items())))
            connection.execute(sa.select(tables.head).with_for_update())
            yield connection

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        # Two connections that both switch a new SQLite file to its write-ahead log do not wait for each other.
        first_use = FileLock(f"{self.engine.url.database}.lock") if self.is_sqlite else nullcontext()
        with _ONE_MIGRATION, first_use, self._transaction(exclusive=True) as connection:
            if not self.is_sqlite:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            yield connection

    def holds(self, *wanted: sa.Table) -> bool:
        """Whether any of these tables has a row. Asking makes no database where there is none."""
        if self.is_sqlite:
            file = Path(str(self.engine.url.database))
            if not file.exists() or file.stat().st_size == 0:
                return False
        with self._transaction() as connection:
            rows = (connection.scalar(sa.select(sa.exists().select_from(table))) for table in wanted)
            return revision_of(connection) is not None and any(rows)

    def scrub(self) -> None:
        """Clear what was deleted out of SQLite's write-ahead log. PostgreSQL does so as it vacuums."""
        if not self.is_sqlite:
            return
        try:
            # Writers wait while this waits for readers, so it soon gives up.
            with closing(sqlite3.connect(str(self.engine.url.database), timeout=2)) as connection:
                if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    log.warning("The database is in use, so its files may keep erased text until the next backup ends.")
        except sqlite3.Error as error:  # such as a full disk, which does not undo the work that came before
            log.warning("The database's files may keep erased text until the next backup ends: %s.", error)

    def _bring_up_to_date(self) -> None:
        if not self._current:
            with self.migrating() as connection:
                migrate(connection)
            self._current = True

    @contextmanager
    def _transaction(self, **options: Any) -> Iterator[sa.Connection]:
        try:
            with self.engine.connect().execution_options(**options) as connection, connection.begin():
                yield connection
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorname", "") or getattr(cause, "sqlstate", "")
            if known := _CAUSES.get(code):
                raise UnavailableError(Text(f"store.database.{known}")) from None
            if isinstance(error, sa.exc.IntegrityError | sa.exc.ProgrammingError | sa.exc.DataError):
                raise
            log.error("The database failed: %s", str(cause).partition("\n")[0])
            raise UnavailableError(Text("store.database.unreachable")) from None


def revision_of(connection: sa.Connection) -> str | None:
    database = sa.inspect(connection)
    if not database.has_table("alembic_version"):
        return None
    if not database.has_table(tables.head.name):
        raise UnavailableError(Text("store.database.shared"))
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version"))


def migrate(connection: sa.Connection, revision: str = REVISION) -> None:
    present = revision_of(connection)
    if max(present or "", revision) > REVISION:
        raise InputError(Text("store.database.newer"))
    if present is None:
        _require_utf8(connection)
    if present != revision:
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", "contest_core.store:migrations")
        command.upgrade(settings, revision)
        if revision == REVISION:
            statistics.keep_people_out(connection)


def _require_utf8(connection: sa.Connection) -> None:
    """Asked of a new database only, so that one in use can still be backed up."""
    if connection.dialect.name == "postgresql" and connection.scalar(sa.text("SHOW server_encoding")) != "UTF8":
        raise UnavailableError(Text("store.database.not-utf8"))


def _engine(text: str) -> sa.Engine:
    try:
        url = sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError(Text("store.url-malformed")) from None
    if url.get_backend_name() in ("postgresql", "postgres"):
        if "@" in (url.host or ""):  # the rest of the password would be logged as an unknown host
            raise InputError(Text("store.url-at-sign"))
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="READ COMMITTED",  # a writer must see what the one before it wrote
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 5, "client_encoding": "utf8"},
        )
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(Text("store.url-unsupported"))
    engine = sa.create_engine(url, hide_parameters=True, max_overflow=-1, connect_args={"timeout": _WAIT_SECONDS})
    sa.event.listen(engine, "connect", _prepare_sqlite)
    sa.event.listen(engine, "begin", _begin_sqlite)
    return engine


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None  # the driver would begin a transaction only at the first write
    for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: sa.Connection) -> None:
    if connection.get_execution_options().get("exclusive"):
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")
