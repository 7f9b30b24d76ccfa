import streamlit as st

from contest_core.journey.editing import Editing
from contest_core.ui import session
from contest_core.ui.applicant import corrections, steps
from contest_core.wording import Text

journey = session.journey()
account = steps.begin("corrections")
inquiry = account.inquiry
with st.container():
    corrections.result(account)
corrections.check_first(inquiry)

used = inquiry.deployment.used
for title, shown in ((Text("journey.used"), True), (Text("journey.unused"), False)):
    if fields := [field for field in inquiry.schema.fields if (field.name in used) == shown]:
        st.header(title, anchor=False)
        with st.container(gap="xsmall"):
            for field in fields:
                corrections.entry(journey, inquiry, field)
if journey.personal.disputed:
    st.button(Text("claims.revert-all"), on_click=Editing(journey).revert, args=journey.personal.disputed)
steps.onward()
