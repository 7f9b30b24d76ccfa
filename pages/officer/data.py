import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.officer import description_file, field_editor, model_list, table_upload
from contest_core.wording import Text

desk = session.desk()
st.title(Text("describing.title"), anchor=False)
desk.require_private()
described = desk.workspace.description.exists()
st.header(Text("describing.step.table"), anchor=False)
with st.expander(Text("describing.replace-table")) if described else st.container():
    table_upload.upload(desk)
st.header(Text("describing.step.description"), anchor=False)
sound = description_file.is_sound(desk)
if not described:
    blocks.say(Text("describing.none-yet"))
elif sound:
    field_editor.review(desk)
st.header(Text("describing.step.model"), anchor=False)
if sound:
    model_list.add(desk)
else:
    blocks.say(Text("describing.mend-first"))
st.header(Text("describing.versions"), anchor=False)
model_list.versions(desk)
