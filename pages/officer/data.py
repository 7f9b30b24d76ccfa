import streamlit as st

from contest_core.ui import blocks, session
from contest_core.ui.panels import own_description, own_fields, own_models, own_table

desk = session.desk()
st.title("Data and model", anchor=False)
desk.require_private()
described = desk.home.description.exists()
st.header("1. Past applications", anchor=False)
with st.expander("Replace them with another table") if described else st.container():
    own_table.upload(desk)
st.header("2. Their description", anchor=False)
sound = own_description.is_sound(desk)
if not described:
    blocks.say("Contest proposes one from your table. Until then, it trains on its built-in data.")
elif sound:
    own_fields.review(desk)
st.header("3. The model", anchor=False)
if sound:
    own_models.add(desk)
else:
    blocks.say("Mend the description first.")
st.header("Versions", anchor=False)
own_models.versions(desk)
