import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.applicant import steps
from contest_core.ui.inputs import bound, in_address
from contest_core.ui.workshop import teacher
from contest_core.wording import Text
from contest_core.workshop.classroom import briefs, teaching
from contest_core.workshop.lessons.real_mistakes import prepare_in_background
from contest_core.workshop.lessons.simulated_lender import simulated_lender

desk = session.desk()
st.title(Text("classroom.heading"), anchor=False)
classes = {class_.code: class_ for class_ in teaching.mine(desk)}
if not classes:
    blocks.say(Text("classroom.pitch"), kind="lead")
    if steps.trained(desk.workspace.deployment(briefs.MODEL), "rivals", "retrained"):
        teacher.opening(desk)
else:
    prepare_in_background(simulated_lender(desk.workspace))
    class_ = classes[in_address("code", classes)]
    names = {code: f"{other.name} ({code})" for code, other in classes.items()}
    if len(classes) > 1:
        label = Text("classroom.which")
        bound(st.selectbox, label, "which", class_.code, lambda code: st.query_params.update(code=code), options=names)
    blocks.say(blocks.tag("strong", class_.name), " · ", Text("classroom.round", number=class_.round))
    teacher.invitation(class_)
    teacher.controls(desk, class_)
    teacher.live_board(desk, class_.code)
    teacher.removal(desk, class_.code)
    with st.expander(Text("classroom.open-another")):
        teacher.opening(desk)
teacher.plan()
