"""Classes on disk: `classes/CODE/class.json`, and beside it a workspace for the round that is being played."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path

from filelock import FileLock

from contest_core.services.deployment import Deployment
from contest_core.services.desk import Actor, Desk
from contest_core.services.home import Home
from contest_core.store.database import Database, sqlite_url
from contest_core.store.drafts import KEPT_DAYS
from contest_core.store.files import write
from contest_core.workshop.classroom.record import Class

CODE_LENGTH = 6


class ClassHome(Home):
    """Default settings and cases of its own. It borrows the server's built-in models, and nothing else."""

    def __init__(self, path: Path, server: Home) -> None:
        super().__init__(path)
        self._server = server

    @cached_property
    def database(self) -> Database:
        return Database(sqlite_url(self.path / "cases.db"))

    def deployment(self, name: str | None = None) -> Deployment:
        return self._server.deployment(super().deployment(name).name)


def _root(home: Home) -> Path:
    return home.path / "classes"


def _file(home: Home, code: str) -> Path:
    return _root(home) / code / "class.json"


@contextmanager
def one_writer(home: Home) -> Iterator[None]:
    _root(home).mkdir(exist_ok=True)
    with FileLock(_root(home) / ".lock").acquire(poll_interval=0.01):
        yield


def read(home: Home, code: str) -> Class | None:
    try:
        return _parsed(_file(home, code).read_bytes()) if re.fullmatch(f"[0-9A-Z]{{{CODE_LENGTH}}}", code) else None
    except FileNotFoundError:
        return None


@lru_cache(maxsize=32)
def _parsed(content: bytes) -> Class:
    return Class.model_validate_json(content)


def save(home: Home, class_: Class) -> None:
    write(_file(home, class_.code), class_.model_dump_json().encode())


def every(home: Home) -> list[Class]:
    """The one that changed last comes first."""
    folders = sorted(_root(home).glob("[!.]*"), key=_changed, reverse=True)
    return [class_ for folder in folders if (class_ := read(home, folder.name))]


def _changed(folder: Path) -> float:
    try:
        return (folder / "class.json").stat().st_mtime
    except FileNotFoundError:
        return 0


def desk_of(home: Home, class_: Class, actor: Actor) -> Desk:
    room = _room(home, class_.code, class_.round)
    cast = tuple(seat.actor for seat in class_.reviewers.values())
    return Desk(room, room.database, room.drafts, actor, cast, exposed=True, demo=True, assigned_only=True)


@lru_cache(maxsize=32)
def _room(home: Home, code: str, round_: int) -> ClassHome:
    return ClassHome(_root(home) / code / f"round-{round_}", home)


def remove_round(home: Home, class_: Class) -> None:
    room = _room(home, class_.code, class_.round)
    room.database.engine.dispose()
    shutil.rmtree(room.path, ignore_errors=True)


def remove(home: Home, class_: Class) -> None:
    _file(home, class_.code).unlink()
    remove_round(home, class_)
    shutil.rmtree(_root(home) / class_.code, ignore_errors=True)


def remove_expired(home: Home) -> None:
    for folder in _root(home).glob("[!.]*"):
        if time.time() - _changed(folder) > KEPT_DAYS * 86_400:
            shutil.rmtree(folder, ignore_errors=True)
