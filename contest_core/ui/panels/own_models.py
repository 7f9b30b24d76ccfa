"""Model versions: add one, and choose the active one."""

import streamlit as st

from contest_core.models.foreign import formats
from contest_core.services.desk import Desk, model_versions, own_models
from contest_core.ui import blocks
from contest_core.ui.blocks import chip, tag
from contest_core.ui.files import MAX_UPLOAD_MB
from contest_core.ui.inputs import refusing

_RIVALS = {"process": "Rivals from its process", "recipe": "Rivals from its recipe", "stand_ins": "Stand-in rivals"}


def add(desk: Desk) -> None:
    home = desk.home
    warning = st.empty()
    if home.described.about.structure != home.dataset.about.structure:
        with warning:
            blocks.banner("maybe", "No active model fits this description yet.", "Add one here, and activate it.")
    file = st.file_uploader("Your model: skops, ONNX, XGBoost or LightGBM (optional)", max_upload_size=MAX_UPLOAD_MB)
    threshold = st.number_input("It approves a score above", 0.0, 1.0, 0.5, 0.01)
    good = st.text_input("Its class for repayment, if that is not the table's", max_chars=100) if file else ""
    if st.button("Import this model" if file else "Train a model", type="primary"):
        with refusing("No model was added."), blocks.progress("Training its rivals. Keep this page open") as report:
            foreign = formats.from_file(file.getvalue(), file.name) if file else None
            order = own_models.Order(foreign, threshold=threshold, good_class=good.strip() or None)
            name, notes = own_models.add(desk, home.described, order, report)
            warning.empty()
            blocks.banner("yes", f"Model {name} was added. Activate it below.", *notes)


def versions(desk: Desk) -> None:
    blocks.aside("New decisions use the active model. Stored decisions and cases keep the one that made them.")
    for row in reversed(model_versions.listing(desk)):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            marks = [chip("Active", "good")] if row["active"] else []
            marks += [chip(f"Threshold {row['threshold']:g}"), chip(_RIVALS[row["rivals"]])]
            blocks.say(tag("strong", row["name"]), f" {row['data']}. {row['summary']} ", *marks, kind="rule")
            if not row["active"] and st.button(f"Activate {row['name']}"):
                with refusing():
                    model_versions.activate(desk, row["name"])
                    st.rerun()
