"""The verdict against real outcomes: on the Audit page, and beside a case's findings."""

import streamlit as st

from contest_core.cases import Case
from contest_core.cases.wording import claim_in_words
from contest_core.datasets.files import read_lines
from contest_core.desk import Desk
from contest_core.drawing.charts import rivals
from contest_core.judging.verdict.ladder import Verdict
from contest_core.oversight import alike, validation, validation_words
from contest_core.oversight.validation import Validation
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.ui import blocks, files, session
from contest_core.ui.blocks import show
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def panel(desk: Desk) -> None:
    blocks.say(Text("validation.lead"), kind="lead")
    models = list(dict.fromkeys([desk.workspace.active, *desk.workspace.products.values()]))
    model = None
    if len(models) > 1:
        label = Text("validation.which-model")
        model = st.selectbox(label, models, key="validated model", width=240, persist_state="session")
    label = Text("validation.file")
    file = st.file_uploader(label, files.TABLE_TYPES, max_upload_size=files.MAX_UPLOAD_MB)
    with_trial = st.checkbox(Text("validation.with-trial"), key="with trial", persist_state="session")
    blocks.aside(Text("validation.stay"))
    own_results: dict[object, Validation] = session.kept("unkept validations", desk.actor.id, dict)
    if st.button(Text("validation.run"), type="primary"):
        with refusing(), blocks.progress(Text("validation.running")) as report:
            lines = None
            if file:
                lines = read_lines(file.getvalue(), file.name)
            made = validation.run(desk, lines, model, report, with_trial=with_trial)
            own_results.pop(model, None)
            if not validation.is_kept(desk, made, model):
                own_results[model] = made
    if model in own_results:
        blocks.say(Text("validation.not-kept"))
    if result := own_results.get(model) or validation.latest(desk, model):
        _result(result)
    st.header(Text("validation.vote-heading"), anchor=False)
    blocks.say(validation_words.worth_of_the_vote(validation.stability(desk, model)))


def _result(result: Validation) -> None:
    blocks.banner("info", *validation_words.summary(result))
    header, *rows = validation_words.rows(result)
    blocks.table(header, rows, even=True)
    blocks.aside(" ".join(validation_words.cautions(result)))
    if result.evidence:
        st.header(Text("validation.asking-heading"), anchor=False)
        blocks.say(Text("validation.asking"))
        header, *rows = validation_words.evidence_rows(result)
        blocks.table(header, rows)
    st.header(Text("claims.calibration-heading"), anchor=False)
    finding = Text("validation.calibration")
    blocks.say(finding)
    show(rivals.calibration(list(result.calibration)), finding)


def beside_findings(desk: Desk, case: Case, verdict: Verdict) -> None:
    found = [finding.ground for finding in verdict.strong_findings if finding.ground != "correction"]
    grounds: list[str] = list(dict.fromkeys(found))
    if verdict.close_call:
        grounds.append("close_call")
    if {"multiplicity", "close_call"} & set(grounds):
        stability = validation.stability(desk, case.snapshot.model_name)
        blocks.say(validation_words.worth_of_the_vote(stability), kind="effect")
    if grounds:
        result = validation.latest(desk, case.snapshot.model_name)
        for ground in grounds:
            blocks.say(validation_words.for_officer(ground, result.of(ground) if result else None), kind="effect")


def who_else(desk: Desk) -> None:
    if not (claims := alike.settled(desk)):
        return
    st.header(Text("validation.who-else"), anchor=False)
    titles = [f"{reference} · {claim_in_words(claim)}" for reference, claim in claims]
    at = st.selectbox(Text("validation.which-claim"), range(len(titles)), None, titles.__getitem__)
    if at is None:
        return
    reference, claim = claims[at]
    with refusing(), st.spinner(Text("validation.running")):
        found, among, untested = alike.others(desk, reference, claim.key)
        if not among:
            blocks.say(Text("validation.nobody-stored"))
            return
        blocks.say(
            Text("validation.same-rule" if claim.rule else "validation.same-error", found=len(found), among=among)
        )
        if untested:
            blocks.say(Text("validation.untested", n=untested))
        if found:
            blocks.aside(", ".join(found[:30]))
            files.download(
                Text("validation.download"), "alike.csv", lambda _: csv_bytes([["application"], *zip(found)])
            )
