"""The server's part in keeping what was typed. `tests/browser/test_typing.py` has the browser's."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest

from contest_core.ui import boxes, inputs


@pytest.fixture
def state(monkeypatch):
    session_state = {}
    for module in (boxes, inputs):
        monkeypatch.setattr(module, "st", SimpleNamespace(session_state=session_state))
    return session_state


def box(state, save, *, takes_text=True):
    control = inputs._Control("why", "0123abcd", "", "", save, {}, takes_text, 10)
    state["bound"] = {"why": control}
    state[control.key] = ""
    return control


def carry(state, text):
    state["carried edits"] = json.dumps({"0123abcd": {"text": text, "turn": 7}})


def test_half_typed_text_counts_only_once_its_box_has_left_the_screen(state):
    saved = []
    control = box(state, saved.append)
    carry(state, "12")
    inputs.save_changes()
    assert saved == []
    assert boxes.receipts() == {}
    del state[control.key]
    inputs.save_changes()
    inputs.save_changes()
    assert saved == ["12"]
    assert boxes.receipts() == {"0123abcd": 7}


@pytest.mark.parametrize(
    ("takes_text", "text", "expected"), [(True, "x" * 50, ["x" * 10]), (False, "x", []), (True, 5, [])]
)
def test_carried_text_keeps_to_the_limits_of_its_box(state, takes_text, text, expected):
    saved = []
    del state[box(state, saved.append, takes_text=takes_text).key]
    carry(state, text)
    inputs.save_changes()
    assert saved == expected


def test_a_click_waits_for_the_save_that_the_run_before_it_began(state):
    steps = []
    saving = Event()
    clicked = Event()

    def slow_save(text):
        saving.set()
        clicked.wait(0.2)
        steps.append(text)

    def click():
        steps.append("sent")
        clicked.set()

    state[box(state, slow_save).key] = "typed"
    with ThreadPoolExecutor(1) as earlier_run:
        earlier_run.submit(inputs.save_changes)
        saving.wait(60)
        inputs.attempt("send", click)
    assert steps == ["typed", "sent"]
