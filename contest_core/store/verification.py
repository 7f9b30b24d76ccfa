"""Hold the log against itself, all that is stored of a case or notice against the log, and the log against receipts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Final

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.store import cases, chain, erasure, notices, tables
from contest_core.wording import Text

_BELONGING_TO_CASES: Final = ("tags", "attachments", "papers")


@dataclass(frozen=True)
class Verification:
    entries: int
    cases: int
    head: str
    faults: list[str]

    @property
    def extent(self) -> str:
        counts = [Text("store.count-entries", n=self.entries), Text("queue.count-cases", n=self.cases)]
        return Text("store.extent", counts=counts)


def verify(connection: sa.Connection, receipts: Sequence[str] = ()) -> Verification:
    faults = list[str]()
    states = {}
    barred = 0
    unmet = {"".join(receipt.lower().split()) for receipt in receipts}
    number = 0
    previous = chain.START
    for entry in chain.entries(connection):
        if entry.number != number + 1:
            faults.append(_missing(number + 1, entry.number - 1))
        elif entry.hash != entry.hash_after(previous):
            faults.append(Text("store.entry-altered", number=entry.number))
        if entry.state:
            states[entry.subject] = entry.state
        if entry.detail == erasure.BARRED:
            barred += 1
        unmet.discard(entry.hash)
        number = entry.number
        previous = entry.hash
    head_number, head_hash = chain.last(connection)
    if head_number > number:
        faults.append(_missing(number + 1, head_number))
    elif (head_number, head_hash) != (number, previous):
        faults.append(Text("store.wrong-head"))
    faults += [Text("store.receipt-unmet", receipt=receipt) for receipt in sorted(unmet)]
    if barred != connection.scalar(sa.select(sa.func.count()).select_from(tables.erasures)):
        faults.append(Text("store.erasures-altered"))
    faults += notices.faults(connection)
    return Verification(number, len(states), previous, [*faults, *_case_faults(connection, dict(states))])


def _missing(first: int, last: int) -> str:
    code = "store.entry-removed" if first >= last else "store.entries-removed"
    return Text(code, first=first, last=last)


def _case_faults(connection: sa.Connection, states: dict[str, str]) -> Iterator[str]:
    """`states` are in the order of filing."""
    numbers = {reference: number for number, reference in enumerate(states, 1)}
    decided = tables.cases.outerjoin(tables.decisions, tables.decisions.c.key == tables.cases.c.owner)
    query = sa.select(tables.cases, tables.decisions.c.application.label("owners_application")).select_from(decided)
    for row in connection.execute(query.execution_options(yield_per=200)):
        if states.pop(row.reference, None) not in _fitting_states(row):
            yield Text("store.case-altered", reference=row.reference)
        else:
            case = None if row.data is None else Case.model_validate_json(row.data)
            yield from _queue_faults(connection, row, case, numbers[row.reference])
            yield from _file_faults(connection, row.reference, case)
    yield from (Text("store.case-removed", reference=reference) for reference in states)
    for name in _BELONGING_TO_CASES:
        references = sa.select(tables.metadata.tables[name].c.reference)
        if connection.execute(references.except_(sa.select(tables.cases.c.reference))).first():
            yield Text(f"store.stray.{name}")


def _fitting_states(row: sa.Row[Any]) -> list[str]:
    """What the log may last have said about this row of `cases`."""
    if row.data is None:
        return [erasure.state_of(row), erasure.ERASED]
    return [chain.digest(row.data)]


def _queue_faults(connection: sa.Connection, row: sa.Row[Any], case: Case | None, number: int) -> Iterator[str]:
    if case:
        columns = cases.columns(case)
        tags = cases.tags_of(case)
    else:
        columns = dict(erasure.BLANK)
        tags = erasure.tags_left(row.reference)
    # The log vouches for `data` as it was written. Written today, it would also hold the defaults of newer fields.
    columns |= {"data": row.data, "number": number}
    altered = [name.replace("_", " ") for name, value in columns.items() if getattr(row, name) != value]
    if case and not case.demo and row.owners_application != case.snapshot.application:
        altered.append("owner")
    stored = connection.execute(sa.select(tables.tags).where(tables.tags.c.reference == row.reference))
    if {frozenset(tag.items()) for tag in stored.mappings()} != {frozenset(tag.items()) for tag in tags}:
        altered.append("tags")
    if altered:
        yield Text("store.queue-altered", reference=row.reference, columns=altered)


def _file_faults(connection: sa.Connection, reference: str, case: Case | None) -> Iterator[str]:
    attached = {}
    issued = {}
    if case:
        attached = {attachment.number: attachment.sha256 for attachment in case.attachments}
        issued = {paper.sha256: paper.sha256 for paper in case.papers}
    for number in _differing(connection, tables.attachments.c.number, reference, attached):
        yield Text("store.attachment-altered", number=number, reference=reference)
    if _differing(connection, tables.papers.c.sha256, reference, issued):
        yield Text("store.paper-altered", reference=reference)


def _differing(connection: sa.Connection, key: sa.Column[Any], reference: str, digests: dict[Any, str]) -> list[Any]:
    """The keys of the files that are not as `digests` has them. SQLite lets an edit put text in place of bytes."""
    query = sa.select(key, sa.cast(key.table.c.content, sa.LargeBinary)).where(key.table.c.reference == reference)
    found = {name: hashlib.sha256(content).hexdigest() for name, content in connection.execute(query)}
    return sorted({name for name, _ in found.items() ^ digests.items()}, key=str)
