"""What a sender must know when a decision that is stored already comes again, by file or over HTTP."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from contest_core.desk.decisions import stored_decisions
from contest_core.desk.decisions.merging import Plan
from contest_core.store import notices
from contest_core.store.turns import portions
from contest_core.wording import Text

_NAMED = 20


def warnings(connection: sa.Connection, plan: Plan) -> Iterator[str]:
    if unheeded := plan.unheeded:
        yield Text("imports.reasons-not-taken", n=len(unheeded), ids=unheeded[:_NAMED])
    if outdated := _with_a_notice(connection, plan.amended):
        yield Text("imports.corrected-after-notice", n=len(outdated), ids=outdated[:_NAMED])
    new = {packed.application for packed in plan.new}
    approved = [packed.application for packed in plan.made if packed.recorded and packed.differs]
    if told := _with_a_notice(connection, [application for application in approved if application not in new]):
        yield Text("imports.approved-after-notice", n=len(told), ids=told[:_NAMED])


def _with_a_notice(connection: sa.Connection, applications: Sequence[str]) -> list[str]:
    found = list[str]()
    for names in portions(applications):
        rows = stored_decisions.rows_of(connection, names)
        given = notices.given(connection, [row.key for row in rows])
        found += (row.application for row in rows if row.key in given)
    return found
