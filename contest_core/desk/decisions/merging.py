"""What incoming decisions would add to the stored ones. Nothing is written here."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import sqlalchemy as sa

from contest_core.cases.notice import BureauReport
from contest_core.desk.decisions.decided import Decided, Packed
from contest_core.desk.decisions.postal_addresses import is_only_part
from contest_core.errors import InputError
from contest_core.schema import parse_as
from contest_core.store import erasure
from contest_core.store.chain import digest
from contest_core.store.tables import in_force
from contest_core.store.turns import portions
from contest_core.wording import Text

LONGEST_ID = 100
_CORRECTABLE = ("address", "amount", "bureau")
_THE_PERSONS = ("dated", "reasons")


class _Stored(NamedTuple):
    key: str
    data: str
    day: date | None


class Completion(NamedTuple):
    key: str
    #: The digest of the stored data that it was worked out from.
    before: str
    #: The day of its first storing, which must go on standing in for a missing date. None where nothing rests on that.
    day: date | None
    after: Packed


@dataclass(frozen=True)
class Plan:
    #: Each incoming decision as it will be stored. Erased applications are left out.
    made: list[Packed]
    new: list[Packed]
    completed: list[Completion]
    #: The applications whose stored address, amount or bureau report gives way to another.
    corrected: list[str]
    #: Those whose particulars change in any way, these included.
    amended: list[str]
    #: Those whose reasons came without the person's decision on their referral, and are not taken.
    unheeded: list[str]
    #: The names of the models, for the log.
    models: str


def plan(connection: sa.Connection, incoming: Sequence[Packed]) -> Plan:
    latest: dict[str, Packed] = {}
    origins: dict[str, tuple[str, str, date | None]] = {}
    changed: set[str] = set()
    corrected: list[str] = []
    amended: list[str] = []
    unheeded: list[str] = []
    problems: list[str] = []
    for portion in portions(incoming):
        names = [packed.application for packed in portion]
        erased = erasure.erased_among(connection, names)
        stored = _stored(connection, names)
        for packed in portion:
            name = packed.application
            if name in erased:
                continue
            if not 0 < len(name) <= LONGEST_ID:
                problems.append(Text("imports.bad-id", application=name[:LONGEST_ID], longest=LONGEST_ID))
                continue
            if name in stored and name not in latest:
                key, data, day = stored[name]
                origins[name] = key, digest(data), day
                latest[name] = _repacked(Decided.model_validate_json(data), packed)
            old = latest.setdefault(name, packed)
            if old is packed:
                continue
            try:
                merged = _merged(before := old.unpack(), sent := packed.unpack(), is_stored=name in stored)
            except InputError as error:
                problems += error.problems
                continue
            latest[name] = _repacked(merged, packed)
            if name in stored and sent.particulars.reasons not in ((), merged.particulars.reasons):
                unheeded.append(name)
            if name in origins and (merged.particulars.dated or old.outcome == "referred" != merged.outcome):
                origins[name] = *origins[name][:2], None
            if latest[name].data != old.data:
                changed.add(name)
                if name in stored and before.particulars != merged.particulars:
                    amended.append(name)
                if _is_corrected(before, merged):
                    corrected.append(name)
    if problems:
        raise InputError(*problems)
    return Plan(
        made=[latest[packed.application] for packed in incoming if packed.application in latest],
        new=[packed for name, packed in latest.items() if name not in origins],
        completed=[Completion(*origin, latest[name]) for name, origin in origins.items() if name in changed],
        corrected=corrected,
        amended=amended,
        unheeded=unheeded,
        models=", ".join(dict.fromkeys(packed.model_name for packed in incoming))[:LONGEST_ID],
    )


def numbered(connection: sa.Connection, incoming: list[Packed]) -> list[Packed]:
    """Rows without ids keep their numbers, unless other people have them. Then the file's digest goes in front."""
    mark = _digest_of_records(incoming)[:8]
    erased = set[str]()
    any_stored = False
    for portion in portions(incoming):
        names = [packed.application for packed in portion]
        marked = [f"{mark}-{name}" for name in names]
        stored = _stored(connection, names)
        was_marked = _stored(connection, marked) or erasure.erased_among(connection, marked)
        if was_marked or _belong_to_others(stored, portion):
            return [_renamed(packed, f"{mark}-{packed.application}") for packed in incoming]
        erased |= erasure.erased_among(connection, names)
        any_stored |= bool(stored)
    if erased and not any_stored:
        raise InputError(Text("imports.no-ids-and-erased", application=min(erased)))
    return incoming


def _digest_of_records(incoming: Sequence[Packed]) -> str:
    """That of their list as JSON, which is never in memory as a whole."""
    hashed = hashlib.sha256(b"[")
    for place, packed in enumerate(incoming):
        if place:
            hashed.update(b", ")
        hashed.update(json.dumps(packed.unpack().record, sort_keys=True).encode())
    hashed.update(b"]")
    return hashed.hexdigest()


def _belong_to_others(stored: dict[str, _Stored], incoming: Sequence[Packed]) -> bool:
    known = (packed for packed in incoming if packed.application in stored)
    return any(Decided.model_validate_json(stored[one.application].data).record != one.unpack().record for one in known)


def _renamed(packed: Packed, name: str) -> Packed:
    return Packed.of(packed.unpack().model_copy(update={"application": name}), packed.sample)


def stored_among(connection: sa.Connection, applications: Sequence[str]) -> set[str]:
    return {name for names in portions(applications) for name in _stored(connection, names)}


def _stored(connection: sa.Connection, names: Sequence[str]) -> dict[str, _Stored]:
    """By application."""
    query = sa.select(*in_force.c["application", "key", "data", "stored_on"]).where(in_force.c.application.in_(names))
    return {name: _Stored(*row) for name, *row in connection.execute(query)}


def _repacked(decided: Decided, incoming: Packed) -> Packed:
    """Mostly it equals the incoming one, which then needs no second copy in memory."""
    packed = Packed.of(decided, incoming.sample)
    return incoming if packed == incoming else packed


def _merged(old: Decided, new: Decided, *, is_stored: bool) -> Decided:
    """The lender's recorded decision and the particulars may be added later, and are never dropped.

    Only what serves the letters can be corrected, by sending a stored decision again.
    """
    if _decided_too_early(old, new):
        raise InputError(Text("imports.before-referral", application=new.application, day=old.particulars.dated))
    if lacks_persons_day(old, new):
        raise InputError(Text("imports.needs-day", application=new.application, day=old.particulars.dated))
    if old.decision.referred and old.record == new.record:
        old, new = _one_referral(old, new)
    if is_stored and old.model_name != new.model_name and old.record == new.record:
        raise InputError(Text("imports.other-model", application=new.application, name=old.model_name))
    if is_stored and is_only_part(new.particulars.address, old.particulars.address):
        raise InputError(Text("imports.address-in-part", application=new.application, address=new.particulars.address))
    if is_stored:
        new = _with_stored_report(new, old)
        old = _giving_way(old, new, _CORRECTABLE)
    merged = _completed(old, new)
    if merged != _completed(new, old):
        code = "imports.id-stored" if is_stored else "imports.id-taken"
        differing = Text("imports.differs-in", parts=_differences(merged, _completed(new, old)))
        raise InputError(Text("common.sentences", parts=[Text(code, application=new.application), differing]))
    return merged


def _differences(one: Decided, other: Decided) -> list[str]:
    """By the names that the lender sends them under. Another record's other score goes without saying."""
    if fields := [name for name in one.record | other.record if one.record.get(name) != other.record.get(name)]:
        return fields[:5]
    parts = [part for part, value in one.particulars if value != getattr(other.particulars, part)]
    if one.recorded != other.recorded:
        parts.append("decision")
    if one.decision.threshold != other.decision.threshold:
        parts.append("threshold")
    return parts or ["model"]


def _is_corrected(old: Decided, new: Decided) -> bool:
    stated = old.particulars.stated()
    return any(stated[part] != getattr(new.particulars, part) for part in _CORRECTABLE if part in stated)


def _completed(one: Decided, other: Decided) -> Decided:
    recorded = other.recorded if one.recorded is None else one.recorded
    particulars = other.particulars.model_copy(update=one.particulars.stated())
    return one.model_copy(update={"recorded": recorded, "particulars": particulars})


def _with_stored_report(new: Decided, old: Decided) -> Decided:
    """A bureau's report may come in parts. Those that are not sent again stay."""
    if not (new.particulars.bureau and old.particulars.bureau):
        return new
    parts = old.particulars.bureau.model_dump() | new.particulars.bureau.model_dump(exclude_defaults=True)
    whole = parse_as(BureauReport, parts, "bureau")
    return new.model_copy(update={"particulars": new.particulars.model_copy(update={"bureau": whole})})


def _giving_way(one: Decided, to: Decided, parts: Sequence[str]) -> Decided:
    stated = {part: value for part, value in to.particulars.stated().items() if part in parts}
    return one.model_copy(update={"particulars": one.particulars.model_copy(update=stated)})


def lacks_persons_day(old: Decided, new: Decided) -> bool:
    """The day of a referral must not pass for that of the person's decision on it."""
    is_decided_now = old.outcome == "referred" and new.recorded is not None and old.record == new.record
    return is_decided_now and bool(old.particulars.dated) and not new.particulars.dated


def _decided_too_early(old: Decided, new: Decided) -> bool:
    if old.outcome != "referred" or new.recorded is None or old.record != new.record:
        return False
    return bool(old.particulars.dated and new.particulars.dated and new.particulars.dated < old.particulars.dated)


def _one_referral(old: Decided, new: Decided) -> tuple[Decided, Decided]:
    """Both, without what may differ between a referral and the person's decision on it.

    The model that referred stays, whichever is active by now. The date and the reasons are those of the person.
    """
    new = new.model_copy(update={"model_name": old.model_name, "decision": old.decision})
    if new.recorded is None and old.recorded is None:  # it keeps its day, and takes a newer note
        return _giving_way(old, new, ("reasons",)), _giving_way(new, old, ("dated",))
    if new.recorded is None:
        return old, _giving_way(_unexplained(new), old, _THE_PERSONS)
    if old.recorded is None:
        return _giving_way(_unexplained(old), new, _THE_PERSONS), new
    return old, new


def _unexplained(referral: Decided) -> Decided:
    """A note on a referral must not pass for the person's reasons, whichever of the two arrives last."""
    return referral.model_copy(update={"particulars": referral.particulars.model_copy(update={"reasons": ()})})
