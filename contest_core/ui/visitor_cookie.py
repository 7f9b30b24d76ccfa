"""Give each browser a secret, so that its draft survives a reload."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from contest_core.store.drafts import KEPT_DAYS

NAME = "contest_visitor"


class VisitorCookie:
    """Sets the cookie on a page load, before the page opens its websocket."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or NAME in HTTPConnection(scope).cookies:
            await self.app(scope, receive, send)
            return

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html") or message["status"] == 304:
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    rules = f"Max-Age={KEPT_DAYS * 86_400}; Path=/; HttpOnly; SameSite=Lax{secure}"
                    headers.append("set-cookie", f"{NAME}={secrets.token_urlsafe(32)}; {rules}")
            await send(message)

        await self.app(scope, receive, send_with_cookie)
