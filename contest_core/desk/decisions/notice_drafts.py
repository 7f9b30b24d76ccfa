"""Compose a refusal's notice from today's settings and wording, or say why there can be none."""

from datetime import date

from contest_core.cases import notice_wording
from contest_core.cases.notice import BureauReport, Notice
from contest_core.desk.decisions import principal_reasons
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import ConflictError
from contest_core.judging.verdict.guidance import law_of
from contest_core.models import Decider
from contest_core.wording import Text, languages
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.settings import Settings

_US_DAYS_TO_NOTIFY = 30


def gaps(settings: Settings) -> dict[str, str]:
    """The settings without which no notice is issued, each with the title of its box."""
    needed = {
        "lender.name": (settings.lender.name, Text("settings.lender-name")),
        "lender.address": (settings.lender.address, Text("settings.lender-address")),
        "lender.authority": (settings.lender.authority, Text("settings.authority")),
        "deadlines.country": (settings.deadlines.country, Text("settings.country")),
        "public_url": (settings.public_url, Text("settings.public-url")),
    }
    return {name: title for name, (value, title) in needed.items() if not value.strip()}


def require_details(settings: Settings) -> None:
    if missing := gaps(settings):
        raise ConflictError(Text("notice.gaps", names=list(missing)))


def draft(workspace: WorkspaceFolder, decided: Decided, today: date, stored_on: date | None) -> Notice:
    """In the present language, and without an access code. A decision without a date has the day of its storing."""
    settings = workspace.settings
    about = decided.particulars
    country = settings.deadlines.country
    decider = decided.decision.decider(decided.recorded)
    report = about.bureau or BureauReport()
    if decider is Decider.PERSON and not about.reasons:
        raise ConflictError(Text("notice.staff.needs-persons-reasons", id=decided.application))
    if report and not settings.lender.bureau.strip():
        raise ConflictError(Text("notice.staff.needs-bureau", id=decided.application))
    if law_of(country) == "us" and report.score is not None and not _is_whole(report):
        raise ConflictError(Text("notice.staff.needs-report", id=decided.application))
    reasons = principal_reasons.of(workspace, decided)
    if not reasons:
        raise ConflictError(Text("notice.reasons-unknown", id=decided.application))
    if not settings.disclosure.score:
        reasons = [reason.model_copy(update={"effect": None}) for reason in reasons]
    deployment = workspace.deployment(decided.model_name)
    used = [deployment.schema[name].label for name in deployment.fields]
    return Notice(
        id=decided.application,
        language=languages.current(),
        dated=about.dated or stored_on or today,
        issued=today,
        is_day_known=bool(about.dated),
        name=about.name,
        address=about.address,
        product=about.product,
        amount=about.amount,
        lender=settings.lender,
        country=country,
        reasons=reasons,
        automation=notice_wording.automation(
            decided.decision, decider, settings.disclosure, has_own_reasons=bool(about.reasons)
        ),
        bureau=about.bureau,
        credit_report=notice_wording.credit_report(settings.lender, country, report, used),
        rights=notice_wording.rights(settings.lender, country, today),
    )


def cautions(notices: list[Notice]) -> list[str]:
    """What the lender should know before these go out."""
    found: list[str] = []
    if ids := [notice.id for notice in notices if not notice.access_code]:
        found.append(Text("notice.gaps-code", ids=_some(ids)))
    if ids := [notice.id for notice in notices if not notice.address]:
        found.append(Text("notice.staff.no-address", count=len(ids), ids=_some(ids)))
    if ids := [notice.id for notice in notices if _lacks_report(notice)]:
        found.append(Text("notice.staff.no-report", count=len(ids), ids=_some(ids)))
    if ids := [notice.id for notice in notices if _is_late(notice)]:
        found.append(Text("notice.staff.late", days=_US_DAYS_TO_NOTIFY, count=len(ids), ids=_some(ids)))
    return found


def _is_whole(report: BureauReport) -> bool:
    """All that a US notice must say where a score was used."""
    return report.score is not None and bool(report.range and report.date and report.factors)


def _lacks_report(notice: Notice) -> bool:
    if not notice.lender.bureau:
        return False
    report = notice.bureau or BureauReport()
    if law_of(notice.country) == "us":
        return not _is_whole(report)
    return law_of(notice.country) == "eu" and report.score is None and not report.result


def _is_late(notice: Notice) -> bool:
    is_first = not (notice.made_anew or notice.copied)
    return is_first and law_of(notice.country) == "us" and (notice.issued - notice.dated).days > _US_DAYS_TO_NOTIFY


def _some(ids: list[str]) -> list[str]:
    return ids if len(ids) <= 20 else [*ids[:20], "…"]
