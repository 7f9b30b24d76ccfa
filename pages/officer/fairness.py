import streamlit as st

from contest_core.oversight.fairness import candidates
from contest_core.oversight.fairness.overview import of_active
from contest_core.ui import blocks, session
from contest_core.ui.inputs import refusing
from contest_core.ui.officer.fairness import choice, overview, result, rounds

desk = session.desk()
active = desk.workspace.deployment()
st.title("Fairness", anchor=False)
first, second, third = st.tabs(["Overview", "Review", "Result"], key="part", on_change="rerun", bind="query-params")
if second.open:
    with second, st.spinner("Refitting the model"):
        if course := choice.course(desk):
            with st.container():
                rounds.last_round(desk, course.review)
            rounds.question(desk, course)
            rounds.so_far(course)
elif third.open:
    with third, st.spinner("Fitting the candidate"):
        if (course := choice.course(desk)) and course.review.answered:
            result.comparison(candidates.contrast(desk, course))
            result.version(desk, course)
        elif course:
            blocks.banner("info", "There is no candidate yet.", "Answer at least one question under Review.")
else:
    with first, refusing("These groups cannot be compared."):
        blocks.say(f"Does model “{active.name}” treat a group worse than everybody else?", kind="lead")
        if groups := overview.choose_groups(active):
            with st.spinner("Measuring"):
                found = session.kept("fairness", (active, groups), lambda: of_active(desk, groups))
            overview.panel(active, found)
            choice.start(desk, groups)
        else:
            overview.nothing_chosen(active)
        for field in active.schema.fields:
            if field.protected and field.note and field.name not in [group.field for group in groups]:
                blocks.aside(f"{field.label}: {field.note}")
