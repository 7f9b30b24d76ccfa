from contest_core.ui import blocks
from contest_core.ui.applicant import opinions, steps

inquiry = steps.begin("opinions")
if steps.trained(inquiry.deployment, "rivals"):
    with blocks.on_its_own("opinions"):
        opinions.vote(inquiry)
        opinions.spread(inquiry)
        opinions.quality(inquiry)
        opinions.meaning(inquiry)
        opinions.workings(inquiry)
steps.onward("opinions")
