"""The two cookies that let a draft and a sign-in survive a reload. No script can read either."""

import re
import secrets
from http.cookies import SimpleCookie

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from contest_core.store.drafts import KEPT_DAYS

VISITOR = "contest_visitor"
SESSION = "contest_session"
_HEADER = "x-contest-session"
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


def _setting(name: str, token: str, seconds: int | None = None) -> Response:
    response = Response(status_code=204)
    response.set_cookie(name, token, seconds, httponly=True, samesite="lax")
    return response


def _is_encrypted(request: HTTPConnection) -> bool:
    """uvicorn believes only proxies that it is told of. Here anyone is believed: a lie costs the liar their cookies."""
    said = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower()
    standard = request.headers.get("forwarded", "").partition(",")[0].replace('"', "").lower()
    return "https" in (request.scope["scheme"], said) or "proto=https" in standard


def _secured(cookie: bytes) -> bytes:
    is_secure = any(morsel["secure"] for morsel in SimpleCookie(cookie.decode("latin-1")).values())
    return cookie if is_secure else cookie + b"; Secure"


class Cookies:
    """Gives each browser a secret before a page opens its websocket. Over TLS, marks Streamlit's cookies and ours."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                request = HTTPConnection(scope)
                headers = MutableHeaders(scope=message)
                is_page = headers.get("content-type", "").startswith("text/html") or message["status"] == 304
                if is_page and "no-cache" in headers.get("cache-control", ""):
                    # Renewed on every load, since a draft's days count from its last use.
                    held = request.cookies.get(VISITOR, "")
                    secret = held if _TOKEN.fullmatch(held) else secrets.token_urlsafe(32)
                    headers.append("set-cookie", _setting(VISITOR, secret, KEPT_DAYS * 86_400).headers["set-cookie"])
                if _is_encrypted(request):
                    message["headers"] = [(k, _secured(v) if k.lower() == b"set-cookie" else v) for k, v in headers.raw]
            await send(message)

        await self.app(scope, receive, send_with_cookies)


def keeping_script(token: str) -> str:
    """A page runs over a websocket and cannot set a cookie, so it hands a new session's token to a route."""
    return f'<script>fetch("keep-session", {{method: "POST", headers: {{"{_HEADER}": "{token}"}}}})</script>'


async def _keep_session(request: Request) -> Response:
    """The token comes in a header of our own, which a browser lets no other site send."""
    token = request.headers.get(_HEADER, "")
    return _setting(SESSION, token) if _TOKEN.fullmatch(token) else Response(status_code=400)


SESSION_ROUTE = Route("/keep-session", _keep_session, methods=["POST"])
