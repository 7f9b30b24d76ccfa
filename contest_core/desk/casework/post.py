"""Letters to post: whatever an applicant must be told, and has not been by mail."""

import sqlalchemy as sa

from contest_core.cases.privacy import for_applicant
from contest_core.desk.acting import CASE_READERS, STAFF, Desk, allowed
from contest_core.desk.casework import downloads, records
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import ConflictError
from contest_core.reports import news_paper
from contest_core.store import news
from contest_core.store.news import News
from contest_core.wording import Text, languages

POSTED = "letter posted"


@allowed(*STAFF)
def waiting(desk: Desk, reference: str = "", most: int = 1000) -> list[News]:
    """Oldest first, of one case or of all."""
    has_server = bool(desk.workspace.settings.mail.host)
    with desk.database.reading() as connection:
        return news.to_post(connection, desk.clock(), has_server=has_server, reference=reference, most=most)


@allowed(*CASE_READERS)
def count(desk: Desk) -> int:
    with desk.database.reading() as connection:
        return news.count_to_post(connection, desk.clock(), has_server=bool(desk.workspace.settings.mail.host))


@allowed(*STAFF)
def letter(desk: Desk, owed: News) -> bytes:
    """In the applicant's language. For a decision it is the reply, as it was issued."""
    if owed.event == "decided":
        return downloads.letter(desk, owed.reference, owed.round)
    with desk.database.writing() as connection:
        case, owner = records.load(desk, connection, owed.reference)
        address = stored_decisions.address_of(connection, owner)
        desk.log(connection, "downloaded", case.reference, "letter to post")
    settings = desk.workspace.settings
    with languages.using(case.language, country=case.deadlines.country), settings.disclosure.wording():
        case = for_applicant(case)
        messages = case.messages[owed.messages_before : owed.messages_after]
        step = news_paper.Step(owed.event, case.rounds[owed.round], owed.round > 0, messages)
        return news_paper.letter(case, step, settings.lender, settings.public_url, desk.today, address)


@allowed(*STAFF)
def mark_posted(desk: Desk, owed: News) -> None:
    with desk.database.writing() as connection:
        _require_owed(connection, owed)
        news.mark_posted(connection, owed.number)
        desk.log(connection, POSTED, owed.reference, owed.event)


def _require_owed(connection: sa.Connection, owed: News) -> None:
    if owed not in news.owed(connection, owed.reference):
        raise ConflictError(Text("review.post.told-already"))
