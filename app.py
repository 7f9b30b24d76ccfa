"""Start with `contest serve`, or `streamlit run app.py`."""

from functools import partial

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from contest_core import web
from contest_core.paths import ASSETS
from contest_core.ui import cookies, libraries, logs, parcels, shell, warming

logs.leave_out_error_texts()
libraries.import_shared()


def main() -> None:
    shell.run_page()


# With a function as the entry point, no page can be opened without passing through it.
app = st.App(
    main,
    routes=[cookies.SESSION_ROUTE, parcels.ROUTE, web.ROUTE, Mount("/fonts", StaticFiles(directory=ASSETS / "fonts"))],
    lifespan=partial(web.lifespan, warming.warm_up),
    # Streamlit compresses all but its scripts, which are most of a first visit.
    middleware=[Middleware(GZipMiddleware, compresslevel=6), Middleware(cookies.Cookies)],
    on_script_error=shell.on_error,
)
