"""The letters that an officer must post, since no mail has told the applicant."""

from functools import partial

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.acting import STAFF
from contest_core.desk.casework import post
from contest_core.store.news import News
from contest_core.ui import blocks, files, menu
from contest_core.ui.inputs import confirmed, refusing
from contest_core.wording import Text

_SHOWN = 20


def of_queue(desk: Desk) -> None:
    with st.container():  # keeps its place, so that a new letter resets nothing below it
        if desk.actor.role not in STAFF:
            return
        total = post.count(desk)
        if not total:
            return
        blocks.banner("maybe", Text("review.post.waiting", n=total), Text("review.post.meaning"))
        with st.expander(Text("review.post.list"), key="letters to post"):
            for owed in post.waiting(desk, most=_SHOWN):
                _letter(desk, owed, with_link=True)
            if total > _SHOWN:
                blocks.aside(Text("review.post.oldest", n=_SHOWN))


def of_case(desk: Desk, reference: str) -> None:
    if letters := post.waiting(desk, reference):
        blocks.banner("maybe", Text("review.post.waiting", n=len(letters)), Text("review.post.meaning"))
        for owed in letters:
            _letter(desk, owed, with_link=False)


def _letter(desk: Desk, owed: News, *, with_link: bool) -> None:
    what = Text(f"review.post.event.{owed.event}")
    which = f"{owed.reference} {what}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if with_link:
            st.page_link(menu.page("case"), label=owed.reference, query_params={"reference": owed.reference})
        day = blocks.tag("span", Text("papers.day", day=owed.day), kind="aside")
        blocks.say(blocks.tag("strong", what), " ", day, kind="rule")
        name = f"{owed.reference}-{owed.event}-{owed.number}.pdf"
        with st.container(horizontal=True, width="content"):
            files.download(blocks.about(Text("review.post.letter"), which), name, partial(post.letter, owed=owed))
            label = blocks.about(Text("review.post.mark"), which)
            posted = confirmed(label, Text("review.post.warning"), Text("review.post.confirm"), f"posted {owed.number}")
    if posted:
        with refusing():
            post.mark_posted(desk, owed)
            st.rerun()
