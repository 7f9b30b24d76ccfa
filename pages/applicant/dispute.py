import streamlit as st

from contest_core.desk.casework import histories
from contest_core.inquiry.account import Account
from contest_core.ui import blocks, menu, session
from contest_core.ui.applicant import filing, steps, unsent
from contest_core.wording import Text

desk = session.desk()
journey = session.journey()
st.title(Text("mycase.file-a-dispute"), anchor=False)
inquiry = steps.need_applicant(journey.to_file)
history = histories.of_inquiry(desk, inquiry)
steps.mismatch(Account(inquiry, history))
if case := history.overturned_in or history.dispute:
    if history.overturned_in:
        blocks.banner("yes", Text("cases.overturned-already", reference=case.reference))
    else:
        blocks.banner("info", Text("mycase.already-disputed", reference=case.reference))
    unsent.left_in_form(journey, case)
    unsent.prompt()
    if st.button(Text("mycase.see-case")):
        menu.open_page("my-case", reference=case.reference)
else:
    blocks.say(Text("mycase.right-to-review"), kind="lead")
    filing.check_record(journey, inquiry)
    filing.add_evidence(journey, inquiry)
    filing.send(desk, journey, inquiry, history)
