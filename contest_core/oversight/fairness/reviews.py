"""Starting a review, answering its questions, and taking an answer back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.errors import ConflictError, InputError
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import Measures
from contest_core.fairness.loop import POOL_SHARE
from contest_core.oversight.fairness import referrals
from contest_core.oversight.fairness.course import Course
from contest_core.oversight.fairness.record import Answer, FairnessReview, ReviewRound
from contest_core.store.tables import reviews
from contest_core.wording import Text

_LARGEST_POOL = 500


@allowed(*STAFF)
def listing(desk: Desk) -> list[FairnessReview]:
    """Newest first."""
    with desk.database.reading() as connection:
        stored = connection.scalars(sa.select(reviews.c.data).order_by(reviews.c.number.desc()))
        return [FairnessReview.model_validate_json(data) for data in stored]


@allowed(*STAFF)
def start(desk: Desk, groups: grouping.Groups) -> FairnessReview:
    """The active model remembers all its rows, so the loop begins with its recipe refitted without a pool of them."""
    deployment = desk.workspace.deployment()
    if why := deployment.fitting.why_not_refitted:
        raise InputError(why)
    count = len(deployment.space.rows)
    rng = np.random.default_rng(int(deployment.model.fingerprint, 16))
    review = FairnessReview(
        number=0,
        started=desk.today,
        model_name=deployment.name,
        fingerprint=deployment.model.fingerprint,
        groups=grouping.checked(groups, deployment.space),
        pool=tuple(rng.permutation(count)[: min(_LARGEST_POOL, round(POOL_SHARE * count))].tolist()),
        start=Measures(accuracy=0, gaps={}),
    )
    measures = Course(deployment, review, {}).measures
    with desk.database.writing() as connection:
        number = (connection.scalar(sa.select(sa.func.max(reviews.c.number))) or 0) + 1
        review = review.model_copy(update={"number": number, "start": measures})
        connection.execute(sa.insert(reviews), {"number": number, "data": review.model_dump_json()})
        desk.log(connection, "fairness review started", _subject(review), deployment.name)
    return review


@allowed(*STAFF)
def resume(desk: Desk, number: int) -> Course:
    with desk.database.reading() as connection:
        review = _load(connection, number)
    deployment = desk.workspace.decider(review.model_name, review.fingerprint)
    answered = [round_.reference for round_ in review.rounds if round_.reference]
    return Course(deployment, review, referrals.records_for(desk, deployment, answered))


@allowed(*STAFF)
def answer(desk: Desk, shown: Course, given: Answer, deciding: Sequence[str] = ()) -> Course:
    """Answer the question of `shown`, refit, and measure."""
    review = shown.review
    asked = shown.question
    if asked is None:
        raise InputError(Text("fairness.pool-answered"))
    names = tuple(shown.deployment.schema[name].name for name in deciding) if given == "other_fields" else ()
    fields = set(shown.deployment.fields)
    if given == "other_fields" and not 0 < len(fields.intersection(names)) < len(fields):
        raise InputError(Text("fairness.mark-some-fields"))
    round_ = ReviewRound(
        row=asked.row,
        reference=asked.reference,
        approved=asked.decision.approved,
        repaid=asked.repaid,
        deprived=asked.deprived,
        looked_biased=bool(asked.biased_by),
        answer=given,
        deciding=names,
        by=desk.actor.name,
        after=review.course[-1],
    )
    measures = replace(shown, review=review.with_rounds(*review.rounds, round_)).measures
    changed = review.with_rounds(*review.rounds, round_.model_copy(update={"after": measures}))
    return replace(shown, review=save(desk, changed, "fairness round answered", given))


@allowed(*STAFF)
def undo(desk: Desk, review: FairnessReview) -> FairnessReview:
    if not review.rounds:
        raise InputError(Text("fairness.nothing-to-undo"))
    return save(desk, review.with_rounds(*review.rounds[:-1]), "fairness round undone")


@allowed(*STAFF)
def save(desk: Desk, review: FairnessReview, action: str, detail: str = "") -> FairnessReview:
    with desk.database.writing() as connection:
        _require_latest(connection, review)
        desk.log(connection, action, _subject(review), detail)
        return _write(connection, review)


@allowed(*STAFF)
def require_latest(desk: Desk, review: FairnessReview) -> None:
    with desk.database.reading() as connection:
        _require_latest(connection, review)


@allowed(*STAFF)
def note_candidate(desk: Desk, taught_by: FairnessReview, name: str) -> None:
    """It is the review's candidate only if the rounds are still those that it learned from."""
    with desk.database.writing() as connection:
        latest = _load(connection, taught_by.number)
        if latest.rounds == taught_by.rounds:
            _write(connection, latest.model_copy(update={"candidate": name}))
        desk.log(connection, "candidate saved", _subject(latest), name)


def _require_latest(connection: sa.Connection, review: FairnessReview) -> None:
    if _load(connection, review.number).version != review.version:
        raise ConflictError(Text("fairness.changed-meanwhile"))


def _write(connection: sa.Connection, review: FairnessReview) -> FairnessReview:
    saved = review.model_copy(update={"version": review.version + 1})
    connection.execute(sa.update(reviews).where(reviews.c.number == review.number).values(data=saved.model_dump_json()))
    return saved


def _load(connection: sa.Connection, number: int) -> FairnessReview:
    if not (data := connection.scalar(sa.select(reviews.c.data).where(reviews.c.number == number))):
        raise InputError(Text("fairness.unknown-review", number=number))
    return FairnessReview.model_validate_json(data)


def _subject(review: FairnessReview) -> str:
    return f"(fairness review {review.number})"
