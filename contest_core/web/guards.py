"""Who may call, how much, and how many at once. No cookie is ever looked at."""

import json
import math
import threading
import time
from typing import Annotated, Any

import anyio
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from contest_core.desk import Desk
from contest_core.desk.access import keys
from contest_core.web import metrics, problems
from contest_core.wording import Text
from contest_core.workspace.folder import shared

MAX_BYTES = 1_000_000
#: The pages need the other threads.
_AT_ONCE = 4
_bearer = HTTPBearer(auto_error=False)
#: By key: how many requests it has left, and when that was so.
_allowance: dict[str, tuple[float, float]] = {}
_counting = threading.Lock()


def scoped(*scopes: keys.Scope, cost: int = 1) -> Any:
    """The desk, as the caller's key acts on it. One call counts as `cost` requests."""

    def desk_of(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> Desk:
        desk = Desk.of(shared())
        if desk.workspace.mode != "desk":
            raise HTTPException(404, Text("http.desk-only"))
        key = keys.identify(desk, given.credentials) if given else None
        if not key:
            raise HTTPException(401, Text("http.no-key"), {"WWW-Authenticate": "Bearer"})
        if not (actor := key.acting_in(scopes)):
            raise HTTPException(403, Text("http.wrong-scope", scopes=scopes))
        desk.workspace.use_wording()
        _spend(key.name, cost, desk.workspace.settings.requests_per_minute)
        return desk.acting(actor)

    return Depends(desk_of)


def _spend(name: str, cost: int, per_minute: int) -> None:
    with _counting:
        now = time.monotonic()
        left, then = _allowance.get(name, (per_minute, now))
        left = min(per_minute, left + (now - then) * per_minute / 60) - cost
        if left < 0:
            wait = {"Retry-After": str(math.ceil(-left * 60 / per_minute))}
            raise HTTPException(429, Text("http.too-many", n=per_minute), wait)
        _allowance[name] = left, now


class Limits:
    """Reads the whole body before a request takes its turn, so that a slow sender holds nobody up."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.turns = anyio.Semaphore(_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body = bytearray()
        started = time.monotonic()
        messages = list[Message]()

        async def again() -> Message:
            return {"type": "http.request", "body": bytes(body)}

        async def keep(message: Message) -> None:
            messages.append(message)

        while len(body) <= MAX_BYTES and (message := await receive()):
            body += message.get("body", b"")
            if not message.get("more_body"):
                break
        try:
            if len(body) > MAX_BYTES:
                raise HTTPException(413, Text("http.too-large", n=MAX_BYTES))
            _require_text(scope, body)
            async with self.turns:
                await self.app(scope, again, keep)
        except Exception as error:
            messages.clear()
            await problems.answer(Request(scope), error)(scope, again, keep)
        messages[0]["headers"] += [(b"cache-control", b"no-store")]
        metrics.count(
            getattr(scope.get("route"), "name", None) or "none", messages[0]["status"], time.monotonic() - started
        )
        for message in messages:
            await send(message)
        return None


def _require_text(scope: Scope, body: bytearray) -> None:
    """No database stores a NUL or half a surrogate pair."""
    try:
        text = json.dumps(json.loads(body or b'""'), ensure_ascii=False).encode().replace(b"\\\\", b"")
    except (ValueError, RecursionError):
        raise HTTPException(400, Text("http.not-json")) from None
    if b"\\u0000" in text or "\0" in scope["path"] or b"%00" in scope["query_string"]:
        raise HTTPException(422, Text("http.nul"))
