from contest_core.ui import blocks, session
from contest_core.ui.applicant import anchor, counterfactuals, direction, steps
from contest_core.wording import Text

journey = session.journey()
account = steps.begin("explanations")
views = {}
if account.disclosure.counterfactuals:
    views[Text("explanations.changes-tab")] = counterfactuals.panel
if account.disclosure.lime:
    views[Text("explanations.direction-tab")] = direction.panel
if account.disclosure.anchor:
    views[Text("explanations.anchor-tab")] = anchor.panel
if views:
    blocks.say(Text("explanations.lead"), kind="lead")
    place, tab = blocks.tabs("view", *views)
    panel = list(views.values())[place]
    with tab:
        with blocks.on_its_own("explanations"):
            panel(journey, account)
        if panel is anchor.panel:  # its settings may be what mends it
            anchor.workings(journey, account.inquiry)
else:
    blocks.say(Text("explanations.not-disclosed"))
steps.onward()
