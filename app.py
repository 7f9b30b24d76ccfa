"""Start with `contest serve`, or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from contest_core import web
from contest_core.ui import cookies, libraries, logs, parcels, shell

logs.leave_out_error_texts()
libraries.import_shared()


def main() -> None:
    shell.run_page()


# With a function as the entry point, no page can be opened without passing through it.
app = st.App(
    main,
    routes=[cookies.SESSION_ROUTE, parcels.ROUTE, web.ROUTE],
    lifespan=web.lifespan,
    middleware=[Middleware(cookies.Cookies)],
    on_script_error=shell.on_error,
)
