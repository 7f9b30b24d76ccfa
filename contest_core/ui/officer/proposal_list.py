"""What Contest proposed about the table, each with its evidence and a way to reverse it."""

from functools import partial
from typing import Final

import streamlit as st

from contest_core.datasets import review
from contest_core.datasets.description import Proposed
from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.ui import blocks
from contest_core.ui.inputs import bound
from contest_core.wording import Text
from contest_core.wording.text import on_page

_TOPICS: Final = ("leak", "protected", "left_out", "reading", "advice")


def show(desk: Desk) -> None:
    about = desk.workspace.described.about
    if not about.proposals:
        return
    with st.expander(Text("describing.proposals.title"), expanded=True):
        blocks.aside(Text("describing.proposals.intro"))
        for topic in _TOPICS:
            found = [(at, proposed) for at, proposed in enumerate(about.proposals) if proposed.topic == topic]
            if found:
                st.subheader(Text(f"describing.topic.{topic}"), anchor=False)
            for at, proposed in found:
                with st.container(gap=None):
                    if proposed.action:
                        label = Text("describing.proposals.box", column=proposed.column, action=proposed.action)
                        ticked = review.stands(about, proposed)
                        bound(st.checkbox, label, f"proposal {about.rows} {at}", ticked, partial(_save, desk, proposed))
                    blocks.aside(on_page(proposed.evidence))


def _save(desk: Desk, proposed: Proposed, taken: bool) -> None:
    past_loans.describe(desk, review.decided(desk.workspace.described.about, proposed, taken).as_toml())
