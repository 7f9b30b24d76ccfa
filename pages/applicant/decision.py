from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import choosing, record, steps

journey = session.journey()
inquiry = journey.inquiry
steps.heading("decision")
if not journey.given:
    choosing.choices(journey)

if inquiry:
    record.outcome(inquiry)
    case_facts.particulars(journey.given.particulars if journey.given else ())
    with blocks.on_its_own("reasons"):
        record.main_reasons(inquiry)
    record.record(inquiry)
    steps.onward()
