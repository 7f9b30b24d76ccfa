"""Write a file so that a reader sees all of it or none, and clear away what killed writers left."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock

from contest_core.errors import UnavailableError
from contest_core.wording import Text

_UNFINISHED = ".contest-unfinished-"


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    """Make the folder, and put a full disk or a missing right into words."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        name = folder.absolute().name
        code = "store.cannot-write" if error.strerror else "store.write-failed"
        raise UnavailableError(Text(code, folder=name, reason=error.strerror)) from error


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """A hidden name for a file or folder that ends with the block. Its lock shows that its writer is alive."""
    with writing_in(folder):
        sweep(folder)
        path = folder / f"{_UNFINISHED}{secrets.token_hex(8)}"
        with _owning(path):
            yield path


def sweep(folder: Path, pattern: str = _UNFINISHED + "?" * 16) -> None:
    """Remove the scratch files whose writers have died."""
    for path in list(folder.glob(pattern)):
        with suppress(OSError), _owning(path):  # a living writer's lock raises Timeout, an OSError
            pass


@contextmanager
def _owning(path: Path) -> Iterator[None]:
    lock = Path(f"{path}.lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(path, ignore_errors=True)
            path.unlink(missing_ok=True)
            with suppress(PermissionError):  # Windows removes it on release
                lock.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private temporary file that takes the place of `path` once it is whole."""
    with scratch(path.parent) as hidden:
        hidden.touch(0o600, exist_ok=False)
        with hidden.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        hidden.replace(path)


def write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
