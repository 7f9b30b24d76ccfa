"""Models on disk: NumPy archives of plain arrays, with a JSON header. Nothing is pickled."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from contest_core.errors import InputError, UnavailableError
from contest_core.store.files import replacing, writing_in

FORMAT = 1
_RESTORE = "Restore it from a backup."


class Stored(NamedTuple):
    arrays: dict[str, Any]
    header: dict[str, Any]

    @staticmethod
    def of_file(content: bytes, header: dict[str, Any]) -> "Stored":
        """A file in another library's format."""
        return Stored({"content": np.frombuffer(content, np.uint8)}, header)

    @property
    def file(self) -> bytes:
        return self.arrays["content"].tobytes()


def load_or_train(path: Path, train: Callable[[], Stored]) -> Stored:
    """Train once. A second process waits for the first, and an interrupted one leaves no file."""
    if not path.exists():
        with writing_in(path.parent), FileLock(path.with_suffix(".lock")):
            if not path.exists():
                save(path, train())
    return load(path, "Restore it from a backup, or delete it to train it again.")


def save(path: Path, stored: Stored) -> None:
    header = json.dumps({"format": FORMAT, **stored.header}).encode()
    with replacing(path) as file:
        np.savez(file, header=np.frombuffer(header, np.uint8), **stored.arrays)


def damaged(path: Path, remedy: str = _RESTORE) -> UnavailableError:
    return UnavailableError(f"The model file {path.parent.name}/{path.name} is damaged or missing. {remedy}")


def load(path: Path, remedy: str = _RESTORE) -> Stored:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
    except PermissionError:
        raise UnavailableError(f"The model file {path.parent.name}/{path.name} may not be read by this user.") from None
    except Exception:  # zipfile and NumPy each have many errors for a damaged file
        raise damaged(path, remedy) from None
    if header["format"] > FORMAT:
        raise InputError(f"{path} was written by a newer version of Contest.")
    return Stored(arrays, header)
