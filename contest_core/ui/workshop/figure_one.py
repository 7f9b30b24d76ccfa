"""The three conflicts, each with something to move."""

import streamlit as st

from contest_core.ui import blocks
from contest_core.ui.charts import lessons as charts
from contest_core.ui.charts.base import show
from contest_core.ui.charts.explanations import overlap_bars
from contest_core.verdict import phrases
from contest_core.workshop.lessons import reproduction
from contest_core.workshop.lessons.figure_one import AMOUNT, SEEDS, FigureOne

_AMOUNTS = range(1200, 1551)
_SOURCES = {"paper": "The paper", "contest": "Contest"}


def twin(one: FigureOne) -> None:
    st.header("1. A near twin", anchor=False)
    own, (_, found) = one.twin_case.applicant.values, one.nearest_twin
    finding = f"Row 929 is refused. With {phrases.changes(one.deep.schema, own, found.changes)}, it is approved."
    blocks.say(finding, " The rule that it breaks: people who are nearly alike should get the same decision.")
    amount = st.slider("Loan amount (DM)", _AMOUNTS[0], _AMOUNTS[-1], int(own[AMOUNT] or 0), key="amount")
    blocks.say(blocks.tag("strong", phrases.decided(one.with_amount(amount))))
    show(charts.score_steps(_AMOUNTS, one.scores_for(_AMOUNTS), amount, "Loan amount (DM)"), finding)
    blocks.aside("The paper prints the two amounts. The row numbers, scores and verdicts in this lesson are Contest's.")


def direction(one: FigureOne) -> None:
    st.header("2. The wrong direction", anchor=False)
    with st.spinner(f"Running LIME with {SEEDS} seeds"):
        weights = one.weights_by_seed
    blocks.say(
        f"LIME gives the amount a weight of {one.paper_weight:+.4f} for row 929: borrowing more seems to help. "
        "The rule that it breaks: a larger loan should never help. But LIME draws random samples."
    )
    seed = st.slider("Seed of the random samples", 0, SEEDS - 1, 0, key="seed")
    finding = (
        f"Over {SEEDS} seeds it averages {weights.mean():+.3f}, and is positive in {(weights > 0).sum()}. "
        f"Seeds that reach the paper's figure: {(weights >= one.paper_weight).sum()}."
    )
    blocks.say(blocks.tag("strong", f"With this seed, the weight is {weights[seed]:+.4f}. "), finding)
    show(charts.spread(weights, {"This seed": weights[seed], "The paper": one.paper_weight}, "LIME weight"), finding)
    blocks.aside("The paper prints one weight. The runs with other seeds are Contest's.")


def reason(one: FigureOne) -> None:
    st.header("3. A sufficient reason", anchor=False)
    table = st.radio("Labels", ["published", "corrected"], format_func=str.capitalize, key="labels", horizontal=True)
    schema, check = one.shallow.schema.labelled(table), one.reason
    conditions = [condition.words(schema) for condition in one.anchor_case.explanations.anchor.conditions]
    anchor = ", and ".join(text[0].lower() + text[1:] for text in conditions)
    blocks.table(
        ["Whose rule", "What it says"],
        [("The model's, for row 735", f"If {anchor}, the loan is refused."), ("A person's", check.rule.words(schema))],
    )
    blocks.aside(
        "The published labels of this data are wrong. Under them, the person's rule rewards having no known savings. "
        "Under the corrected ones (Grömping, 2019), it rewards large savings. The rows are the same."
    )
    if counts := check.counts:
        finding = (
            f"{counts.both} past borrowers meet both rules, which ask for opposite decisions. "
            f"Of the {counts.rule} who meet the person's rule, {counts.rule_repaid} repaid."
        )
        blocks.say(finding)
        show(overlap_bars(counts), finding)
        blocks.aside("The paper prints both rules, and how many meet each and both. Contest counted who repaid.")


def figures(one: FigureOne) -> None:
    with blocks.workings("figures"):
        blocks.say("Each figure is computed here, now. The command contest reproduce prints them too.")
        blocks.table(["Figure", "Source", "Expected", "Here"], map(_line, reproduction.of_figure_one(one)))


def _line(figure: reproduction.Figure) -> tuple[object, ...]:
    text = figure.as_text()
    here = f"{text['ours']}{'' if figure.matches else ' (differs)'}"
    return figure.name, _SOURCES[figure.source], text["expected"], here
