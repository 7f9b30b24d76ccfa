"""What all lessons share: the heading, the prediction, and the way on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from contest_core.ui import blocks, menu
from contest_core.wording import Text

Answer = TypeVar("Answer")


def heading(name: str, story: str) -> None:
    blocks.say(Text("lessons.number", number=menu.LESSONS.index(name) + 1, count=len(menu.LESSONS)), kind="where")
    st.title(menu.PAGES[name].title, anchor=False)
    blocks.say(story, kind="lead")


@dataclass(frozen=True)
class Prediction(Generic[Answer]):
    answers: Mapping[Answer, str]
    guess: Answer

    def reveal(self, right: Sequence[Answer], *explanation: str) -> None:
        if self.guess in right:
            blocks.banner("yes", Text("lessons.prediction-holds"), *explanation)
        else:
            answers = [self.answers[answer] for answer in right]
            blocks.banner("maybe", Text("lessons.prediction-fails", answers=answers), *explanation)
        blocks.aside(Text("lessons.answer-stays"))


def predict(name: str, question: str, answers: Mapping[Answer, str]) -> Prediction[Answer]:
    """The page ends here until the student has answered. The answer is in the address, so a reload keeps it."""
    st.header(Text("lessons.predict"), anchor=False)
    key = f"guess{menu.LESSONS.index(name) + 1}"
    guess = st.radio(question, list(answers), None, answers.__getitem__, key, bind="query-params")
    if guess is None:
        blocks.aside(Text("lessons.choose-answer"))
        st.stop()
    return Prediction(answers, guess)


def out_of_three() -> dict[int, str]:
    return {count: Text(f"lessons.of-three.{count}") for count in (0, 1, 2, 3)}


def close(name: str, question: str) -> None:
    st.header(Text("lessons.discuss"), anchor=False)
    blocks.say(question)
    if later := menu.LESSONS[menu.LESSONS.index(name) + 1 :]:
        menu.go_to(later[0], Text("lessons.next", title=menu.PAGES[later[0]].title))
