"""An audit's findings: the totals, by group, and the weakest refusals."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, Final, Literal, assert_never

import streamlit as st

from contest_core.cases.history import Standing
from contest_core.desk import Desk
from contest_core.desk.acting import STAFF
from contest_core.drawing.charts.counts import count_bars, share_dots
from contest_core.intervals import Share
from contest_core.judging.verdict import phrases
from contest_core.oversight import audits
from contest_core.oversight.audit.portfolio import Portfolio
from contest_core.oversight.audit.summary import LISTED, Summary, Totals, has_grounds, may_open_case
from contest_core.ui import blocks, menu
from contest_core.ui.blocks import chip, show, tag
from contest_core.ui.inputs import refusing
from contest_core.wording import Text

_PAGE = 10
_BARS = 8
_MEASURES: Final[tuple[Literal["ambiguity", "discrepancy", "weakness"], ...]] = ("ambiguity", "discrepancy", "weakness")
_OUTCOMES: Final = ("approved", "referred", "refused")


def product(portfolio: Portfolio) -> str:
    if not portfolio.products:
        return ""
    options = {"": Text("queue.any-product")} | {name: name for name in portfolio.products}
    label = Text("queue.filter.product")
    return st.selectbox(label, options, 0, options.__getitem__, "audit product", width=240, persist_state="session")


def lead(portfolio: Portfolio, product: str) -> None:
    people = portfolio.count(product)
    blocks.say(Text("audit.lead-test-rows" if portfolio.test_rows else "audit.lead", people=people), kind="lead")
    names = list(dict.fromkeys(auditor.deployment.name for auditor in portfolio.auditors_of(product)))
    blocks.aside(Text("audit.models", names=names, n=len(names)))


def headline(totals: Totals, cautions: list[str]) -> None:
    if totals.mismatches:
        blocks.banner("maybe", Text("audit.mismatches", count=totals.mismatches), Text("audit.mismatches-explained"))
    if totals.without_vote:
        found = [Text("audit.without-vote", n=totals.refused)]
    else:
        found = [Text("audit.grounds", grounds=totals.grounds, n=totals.refused)]
        found.append(Text("audit.close-calls", count=totals.close_calls))
        if totals.void_votes:
            found.append(Text("audit.void-votes", n=totals.void_votes))
    details = list(cautions)
    if totals.training_rows:
        details.append(Text("audit.training-rows", n=totals.training_rows))
    if totals.unconfirmed:
        details.append(Text("audit.unconfirmed", n=totals.unconfirmed))
    if totals.without_recourse or not totals.unconfirmed:
        details.append(Text("audit.without-recourse", n=totals.without_recourse))
    details.append(Text("audit.only-from-applicant"))
    if totals.overturned:
        details.append(Text("audit.overturned", n=totals.overturned))
    if totals.referred:
        details.append(Text("audit.referred", n=totals.referred))
    tone: blocks.Tone = "maybe" if totals.grounds or totals.without_vote else "info"
    blocks.banner(tone, *found, *details)


def disagreement(summary: Summary) -> None:
    st.header(Text("audit.disagreement"), anchor=False)
    names = {measure: Text(f"audit.measure.{measure}") for measure in _MEASURES}
    if summary.everyone.without_vote:
        del names["weakness"]
    chosen = st.segmented_control(
        Text("audit.which-measure"),
        list(names),
        default="ambiguity",
        required=True,
        format_func=names.__getitem__,
        key="audit measure",
        persist_state="session",
    )
    shares: dict[str, Share] = {name: getattr(totals, chosen) for name, totals in summary.groups.items()}
    whole: Share = getattr(summary.everyone, chosen)
    share = whole.value if whole.trials else 0
    findings = {measure: Text(f"audit.finding.{measure}", n=whole.hits, share=share) for measure in _MEASURES}
    blocks.say(findings[chosen])
    show(share_dots(shares, chosen), findings[chosen])


def faults(summary: Summary) -> None:
    st.header(Text("audit.faults"), anchor=False)
    names = list(summary.groups)
    label = Text("audit.which-group")
    chosen = st.selectbox(label, range(len(names)), 0, names.__getitem__, "audit group", persist_state="session")
    totals = summary.groups[names[chosen]]
    _ranking("rules", totals.rules, totals.refused)
    if totals.with_unsettled_rule:
        blocks.aside(Text("audit.unsettled", n=totals.with_unsettled_rule))
    _ranking("fields", totals.fragile, totals.refused)


def _ranking(of: Literal["rules", "fields"], counts: Counter[str], refused: int) -> None:
    if not counts:
        blocks.say(Text(f"audit.none.{of}"))
        return
    bars = {label.rstrip("."): count for label, count in counts.most_common(_BARS)}  # a rule serves as a label here
    name, count = next(iter(bars.items()))
    finding = Text(f"audit.most.{of}", name=name, count=count, refused=refused)
    blocks.say(finding)
    show(count_bars(bars, Text("audit.refusals")), finding)


def refusals(desk: Desk, portfolio: Portfolio, summary: Summary) -> None:
    st.header(Text("audit.weakest-first"), anchor=False)
    rows = summary.weakest
    search = st.text_input(Text("audit.find"), max_chars=100, key="audit search", persist_state="session").strip()
    if search:
        rows = audits.find(desk, portfolio, search)
    pages = math.ceil(len(rows) / _PAGE)
    page = 1
    if pages > 1:
        key = f"audit page of {pages}"
        page = st.number_input(Text("audit.page", pages=pages), 1, pages, key=key, width=160, persist_state="session")
    for row in rows[(page - 1) * _PAGE :][:_PAGE]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _line(portfolio, row)
            label = Text("audit.go-to-case" if row["standing"] == Standing.DISPUTED else "audit.open-case")
            if desk.actor.role in STAFF and may_open_case(row) and st.button(label, key=f"audited-{row['at']}"):
                with refusing(), st.spinner(Text("audit.assessing")):
                    menu.open_page("case", reference=audits.open_case(desk, portfolio, row["at"]).reference)
    if not rows:
        blocks.say(_nobody(summary.everyone, search))
    elif len(rows) == LISTED:
        blocks.aside(Text("audit.first-listed", count=LISTED))


def _nobody(totals: Totals, search: str) -> Text:
    if search:
        return Text("audit.unknown-id")
    if totals.overturned:
        return Text("audit.all-overturned")
    return Text("audit.nobody-refused")


def _marks(row: dict[str, Any]) -> Iterator[object]:
    standing = Standing(row["standing"])
    match standing:
        case Standing.OVERTURNED:
            yield chip(Text("audit.standing.overturned"), "good")
            return
        case Standing.DISPUTED | Standing.UPHELD:
            yield chip(Text(f"audit.standing.{standing}"))
        case Standing.UNDISPUTED:
            pass
        case _:
            assert_never(standing)
    if has_grounds(row):
        yield chip(Text("audit.has-grounds"), "good")
    for key in ("mismatch", "close_call", "training_row"):
        if row[key]:
            yield chip(Text(f"audit.mark.{key}"), "warn")


def _line(portfolio: Portfolio, row: dict[str, Any]) -> None:
    auditor, people = portfolio.groups[row["at"][0]]
    decision = auditor.deployment.others.deciding(row["threshold"]).decide(people.rows[row["at"][1]])
    facts: list[str] = [phrases.by_model(decision)]
    if not decision.rules:
        score = phrases.score_of(decision)
        facts = [
            Text(f"audit.score-{outcome}", score=score) for outcome in _OUTCOMES if outcome == row["lender_outcome"]
        ]
        if row["vote_void"]:
            facts.append(Text("audit.vote-void"))
        else:
            facts.append(Text("audit.votes", approving=row["rivals_approve"], rivals=row["rivals"]))
    if len(portfolio.groups) > 1:
        facts.append(Text("audit.models", names=[row["model_name"]], n=1))
    if row["mismatch"]:
        facts.insert(0, phrases.mismatch(not row["approved"]))
    elif row["counterfactual"]:
        changes = phrases.changes(
            people.schema, people.applicant(row["at"][1]).values, json.loads(row["counterfactual"])
        )
        facts.append(Text("audit.flips-with", changes=changes))
    title = tag("strong", Text("audit.application", id=row["id"]))
    blocks.say(
        title, " ", *_marks(row), " ", tag("span", Text("common.sentences", parts=facts), kind="aside"), kind="rule"
    )
