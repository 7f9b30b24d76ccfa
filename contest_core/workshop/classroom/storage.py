"""Classes on disk: `classes/CODE/class.json`, and beside it a workspace for the round that is being played."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path

from filelock import FileLock

from contest_core.desk import Actor, Desk
from contest_core.store.database import Database, sqlite_url
from contest_core.store.drafts import KEPT_DAYS
from contest_core.store.files import write
from contest_core.workshop.classroom.record import Class
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.settings import Settings

CODE_LENGTH = 6


class ClassFolder(WorkspaceFolder):
    """Default settings and cases of its own. It borrows the server's built-in models, and nothing else."""

    def __init__(self, path: Path, server: WorkspaceFolder) -> None:
        super().__init__(path)
        self._server = server

    @property
    def settings(self) -> Settings:
        """Not those that the server's environment sets."""
        return Settings()

    @cached_property
    def database(self) -> Database:
        return Database(sqlite_url(self.path / "cases.db"))

    def deployment(self, name: str | None = None) -> Deployment:
        return self._server.deployment(super().deployment(name).name)


def _root(workspace: WorkspaceFolder) -> Path:
    return workspace.path / "classes"


def _file(workspace: WorkspaceFolder, code: str) -> Path:
    return _root(workspace) / code / "class.json"


@contextmanager
def one_writer(workspace: WorkspaceFolder) -> Iterator[None]:
    _root(workspace).mkdir(exist_ok=True)
    with FileLock(_root(workspace) / ".lock").acquire(poll_interval=0.01):
        yield


def read(workspace: WorkspaceFolder, code: str) -> Class | None:
    if not re.fullmatch(f"[0-9A-Z]{{{CODE_LENGTH}}}", code):
        return None
    try:
        return _parsed(_file(workspace, code).read_bytes())
    except FileNotFoundError:
        return None


@lru_cache(maxsize=32)
def _parsed(content: bytes) -> Class:
    return Class.model_validate_json(content)


def save(workspace: WorkspaceFolder, class_: Class) -> None:
    write(_file(workspace, class_.code), class_.model_dump_json(by_alias=True).encode())


def every(workspace: WorkspaceFolder) -> list[Class]:
    """The one that changed last comes first."""
    folders = sorted(_root(workspace).glob("[!.]*"), key=_changed, reverse=True)
    return [class_ for folder in folders if (class_ := read(workspace, folder.name))]


def _changed(folder: Path) -> float:
    try:
        return (folder / "class.json").stat().st_mtime
    except FileNotFoundError:
        return 0


def desk_of(workspace: WorkspaceFolder, class_: Class, actor: Actor) -> Desk:
    room = _room(workspace, class_.code, class_.round)
    demo_staff = tuple(seat.actor for seat in class_.reviewers.values())
    return Desk(room, room.database, room.drafts, actor, demo_staff, exposed=True, demo=True, assigned_only=True)


@lru_cache(maxsize=32)
def _room(workspace: WorkspaceFolder, code: str, round_: int) -> ClassFolder:
    return ClassFolder(_root(workspace) / code / f"round-{round_}", workspace)


def remove_round(workspace: WorkspaceFolder, class_: Class) -> None:
    room = _room(workspace, class_.code, class_.round)
    room.database.engine.dispose()
    shutil.rmtree(room.path, ignore_errors=True)


def remove(workspace: WorkspaceFolder, class_: Class) -> None:
    _file(workspace, class_.code).unlink()
    remove_round(workspace, class_)
    shutil.rmtree(_root(workspace) / class_.code, ignore_errors=True)


def remove_expired(workspace: WorkspaceFolder) -> None:
    for folder in _root(workspace).glob("[!.]*"):
        if time.time() - _changed(folder) > KEPT_DAYS * 86_400:
            shutil.rmtree(folder, ignore_errors=True)
