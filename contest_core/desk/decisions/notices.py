"""Refusal notices: the reasons that were really scored, the role of automation, rights, and the way to dispute."""

from collections.abc import Sequence

import sqlalchemy as sa

from contest_core.cases.notice import Notice, PrincipalReason, Right
from contest_core.cases.snapshot import Lender
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions import intake, stored_decisions
from contest_core.desk.decisions.journeys import inquiry_about
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import ConflictError
from contest_core.inquiry.account import Account
from contest_core.judging.verdict import guidance, phrases
from contest_core.models import Decider
from contest_core.store import tables
from contest_core.wording import Text, languages, worded
from contest_core.workspace.folder import WorkspaceFolder

ISSUED = "notice issued"


def reasons(workspace: WorkspaceFolder, decided: Decided) -> list[PrincipalReason]:
    """The rules that fired, the lender's own reasons, and the entries that did most for the outcome."""
    account = Account(inquiry_about(workspace, decided))
    own = [PrincipalReason(text=text) for text in decided.particulars.reasons]
    if account.decider is Decider.LENDER:
        return own
    found = [*(PrincipalReason(text=worded(rule.reason), rule=rule.name) for rule in account.decision.rules), *own]
    for reason in account.reasons:
        field = account.inquiry.schema[reason.field]
        text = Text("notice.reason", label=field.label, value=field.show(reason.value))
        found.append(PrincipalReason(text=text, field=field.name, value=reason.value, effect=reason.effect))
    return found


@allowed(*READERS, "key-decisions", "key-read")
def notice(desk: Desk, application: str, language: str | None = None) -> Notice:
    """Gives the refusal its first access code, if it has none and this reader may."""
    decided = intake.find(desk, application).decided
    settings = desk.workspace.settings
    with languages.using(language or decided.particulars.language or settings.language):
        return _notice(desk, decided)


def _notice(desk: Desk, decided: Decided) -> Notice:
    settings = desk.workspace.settings
    application = decided.application
    if decided.outcome != "refused":
        raise ConflictError(Text("notice.not-refused", id=decided.application))
    if not (why := reasons(desk.workspace, decided)):
        raise ConflictError(Text("notice.reasons-unknown", id=decided.application))
    with desk.database.writing() as connection:
        row = stored_decisions.row_of(connection, application)
        code = intake.code_of(desk, connection, row, issue=True)
        desk.log(connection, "notice read", row.key)
    return Notice(
        id=decided.application,
        language=languages.current(),
        dated=decided.particulars.dated or desk.today,
        name=decided.particulars.name,
        product=decided.particulars.product,
        lender=settings.lender,
        reasons=why,
        automation=_automation(decided),
        rights=[Right(title=title, text=text) for title, text in _rights(settings.lender, settings.deadlines.country)],
        access_code=code and code.code,
        access_url=code and intake.link(desk, code),
        access_expires=code and code.expires,
    )


@allowed(*STAFF, "key-decisions")
def mark_issued(desk: Desk, applications: Sequence[str]) -> None:
    """Once their notices are safe in a file or a response."""
    with desk.database.writing() as connection:
        for application in applications:
            desk.log(connection, ISSUED, stored_decisions.key_of(connection, application))


@allowed(*STAFF)
def waiting(desk: Desk, *, again: bool = False) -> list[str]:
    """The refusals that have had no notice; or, `again`, all of them."""
    stored = tables.decisions.c
    log = tables.log.c
    query = sa.select(stored.application).where(sa.exists().where(log.subject == stored.key, log.action == ISSUED))
    with desk.database.reading() as connection:
        served = set() if again else set(connection.scalars(query))
    return [application for application in stored_decisions.still_refused(desk) if application not in served]


@allowed(*STAFF)
def run(
    desk: Desk, applications: Sequence[str], most: int | None = None, language: str | None = None
) -> tuple[list[Notice], list[str]]:
    """The notices of one print run, and why any was left out."""
    made = list[Notice]()
    faults = list[str]()
    for application in dict.fromkeys(applications):
        if len(made) == most:
            break
        try:
            made.append(notice(desk, application, language))
        except ConflictError as error:
            faults += error.problems
    if bare := [made_one.id for made_one in made if not made_one.access_code]:
        faults.append(Text("notice.gaps-code", ids=bare[:20]))
    return made, faults


def _automation(decided: Decided) -> str:
    decision = decided.decision
    if decision.contradicts(decided.approved):
        how = Text("notice.decided.not-followed")
    elif decision.referred:
        how = Text("notice.decided.person")
    elif decided.particulars.reasons:  # a person may have given them
        how = Text("notice.decided.agrees")
    else:
        how = Text("notice.decided.alone")
    scored = Text("notice.by-card" if decision.scale else "notice.by-model")
    return phrases.sentences(scored, phrases.by_model(decision), how)


def _rights(lender: Lender, country: str) -> list[tuple[str, str]]:
    law = guidance.law_of(country)
    rights: list[tuple[str, str]] = [*guidance.rights(country, settled_only=True)]
    if lender.bureau:
        used = Text(
            "notice.bureau.us" if law == "us" else "notice.bureau.other", bureau=" ".join(lender.bureau.split())
        )
        rights.append((Text("notice.title.bureau"), used))
    if law == "us":
        rights.append((Text("notice.title.equal-credit"), Text("notice.equal-credit")))
    if lender.authority:
        rights.append((Text("notice.title.authority"), lender.authority))
    return rights


def gaps(workspace: WorkspaceFolder) -> list[str]:
    """What the lender should set before notices go out."""
    settings = workspace.settings
    needed = {"public_url": settings.public_url, "lender.name": settings.lender.name}
    needed |= {"lender.address": settings.lender.address, "lender.authority": settings.lender.authority}
    missing = [name for name, value in needed.items() if not value]
    if not missing:
        return []
    return [Text("notice.gaps", names=missing)]
