"""A workspace as one ZIP file. Tables are lines of JSON, so a backup moves between SQLite and PostgreSQL."""

import base64
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import sqlalchemy as sa
import tomlkit

from contest_core.errors import InputError
from contest_core.store import chain, tables
from contest_core.store.database import Database, migrate, revision_of
from contest_core.store.files import replacing
from contest_core.store.verification import Verification, verify
from contest_core.wording import Text

FORMAT = 1
#: What is kept besides the database. Drafts, classes and sign-in secrets are not.
KEPT = ("settings.toml", "dataset.toml", "models", "data", "wording")
_NOT_KEPT = ("sessions", "attempts")


def write_backup(database: Database, workspace: Path, target: Path) -> None:
    with replacing(target) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with database.reading() as connection:
            about = {"format": FORMAT, "revision": revision_of(connection), "head": chain.last(connection)[1]}
            archive.writestr("backup.json", json.dumps(about))
            for table in _tables(connection):
                with archive.open(f"tables/{table.name}.jsonl", "w", force_zip64=True) as lines:
                    for row in connection.execute(sa.select(table).execution_options(yield_per=20)).mappings():
                        lines.write(json.dumps(dict(row), default=_as_text).encode() + b"\n")
        for path in _files(workspace):  # after the cases, so that every model that they name is there
            name = f"files/{path.relative_to(workspace).as_posix()}"
            if name == "files/settings.toml":
                archive.writestr(name, _with_database(path.read_text("utf-8-sig"), None))
            else:
                archive.write(path, name)


def restore_backup(database: Database, workspace: Path, source: Path) -> Verification:
    """Fill a workspace that holds no cases. If the backup is damaged, nothing changes."""
    try:
        with zipfile.ZipFile(source) as archive, TemporaryDirectory(dir=workspace, prefix=".restore") as staging:
            about = json.loads(archive.read("backup.json"))
            if about["format"] > FORMAT:
                raise InputError(Text("store.newer-file", file=source.name))
            places = tuple(f"files/{name}" for name in KEPT)
            kept = [name for name in archive.namelist() if name.startswith(places)]
            archive.extractall(staging, kept)
            with database.migrating() as connection:
                _empty(connection)
                migrate(connection, about["revision"])
                for table in _tables(connection):
                    _load(connection, table, archive)
                migrate(connection)
                _move_in(Path(staging, "files"), workspace)
                if about["head"] == chain.START:
                    return verify(connection)
                return verify(connection, [about["head"]])
    except InputError:
        raise
    except OSError as error:
        raise InputError(Text("store.cannot-restore", file=source, reason=error.strerror)) from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, sa.exc.IntegrityError):
        raise InputError(Text("store.broken-backup", file=source.name)) from None


def _tables(connection: sa.Connection) -> list[sa.Table]:
    """Contest's tables, with the columns that the database has now. Those of an old backup differ from today's."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: name in tables.metadata.tables and name not in _NOT_KEPT)
    return found.sorted_tables


def _empty(connection: sa.Connection) -> None:
    if revision_of(connection) is None:
        return
    if chain.last(connection)[0]:
        raise InputError(Text("store.workspace-in-use"))
    migrate(connection)  # only then is every table that has one of Contest's names known to be Contest's
    tables.metadata.drop_all(connection)
    connection.execute(sa.text("DROP TABLE alembic_version"))
    if connection.dialect.name == "postgresql":
        connection.execute(sa.text("DROP FUNCTION refuse()"))


def _load(connection: sa.Connection, table: sa.Table, archive: zipfile.ZipFile) -> None:
    readers: dict[type, Any] = {bytes: base64.b64decode, date: date.fromisoformat}
    special = {
        column.name: readers[column.type.python_type] for column in table.c if column.type.python_type in readers
    }
    if table.name == "head":
        connection.execute(sa.delete(table))
    with archive.open(f"tables/{table.name}.jsonl") as lines:
        while batch := [json.loads(line) for line in lines.readlines(5_000_000)]:
            for row in batch:
                for name, read in special.items():
                    if row[name] is not None:
                        row[name] = read(row[name])
            connection.execute(sa.insert(table), batch)


def _as_text(value: bytes | date) -> str:
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def _files(workspace: Path) -> Iterator[Path]:
    for top in (workspace / name for name in KEPT):
        for path in sorted([top, *top.glob("*/*"), *top.glob("*")]):
            hidden = path.name.startswith(".") or (path != top and path.parent.name.startswith("."))
            if path.is_file() and path.suffix != ".lock" and not hidden:
                yield path


def _move_in(staged: Path, workspace: Path) -> None:
    settings = staged / "settings.toml"
    own = workspace / "settings.toml"
    if settings.exists() and own.exists():
        url = tomlkit.parse(own.read_text("utf-8-sig")).get("database_url")
        settings.write_text(_with_database(settings.read_text("utf-8"), url), "utf-8")
    for folder in staged.glob("models/*"):  # rivals of another model must not stay behind
        shutil.rmtree(workspace / folder.relative_to(staged), ignore_errors=True)
    for path in list(_files(staged)):
        with replacing(workspace / path.relative_to(staged)) as file, path.open("rb") as content:
            shutil.copyfileobj(content, file)


def _with_database(settings: str, url: str | None) -> str:
    """The database's address holds a password, and belongs to one installation."""
    document = tomlkit.parse(settings)
    document.pop("database_url", None)
    if url:
        document["database_url"] = url
    return tomlkit.dumps(document)
