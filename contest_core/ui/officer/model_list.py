"""Model versions: add one, and choose the active one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from contest_core.datasets.recorded import NO_SCORES, SCORE_NAMES
from contest_core.desk import Desk
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.models import model_versions, new_models
from contest_core.desk.models.orders import MOST_RIVALS, Sent, read_order
from contest_core.models.foreign import formats
from contest_core.models.process import TOLERANCE
from contest_core.models.scorecards.card import CardReading
from contest_core.models.training import Progress
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.schema.fields import name_key
from contest_core.ui import blocks, jobs, session
from contest_core.ui.blocks import chip, tag
from contest_core.ui.files import MAX_UPLOAD_MB, TABLE_TYPES, download
from contest_core.ui.inputs import refusing
from contest_core.wording import Text
from contest_core.workspace.jobs import Job


def add(desk: Desk) -> None:
    workspace = desk.workspace
    dataset = desk.workspace.described
    if dataset.about.structure != workspace.dataset.about.structure:
        blocks.banner("maybe", Text("versions.none-fits"), Text("versions.add-one"))
    file = st.file_uploader(Text("versions.box.model-file"), max_upload_size=MAX_UPLOAD_MB)
    is_card = file is not None and formats.is_scorecard(file.getvalue(), file.name)
    trains_card = False
    if not file:
        trains_card = st.checkbox(Text("versions.box.scorecard"), **_kept("scorecard"))
    cutoff = None
    readings = []
    if is_card:
        words = {reading: Text(f"scorecards.reading.{reading}") for reading in CardReading}
        label = Text("scorecards.box.readings")
        readings = st.multiselect(label, list(words), format_func=words.__getitem__, **_kept("card reading"))
        label = Text("versions.box.cutoff")
        if CardReading.HIGHER_IS_RISKIER in readings:
            label = Text("scorecards.box.risk-cutoff")
        cutoff = st.number_input(label, value=None, step=1.0, format="%g", **_kept("cutoff"))
    elif trains_card:
        label = Text("versions.box.own-cutoff")
        cutoff = st.number_input(label, value=None, step=1.0, format="%g", **_kept("own cutoff"))
    threshold = 0.5
    if not is_card and cutoff is None:
        threshold = st.number_input(Text("versions.box.threshold"), 0.0, 1.0, 0.5, 0.01, **_kept("threshold"))
    good = ""
    if file and not is_card:
        good = st.text_input(Text("versions.box.good-class"), max_chars=100, **_kept("good class"))
    scores = None
    if file:
        about = dataset.about
        columns = [about.scores, *about.left_out, *(field.name for field in about.fields if not field.levels)]
        without = Text("versions.leave-unchecked")
        if named := [name for name in columns if name_key(name) in SCORE_NAMES]:
            without = Text("scorecards.box.by-name", column=named[0])
            columns.append(NO_SCORES)
        scores = scores_box(columns, about.scores, without, **_kept(f"scores {about.scores}"))
    unseen = st.file_uploader(Text("versions.box.holdout"), TABLE_TYPES, max_upload_size=MAX_UPLOAD_MB)

    policy = st.file_uploader(Text("versions.box.policy"), ["toml", "txt"], max_upload_size=1)
    with st.expander(Text("versions.policy-help")):
        st.code(Text("versions.policy-example"), None, wrap_lines=True)
    product = st.text_input(Text("versions.box.product"), max_chars=100, **_kept("product"))
    with st.expander(Text("versions.more")):
        wanted = st.text_input(Text("versions.box.name"), max_chars=40, **_kept("name"))
        process = st.file_uploader(Text("versions.box.process"), ["toml", "txt"], max_upload_size=1)
        rivals = st.number_input(Text("versions.box.rivals"), 1, MOST_RIVALS, None, **_kept("rivals"))
        reading = ""
        if file and not is_card:
            reading = st.text_input(Text("versions.box.reading"), max_chars=200, **_kept("reading"))
        tolerance = None
        if not (file or trains_card or process):
            label = Text("versions.box.tolerance")
            tolerance = st.number_input(label, 0.0, 0.2, TOLERANCE, 0.005, "%.3f", **_kept("tolerance"))

    def work(report: Progress) -> list[str]:
        order = read_order(
            _sent(file),
            name=wanted.strip() or None,
            threshold=threshold,
            good_class=good.strip() or None,
            scores=scores,
            cutoff=cutoff,
            card_reading=readings,
            scorecard=trains_card,
            tolerance=tolerance,
            process=_sent(process),
            holdout=_sent(unseen),
            policy=_sent(policy),
            product=product,
            rivals=rivals,
            reading=[choice.strip() for choice in reading.split(",") if choice.strip()],
        )
        name, notes = new_models.add(desk, dataset, order, report)
        return [Text("versions.added", name=name), *notes]

    job = Job("added", Text("versions.training"))
    label = Text("versions.import" if file else "versions.train")
    jobs.offer(desk, jobs.MODELS, job, label, work, failed=Text("versions.not-added"))


def _kept(name: str) -> dict[str, Any]:
    """The options with which a setting outlasts a visit to another page."""
    return {"key": f"new model {name}", "persist_state": "session"}


def _sent(file: UploadedFile | None) -> Sent | None:
    return Sent(file.getvalue(), file.name) if file else None


def scores_box(columns: list[str], known: str, without: str, **options: Any) -> str | None:
    names = list(dict.fromkeys(["", *columns]))
    start = names.index(known) if known in names else 0
    words = {"": without, NO_SCORES: Text("versions.leave-unchecked")}
    return (
        st.selectbox(Text("versions.box.scores"), names, start, lambda name: words.get(name, name), **options) or None
    )


def versions(desk: Desk) -> None:
    blocks.aside(Text("versions.about-active"))
    with st.spinner(Text("versions.testing")):
        rows = model_versions.listing(desk)
    for row in reversed(rows):
        with st.container(border=True):
            about = Text("versions.about", data=row.data, summary=row.spec.summary)
            blocks.say(tag("strong", row.name), " ", about, " ", *_marks(row), kind="rule")
            origin = Text(f"versions.source.{row.source}", added=row.added)
            blocks.aside(Text("common.sentences", parts=[origin, _accuracy(row)]))
            _policy(row)
            if row.spec.cutoff is not None and row.loads:
                label = Text("versions.points-table", name=blocks.plain(row.name))
                download(label, f"{row.name}-points.csv", partial(_points, name=row.name))
            if not row.active:
                activation(desk, row.name)


def _policy(row: model_versions.Listed) -> None:
    policy = row.spec.policy
    lines = [Text("versions.rule", when=rule.when, reason=rule.reason) for rule in policy.refuse]
    if policy.refer:
        lines.append(Text("verdict.in-band", start=f"{policy.refer.start:g}"))
    if lines:
        blocks.bullets(lines)


def _points(desk: Desk, name: str) -> bytes:
    return csv_bytes(model_versions.points_table(desk, name))


def _marks(row: model_versions.Listed) -> Iterator[object]:
    if row.active:
        yield chip(Text("versions.active"), "good")
    if row.spec.product:
        yield chip(row.spec.product)
    if row.source == "imported" and row.spec.checked:
        yield chip(Text("versions.checked"), "good")
    elif row.source == "imported":
        yield chip(Text("versions.unchecked"), "warn")
    if row.spec.cutoff is None:
        yield chip(Text("versions.threshold", threshold=row.spec.threshold))
    else:
        yield chip(Text("versions.cutoff", threshold=row.spec.threshold, cutoff=row.spec.cutoff))
    yield chip(Text(f"versions.rivals.{row.spec.rivals}"))
    if row.resampled:
        yield chip(Text("versions.resampled"))


def _accuracy(row: model_versions.Listed) -> Text:
    if row.accuracy is None:
        return Text("versions.refers-all" if row.loads else "versions.cannot-load")
    if row.holdout:
        told = Text("versions.accuracy.holdout", accuracy=row.accuracy)
    elif row.source == "imported":
        told = Text("versions.accuracy.maybe-seen", accuracy=row.accuracy)
    else:
        told = Text("versions.accuracy.test-rows", accuracy=row.accuracy)
    if not row.referred:
        return told
    return Text("common.sentences", parts=[told, Text("versions.accuracy-without-referrals", n=row.referred)])


def activation(desk: Desk, name: str) -> None:
    """The first click says what would change, and the second does it."""
    state = st.session_state
    asked = (name, desk.workspace.active, desk.workspace.products)
    if state.get("activating") != asked:
        st.button(Text("versions.activate", name=name), on_click=state.update, args=[{"activating": asked}])
        return
    with refusing(Text("versions.not-activated")):
        with st.spinner(Text("versions.comparing")):
            basis = *asked, desk.workspace.descriptions, stored_decisions.count(desk)
            told = session.kept("consequences", basis, lambda: model_versions.consequences(desk, name))
        blocks.banner("maybe", *told, Text("versions.only-new-decisions"))
        with st.container(horizontal=True):
            sure = st.button(Text("versions.confirm"), type="primary")
            st.button(Text("versions.cancel"), on_click=state.pop, args=["activating", None])
        if sure:
            model_versions.activate(desk, name)
            del state["activating"]
            st.rerun()
