"""Run these first with a new release of Streamlit."""

import re
import sys
import weakref
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from contest_core import streamlit_internals

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit leaves its script there."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


def test_a_container_has_the_type_that_annotations_name():
    import streamlit as st

    assert isinstance(st.container(), streamlit_internals.Container)


def test_no_other_module_imports_from_inside_streamlit():
    inside = re.compile(r"^\s*(from|import) streamlit\.(?!typing\b)", re.MULTILINE)
    sources = [ROOT / "app.py", *ROOT.glob("contest_core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    assert [path.name for path in sources if inside.search(path.read_text("utf-8"))] == ["streamlit_internals.py"]


def _identifying():
    import streamlit as st

    from contest_core.streamlit_internals import session_identity

    def note():
        st.session_state.setdefault("seen", []).append(session_identity())

    note()
    st.button("Again", on_click=note)


def test_a_session_has_one_identity_in_its_script_and_its_callbacks_and_shares_it_with_nobody():
    one = AppTest.from_function(_identifying, default_timeout=60).run()
    other = AppTest.from_function(_identifying, default_timeout=60).run()
    _, in_callback, in_script = one.button[0].click().run().session_state["seen"]
    assert in_callback is in_script
    assert weakref.ref(in_script)() is in_script
    assert other.session_state["seen"][0] is not in_script
    assert streamlit_internals.session_identity() is None


def _forgetting():
    import streamlit as st
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    from contest_core.streamlit_internals import forget_fragments

    st.fragment(st.empty)()
    stored = get_script_run_ctx().fragment_storage._fragments
    st.text(len(stored))
    forget_fragments()
    st.text(len(stored))


def test_fragments_are_forgotten():
    app = AppTest.from_function(_forgetting, default_timeout=60).run()
    assert [text.value for text in app.text] == ["1", "0"]


def test_the_server_is_started_with_the_script_and_the_flags(monkeypatch):
    started = []
    monkeypatch.setattr(
        "streamlit.web.cli._main_run",
        lambda script, _, flag_options: started.append((script, flag_options["server_port"])),
    )
    with pytest.raises(SystemExit) as ended:
        streamlit_internals.run_server(ROOT / "app.py", ["--server.port=8123"])
    assert ended.value.code == 0
    assert started == [(str(ROOT / "app.py"), 8123)]
