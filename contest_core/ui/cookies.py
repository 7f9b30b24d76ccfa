"""The cookies that let a draft and a sign-in survive a reload. No script can read them."""

import json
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
#: The latest session, which a new tab takes up.
SESSION = "contest_session"
#: Begins the name of a cookie that holds one person's session, which their own tabs keep to.
PERSONAL = "contest_session_"
_MOST_PEOPLE = 10
_PERSON = re.compile(r"[a-z0-9]{1,20}")
_PERSON_HEADER = "x-contest-person"
_HEADER = "x-contest-session"
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")


def _setting(name: str, token: str, seconds: int | None = None) -> Response:
    response = Response(status_code=204)
    response.set_cookie(name, token, seconds, httponly=True, samesite="lax")
    return response


def _is_encrypted(request: HTTPConnection) -> bool:
    """Any proxy's header is believed, since a false one only makes the sender's own browser drop its cookies."""
    said = request.headers.get("x-forwarded-proto", "").partition(",")[0].strip().lower()
    standard = request.headers.get("forwarded", "").partition(",")[0].replace('"', "").lower()
    return "https" in (request.scope["scheme"], said) or "proto=https" in standard


def _secured(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    """A header as it is sent over TLS."""
    if name.lower() != b"set-cookie":
        return name, value
    if any(morsel["secure"] for morsel in SimpleCookie(value.decode("latin-1")).values()):
        return name, value
    return name, value + b"; Secure"


def _visitors_secret(request: HTTPConnection) -> str:
    held = request.cookies.get(VISITOR, "")
    if _TOKEN.fullmatch(held):
        return held
    return secrets.token_urlsafe(32)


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
                    secret = _visitors_secret(request)
                    headers.append("set-cookie", _setting(VISITOR, secret, KEPT_DAYS * 86_400).headers["set-cookie"])
                if _is_encrypted(request):
                    message["headers"] = [_secured(name, value) for name, value in headers.raw]
            await send(message)

        await self.app(scope, receive, send_with_cookies)


def keeping_script(token: str, person: str) -> str:
    """A page runs over a websocket and cannot set a cookie, so it hands a new session's token to a route."""
    request = {"method": "POST", "keepalive": True, "headers": {_HEADER: token, _PERSON_HEADER: person}}
    return f'<script>fetch("keep-session", {json.dumps(request)})</script>'


async def _keep_session(request: Request) -> Response:
    """The token comes in a header of our own, which a browser lets no other site send."""
    token = request.headers.get(_HEADER, "")
    person = request.headers.get(_PERSON_HEADER, "")
    if not (_TOKEN.fullmatch(token) and _PERSON.fullmatch(person)):
        return Response(status_code=400)
    response = _setting(SESSION, token)
    response.set_cookie(PERSONAL + person, token, httponly=True, samesite="lax")
    others = [name for name in request.cookies if name.startswith(PERSONAL) and name != PERSONAL + person]
    for name in others[: 1 - _MOST_PEOPLE]:  # a browser lists the oldest first
        response.delete_cookie(name)
    return response


SESSION_ROUTE = Route("/keep-session", _keep_session, methods=["POST"])
