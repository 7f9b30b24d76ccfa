"""A file that a page has made, on its way to the browser that asked for it. It never reaches the disk.

Streamlit's own downloads belong to the run that drew their button. They miss what was typed since, and a later run
drops them.
"""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from contest_core.ui import cookies

SECONDS = 300
#: A parcel is held by its session alone, so it goes when that ends or passes to another person.
_by_ticket: WeakValueDictionary[str, "Parcel"] = WeakValueDictionary()


@dataclass
class Parcel:
    name: str
    content: bytes
    #: The visitor's cookie, or None for a browser that takes none.
    browser: str | None
    #: Finds out afresh whether whoever asked is still there, and has not signed out, say.
    is_still_theirs: Callable[[], bool]
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    made: float = field(default_factory=time.monotonic)
    fetched: bool = False

    def __post_init__(self) -> None:
        _by_ticket[self.ticket] = self

    @property
    def has_expired(self) -> bool:
        return time.monotonic() - self.made > SECONDS

    @property
    def script(self) -> str:
        """Starts the download once, however often it is drawn. With `download`, a failure leaves the page standing."""
        address = json.dumps(f"download/{self.ticket}")
        return f"""<script>
            window.contestDownloads ??= new Set();
            if (!contestDownloads.has({address})) {{
                contestDownloads.add({address});
                Object.assign(document.createElement("a"), {{href: {address}, download: ""}}).click();
            }}
        </script>"""


def _fetch(request: Request) -> Response:
    """It takes both the ticket, which only the page was told, and that page's cookie."""
    parcel = _by_ticket.get(request.path_params["ticket"])
    if parcel is None or parcel.has_expired:
        return Response(status_code=404)
    browser = request.cookies.get(cookies.VISITOR, "")
    if parcel.browser and not secrets.compare_digest(browser.encode(), parcel.browser.encode()):
        return Response(status_code=404)
    if not parcel.is_still_theirs():
        return Response(status_code=404)
    parcel.fetched = True
    headers = {
        "content-disposition": f"attachment; filename*=utf-8''{quote(parcel.name, safe='')}",
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
    }
    return Response(parcel.content, headers=headers, media_type="application/octet-stream")  # which no browser displays


ROUTE = Route("/download/{ticket}", _fetch)
