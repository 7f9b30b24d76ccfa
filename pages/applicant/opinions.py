from contest_core.judging.grounds.inquiry import Void
from contest_core.judging.verdict import phrases
from contest_core.ui import blocks
from contest_core.ui.applicant import opinions, steps

account = steps.begin("opinions")
inquiry = account.inquiry
if inquiry.decision.rules and account.vote_void is Void.RULED:
    blocks.banner("no", phrases.no_vote(), phrases.by_model(inquiry.decision))
elif steps.trained(inquiry.deployment, "rivals"):
    with blocks.on_its_own("opinions"):
        opinions.vote(account)
        with blocks.workings("rivals"):
            if account.disclosure.figures:
                opinions.spread(inquiry)
            opinions.families(inquiry)
            opinions.meaning(inquiry)
            opinions.as_chances(inquiry)
            opinions.quality(inquiry)
            opinions.workings(inquiry)
steps.onward()
