"""Documents that are attached but not yet sent. They are kept with the draft, and go when it goes."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from contest_core.cases import Attachment
from contest_core.cases.attachments import Upload, describe
from contest_core.errors import InputError
from contest_core.store.drafts import DraftFile
from contest_core.store.files import write


class Tray(Sequence[Upload]):
    """Each document is one file: its name on the first line, and then its content."""

    def __init__(self, draft: DraftFile, purpose: str) -> None:
        self._draft = draft
        self._folder = draft.folder_for(purpose)

    @staticmethod
    def in_folder(draft: DraftFile, folder: Path) -> "Tray":
        """One of the draft's folders, whose name is only the hash of its purpose."""
        tray = Tray(draft, "")
        tray._folder = folder
        return tray

    def __len__(self) -> int:
        return len(self._paths())

    def __getitem__(self, place: int) -> Upload:  # type: ignore[override]
        name, _, content = self._paths()[place].read_bytes().partition(b"\n")
        return Upload(json.loads(name), content)

    def names(self) -> dict[str, str]:
        """By the key that `remove` takes. No content is read."""
        names = {}
        for path in self._paths():
            with path.open("rb") as file:
                names[path.name] = json.loads(file.readline())
        return names

    def add(self, uploads: Sequence[Upload], sent: Sequence[Attachment] = ()) -> None:
        """Takes those that the case could take, and refuses the others. A repeat counts once."""
        held = list(self)
        new = list[Upload]()
        problems = list[str]()
        taken = [*sent, *describe(held, sent)]
        for upload in (upload for upload in dict.fromkeys(uploads) if upload not in held):
            try:
                taken += describe([upload], taken)
                new.append(upload)
            except InputError as error:
                problems += error.problems
        self._draft.touch()
        last = max((int(path.stem) for path in self._paths()), default=0)
        for number, (name, content) in enumerate(new, last + 1):
            whole = json.dumps(name).encode() + b"\n" + content
            write(self._folder / f"{number:06}.{hashlib.sha256(whole).hexdigest()}", whole)
        if problems:
            raise InputError(*dict.fromkeys(problems))

    def append(self, upload: Upload) -> None:
        self.add([upload])

    def remove(self, key: str) -> None:
        (self._folder / key).unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*"))
