"""Models on disk: NumPy archives of plain arrays, with a JSON header. Nothing is pickled."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from contest_core.errors import InputError, UnavailableError
from contest_core.store.files import replacing, writing_in
from contest_core.wording import Text

FORMAT = 1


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
    return load(path, trainable=True)


def save(path: Path, stored: Stored) -> None:
    header = json.dumps({"format": FORMAT, **stored.header}).encode()
    with replacing(path) as file:
        np.savez(file, header=np.frombuffer(header, np.uint8), **stored.arrays)


def damaged(path: Path, *, trainable: bool = False) -> UnavailableError:
    file = f"{path.parent.name}/{path.name}"
    return UnavailableError(Text("store.model-damaged-trainable" if trainable else "store.model-damaged", file=file))


def load(path: Path, *, trainable: bool = False) -> Stored:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
    except PermissionError:
        raise UnavailableError(Text("store.model-unreadable", file=f"{path.parent.name}/{path.name}")) from None
    except Exception:  # zipfile and NumPy each have many errors for a damaged file
        raise damaged(path, trainable=trainable) from None
    if header["format"] > FORMAT:
        raise InputError(Text("store.newer-file", file=path))
    return Stored(arrays, header)


def header_of(path: Path) -> dict[str, Any]:
    """Leaves the arrays unread. Empty for a file that is missing or damaged, which `load` reports."""
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return dict(json.loads(archive["header"].tobytes()))
    except Exception:
        return {}
