"""All that we use of Streamlit's undocumented parts. Each use has a test in `tests/test_streamlit_internals.py`."""

from collections.abc import Sequence
from pathlib import Path

from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx

#: What `st.container` gives, for annotations.
Container = DeltaGenerator


def session_identity() -> object | None:
    """An object that lives as long as this thread's session, or None outside a session.

    Unlike reading `st.session_state`, asking for it never gives Streamlit a chance to cut the run off.
    """
    context = get_script_run_ctx(suppress_warning=True)
    if context is None:
        return None
    return context.fragment_storage


def forget_fragments() -> None:
    """Streamlit then ignores the browser's requests to run them again."""
    if context := get_script_run_ctx():
        context.fragment_storage.clear()


def run_server(script: Path, flags: Sequence[str]) -> None:
    """As `streamlit run` does, but in this process, which has already opened the workspace."""
    from streamlit.web import cli

    cli.main(["run", str(script), *flags])
