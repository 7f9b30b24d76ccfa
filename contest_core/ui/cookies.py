"""The two cookies that let a draft and a sign-in survive a reload. No script can read either."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from contest_core.store.drafts import KEPT_DAYS

VISITOR, SESSION = "contest_visitor", "contest_session"
_HEADER = "x-contest-session"


def _cookie(scope: Scope, name: str, value: str, *rules: str) -> str:
    secure = ["Secure"] if scope["scheme"] == "https" else []
    return "; ".join([f"{name}={value}", "Path=/", "HttpOnly", "SameSite=Lax", *rules, *secure])


class VisitorCookie:
    """Gives each browser a secret on a page load, before the page opens its websocket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or VISITOR in HTTPConnection(scope).cookies:
            await self.app(scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    age = f"Max-Age={KEPT_DAYS * 86_400}"
                    headers.append("set-cookie", _cookie(scope, VISITOR, secrets.token_urlsafe(32), age))
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def keeping_script(token: str) -> str:
    """A page runs over a websocket and cannot set a cookie, so it hands a new session's token to a route."""
    return f'<script>fetch("keep-session", {{method: "POST", headers: {{"{_HEADER}": "{token}"}}}})</script>'


async def _keep_session(request: Request) -> Response:
    """The token comes in a header of our own, which a browser lets no other site send."""
    token = request.headers.get(_HEADER, "")
    if not re.fullmatch(r"[A-Za-z0-9_-]{43}", token):
        return Response(status_code=400)
    return Response(status_code=204, headers={"set-cookie": _cookie(request.scope, SESSION, token)})


SESSION_ROUTE = Route("/keep-session", _keep_session, methods=["POST"])
