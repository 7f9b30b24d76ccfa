"""Model versions: add one, and choose the active one."""

from datetime import date
from typing import Any

import streamlit as st

from contest_core.cases.wording import day
from contest_core.datasets.files import read_lines
from contest_core.desk import Desk, decisions, model_versions, new_models
from contest_core.models.foreign import formats
from contest_core.models.training import Progress
from contest_core.ui import blocks, jobs, session
from contest_core.ui.blocks import chip, tag
from contest_core.ui.files import MAX_UPLOAD_MB, TABLE_TYPES
from contest_core.ui.inputs import refusing
from contest_core.ui.wording import OPTIONS
from contest_core.workspace.jobs import Job

_RIVALS = {"process": "Rivals from its process", "recipe": "Rivals from its recipe", "stand_ins": "Stand-in rivals"}
_CHECKED = {True: ("Reproduces your scores", "good"), False: ("Unchecked", "warn")}


def add(desk: Desk) -> None:
    workspace, dataset = desk.workspace, desk.workspace.described
    if dataset.about.structure != workspace.dataset.about.structure:
        blocks.banner("maybe", "No active model fits this description yet.", "Add one here, and activate it.")
    file = st.file_uploader("Your model: skops, ONNX, XGBoost or LightGBM (optional)", max_upload_size=MAX_UPLOAD_MB)
    threshold = st.number_input(OPTIONS["--threshold"], 0.0, 1.0, 0.5, 0.01)
    good = st.text_input(OPTIONS["--model-good"], max_chars=100) if file else ""
    about = dataset.about
    columns = [about.scores, *about.left_out, *(field.name for field in about.fields if not field.levels)]
    scores = scores_box(columns, about.scores, "None: leave the model unchecked") if file else None
    unseen = st.file_uploader(OPTIONS["--holdout"], TABLE_TYPES, max_upload_size=MAX_UPLOAD_MB) if file else None

    def work(report: Progress) -> list[str]:
        foreign = formats.from_file(file.getvalue(), file.name) if file else None
        holdout = read_lines(unseen.getvalue(), unseen.name) if unseen else None
        order = new_models.Order(foreign, None, threshold, good.strip() or None, holdout=holdout, scores=scores)
        name, notes = new_models.add(desk, dataset, order, report)
        return [f"Model {name} was added. It is listed under Versions.", *notes]

    job, label = Job("added", "Training the new model's rivals"), "Import this model" if file else "Train a model"
    jobs.offer(desk, jobs.MODELS, job, label, work, failed="No model was added.")


def scores_box(columns: list[str], known: str, without: str) -> str | None:
    options = list(dict.fromkeys(["", *columns]))
    start = options.index(known) if known in options else 0
    return st.selectbox(OPTIONS["--scores"], options, start, lambda name: name or without) or None


def versions(desk: Desk) -> None:
    blocks.aside("New decisions use the active model. Stored decisions and cases keep the one that made them.")
    with st.spinner("Testing the models"):
        rows = model_versions.listing(desk)
    for row in reversed(rows):
        with st.container(border=True):
            marks = [chip("Active", "good")] if row["active"] else []
            marks += [] if row["checked"] is None else [chip(*_CHECKED[row["checked"]])]
            marks += [chip(f"Threshold {row['threshold']:g}"), chip(_RIVALS[row["rivals"]])]
            blocks.say(tag("strong", row["name"]), f" {row['data']}. {row['summary']} ", *marks, kind="rule")
            blocks.aside(_facts(row))
            if not row["active"]:
                activation(desk, row["name"])


def _facts(row: dict[str, Any]) -> str:
    when = f", {day(date.fromisoformat(row['added']))}" if row["added"] else ""
    if row["accuracy"] is None:
        return f"{row['source'].capitalize()}{when}. It cannot be loaded."
    seen = ", which it may have been trained on" if row["source"] == "imported" else ""
    rows = "your holdout" if row["holdout"] else f"the test rows{seen}"
    return f"{row['source'].capitalize()}{when}. Accuracy: {row['accuracy']:.1%} on {rows}."


def activation(desk: Desk, name: str) -> None:
    """The first click says what would change, and the second does it."""
    state, asked = st.session_state, (name, desk.workspace.active)
    if state.get("activating") != asked:
        st.button(f"Activate {name}", on_click=state.update, args=[{"activating": asked}])
        return
    with refusing("It was not activated."):
        with st.spinner("Comparing"):
            basis = *asked, desk.workspace.descriptions, decisions.count(desk)
            told = session.kept("consequences", basis, lambda: model_versions.consequences(desk, name))
        blocks.banner("maybe", *told, "Only new decisions will use it. Stored decisions and cases stay as they are.")
        with st.container(horizontal=True):
            sure = st.button("Yes, activate", type="primary")
            st.button("Cancel", on_click=state.pop, args=["activating", None])
        if sure:
            model_versions.activate(desk, name)
            del state["activating"]
            st.rerun()
