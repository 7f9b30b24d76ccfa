from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import choosing, record, steps

journey = session.journey()
account = session.account()
steps.heading("decision")
if not journey.given:
    choosing.choices(journey)

if account:
    record.outcome(account)
    case_facts.particulars(journey.given.particulars if journey.given else ())
    with blocks.on_its_own("reasons"):
        record.main_reasons(account)
    record.record(account.inquiry)
    steps.onward()
