from contest_core.ui import blocks, session
from contest_core.ui.applicant import evidence, steps

journey = session.journey()
inquiry = steps.begin("evidence")
blocks.say(
    "The model knows only what is in your record. Something that it never saw can outweigh its judgement.", kind="lead"
)
with blocks.on_its_own("The measured evidence"):
    evidence.measured(journey, inquiry)
evidence.judged(journey, inquiry)
evidence.workings(inquiry)
steps.onward("evidence")
