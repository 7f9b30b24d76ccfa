import streamlit as st

from contest_core.oversight.fairness import candidates
from contest_core.oversight.fairness.overview import of_active
from contest_core.ui import blocks, session
from contest_core.ui.inputs import refusing
from contest_core.ui.officer.fairness import choice, overview, result, rounds
from contest_core.wording import Text

desk = session.desk()
active = desk.workspace.deployment()
st.title(Text("fairness.title"), anchor=False)
place, tab = blocks.tabs(
    "part", Text("fairness.tab.overview"), Text("fairness.tab.review"), Text("fairness.tab.result")
)
if place == 1:
    with tab, st.spinner(Text("fairness.refitting")):
        if course := choice.course(desk):
            with st.container():
                rounds.last_round(desk, course.review)
            rounds.question(desk, course)
            rounds.so_far(course)
elif place == 2:
    with tab, st.spinner(Text("fairness.fitting-candidate")):
        if (course := choice.course(desk)) and course.review.answered:
            result.comparison(candidates.contrast(desk, course))
            result.version(desk, course)
        elif course:
            blocks.banner("info", Text("fairness.no-candidate"), Text("fairness.answer-under-review"))
else:
    with tab, refusing(Text("fairness.cannot-compare")):
        blocks.say(Text("fairness.lead", model=active.name), kind="lead")
        if groups := overview.choose_groups(active):
            with st.spinner(Text("fairness.measuring")):
                found = session.kept("fairness", (active, groups), lambda: of_active(desk, groups))
            overview.panel(active, found)
            choice.start(desk, groups)
        else:
            overview.nothing_chosen(active)
        for field in active.schema.fields:
            if field.protected and field.note and field.name not in [group.field for group in groups]:
                blocks.aside(f"{field.label}: {field.note}")
