"""An audit's findings: the totals, by group, and the weakest refusals."""

import json
from collections import Counter
from typing import Any

import streamlit as st

from contest_core.cases.wording import STRENGTHS
from contest_core.desk import Desk
from contest_core.intervals import Share
from contest_core.oversight import audits
from contest_core.oversight.audit.running import Portfolio
from contest_core.oversight.audit.summary import LISTED, Summary, Totals
from contest_core.plurals import counted
from contest_core.ui import blocks, menu
from contest_core.ui.blocks import chip, tag
from contest_core.ui.charts.base import show
from contest_core.ui.charts.counts import count_bars, share_dots
from contest_core.ui.inputs import refusing
from contest_core.verdict import Rung, phrases

_PAGE, _BARS = 10, 8


def headline(totals: Totals) -> None:
    if totals.mismatches:
        blocks.banner(
            "maybe",
            f"Recorded decisions that are not the model's: {totals.mismatches:,}.",
            "Something else decided them, so no model can vouch for them. The refusals among them are listed first.",
        )
    remembered = f"Training rows, whose vote counts for nothing: {counted(totals.training_rows, 'refusal')}."
    blocks.banner(
        "maybe" if totals.grounds else "info",
        f"Grounds to overturn, on the record alone: {totals.grounds:,} of {counted(totals.refused, 'refusal')}.",
        f"Close calls among the rest: {totals.close_calls:,}.",
        "Wrong data and new evidence can only come from the applicant.",
        remembered if totals.training_rows else "",
    )


def disagreement(summary: Summary) -> None:
    st.header("How often do other models disagree?", anchor=False)
    everyone = summary.everyone
    measures = {
        "Ambiguity": (
            f"For {everyone.ambiguity.value:.0%} of people, at least one rival decides otherwise.",
            "disputed by a rival",
            {name: totals.ambiguity for name, totals in summary.groups.items()},
        ),
        "Discrepancy": (
            f"Choosing another rival could change up to {everyone.discrepancy.value:.0%} of all decisions.",
            "changed by one rival",
            {name: totals.discrepancy for name, totals in summary.groups.items()},
        ),
        "Weak refusals": (
            f"With grounds, or a close call: {counted(everyone.grounds + everyone.close_calls, 'refusal')}.",
            "weak",
            {name: Share(t.grounds + t.close_calls, t.refused) for name, t in summary.groups.items()},
        ),
    }
    chosen = st.segmented_control("Measure, by group", list(measures), default="Ambiguity", required=True)
    finding, verb, shares = measures[chosen or "Ambiguity"]
    blocks.say(finding)
    show(share_dots(shares, verb), finding)


def faults(summary: Summary) -> None:
    st.header("Where is the model at fault?", anchor=False)
    totals = summary.groups[st.selectbox("Among the refusals of", list(summary.groups))]
    _ranking(totals.rules, totals, "No rule is broken.", "The rule most often broken")
    _ranking(totals.fragile, totals, "No small error flips a refusal.", "One small error flips most refusals in")


def _ranking(counts: Counter[str], totals: Totals, if_none: str, lead: str) -> None:
    if not counts:
        blocks.say(if_none)
        return
    name, count = counts.most_common(1)[0]
    finding = f"{lead}: {name.rstrip('.')} ({count:,} of {totals.refused:,})."
    blocks.say(finding)
    show(count_bars({label.rstrip("."): n for label, n in counts.most_common(_BARS)}, "Refusals"), finding)


def refusals(desk: Desk, portfolio: Portfolio, summary: Summary) -> None:
    st.header("The weakest refusals first", anchor=False)
    rows = summary.weakest
    if search := st.text_input("Find any application by its id", max_chars=100).strip():
        rows = audits.find(desk, portfolio, search)
    pages = max(1, -(-len(rows) // _PAGE))
    page = st.number_input(f"Page, of {pages}", 1, pages, width=160) if pages > 1 else 1
    for row in rows[(page - 1) * _PAGE :][:_PAGE]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _line(portfolio, row)
            if st.button("Open a case", key=f"audited-{row['at']}"):
                with refusing(), st.spinner("Assessing"):
                    menu.open_page("case", reference=audits.open_case(desk, portfolio, row["at"]).reference)
    if not rows:
        blocks.say("No application has this id." if search else "Nobody was refused.")
    elif len(rows) == LISTED:
        blocks.aside(f"The first {LISTED:,} are listed. The export has everyone.")


def _line(portfolio: Portfolio, row: dict[str, Any]) -> None:
    people = portfolio.groups[row["at"][0]][1]
    marks = [chip("Grounds to overturn", "good")] if Rung(row["level"]).overturns and not row["approved"] else []
    marks += [
        chip(name, "warn")
        for key, name in {"mismatch": STRENGTHS[-1], "close_call": "Close call", "training_row": "Training row"}.items()
        if row[key]
    ]
    facts = (
        f"Score {phrases.score(row['probability_good'], row['threshold'])}, {phrases.outcome(row['approved'])}. "
        f"{row['rivals_approve']} of {row['rivals']} rivals approve."
    )
    if row["mismatch"]:
        facts = f"{phrases.mismatch(not row['approved'])} {facts}"
    elif row["counterfactual"]:
        record = people.applicant(row["at"][1]).values
        facts += f" It flips with {phrases.changes(people.schema, record, json.loads(row['counterfactual']))}."
    blocks.say(
        tag("strong", f"Application {row['id']}"), " ", *marks, " ", tag("span", facts, kind="aside"), kind="rule"
    )
