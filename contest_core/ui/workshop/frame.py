"""What all lessons share: the heading, the prediction, and the way on."""

from collections.abc import Sequence

import streamlit as st

from contest_core.ui import blocks, menu


def heading(name: str, story: str) -> None:
    blocks.say(f"Lesson {menu.LESSONS.index(name) + 1} of {len(menu.LESSONS)}", kind="where")
    st.title(menu.PAGES[name].title, anchor=False)
    blocks.say(story, kind="lead")


def predict(name: str, question: str, answers: Sequence[str]) -> str:
    """The page ends here until the student has answered. The answer is in the address, so a reload keeps it."""
    st.header("Predict", anchor=False)
    guess = st.radio(question, answers, index=None, key=f"guess{menu.LESSONS.index(name) + 1}", bind="query-params")
    if guess is None:
        blocks.aside("Choose an answer to see what happens.")
        st.stop()
    return guess


def reveal(guess: str, right: Sequence[str], *explanation: str) -> None:
    if guess in right:
        blocks.banner("yes", "Your prediction holds.", *explanation)
    else:
        blocks.banner("maybe", f"It comes out otherwise: {' or '.join(right).lower()}.", *explanation)


def close(name: str, question: str) -> None:
    st.header("Discuss", anchor=False)
    blocks.say(question)
    if later := menu.LESSONS[menu.LESSONS.index(name) + 1 :]:
        menu.go_to(later[0], f"Next: {menu.PAGES[later[0]].title}")
