"""An audit's findings: the totals, by group, and the weakest refusals."""

import json
from collections import Counter
from typing import Any, Literal

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.access import STAFF
from contest_core.drawing.charts.counts import count_bars, share_dots
from contest_core.intervals import Share
from contest_core.oversight import audits
from contest_core.oversight.audit.running import Portfolio
from contest_core.oversight.audit.summary import LISTED, Summary, Totals
from contest_core.ui import blocks, menu
from contest_core.ui.blocks import chip, show, tag
from contest_core.ui.inputs import refusing
from contest_core.verdict import Rung, phrases
from contest_core.wording import Text

_PAGE, _BARS = 10, 8


def product(portfolio: Portfolio) -> str:
    options = {"": Text("queue.any-product")} | {name: name for name in portfolio.products}
    label = Text("queue.filter.product")
    return st.selectbox(label, options, 0, options.__getitem__, width=240) if portfolio.products else ""


def headline(totals: Totals) -> None:
    if totals.mismatches:
        blocks.banner("maybe", Text("audit.mismatches", count=totals.mismatches), Text("audit.mismatches-explained"))
    remembered = Text("audit.training-rows", n=totals.training_rows)
    blocks.banner(
        "maybe" if totals.grounds else "info",
        Text("audit.grounds", grounds=totals.grounds, n=totals.refused),
        Text("audit.close-calls", count=totals.close_calls),
        Text("audit.without-recourse", n=totals.without_recourse),
        Text("audit.only-from-applicant"),
        remembered if totals.training_rows else "",
    )


def disagreement(summary: Summary) -> None:
    st.header(Text("audit.disagreement"), anchor=False)
    measure = st.segmented_control(
        Text("audit.which-measure"),
        ["ambiguity", "discrepancy", "weakness"],
        default="ambiguity",
        required=True,
        format_func=lambda name: Text(f"audit.measure.{name}"),
    )
    shares: dict[str, Share] = {name: getattr(totals, measure) for name, totals in summary.groups.items()}
    whole: Share = getattr(summary.everyone, measure)
    blocks.say(finding := Text(f"audit.finding.{measure}", n=whole.hits, share=whole.trials and whole.value))
    show(share_dots(shares, measure), finding)


def faults(summary: Summary) -> None:
    st.header(Text("audit.faults"), anchor=False)
    names = list(summary.groups)
    totals = summary.groups[names[st.selectbox(Text("audit.which-group"), range(len(names)), 0, names.__getitem__)]]
    _ranking("rules", totals.rules, totals.refused)
    _ranking("fields", totals.fragile, totals.refused)


def _ranking(of: Literal["rules", "fields"], counts: Counter[str], refused: int) -> None:
    if not counts:
        blocks.say(Text(f"audit.none.{of}"))
        return
    bars = {label.rstrip("."): count for label, count in counts.most_common(_BARS)}  # a rule serves as a label here
    name, count = next(iter(bars.items()))
    blocks.say(finding := Text(f"audit.most.{of}", name=name, count=count, refused=refused))
    show(count_bars(bars, Text("audit.refusals")), finding)


def refusals(desk: Desk, portfolio: Portfolio, summary: Summary) -> None:
    st.header(Text("audit.weakest-first"), anchor=False)
    rows = summary.weakest
    if search := st.text_input(Text("audit.find"), max_chars=100).strip():
        rows = audits.find(desk, portfolio, search)
    pages = max(1, -(-len(rows) // _PAGE))
    page = st.number_input(Text("audit.page", pages=pages), 1, pages, width=160) if pages > 1 else 1
    for row in rows[(page - 1) * _PAGE :][:_PAGE]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _line(portfolio, row)
            if (
                desk.actor.role in STAFF
                and not row["pending"]
                and st.button(Text("audit.open-case"), key=f"audited-{row['at']}")
            ):
                with refusing(), st.spinner(Text("audit.assessing")):
                    menu.open_page("case", reference=audits.open_case(desk, portfolio, row["at"]).reference)
    if not rows:
        blocks.say(Text("audit.unknown-id") if search else Text("audit.nobody-refused"))
    elif len(rows) == LISTED:
        blocks.aside(Text("audit.first-listed", count=LISTED))


def _line(portfolio: Portfolio, row: dict[str, Any]) -> None:
    auditor, people = portfolio.groups[row["at"][0]]
    grounds = Rung(row["level"]).overturns and not row["approved"]
    marks = [chip(Text("audit.has-grounds"), "good")] if grounds else []
    marks += [chip(Text(f"audit.mark.{key}"), "warn") for key in ("mismatch", "close_call", "training_row") if row[key]]
    decision = auditor.deployment.others.deciding(row["threshold"]).decide(people.rows[row["at"][1]])
    outcome = "referred" if row["pending"] else "approved" if row["approved"] else "refused"
    votes = {"score": phrases.score_of(decision), "approving": row["rivals_approve"], "rivals": row["rivals"]}
    facts: list[str] = [phrases.by_model(decision) if decision.rules else Text(f"audit.score-{outcome}", **votes)]
    if row["mismatch"]:
        facts.insert(0, phrases.mismatch(not row["approved"]))
    elif row["counterfactual"]:
        changes = phrases.changes(
            people.schema, people.applicant(row["at"][1]).values, json.loads(row["counterfactual"])
        )
        facts.append(Text("audit.flips-with", changes=changes))
    title = tag("strong", Text("audit.application", id=row["id"]))
    blocks.say(title, " ", *marks, " ", tag("span", Text("common.sentences", parts=facts), kind="aside"), kind="rule")
