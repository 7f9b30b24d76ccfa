"""Each visitor's unfinished work, as one file with a folder of documents. It holds personal data, so it expires."""

import hashlib
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from contest_core.store.files import write, writing_in

KEPT_DAYS = 30


@dataclass(frozen=True)
class DraftFile:
    folder: Path
    #: The visitor's secret. Only its hash reaches the disk.
    key: str

    @property
    def _path(self) -> Path:
        return self.folder / f"{_hashed(self.key)}.json"

    def read(self) -> bytes | None:
        try:
            return self._path.read_bytes()
        except FileNotFoundError:
            return None

    def write(self, content: str) -> None:
        write(self._path, content.encode())

    def touch(self) -> None:
        """Start its days anew. A draft that was never written is then empty."""
        with writing_in(self.folder):
            self._path.touch(0o600)

    def folder_for(self, purpose: str) -> Path:
        """A place for files that last as long as the draft, once that is written or touched."""
        return self._path.with_suffix("") / _hashed(purpose)

    def folders(self) -> list[Path]:
        """Those for every purpose."""
        return sorted(self._path.with_suffix("").glob("*"))

    def delete(self) -> None:
        """With its documents, and with what its owner was writing on any case."""
        for path in (*self.folder.glob(f"*/{self._path.name}"), self._path):
            _remove(path)


def remove_expired(folder: Path) -> None:
    for path in (*folder.glob("*.json"), *folder.glob("*/*.json")):
        with suppress(FileNotFoundError):  # another process was first
            if time.time() - path.stat().st_mtime > KEPT_DAYS * 86_400:
                _remove(path)


def _remove(path: Path) -> None:
    shutil.rmtree(path.with_suffix(""), ignore_errors=True)
    path.unlink(missing_ok=True)


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
