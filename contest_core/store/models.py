"""Models on disk: NumPy archives of plain arrays, with a JSON header. Nothing is pickled."""

import json
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from contest_core.errors import InputError
from contest_core.models.bank import Bank
from contest_core.store.files import replacing

FORMAT = 1
Stored = tuple[Bank, dict[str, Any]]


def load_or_train(path: Path, train: Callable[[], Stored]) -> Stored:
    """Train once. A second process waits for the first, and an interrupted one leaves no file."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                _save(path, *train())
    return _load(path)


def _save(path: Path, bank: Bank, header: dict[str, Any]) -> None:
    with replacing(path) as file:
        np.savez(
            file, header=np.frombuffer(json.dumps({"format": FORMAT, **header}).encode(), np.uint8), **bank.arrays()
        )


def _load(path: Path) -> Stored:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError):
        raise InputError(f"{path} is damaged. Restore it from a backup, or delete it to train it again.") from None
    if header["format"] > FORMAT:
        raise InputError(f"{path} was written by a newer version of Contest.")
    return Bank(**arrays), header
