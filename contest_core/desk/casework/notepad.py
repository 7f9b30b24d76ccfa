"""Text that someone is still writing on a case. It lives in a file, so it outlasts a reload or an outage."""

import json
from contextlib import suppress
from typing import Any

from contest_core.cases import Case
from contest_core.desk.acting import Desk
from contest_core.desk.casework import records
from contest_core.errors import UnavailableError
from contest_core.store.drafts import DraftFile


class Notepad:
    def __init__(self, desk: Desk, case: Case) -> None:
        self.reference = case.reference
        self._desk = desk
        self._file = DraftFile(desk.drafts / case.reference, desk.actor.id)

    def all(self) -> dict[str, Any]:
        return json.loads(self._file.read() or "{}")

    def get(self, key: str, default: Any = "") -> Any:
        return self.all().get(key, default)

    def put(self, key: str, value: Any) -> None:
        with suppress(UnavailableError):
            records.read(self._desk, self.reference)  # refuses a tab that was left open on an erased case
        self._file.write(json.dumps(self.all() | {key: value}))

    def clear(self, *starts: str) -> None:
        self._file.write(json.dumps({key: value for key, value in self.all().items() if not key.startswith(starts)}))
