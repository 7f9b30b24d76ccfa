"""The model that a review leads to, beside the active one. Saving it activates nothing."""

from dataclasses import dataclass

import numpy as np

from contest_core.desk.acting import STAFF, Desk, allowed
from contest_core.desk.models import keeping
from contest_core.desk.models.forgetting import forget_erased
from contest_core.errors import InputError
from contest_core.fairness.groups import comparisons
from contest_core.intervals import Share
from contest_core.models.training import Progress
from contest_core.oversight.fairness import reviews
from contest_core.oversight.fairness.course import Course
from contest_core.oversight.fairness.overview import Comparison, compare
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema import Array, Flags
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment, pack_training


@dataclass(frozen=True, eq=False)
class Side:
    scores: Array
    approved: Flags
    right: Share
    comparisons: dict[str, Comparison]


@dataclass(frozen=True, eq=False)
class Contrast:
    """Both models on the test rows."""

    course: Course
    against: Deployment
    before: Side
    after: Side

    def changes(self, key: str, deprived: bool) -> tuple[int, int, int]:
        """On one side of a comparison: how many there are, how many gain a loan, and how many lose one."""
        test = self.against.test
        sides = comparisons(self.course.review.groups, test.schema, test.rows)[key]
        members = sides.deprived if deprived else sides.favoured
        old = self.before.approved[members]
        new = self.after.approved[members]
        return len(old), int((new & ~old).sum()), int((old & ~new).sum())

    @property
    def changed(self) -> list[tuple[str, float, float, bool, bool]]:
        """Each person whose decision changes: their id, both scores, whether now approved, and whether they repaid."""
        data = self.against.dataset
        before = self.before
        after = self.after
        at = np.flatnonzero(before.approved != after.approved)
        rows = data.split[1][at]
        columns = before.scores[at], after.scores[at], after.approved[at], data.repaid[rows]
        return list(zip(map(data.id_of, rows.tolist()), *(column.tolist() for column in columns), strict=True))

    def as_csv(self) -> bytes:
        return csv_bytes(
            [("id", "active_probability_good", "candidate_probability_good", "now_approved", "repaid"), *self.changed]
        )


@allowed(*STAFF)
def contrast(desk: Desk, course: Course) -> Contrast:
    """Against the active model; or, if that is for other data by now, against the one that was reviewed."""
    reviewed = course.deployment
    active = desk.workspace.deployment()
    against = active if active.dataset.about.structure == reviewed.dataset.about.structure else reviewed
    test = against.test

    def side(scores: Array, deployment: Deployment) -> Side:
        approved = deployment.others.deciding().approves(test.rows, scores)
        right = Share(int((approved == test.repaid).sum()), len(approved))
        return Side(scores, approved, right, compare(course.review.groups, test, approved))

    new = course.fitted(course.learned(whole_pool=True))
    before = side(against.others.test_scores, against)
    return Contrast(course, against, before, side(new.score(test.rows), reviewed))


@allowed(*STAFF)
def keep(desk: Desk, course: Course, progress: Progress | None = None) -> str:
    """Store the candidate as a version, with rivals that learn from the same changed rows.

    The review may go on while they train. The version is kept, and is then no longer the review's candidate.
    """
    desk.require_private()
    review = course.review
    old = course.deployment
    (space, origins) = course.traced(whole_pool=True)
    if not review.answered:
        raise InputError(Text("fairness.answer-first"))
    reviews.require_latest(desk, review)
    files = old.fitting.packed(course.fitted(space)) | {"training": pack_training(space.rows, space.repaid, origins)}
    summary = Text("fairness.candidate-summary", model=old.name, round=len(review.answered), review=review.number)
    name = keeping.store(
        desk, None, old.spec.model_copy(update={"summary": summary}), old.dataset, lambda _: files, progress
    )
    with desk.database.writing() as connection:  # somebody may have been erased while the rivals trained
        forget_erased(desk.workspace, connection)
    reviews.note_candidate(desk, review, name)
    return name
