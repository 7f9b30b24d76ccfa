import streamlit as st

from contest_core.journey.editing import Editing
from contest_core.judging.rules import dump_rules, load_rules
from contest_core.ui import blocks, files, session
from contest_core.ui.applicant import rule_editor, steps
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.wording import Text

journey = session.journey()
steps.heading("intuitions")
blocks.banner("info", Text("intuitions.question"), Text("intuitions.purpose"))
for kind in rule_editor.KINDS:
    if not journey.disclosure.tests(kind):
        continue
    st.header(Text(f"intuitions.kind.{kind}"), anchor=False)
    rule_editor.rule_cards(journey, kind)
    rule_editor.add_button(journey, kind)


def load() -> None:
    if upload := st.session_state["rules-file"]:
        Editing(journey).replace_rules(load_rules(upload.getvalue(), journey.schema))


with st.expander(Text("intuitions.files"), key="rules-files"):
    with st.container(horizontal=True):
        saved = dump_rules([listed.rule for listed in journey.rules])
        files.download(Text("intuitions.save"), "rules.json", lambda _: saved.encode())
        st.button(Text("intuitions.reset"), on_click=Editing(journey).reset_rules)
    label = Text("intuitions.load")
    st.file_uploader(label, type="json", key="rules-file", max_upload_size=1, on_change=attempt, args=("load", load))
    show_refusal("load", Text("intuitions.not-loaded"))
steps.onward()
