"""Hold the log against itself, the cases and attachments against the log, and the log against receipts."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from contest_core.cases import Case
from contest_core.store import cases, chain, tables


@dataclass(frozen=True)
class Verification:
    entries: int
    cases: int
    head: str
    faults: list[str]


def verify(connection: sa.Connection, receipts: Sequence[str] = ()) -> Verification:
    faults, states = [], {}
    unmet = {"".join(receipt.lower().split()) for receipt in receipts}
    number, previous = 0, chain.START
    for entry in chain.entries(connection):
        if entry.number != number + 1:
            faults.append(_missing(number + 1, entry.number - 1))
        elif entry.hash != entry.hash_after(previous):
            faults.append(f"Entry {entry.number} of the log was altered.")
        if entry.state:
            states[entry.subject] = entry.state
        unmet.discard(entry.hash)
        number, previous = entry.number, entry.hash
    if (recorded := chain.last(connection)) != (number, previous):
        cut_short = recorded[0] > number
        faults.append(_missing(number + 1, recorded[0]) if cut_short else "The log does not end at its recorded head.")
    faults += [f"The receipt {receipt} is not in the log." for receipt in sorted(unmet)]
    return Verification(number, len(states), previous, [*faults, *_case_faults(connection, dict(states))])


def _missing(first: int, last: int) -> str:
    return f"Entry {first} of the log was removed." if first >= last else f"Entries {first} to {last} were removed."


def _case_faults(connection: sa.Connection, states: dict[str, str]) -> Iterator[str]:
    for row in connection.execute(sa.select(tables.cases).execution_options(yield_per=200)):
        state = cases.ERASED if row.data is None else chain.digest(row.data)
        if state != states.pop(row.reference, None):
            yield f"Case {row.reference} is not as the log last recorded it."
        elif row.data is not None:
            case = Case.model_validate_json(row.data)
            if (row.status, row.is_open, row.due) != (case.status, case.is_open, case.round.due):
                yield f"The queue's status or due date of case {row.reference} was altered."
            for attachment in case.attachments:
                content = cases.attachment(connection, case.reference, attachment.number)
                if content is None or hashlib.sha256(content).hexdigest() != attachment.sha256:
                    yield f"Attachment {attachment.number} of case {case.reference} was altered or removed."
    yield from (f"Case {reference} was removed." for reference in states)
