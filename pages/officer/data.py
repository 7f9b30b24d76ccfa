import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.officer import description_file, field_editor, model_list, table_upload

desk = session.desk()
st.title("Data and model", anchor=False)
desk.require_private()
described = desk.workspace.description.exists()
st.header("1. Past applications", anchor=False)
with st.expander("Replace them with another table") if described else st.container():
    table_upload.upload(desk)
st.header("2. Their description", anchor=False)
sound = description_file.is_sound(desk)
if not described:
    blocks.say("Contest proposes one from your table. Until then, it trains on its built-in data.")
elif sound:
    field_editor.review(desk)
st.header("3. The model", anchor=False)
if sound:
    model_list.add(desk)
else:
    blocks.say("Mend the description first.")
st.header("Versions", anchor=False)
model_list.versions(desk)
