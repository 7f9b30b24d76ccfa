"""Import a file of decided applications, and hold the lender's recorded decisions against the model's."""

from dataclasses import dataclass

from contest_core.datasets.applicants import People, read_people
from contest_core.datasets.lines import Line
from contest_core.errors import InputError, unknown
from contest_core.plurals import counted
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.services.desk import decisions
from contest_core.services.desk.access import STAFF, Desk, allowed
from contest_core.services.people import remarks
from contest_core.services.request import threshold_of
from contest_core.store import cases
from contest_core.verdict import phrases

_COLUMNS = ("decision", "approved", "accepted", "lenderdecision", "recordeddecision")
_YES = {"approved", "approve", "accepted", "accept", "granted"}
_NO = {"refused", "refuse", "rejected", "reject", "declined", "decline", "denied", "deny"}


@dataclass(frozen=True)
class Imported:
    made: list[decisions.Decided]
    notes: list[str]
    #: How many were left out, because they were erased.
    erased: int

    @property
    def refused(self) -> list[str]:
        return [decided.application for decided in self.made if not decided.approved]

    @property
    def summary(self) -> str:
        stored = f"Stored {counted(len(self.made), 'decision')}, including {counted(len(self.refused), 'refusal')}."
        return stored + (f" Left out {counted(self.erased, 'erased application')}." if self.erased else "")


@allowed(*STAFF)
def import_decisions(
    desk: Desk,
    lines: list[Line],
    *,
    model: str | None = None,
    threshold: float | None = None,
    column: str | None = None,
    approved: str | None = None,
    labels: str | None = None,
    skip_bad_rows: bool = False,
) -> Imported:
    """`column` holds the lender's own decision, and `approved` is its word for an approval."""
    deployment = desk.home.deployment(model)
    people = read_people(lines, deployment.schema, deployment.fields, labels, skip_bad_rows=skip_bad_rows)
    name = _column(people, column)
    recorded = _recorded(name, people, approved) if name else None
    made = decisions.record(desk, deployment, list(people), threshold_of(deployment, threshold), recorded)
    notes = remarks(deployment, people, [name or ""])
    notes += [] if people.has_ids else ["The table has no id column, so applications are numbered from 0."]
    if not name and any(decided.recorded is None for decided in made):
        notes.append("The table has no decision column, so the model's decisions are taken as the lender's.")
    differing = [decided for decided in made if decided.approved != decided.decision.approved]
    notes += _filed_too_early(desk, differing)
    notes += [
        f"Application {decided.application} is recorded as {phrases.outcome(decided.approved)}, but the model's "
        f"score of {phrases.score_of(decided.decision)} means {phrases.outcome(decided.decision.approved)}."
        for decided in differing
    ]
    return Imported(made, notes, len(people) - len(made))


def recorded_in(people: People) -> dict[str, bool]:
    """By application, what a table's own decision column says."""
    name = _column(people, None)
    given = zip(people.ids, _recorded(name, people, None), strict=True) if name else ()
    return {application: approved for application, approved in given if approved is not None}


def _filed_too_early(desk: Desk, differing: list[decisions.Decided]) -> list[str]:
    with desk.database.reading() as connection:
        return [
            f"Case {case.reference} shows the model's decision on application {decided.application}, since it was "
            "filed without yours, which differs."
            for decided in differing
            for case in cases.owned_by(connection, decisions.key_of(connection, decided.application))
            if not case.snapshot.verdict.mismatch
        ]


def _column(people: People, stated: str | None) -> str | None:
    found = [name for name in people.others if name_key(name) in ([name_key(stated)] if stated else _COLUMNS)]
    if stated and not found:
        raise unknown("column", stated, people.others)
    return found[0] if found else None


def _recorded(name: str, people: People, stated: str | None) -> list[bool | None]:
    """A 1 or a yes means approval only under a heading that says so."""
    cells = [as_text(cell) for cell in people.others[name]]
    seen, yes, no = set(cells) - {""}, _YES, _NO
    if stated is not None:
        yes = {as_text(stated).removesuffix(".0")}
        no = seen - yes if len(seen - yes) == 1 and (yes & seen or len(seen) == 1) else _NO - yes
    elif name_key(name) in ("approved", "accepted"):
        yes, no = yes | {"1", "yes", "y", "true"}, no | {"0", "no", "n", "false"}
    if unclear := sorted(seen - yes - no):
        raise InputError(
            f"{name}: it is not clear whether {', '.join(map(repr, unclear[:5]))} means approved. The column must "
            "hold two values; name the one that approves with --approved."
        )
    return [cell in yes if cell else None for cell in cells]
