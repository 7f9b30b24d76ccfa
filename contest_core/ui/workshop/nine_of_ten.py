"""The grid of queries, and what a sample of them can certify."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.charts import lessons as charts
from contest_core.ui.charts.base import show
from contest_core.workshop.lessons.nine_of_ten import GridRule, chance_of_at_least


def grid() -> GridRule:
    st.header("Precision and coverage", anchor=False)
    with st.container(horizontal=True):
        debt = st.slider("Debt band, at least", 1, 10, GridRule.debt, key="debt", width=300)
        missed = st.slider("Missed payments, at least", 0, 9, GridRule.missed, key="missed", width=300)
    rule = GridRule(debt, missed)
    covered, agree = rule.coverage, rule.precision
    finding = (
        f"The rule covers {covered.hits} of {covered.trials} queries: coverage {covered.value:.0%}. "
        f"The model flags {agree.hits} of those: precision {agree.value:.0%}."
    )
    blocks.say(blocks.tag("strong", finding), " Neither says who repays. Both are about the model alone.")
    show(charts.query_grid(rule), finding)
    return rule


def confidence(rule: GridRule) -> None:
    st.header("Confidence", anchor=False)
    seen = rule.precision
    with st.container(horizontal=True):
        true = st.slider("Suppose a true precision of", 50, 99, 80, format="%d%%", key="true", width=300) / 100
        times = st.slider("Times as many queries", 1, 100, 1, key="times", width=300)
    needed = rule.queries_to_certify(true)
    blocks.bullets(
        [
            f"At a true precision of {true:.0%}, luck alone gives {seen.hits} or more of {seen.trials} with a chance "
            f"of {chance_of_at_least(seen, true):.1%}.",
            f"With {seen.hits * times:,} of {seen.trials * times:,}, we are 95% confident that the precision is at "
            f"least {rule.bound(times):.1%}.",
            f"To certify {true:.0%} at this share of agreement takes {needed:,} covered queries."
            if needed
            else f"No number of queries certifies {true:.0%} at this share of agreement.",
        ]
    )
    blocks.aside("This is why Contest freezes a rule, and then measures it on thousands of fresh samples.")
