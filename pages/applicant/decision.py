from contest_core.ui import blocks, case_facts, session
from contest_core.ui.applicant import choosing, record, steps

journey = session.journey()
inquiry = journey.inquiry
steps.heading("decision")
if not journey.is_bound:
    choosing.choices(journey)

if inquiry:
    if journey.personal.example:
        blocks.aside(
            blocks.chip("Demo case"), f" {journey.personal.example}. Follow the steps, or go straight to the verdict."
        )
    record.outcome(inquiry)
    case_facts.particulars(journey.particulars)
    with blocks.on_its_own("The main reasons"):
        record.main_reasons(inquiry)
    record.record(inquiry)
    steps.onward("decision")
