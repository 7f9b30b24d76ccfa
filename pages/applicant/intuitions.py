import streamlit as st

from contest_core.rules import dump_rules, load_rules
from contest_core.ui import blocks, session
from contest_core.ui.applicant import rule_editor, steps
from contest_core.ui.inputs import attempt, show_refusal

journey = session.journey()
steps.heading("intuitions")
blocks.banner(
    "info",
    "What would you expect of a sensible lender?",
    "The next step holds the model against these rules. They are a sensible start, so you can leave them as they are.",
)
for kind, (title, meaning) in rule_editor.KINDS.items():
    st.header(title, anchor=False)
    blocks.aside(meaning)
    for place, rule in enumerate(journey.rules):
        if rule.kind == kind:
            rule_editor.rule_card(journey, place)
    rule_editor.add_button(journey, kind)


def load() -> None:
    if upload := st.session_state["rules-file"]:
        journey.set_rules(load_rules(upload.getvalue(), journey.schema))


with st.expander("Save, load or reset your rules", key="rules-files"):
    with st.container(horizontal=True):
        st.download_button(
            "Save to a file", dump_rules(journey.rules), "rules.json", "application/json", on_click="ignore"
        )
        st.button("Go back to the starting rules", on_click=journey.set_rules, args=[journey.deployment.starter_rules])
    st.file_uploader(
        "Load from a file", type="json", key="rules-file", max_upload_size=1, on_change=attempt, args=("load", load)
    )
    show_refusal("load", "That file was not loaded. Your rules are unchanged.")
steps.onward("intuitions")
