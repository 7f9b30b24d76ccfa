"""The grid of queries, and what a sample of them can certify."""

import streamlit as st

from contest_core.drawing.charts import lessons as charts
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.wording import Text
from contest_core.workshop.lessons.nine_of_ten import GridRule, chance_of_at_least


def grid() -> GridRule:
    st.header(Text("lessons.grid.heading"), anchor=False)
    with st.container(horizontal=True):
        debt = st.slider(
            Text("lessons.grid.least-debt"), 1, 10, GridRule.debt, key="debt", persist_state="session", width=300
        )
        missed = st.slider(
            Text("lessons.grid.least-missed"), 0, 9, GridRule.missed, key="missed", persist_state="session", width=300
        )
    rule = GridRule(debt, missed)
    cover = rule.coverage
    agree = rule.precision
    covers = Text("lessons.grid.coverage", hits=cover.hits, trials=cover.trials, share=cover.value)
    flags = Text("lessons.grid.precision", hits=agree.hits, share=agree.value)
    finding = Text("common.sentences", parts=[covers, flags])
    blocks.say(blocks.tag("strong", finding), " ", Text("lessons.grid.about-the-model"))
    show(charts.query_grid(rule), finding)
    return rule


def confidence(rule: GridRule) -> None:
    st.header(Text("lessons.grid.confidence"), anchor=False)
    seen = rule.precision
    with st.container(horizontal=True):
        true = (
            st.slider(
                Text("lessons.grid.true-precision"),
                50,
                99,
                80,
                format="%d%%",
                key="true",
                persist_state="session",
                width=300,
            )
            / 100
        )
        times = st.slider(Text("lessons.grid.times"), 1, 100, 1, key="times", persist_state="session", width=300)
    needed = rule.queries_to_certify(true)
    chance = chance_of_at_least(seen, true)
    luck = Text("lessons.grid.by-luck", precision=true, hits=seen.hits, trials=seen.trials, chance=chance)
    bound = Text("lessons.grid.bound", hits=seen.hits * times, trials=seen.trials * times, bound=rule.bound(times))
    queries = Text("lessons.grid.needed" if needed else "lessons.grid.never-certified", precision=true, needed=needed)
    blocks.bullets([luck, bound, queries])
    blocks.aside(Text("lessons.grid.why-fresh-samples"))
