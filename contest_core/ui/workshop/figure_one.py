"""The three conflicts, each with something to move."""

from functools import lru_cache

import streamlit as st

from contest_core.drawing.charts import lessons as charts
from contest_core.drawing.charts.explanations import overlap_bars
from contest_core.drawing.page import page
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.judging.verdict import phrases
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text, languages
from contest_core.workshop.lessons import reproduction
from contest_core.workshop.lessons.figure_one import AMOUNT, SEEDS, TWIN_ROW, FigureOne

_AMOUNTS = range(1200, 1551)


@lru_cache(maxsize=8)
def _picture(one: FigureOne, language: str) -> str:
    with languages.using(language):
        return str(page(Board(Account(one.twin_case), {})))


def dashboard(one: FigureOne) -> None:
    """A picture, since the live dashboard holds a student's own case."""
    st.header(Text("lessons.paper.dashboard"), anchor=False)
    blocks.say(Text("lessons.paper.dashboard-task", row=TWIN_ROW))
    st.iframe(_picture(one, languages.current()), alt=Text("dashboard.saved-title"))


def twin(one: FigureOne) -> None:
    st.header(Text("lessons.paper.twin"), anchor=False)
    own = one.twin_case.applicant.values
    (_, found) = one.nearest_twin
    finding = Text("lessons.paper.twin-found", changes=phrases.changes(one.deep.schema, own, found.changes))
    blocks.say(finding, " ", Text("lessons.paper.twin-rule"))
    amount = st.slider(
        Text("lessons.paper.amount"),
        _AMOUNTS[0],
        _AMOUNTS[-1],
        int(own[AMOUNT] or 0),
        key="amount",
        persist_state="session",
    )
    blocks.say(blocks.tag("strong", phrases.decided(one.with_amount(amount))))
    show(charts.score_steps(_AMOUNTS, one.scores_for(_AMOUNTS), amount), finding)
    blocks.aside(Text("lessons.paper.twin-source"))


def direction(one: FigureOne) -> None:
    st.header(Text("lessons.paper.direction"), anchor=False)
    with st.spinner(Text("lessons.paper.running-lime", seeds=SEEDS)):
        weights = one.weights_by_seed
    blocks.say(Text("lessons.paper.lime-weight", weight=one.paper_weight))
    seed = st.slider(Text("lessons.paper.seed"), 0, SEEDS - 1, 0, key="seed", persist_state="session")
    finding = Text(
        "lessons.paper.over-seeds",
        seeds=SEEDS,
        mean=weights.mean(),
        positive=(weights > 0).sum(),
        reaching=(weights >= one.paper_weight).sum(),
    )
    blocks.say(blocks.tag("strong", Text("lessons.paper.seeds-weight", weight=weights[seed])), " ", finding)
    show(charts.spread(weights, weights[seed], one.paper_weight), finding)
    blocks.aside(Text("lessons.paper.direction-source"))


def reason(one: FigureOne) -> None:
    st.header(Text("lessons.paper.reason"), anchor=False)
    tables = {name: Text(f"lessons.paper.table.{name}") for name in ("published", "corrected")}
    table = st.radio(
        Text("lessons.paper.code-table"),
        list(tables),
        0,
        tables.__getitem__,
        key="labels",
        persist_state="session",
        horizontal=True,
    )
    schema = one.shallow.schema.labelled(table)
    check = one.reason
    conditions = [condition.words(schema) for condition in one.anchor_case.explanations.anchor.conditions]
    anchor = Text("lessons.paper.anchor", conditions=conditions)
    blocks.table(
        [Text("lessons.paper.whose-rule"), Text("lessons.paper.what-it-says")],
        [(Text("lessons.paper.models-rule"), anchor), (Text("lessons.paper.persons-rule"), check.rule.words(schema))],
    )
    blocks.aside(Text("lessons.paper.wrong-labels"))
    if counts := check.counts:
        finding = Text("lessons.paper.overlap", both=counts.both, meeting=counts.rule, repaid=counts.rule_repaid)
        blocks.say(finding)
        show(overlap_bars(counts), finding)
        blocks.aside(Text("lessons.paper.reason-source"))


def figures(one: FigureOne) -> None:
    with blocks.workings("figures"):
        blocks.say(Text("lessons.paper.computed-here"))
        header = [Text(f"lessons.paper.column.{name}") for name in ("figure", "source", "expected", "here")]
        blocks.table(header, map(_line, reproduction.of_figure_one(one)))


def _line(figure: reproduction.Figure) -> tuple[object, ...]:
    text = figure.as_text()
    here = text["ours"] if figure.matches else Text("lessons.paper.differs", value=text["ours"])
    return figure.name, Text(f"lessons.source.{figure.source}"), text["expected"], here
