"""A student who is called away from a lesson finds it as they left it."""

import pytest

from tests.pages import Visitor


@pytest.mark.parametrize(("number", "key", "value"), [(2, "x", 0.11), (4, "debt", 2), (5, "dogs", 3)])
@pytest.mark.usefixtures("folder")
def test_a_lesson_keeps_its_settings(number, key, value):
    def lesson():
        visitor.open(f"lesson-{number}")
        guess = visitor.app.radio[0]
        return visitor.set(guess.key, 1 if number != 4 else guess.options[0])

    visitor = Visitor()
    lesson().set(key, value)
    visitor.open("join").open("join")
    assert lesson().app.slider(key=key).value == value
