"""The HTTP interface, and the work that runs beside the pages. Nothing heavy is imported before it is needed."""

import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from starlette.routing import Mount
from starlette.types import Receive, Scope, Send

from contest_core.web import starting


async def _interface(scope: Scope, receive: Receive, send: Send) -> None:
    from contest_core.web.application import application

    await application(scope, receive, send)


ROUTE = Mount("/api/v1", _interface)


def _answer_at_once() -> None:
    """Streamlit's socket holds back the end of each answer for 40 ms. Connections inherit this option from it."""
    import psutil

    with suppress(psutil.Error, OSError, ValueError):  # a system that hides its sockets only answers later
        for own in psutil.Process().net_connections("tcp"):
            if own.status == psutil.CONN_LISTEN:
                with socket.fromfd(own.fd, own.family, own.type) as listening:
                    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


@asynccontextmanager
async def lifespan(warm_up: Callable[[], None], _app: object) -> AsyncIterator[None]:
    def work() -> None:
        from contest_core.desk import Desk
        from contest_core.desk.upkeep import housekeeping
        from contest_core.workspace.folder import shared

        if (workspace := shared()).mode == "desk":
            housekeeping.keep_running(Desk.of(workspace, housekeeping.HOUSEKEEPER), stop)

    _answer_at_once()
    starting.begin(warm_up)
    stop = threading.Event()
    threading.Thread(target=work, daemon=True).start()
    yield
    stop.set()
