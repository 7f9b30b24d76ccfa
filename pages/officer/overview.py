import streamlit as st

from contest_core.cases.wording import GROUNDS, STATUSES
from contest_core.desk import casework
from contest_core.ui import blocks, session
from contest_core.ui.charts.base import show
from contest_core.ui.charts.counts import count_bars, share_dots

totals = casework.overview(session.desk())
st.title("Overview", anchor=False)
if not totals.by_status:
    blocks.banner("info", "No dispute has been filed yet.")
    st.stop()

erasures = f"Requests for erasure that wait for an admin: {totals.erasures_requested:,}."
blocks.banner(
    "maybe" if totals.overdue else "info",
    f"Open cases: {totals.open:,}. Overdue: {totals.overdue:,}.",
    erasures if totals.erasures_requested else "",
)
statuses = {name: totals.by_status[status] for status, name in STATUSES.items() if status in totals.by_status}
show(count_bars(statuses, "Cases"), "; ".join(f"{name}: {count}" for name, count in statuses.items()))

st.header("Time to answer", anchor=False)
if (median := totals.median_days) is None:
    blocks.say("No case has been answered yet.")
    st.stop()
blocks.say(f"Days until the first reply: {median:g} in the middle case, and {max(totals.days_to_answer)} at most.")

st.header("Overturned, by ground", anchor=False)
shares = {GROUNDS[ground]: share for ground, share in totals.overturned.items()}
overturned, decided = sum(s.hits for s in shares.values()), sum(s.trials for s in shares.values())
finding = f"{overturned:,} of {decided:,} decided cases were overturned."
blocks.say(
    finding, f" Decided against the advice: {totals.against_advice:,}. A case counts under its strongest ground."
)
show(share_dots(shares, "overturned"), finding)

st.header("Entries most often wrong", anchor=False)
if wrong := dict(list(totals.wrong_fields.items())[:10]):
    finding = f"Officers most often accepted a correction of: {next(iter(wrong)).lower()}."
    blocks.say(finding)
    show(count_bars(wrong, "Verified corrections"), finding)
else:
    blocks.say("No correction has been accepted yet.")
