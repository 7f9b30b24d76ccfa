"""What surrounds every page."""

import streamlit as st

from contest_core.paths import ASSETS
from contest_core.ui import blocks, session, steps
from contest_core.verdict.guidance import NO_LEGAL_ADVICE


def run_page() -> None:
    st.set_page_config(page_icon=str(ASSETS / "icon.svg"), initial_sidebar_state=260)
    st.logo(str(ASSETS / "logo.svg"), size="large")
    st.html(ASSETS / "style.css")
    page = st.navigation([steps.page(name) for name in steps.STEPS])
    st.set_page_config(page_title=f"{page.title} · Contest")
    session.journey().refresh()
    with st.sidebar:
        blocks.aside(blocks.chip("Demo"), " ", session.home().dataset.about.credit)
        blocks.aside(NO_LEGAL_ADVICE)
    page.run()


def on_error(error: Exception) -> bool:
    blocks.banner(
        "error", "Something went wrong on this page.", "What you typed is saved. Reload the page to try again."
    )
    return True
