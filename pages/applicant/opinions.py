from contest_core.ui import blocks, steps
from contest_core.ui.panels import opinions

inquiry = steps.begin("opinions")
if steps.trained(inquiry.deployment, "rivals"):
    with blocks.on_its_own("The second opinions"):
        opinions.vote(inquiry)
        opinions.spread(inquiry)
        opinions.quality(inquiry)
        opinions.meaning(inquiry)
        opinions.workings(inquiry)
steps.onward("opinions")
