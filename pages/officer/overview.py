from typing import get_args

import streamlit as st

from contest_core.cases import Status
from contest_core.desk.casework import officer_steps
from contest_core.drawing.charts.counts import count_bars, share_dots
from contest_core.ui import blocks, session
from contest_core.ui.blocks import show
from contest_core.ui.officer import period_report, validating
from contest_core.wording import Text

totals = officer_steps.overview(session.desk())
st.title(Text("shell.page.overview"), anchor=False)
period_report.panel(session.desk())
if not totals.by_status:
    blocks.banner("info", Text("queue.no-dispute"))
    st.stop()

erasures = []
if totals.erasures_requested:
    erasures.append(Text("queue.erasures-waiting", count=totals.erasures_requested))
if totals.erasures_overdue:
    erasures.append(Text("queue.erasures-overdue", count=totals.erasures_overdue))
headline = Text("queue.open-and-overdue", open=totals.open, overdue=totals.overdue)
blocks.banner("maybe" if totals.overdue or totals.erasures_overdue else "info", headline, *erasures)
statuses = {
    Text(f"cases.status.{status}"): totals.by_status[status]
    for status in get_args(Status)
    if status in totals.by_status
}
show(count_bars(statuses, Text("queue.cases-axis")), "; ".join(f"{name}: {count}" for name, count in statuses.items()))

st.header(Text("queue.time-to-answer"), anchor=False)
if (median := totals.median_days) is None:
    blocks.say(Text("queue.none-answered"))
    st.stop()
blocks.say(Text("queue.days-to-answer", median=median, most=max(totals.days_to_answer)))

st.header(Text("queue.overturned-by-ground"), anchor=False)
shares = {Text(f"verdict.ground.{ground}"): share for ground, share in totals.overturned.items()}
overturned = sum(share.hits for share in shares.values())
decided = sum(share.trials for share in shares.values())
finding = Text("queue.overturned", overturned=overturned, decided=decided)
blocks.say(finding, " ", Text("queue.against-advice", count=totals.against_advice))
if shares:
    show(share_dots(shares, "overturned"), finding)

st.header(Text("queue.wrong-entries"), anchor=False)
if most_wrong := list(totals.wrong_fields.items())[:10]:
    labels = {field.name: field.label for field in session.desk().workspace.dataset.schema.fields}
    wrong = {labels.get(name, name): count for name, count in most_wrong}
    most = [label for label, count in wrong.items() if count == max(wrong.values())]
    finding = Text("queue.most-often-wrong", labels=most)
    blocks.say(finding)
    show(count_bars(wrong, Text("queue.corrections-axis")), finding)
else:
    blocks.say(Text("queue.no-correction"))
validating.who_else(session.desk())
