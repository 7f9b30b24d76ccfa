"""The lender's decisions, the access codes that open them, and the what-if queries asked about them."""

import json
import secrets
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
import sqlalchemy as sa

from contest_core.cases.history import Standing
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions.particulars import Particulars
from contest_core.errors import DeniedError, InputError
from contest_core.models import Decision, Outcome
from contest_core.schema import Applicant, Frozen, Value
from contest_core.store import chain, erasure, histories
from contest_core.store.tables import cases, decisions
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

_LONGEST_ID = 100


class Decided(Frozen):
    """One application, and the model and threshold that decided it."""

    format: Literal[1] = 1
    application: str
    record: dict[str, Value]
    model_name: str
    decision: Decision
    #: Whether the lender's own files say that it approved, where they say so.
    recorded: bool | None = None
    particulars: Particulars = Particulars()

    @property
    def approved(self) -> bool:
        return self.decision.approved if self.recorded is None else self.recorded

    @property
    def outcome(self) -> Outcome:
        """A referral stays one until the lender's files say what the person decided."""
        return self.decision.final_outcome(self.recorded)


def decide(
    deployment: Deployment,
    applicants: Sequence[Applicant],
    threshold: float,
    recorded: Sequence[bool | None] | None = None,
    particulars: Sequence[Particulars] = (),
) -> list[Decided]:
    rows = np.array([deployment.schema.encode(applicant.values) for applicant in applicants])
    made = deployment.others.deciding(threshold).decisions(rows)
    recorded = recorded or [None] * len(applicants)
    particulars = particulars or [Particulars()] * len(applicants)
    return [
        Decided(
            application=applicant.id,
            record=deployment.schema.completed(applicant.values),
            model_name=deployment.name,
            decision=decision,
            recorded=approved,
            particulars=about.of_product(deployment.spec.product),
        )
        for applicant, decision, approved, about in zip(applicants, made, recorded, particulars, strict=True)
    ]


@allowed(*STAFF)
def record(
    desk: Desk,
    deployment: Deployment,
    applicants: Sequence[Applicant],
    threshold: float,
    recorded: Sequence[bool | None] | None = None,
) -> list[Decided]:
    return store(desk, decide(deployment, applicants, threshold, recorded))


@allowed(*STAFF)
def store(desk: Desk, made: list[Decided], *, source: str = "", has_ids: bool = True) -> list[Decided]:
    """Store all decisions or none, and give them as they are stored. Erased applications are left out."""
    desk.require_private()
    with desk.database.writing() as connection:
        if not has_ids:
            made = _numbered(connection, made)
        return add(desk, connection, made, source)


def add(desk: Desk, connection: sa.Connection, made: list[Decided], source: str, batch: int = 0) -> list[Decided]:
    """Into a new batch, unless one is given."""
    models = ", ".join(dict.fromkeys(decided.model_name for decided in made))[:_LONGEST_ID]
    known, erased = _known(connection, [decided.application for decided in made])
    made = [decided for decided in made if decided.application not in erased]
    merged = _merged(known, made)
    if new := [decided for name, decided in merged.items() if name not in known]:
        rows = [
            {"key": secrets.token_hex(16), "application": decided.application, "data": decided.model_dump_json()}
            for decided in new
        ]
        origin = {"batch": batch or chain.last(connection)[0] + 1, "source": source[:_LONGEST_ID]}
        connection.execute(sa.insert(decisions), [row | origin for row in rows])
        desk.log(connection, "decisions recorded", models, str(len(new)))
    if completed := [merged[name] for name in known if merged[name] != known[name]]:
        for decided in completed:
            stored = decisions.c.application == decided.application
            connection.execute(sa.update(decisions).where(stored).values(data=decided.model_dump_json()))
        desk.log(connection, "the lender's own decisions added", models, str(len(completed)))
    return [merged[decided.application] for decided in made]


def _numbered(connection: sa.Connection, made: list[Decided]) -> list[Decided]:
    """Rows without ids keep their numbers, unless other people have them. Then the file's digest goes in front."""
    mark = chain.digest(json.dumps([decided.record for decided in made], sort_keys=True))[:8]
    marked = [decided.model_copy(update={"application": f"{mark}-{decided.application}"}) for decided in made]
    if any(_known(connection, [decided.application for decided in marked])):
        return marked
    known, erased = _known(connection, [decided.application for decided in made])
    if any(known.get(decided.application, decided).record != decided.record for decided in made):
        return marked
    if erased and not known:
        raise InputError(Text("imports.no-ids-and-erased", application=min(erased)))
    return made


def _known(connection: sa.Connection, names: Sequence[str]) -> tuple[dict[str, Decided], set[str]]:
    """Those that are stored, and those that were erased."""
    known = dict[str, Decided]()
    erased = set[str]()
    for some in (names[start : start + 500] for start in range(0, len(names), 500)):
        query = sa.select(decisions.c.application, decisions.c.data).where(decisions.c.application.in_(some))
        known |= {name: Decided.model_validate_json(data) for name, data in connection.execute(query)}
        erased |= erasure.erased_among(connection, some)
    return known, erased


def _merged(known: dict[str, Decided], made: Sequence[Decided]) -> dict[str, Decided]:
    """The lender's recorded decision and the particulars may be added later, and are never dropped or changed."""

    def completed(one: Decided, other: Decided) -> Decided:
        recorded = other.recorded if one.recorded is None else one.recorded
        particulars = other.particulars.model_copy(update=one.particulars.stated())
        return one.model_copy(update={"recorded": recorded, "particulars": particulars})

    merged = dict(known)
    problems = []
    for decided in made:
        name = decided.application
        old = merged.setdefault(name, decided)
        if not 0 < len(name) <= _LONGEST_ID:
            problems.append(Text("imports.bad-id", application=name[:_LONGEST_ID], longest=_LONGEST_ID))
        elif _decided_too_early(old, decided):
            problems.append(Text("imports.before-referral", application=name, day=old.particulars.dated))
        elif old is not decided:
            if old.decision.referred and old.record == decided.record:
                old, decided = _one_referral(old, decided)
            merged[name] = completed(old, decided)
            if merged[name] != completed(decided, old):
                problems.append(Text("imports.id-stored" if name in known else "imports.id-taken", application=name))
    if problems:
        raise InputError(*problems)
    return merged


def _decided_too_early(old: Decided, new: Decided) -> bool:
    if old.outcome != "referred" or new.recorded is None or old.record != new.record:
        return False
    return bool(old.particulars.dated and new.particulars.dated and new.particulars.dated < old.particulars.dated)


def _one_referral(old: Decided, new: Decided) -> tuple[Decided, Decided]:
    """Both, without what may differ between a referral and the person's decision on it.

    The model that referred stays, whichever is active by now. The date and the reasons are those of the person.
    """

    def giving_way(one: Decided, to: Decided) -> Decided:
        stated = {part: value for part, value in to.particulars.stated().items() if part in ("dated", "reasons")}
        return one.model_copy(update={"particulars": one.particulars.model_copy(update=stated)})

    new = new.model_copy(update={"model_name": old.model_name, "decision": old.decision})
    if new.recorded is None:
        return old, giving_way(new, to=old)
    if old.recorded is None:
        return giving_way(old, to=new), new
    return old, new


@allowed(*READERS)
def count(desk: Desk) -> int:
    with desk.database.reading() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(decisions)) or 0


@allowed(*READERS)
def every(desk: Desk, *, without_code: bool = False) -> Iterator[Decided]:
    """By id, with shorter ones first, so that numbers are in order."""
    query = sa.select(decisions.c.data)
    if without_code:
        query = query.where(decisions.c.code_hash.is_(None))
    query = query.order_by(sa.func.length(decisions.c.application), decisions.c.application)
    with desk.database.reading() as connection:
        yield from map(Decided.model_validate_json, connection.scalars(query.execution_options(yield_per=1000)))


@allowed(*STAFF)
def still_refused(desk: Desk, *, without_code: bool = False) -> list[str]:
    """The refusals that no case has overturned. Only they are owed a notice and a code."""
    with desk.database.reading() as connection:
        standings = histories.standings(connection)
    refused = (
        decided.application for decided in every(desk, without_code=without_code) if decided.outcome == "refused"
    )
    return [application for application in refused if standings.get(application) is not Standing.OVERTURNED]


def key_of(connection: sa.Connection, application: str) -> str:
    return row_of(connection, application).key


def row_of(connection: sa.Connection, application: str) -> sa.Row[Any]:
    """Without its `data`."""
    name = application.strip()
    but_data = (column for column in decisions.c if column.name != "data")
    if row := connection.execute(sa.select(*but_data).where(decisions.c.application == name)).first():
        return row
    if erasure.erased_among(connection, [name]):
        raise InputError(Text("desk.application-erased", application=name))
    raise InputError(Text("desk.no-decision", application=name))


@allowed("applicant")
def own(desk: Desk) -> Decided:
    with desk.database.reading() as connection:
        return stored(connection, desk.actor.id)


@allowed(*READERS)
def particulars_of(desk: Desk, reference: str) -> Particulars:
    """Those of the decision that a case disputes."""
    query = sa.select(decisions.c.data).join(cases, cases.c.owner == decisions.c.key)
    with desk.database.reading() as connection:
        data = connection.scalar(query.where(cases.c.reference == reference))
    return Decided.model_validate_json(data).particulars if data else Particulars()


def product_of(connection: sa.Connection, key: str) -> str:
    data = connection.scalar(sa.select(decisions.c.data).where(decisions.c.key == key))
    if not data:
        return ""
    return Decided.model_validate_json(data).particulars.product


def stored(connection: sa.Connection, key: str) -> Decided:
    data = connection.scalar(sa.select(decisions.c.data).where(decisions.c.key == key))
    if data is None:
        raise DeniedError(Text("desk.enter-code"))
    return Decided.model_validate_json(data)
