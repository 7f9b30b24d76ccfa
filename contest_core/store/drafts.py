"""Each visitor's unfinished work, as one file. It holds personal data, so it expires."""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

from contest_core.store.files import write

KEPT_DAYS = 30


@dataclass(frozen=True)
class DraftFile:
    folder: Path
    #: The visitor's secret. Only its hash reaches the disk.
    key: str

    @property
    def _path(self) -> Path:
        return self.folder / f"{hashlib.sha256(self.key.encode()).hexdigest()}.json"

    def read(self) -> bytes | None:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return None

    def write(self, content: str) -> None:
        write(self._path, content.encode())

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)


def remove_expired(folder: Path) -> None:
    for path in folder.rglob("*.json"):
        try:
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400:
                path.unlink()
        except FileNotFoundError:  # another process was first
            continue
