"""What Contest proposed about the table, each with its evidence and a way to reverse it."""

from functools import partial

import streamlit as st

from contest_core.datasets import review
from contest_core.datasets.description import Proposed
from contest_core.desk import Desk, past_loans
from contest_core.ui import blocks
from contest_core.ui.inputs import bound
from contest_core.ui.wording import for_page

_TOPICS = {
    "leak": "Known only afterwards?",
    "protected": "Protected traits",
    "left_out": "Left out",
    "reading": "Codes and order",
    "advice": "Advice and rules",
}


def show(desk: Desk) -> None:
    about = desk.workspace.described.about
    if not about.proposals:
        return
    with st.expander("Check what Contest proposes", expanded=True):
        blocks.aside(
            "Only you can know these. A tick means that it applies, and each change is saved at once. What the model "
            "is shown, and how a column is read, apply from the next model on."
        )
        for topic, title in _TOPICS.items():
            if found := [(at, proposed) for at, proposed in enumerate(about.proposals) if proposed.topic == topic]:
                st.subheader(title, anchor=False)
            for at, proposed in found:
                with st.container(gap=None):
                    if proposed.action:
                        label, ticked = f"{proposed.column}: {proposed.action}", review.stands(about, proposed)
                        bound(st.checkbox, label, f"proposal {about.rows} {at}", ticked, partial(_save, desk, proposed))
                    blocks.aside(for_page(proposed.evidence))


def _save(desk: Desk, proposed: Proposed, taken: bool) -> None:
    past_loans.describe(desk, review.decided(desk.workspace.described.about, proposed, taken).as_toml())
