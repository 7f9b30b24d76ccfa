"""Refusal notices: each is kept as it was issued, and printed again from that.

What is kept holds no access code, so that the database and its backups alone give none away.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple

import sqlalchemy as sa

from contest_core.cases.notice import Notice
from contest_core.desk.acting import READERS, STAFF, Desk, allowed
from contest_core.desk.decisions import intake, notice_drafts, stored_decisions
from contest_core.desk.decisions.access_codes import Code
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import ConflictError
from contest_core.reports import notice_paper
from contest_core.reports.pdf import Sheets
from contest_core.schema import Frozen
from contest_core.store import histories, tables
from contest_core.store import notices as kept_notices
from contest_core.wording import Text, languages

#: The notices in one file. Printed on both sides, they fit a tray.
PER_RUN = 200


class KeptNotice(Frozen):
    format: Literal[1] = 1
    notice: Notice
    sheets: Sheets
    #: Where its code is entered.
    site: str
    #: Of the code that was in force. It also makes the log's digest useless for guessing the content.
    code_hash: str | None


class Printable(NamedTuple):
    key: str
    kept: KeptNotice
    #: With its access code, where this reader may see that.
    notice: Notice


class Run(NamedTuple):
    """The notices that are printed together."""

    made: list[Printable]
    #: Why any was left out, and what to know before they go out.
    remarks: list[str]
    #: How many applications it has dealt with.
    size: int

    def pdf(self) -> bytes:
        return as_pdf(self.made) if self.made else b""


class _Basis(NamedTuple):
    """A notice before its access code is known."""

    key: str
    notice: Notice
    #: None for a notice that was not issued yet.
    kept: KeptNotice | None


def as_pdf(made: Sequence[Printable]) -> bytes:
    return notice_paper.printed([(printable.notice, printable.kept.sheets) for printable in made])


def with_pdfs(runs: Iterable[Run]) -> Iterator[tuple[Run, bytes]]:
    """One run is drawn while the next is composed."""
    with ThreadPoolExecutor(1) as pool:
        drawing = ((run, pool.submit(Run.pdf, run)) for run in runs)
        earlier = next(drawing, None)
        while earlier:
            following = next(drawing, None)
            run, content = earlier
            yield run, content.result()
            earlier = following


@allowed(*READERS, "key-decisions", "key-read")
def prepare(desk: Desk, application: str, language: str | None = None) -> Printable:
    """The notice as it was issued, or else as it would be. If this reader may, it gets a code that is valid."""
    (basis,) = _bases(desk, [application], language)
    if isinstance(basis, ConflictError):
        raise basis
    return _with_codes(desk, [basis])[0]


@allowed(*STAFF)
def runs(desk: Desk, applications: Sequence[str], language: str | None = None) -> Iterator[Run]:
    """Each is made only when it is asked for, so that memory does not grow with their number."""
    distinct = list(dict.fromkeys(application.strip() for application in applications))
    for start in range(0, len(distinct), PER_RUN):
        bases = _bases(desk, distinct[start : start + PER_RUN], language)
        made = _with_codes(desk, [basis for basis in bases if isinstance(basis, _Basis)])
        faults = [fault for basis in bases if isinstance(basis, ConflictError) for fault in basis.problems]
        yield Run(made, faults + notice_drafts.cautions([printable.notice for printable in made]), len(bases))


@allowed(*STAFF, "key-decisions")
def issue(desk: Desk, made: Sequence[Printable], deliver: Callable[[], object] = lambda: None) -> None:
    """Keep these notices, and count them as given. Neither happens unless `deliver`, which must be quick, succeeds."""
    stored = tables.in_force.c
    texts = {printable.key: printable.kept.model_dump_json() for printable in made}
    with desk.database.writing() as connection:
        query = sa.select(stored.key, stored.code_hash).where(stored.key.in_(texts))
        in_force = {row.key: row.code_hash for row in connection.execute(query)}
        for key, kept, notice in made:
            if (key, kept.code_hash) not in in_force.items():  # erased, or given another code
                raise ConflictError(Text("desk.changed-meanwhile", application=notice.id))
        for key, digest in kept_notices.add(connection, texts).items():
            desk.log(connection, kept_notices.ISSUED, key, digest)
        deliver()


@allowed(*STAFF)
def waiting(desk: Desk, *, again: bool = False) -> list[str]:
    """The refusals that have had no notice; or, `again`, all of them."""
    stored = tables.in_force.c
    log = tables.log.c
    had_one = sa.exists().where(log.subject == stored.key, log.action == kept_notices.ISSUED)
    with desk.database.reading() as connection:
        served = set() if again else set(connection.scalars(sa.select(stored.application).where(had_one)))
    return [application for application in stored_decisions.still_refused(desk) if application not in served]


@allowed(*READERS, "key-decisions", "key-read")
def is_issued(desk: Desk, application: str) -> bool:
    with desk.database.reading() as connection:
        return bool(kept_notices.given(connection, [stored_decisions.row_of(connection, application).key]))


@allowed("applicant")
def own(desk: Desk) -> list[bytes]:
    """Each notice that this applicant was given, as a PDF without the access code."""
    with desk.database.reading() as connection:
        texts = kept_notices.of(connection, [desk.actor.id])[desk.actor.id]
    return [as_pdf([_without_code(desk.actor.id, KeptNotice.model_validate_json(text))]) for text in texts]


def _worded_for(notice: Notice) -> AbstractContextManager[None]:
    return languages.using(notice.language, country=notice.country)


def _bases(desk: Desk, applications: Sequence[str], language: str | None) -> list[_Basis | ConflictError]:
    """For each application its notice, or why it gets none. Missing details of the lender's stop them all."""
    with desk.database.reading() as connection:
        rows = stored_decisions.rows_of(connection, applications)
        keys = [row.key for row in rows]
        texts = kept_notices.of(connection, keys)
        given = kept_notices.given(connection, keys)
        overturned = histories.overturned_among(connection, keys)
    settings = desk.workspace.settings
    bases: list[_Basis | ConflictError] = []
    for row in rows:
        decided = Decided.model_validate_json(row.data)
        if kept := _latest(texts[row.key], language):
            bases.append(_Basis(row.key, kept.notice, kept))
        elif decided.outcome != "refused":
            bases.append(ConflictError(Text("notice.not-refused", id=decided.application)))
        elif row.key in overturned and row.key not in given:
            bases.append(ConflictError(Text("notice.staff.overturned", id=decided.application)))
        else:
            notice_drafts.require_details(settings)
            wanted = language or decided.particulars.language or settings.language
            try:
                with languages.using(wanted, country=settings.deadlines.country):
                    notice = notice_drafts.draft(desk.workspace, decided, desk.today, row.stored_on)
            except ConflictError as error:
                bases.append(error)
                continue
            if row.key in given:
                notice = notice.model_copy(update={"made_anew": desk.today})
            bases.append(_Basis(row.key, notice, None))
    return bases


def _latest(texts: list[str], language: str | None) -> KeptNotice | None:
    """In this language, or else in that of the first."""
    editions = list(map(KeptNotice.model_validate_json, texts))
    for edition in reversed(editions):
        if edition.notice.language == (language or editions[0].notice.language):
            return edition
    return None


def _with_codes(desk: Desk, bases: list[_Basis]) -> list[Printable]:
    with desk.database.writing() as connection:
        codes = intake.valid_codes(desk, connection, {basis.key: basis.notice.id for basis in bases})
        desk.log_each(connection, "notice read", [basis.key for basis in bases])
    return [_printable(desk, basis, *codes[basis.key]) for basis in bases]


def _printable(desk: Desk, basis: _Basis, code_hash: str | None, code: Code | None) -> Printable:
    if basis.kept and not intake.may_see_codes(desk):
        return _without_code(basis.key, basis.kept)
    with _worded_for(basis.notice):
        kept = _for_code(desk, basis, code_hash, code)
        if not code:
            return Printable(basis.key, kept, kept.notice)
        access = {"access_code": code.code, "access_url": intake.link(kept.site, code)}
    return Printable(basis.key, kept, kept.notice.model_copy(update=access))


def _for_code(desk: Desk, basis: _Basis, code_hash: str | None, code: Code | None) -> KeptNotice:
    """The kept notice while all that it says about its code holds, and else a dated copy or a first notice."""
    kept = basis.kept
    site = desk.workspace.address
    notice = basis.notice.model_copy(update={"access_expires": code.expires if code else None})
    if not kept:
        return KeptNotice(notice=notice, sheets=notice_paper.laid_out(notice, site), site=site, code_hash=code_hash)
    printed_expiry = kept.notice.access_expires
    has_expired = printed_expiry is not None and printed_expiry < desk.today
    is_same_code = kept.code_hash == code_hash and bool(code) == bool(printed_expiry)
    if is_same_code and not has_expired:
        return kept
    if not desk.workspace.settings.public_url:
        site = kept.site
    notice = notice.model_copy(update={"copied": desk.today})
    sheets = notice_paper.with_other_access(kept.sheets, notice, site)
    return KeptNotice(notice=notice, sheets=sheets, site=site, code_hash=code_hash)


def _without_code(key: str, kept: KeptNotice) -> Printable:
    notice = kept.notice.model_copy(update={"access_expires": None})
    with _worded_for(notice):
        sheets = notice_paper.with_other_access(kept.sheets, notice, kept.site)
    return Printable(key, kept.model_copy(update={"sheets": sheets}), notice)
