"""A lender that may issue notices, in each jurisdiction, and short ways to a refusal and its paper."""

import io
from datetime import date

from pypdf import PdfReader

from contest_core.cases.notice import BureauReport
from contest_core.desk.decisions import notices, stored_decisions
from contest_core.desk.decisions.particulars import Particulars
from contest_core.desk.upkeep import admin

LENDERS = {
    "DE": {
        "name": "Test Bank AG",
        "address": "Teststraße 1\n10115 Berlin",
        "authority": "Test Datenschutzamt, Amtsweg 2, Berlin",
        "bureau": "Test Auskunftei, Postfach 3, Wiesbaden",
    },
    "GB": {
        "name": "Test Bank plc",
        "address": "1 Test Street\nLeeds LS1 1AA",
        "authority": "The Financial Conduct Authority",
        "bureau": "Test Reference Agency, PO Box 3, Nottingham",
    },
    "US": {
        "name": "Test Bank, N.A.",
        "address": "1 Test Avenue\nColumbus, OH 43215",
        "authority": "the Test Federal Agency, 2 Agency Street, Washington, DC 20000",
        "bureau": "Test Reporting Agency, P.O. Box 3, Allen, TX 75013, 1-800-555-0100",
    },
}
REPORT = BureauReport(
    score=612,
    range=(300, 850),
    date=date(2026, 3, 2),
    factors=("Late payments", "High balances", "Short history", "Few accounts", "A fifth factor", "Many inquiries"),
    result="Two accounts are in arrears",
)
ABOUT = {"name": "Test Applicant", "address": "7 Sample Road\n12345 Sampleton", "amount": 3990, "bureau": REPORT}


def give_details(office, country="DE", **lender):
    details = {"lender": LENDERS[country] | lender, "deadlines": {"country": country}}
    admin.configure(office.operator, details | {"public_url": "https://loans.example.org"})


def refuse(office, row=735, recorded=None, **about):
    """Stores a decision about this row, whose number is its id."""
    deployment = office.workspace.deployment()
    applicants = [deployment.dataset.applicant(row)]
    made = stored_decisions.decide(deployment, applicants, 0.5, [recorded], [Particulars(**about)])
    stored_decisions.store(office.operator, made)


def issued(office, application="735", language=None):
    printable = notices.prepare(office.first, application, language)
    notices.issue(office.first, [printable])
    return printable


def paper_of(printable):
    return notices.as_pdf([printable])


def pages_of(content):
    return PdfReader(io.BytesIO(content)).pages
