from contest_core.ui import blocks, session
from contest_core.ui.applicant import evidence, steps
from contest_core.wording import Text

journey = session.journey()
account = steps.begin("evidence")
blocks.say(Text("claims.evidence-lead"), kind="lead")
with blocks.on_its_own("measured"):
    evidence.measured(journey, account)
evidence.judged(journey, account)
evidence.workings(account)
steps.onward()
