"""Import a file of decided applications, and hold the lender's recorded decisions against the model's."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np

from contest_core.datasets.applicants import People
from contest_core.datasets.dates import Order
from contest_core.datasets.files import refuse_or_list
from contest_core.datasets.history import Column, decimal_mark, plain_cells
from contest_core.datasets.lines import Line
from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.decisions import (
    batches,
    merging,
    particulars,
    recorded_words,
    referred,
    sent_again,
    stored_decisions,
    storing,
)
from contest_core.desk.decisions.decided import Packed, Pile
from contest_core.errors import InputError, unknown
from contest_core.inquiry.request import threshold_of
from contest_core.judging.verdict import phrases
from contest_core.models.decision import points_of
from contest_core.models.parity import compare, differing_points
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.store import cases, histories
from contest_core.store.turns import portions
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.people import remarks
from contest_core.workspace.scoring import score_columns

_COLUMNS = ("decision", "approved", "accepted", "lenderdecision", "recordeddecision")
_SCORES = ("probabilitygood", "modelscore", "score", "probability", "pd", "probdefault", "probabilityofdefault")
#: Where this share of at least so many recorded decisions is not the model's, they were probably read in reverse.
_REVERSED = 0.8
_FEWEST = 10


@dataclass(frozen=True)
class Imported:
    made: Pile
    notes: list[str]
    #: How many were left out, because they were erased.
    erased: int
    #: What was checked, and what was kept.
    details: list[str]

    @property
    def refused(self) -> list[str]:
        return [packed.application for packed in self.made.packed if packed.outcome == "refused"]

    @property
    def summary(self) -> str:
        n = len(self.made)
        refusals = len(self.refused)
        stored = Text("imports.stored-one-refusal" if refusals == 1 else "imports.stored", n=n, refusals=refusals)
        if not self.erased:
            return stored
        return Text("common.sentences", parts=[stored, Text("imports.left-out", n=self.erased)])


@allowed(*STAFF)
def import_decisions(
    desk: Desk,
    lines: list[Line],
    *,
    source: str = "",
    model: str | None = None,
    product: str | None = None,
    threshold: float | None = None,
    column: str | None = None,
    approved: str | None = None,
    refused: str | None = None,
    empty_is_model: bool = False,
    scores: str | None = None,
    dates: Order | None = None,
    labels: str | None = None,
    skip_bad_rows: bool = False,
) -> Imported:
    """`column` holds the lender's own decision, and `approved` and `refused` are its words for them.

    An empty cell there may mean that nothing is decided yet, so only `empty_is_model` makes it the model's decision.
    """
    groups = referred.read(desk, lines, model, product, labels, skip_bad_rows)
    new = list[Packed]()
    notes = list[str]()
    details = list[str]()
    undecided = set[int]()
    unstated = set[int]()
    taken_over = 0
    name = None
    for deployment, people in groups:
        if not (name := _column(people, column, _COLUMNS)):
            recorded_words.require_none_overlooked(people)
        scored = _column(people, scores, _score_headings(deployment))
        recorded = recorded_words.read(name, people, approved, refused) if name else [None] * len(people)
        checked = _check_scores(deployment, people, scored, stated=bool(scores)) if scored else ""
        columns = particulars.columns_of(people, deployment.dataset.about.left_out)
        read = particulars.read(people, columns, dates, desk.today)
        decided, faults = _decide(deployment, people, threshold_of(deployment, threshold), recorded, read)
        notes += refuse_or_list(faults, skip_bad_rows and bool(decided))
        if name:
            for place, is_pending in _without_decision(decided, people, name):
                if is_pending:
                    undecided.add(len(new) + place)
                elif empty_is_model:
                    decided[place] = _as_the_lenders(decided[place])
                    taken_over += 1
                else:
                    unstated.add(len(new) + place)
        new += decided
        notes += remarks(deployment, people, [name or "", scored or "", *chain(*columns.values())])
        if scored and not checked:
            notes.append(Text("imports.scores-unchecked", column=scored))
        stored = [Text(f"imports.kept.{part}", columns=names) for part, names in columns.items()]
        details += [checked, Text("common.sentences", parts=stored)]
    added = storing.add_all(desk, new, source, has_ids=people.has_ids, leaving_out=undecided, only_adding=unstated)
    made = added.plan.made
    notes += _on_undecided(desk, added.left_out)
    notes = list(dict.fromkeys(notes))
    if made and not people.has_ids:
        notes.append(Text("imports.numbered", first=made[0].application, last=made[-1].application))
    if not name and any(packed.recorded is None for packed in made):
        notes.append(Text("imports.no-decision-column"))
    if added.unknown:
        notes.append(Text("imports.empty-decisions", column=name, n=len(added.unknown), ids=added.unknown[:20]))
    if corrected := added.plan.corrected:
        notes.append(Text("imports.corrected", n=len(corrected), ids=corrected[:20]))
    with desk.database.reading() as connection:
        notes += sent_again.warnings(connection, added.plan)
    notes += _on_differences(desk, added, name, taken_over)
    if waiting := sum(packed.outcome == "referred" for packed in made):
        notes.append(Text("imports.waiting", n=waiting))
    details[:0] = _whereabouts(desk, added)
    erased = len(new) - len(added.left_out) - len(added.unknown) - len(made)
    return Imported(Pile(made), notes, erased, list(filter(None, dict.fromkeys(details))))


def _decide(
    deployment: Deployment,
    people: People,
    threshold: float,
    recorded: Sequence[bool | None],
    read: Iterable[particulars.Particulars | str],
) -> tuple[list[Packed], list[str]]:
    """The decisions, and the faults in the particulars of the other rows. Only a portion is ever unpacked."""
    packed = list[Packed]()
    faults = list[str]()
    unread = iter(read)
    for rows in portions(range(len(people))):
        kept = {}
        for row, about in zip(rows, unread, strict=False):
            if isinstance(about, str):
                faults.append(about)
            else:
                kept[row] = about
        if kept:
            applicants = list(map(people.applicant, kept))
            stated = [recorded[row] for row in kept]
            made = stored_decisions.decide(deployment, applicants, threshold, stated, list(kept.values()))
            packed += Packed.each(made)
    return packed, faults


def _without_decision(decided: list[Packed], people: People, column: str) -> Iterator[tuple[int, bool]]:
    """The place of each row that states no decision and that the model does not refer, and if it says “pending”."""
    cells = zip(people.ids, map(as_text, people.others[column]), strict=True)
    waiting = {application for application, cell in cells if recorded_words.is_undecided(cell)}
    for place, packed in enumerate(decided):
        if packed.recorded is None and packed.outcome != "referred":
            yield place, packed.application in waiting


def _as_the_lenders(packed: Packed) -> Packed:
    decided = packed.unpack()
    return Packed.of(decided.model_copy(update={"recorded": decided.approved}), packed.sample)


def _on_undecided(desk: Desk, applications: list[str]) -> Iterator[str]:
    with desk.database.reading() as connection:
        stored = merging.stored_among(connection, applications)
    if absent := [application for application in applications if application not in stored]:
        yield Text("imports.undecided", n=len(absent), ids=absent[:20])
    if decided := [application for application in applications if application in stored]:
        yield Text("imports.undecided-but-stored", n=len(decided), ids=decided[:20])


def _whereabouts(desk: Desk, added: storing.Added) -> Iterator[str]:
    """An earlier batch must never pass for this import, or removing it would seem to take the import back."""
    earlier = {packed.application for packed in added.plan.made} - added.new
    if added.batch:
        yield Text("imports.new-batch" if earlier else "imports.in-batch", batch=added.batch, n=len(added.new))
    if earlier:
        yield Text("imports.stored-before", n=len(earlier), batches=batches.batches_of(desk, list(earlier)))


def _on_differences(desk: Desk, added: storing.Added, column: str | None, taken_over: int) -> list[str]:
    """A note for each recorded decision that is not the model's, or one for all if the column seems reversed.

    Those `taken_over` from the model say nothing about that.
    """
    made = added.plan.made
    differing = [packed for packed in made if packed.differs]
    notes = _filed_too_early(desk, differing)
    compared = sum(packed.recorded is not None for packed in made) - taken_over
    if column and compared >= _FEWEST and len(differing) >= _REVERSED * compared:
        notes.append(Text("imports.reversed", column=column, differing=len(differing), compared=compared))
        if added.batch and all(packed.application in added.new for packed in differing):
            return [*notes, Text("imports.take-back", batch=added.batch)]
        return [*notes, Text("imports.take-back-each")]
    for decided in Pile(differing):
        outcome: Literal["approved", "refused"] = "approved" if decided.approved else "refused"
        score = phrases.score_of(decided.decision)
        if rules := [rule.name for rule in decided.decision.rules]:
            notes.append(Text("imports.recorded-against-rule", application=decided.application, rules=rules))
        else:
            notes.append(Text(f"imports.recorded-{outcome}", application=decided.application, score=score))
    return notes


def recorded_in(people: People) -> dict[str, bool]:
    """By application, what a table's own decision column says."""
    name = _column(people, None, _COLUMNS)
    if not name:
        return {}
    given = zip(people.ids, recorded_words.read(name, people), strict=True)
    return {application: approved for application, approved in given if approved is not None}


def _filed_too_early(desk: Desk, differing: list[Packed]) -> list[str]:
    with desk.database.reading() as connection:
        disputed = histories.standings(connection)
        return [
            Text("imports.filed-too-early", reference=case.reference, application=decided.application)
            for decided in Pile([packed for packed in differing if packed.application in disputed])
            for case in cases.owned_by(connection, stored_decisions.key_of(connection, decided.application))
            if case.snapshot.verdict.refused == decided.approved
        ]


def _score_headings(deployment: Deployment) -> tuple[str, ...]:
    """That of the past applications comes first, and then a scorecard's points."""
    usual = ("points", *_SCORES) if points_of(deployment.model) else (*_SCORES, "points")
    if known := name_key(deployment.dataset.about.scores):
        return (known, *usual)
    return usual


def _column(people: People, stated: str | None, usual: tuple[str, ...]) -> str | None:
    keys = [name_key(stated)] if stated else usual
    found = [name for key in keys for name in people.others if name_key(name) == key]
    if stated and not found:
        if people.schema.find(stated):
            raise InputError(Text("imports.column-is-field", column=stated))
        raise unknown("column", stated, people.others)
    return next(iter(found), None)


def _check_scores(deployment: Deployment, people: People, name: str, *, stated: bool) -> str:
    """Says what was found. Unless it was `stated`, a column of points or grades is passed over."""
    column = Column(name, people.others[name])
    plain, faults = plain_cells(column, decimal_mark([column]) or ".") if column.numbers else ({}, {})
    theirs = np.array([float(plain.get(cell) or "nan") for cell in column.cells])
    if np.isnan(theirs).all():
        if stated:
            raise InputError(Text("imports.scores-not-numbers", column=name))
        return ""
    scored = score_columns(deployment, people, 0.5)
    if "points" in scored:
        ours = np.array(scored["points"])
        if wrong := differing_points(ours, theirs):
            worst = (
                Text("scorecards.differs", id=people.ids[at], theirs=theirs[at], ours=ours[at]) for at in wrong[:5]
            )
            raise InputError(
                Text("scorecards.not-reproduced", column=name, differing=len(wrong), n=len(theirs)), *worst
            )
        if faults:
            raise InputError(*faults.values())
        return Text("scorecards.reproduced", column=name, n=int(np.sum(~np.isnan(theirs))))
    parity = compare(np.array(scored["probability_good"]), theirs)
    if parity.differing and not stated and not column.unit and (np.nanmin(theirs) < 0 or np.nanmax(theirs) > 1):
        return ""
    if differing := len(parity.differing):
        about = {"model": deployment.name, "column": name, "meaning": parity.meaning}
        raise InputError(
            Text("imports.scores-differ", differing=differing, n=parity.compared, **about),
            *parity.worst(lambda row: Text("imports.application", id=people.ids[row])),
            Text("imports.use-deciding-model"),
        )
    if faults:
        raise InputError(*faults.values())
    return Text("imports.scores-agree", column=name, meaning=parity.meaning, compared=parity.compared, n=len(people))
