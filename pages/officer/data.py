import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.panels import own_fields, own_models, own_table

desk = session.desk()
st.title("Data and model", anchor=False)
desk.require_private()
described = desk.home.description.exists()
st.header("1. Past applications", anchor=False)
with st.expander("Replace them with another table") if described else st.container():
    own_table.upload(desk)
st.header("2. Their description", anchor=False)
if described:
    own_fields.review(desk)
else:
    blocks.say("Contest proposes one from your table. Until then, it uses its built-in data.")
st.header("3. The model", anchor=False)
own_models.add(desk)
st.header("Versions", anchor=False)
own_models.versions(desk)
