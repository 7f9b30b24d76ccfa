"""The entries that were most often wrong, and who else may have the same error."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from contest_core.desk.decisions.decided import Decided
from contest_core.oversight import alike
from contest_core.oversight.report.cases import Cases, Error
from contest_core.schema import Value
from contest_core.workspace.deployment import Deployment

MOST_ENTRIES = 10


@dataclass
class WrongEntry:
    name: str
    label: str
    #: In how many decisions it was corrected.
    corrected: int
    wrong_values: set[Value]
    #: Of equally common ones, the latest.
    commonest: Error
    #: The refusals without a case that were looked at. Of them, those with one of the wrong values on file, and
    #: those that would have grounds if they had the commonest error.
    among: int = 0
    same_value: int = 0
    with_grounds: int = 0
    #: Then its counts would be those of a protected group, and none are taken.
    protected: bool = False


def most_wrong(cases: Cases) -> list[WrongEntry]:
    entries = []
    for name, by_decision in cases.errors.items():
        if not (errors := list(by_decision.values())):
            continue
        commonest = Counter(reversed(errors)).most_common(1)[0][0]
        entries.append(WrongEntry(name, cases.labels[name], len(errors), {e.recorded for e in errors}, commonest))
    return sorted(entries, key=lambda entry: (-entry.corrected, entry.name))[:MOST_ENTRIES]


def count_alike(entries: Sequence[WrongEntry], deployment: Deployment, silent: Sequence[Decided]) -> None:
    """Add some refusals without a case, all by this model at one threshold, to each entry's counts."""
    schema = deployment.schema
    known = [entry for entry in entries if entry.name in schema.names]
    if not known:
        return
    rows = np.array([schema.encode(decided.record) for decided in silent])
    for entry in known:
        entry.protected |= schema[entry.name].protected
        if entry.protected:
            continue
        with suppress(ValueError):  # this model does not know the error's levels
            grounds = alike.with_the_same_error(deployment, entry.name, *entry.commonest, silent, rows)
            records = (decided.record for decided in silent if entry.name in decided.record)
            entry.among += len(silent)
            entry.same_value += sum(record[entry.name] in entry.wrong_values for record in records)
            entry.with_grounds += sum(grounds)
