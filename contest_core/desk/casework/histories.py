"""What has happened to a decision, as this actor may see it."""

from collections.abc import Mapping

from contest_core.cases.history import History, Standing
from contest_core.desk.acting import CASE_READERS, READERS, Desk, allowed
from contest_core.desk.casework import records
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.store import histories
from contest_core.store.histories import Matter


def matter_of(inquiry: Inquiry) -> Matter:
    applicant = inquiry.applicant
    decision = inquiry.decision
    return Matter(applicant.id, dict(applicant.values), decision.model, decision.threshold)


@allowed("applicant")
def of_inquiry(desk: Desk, inquiry: Inquiry) -> History:
    """The inquiry must be about the record as it was decided, without a what-if."""
    with desk.database.reading() as connection:
        return _shown(desk, histories.of_matter(connection, desk.actor.id, matter_of(inquiry)))


@allowed("applicant", *CASE_READERS)
def of_case(desk: Desk, reference: str) -> History:
    """This case, and every other about the same decision."""
    with desk.database.reading() as connection:
        case, owner = records.load(desk, connection, reference)
        return _shown(desk, histories.of_case(connection, owner, case))


@allowed(*READERS)
def standings(desk: Desk) -> Mapping[str, Standing]:
    """By application, for the stored decisions that have a case. Any other is undisputed."""
    with desk.database.reading() as connection:
        return histories.standings(connection)


@allowed(*READERS)
def standings_of_test_rows(desk: Desk, model: str, threshold: float) -> Mapping[str, Standing]:
    """The same for the demo cases that an audit of the test rows opened. `model` is as in `Decision.model`."""
    with desk.database.reading() as connection:
        return histories.standings_of_test_rows(connection, model, threshold)


def _shown(desk: Desk, history: History) -> History:
    return History(tuple(records.shown(desk, case) for case in history.cases))
