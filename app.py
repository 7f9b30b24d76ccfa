"""Start with `contest serve`, or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from contest_core.ui import shell
from contest_core.ui.visitor_cookie import VisitorCookie


def main() -> None:
    shell.run_page()


# With a function as the entry point, no page can be opened without passing through it.
app = st.App(main, middleware=[Middleware(VisitorCookie)], on_script_error=shell.on_error)
