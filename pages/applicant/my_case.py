import streamlit as st

from contest_core.desk.casework import disputes, downloads, histories
from contest_core.ui import blocks, case_facts, files, menu, session
from contest_core.ui.applicant import my_case, unsent, writing
from contest_core.ui.inputs import bound
from contest_core.wording import Text

desk = session.desk()
cases = {case.reference: case for case in disputes.mine(desk)}
st.title(Text("mycase.title"), anchor=False)
if not cases:
    blocks.banner("info", Text("mycase.none-filed-here" if desk.demo else "mycase.none-filed"))
    menu.go_to("dispute", Text("mycase.file-a-dispute"))
    files.download(Text("mycase.all-data"), "my-data.zip", downloads.everything)
    st.stop()

asked_for = cases.get(st.query_params.get("reference", ""))
case = asked_for or next(iter(cases.values()))
history = histories.of_case(desk, case.reference)
if not asked_for:
    case = history.running or history.current or case
if len(cases) > 1:
    label = Text("mycase.case")
    bound(
        st.selectbox, label, "which", case.reference, lambda r: st.query_params.update(reference=r), options=list(cases)
    )
blocks.say(blocks.tag("strong", case.reference), " ", *case_facts.chips(case, desk.today))
my_case.standing(case)
case_facts.other_cases(history, case, "my-case")
case_facts.mismatch(case)
unsent.prompt()
files.papers(case)
my_case.replies(history, case)
writing.next_move(desk, history, case)
my_case.contents(case)
my_case.own_data(desk, history, case)
case_facts.history(desk, case)
