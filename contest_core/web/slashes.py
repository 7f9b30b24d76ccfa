"""An id may hold slashes. Escaped ones tell the id `7%2Fnotice` from the notice of `7`."""

from urllib.parse import unquote

from fastapi.routing import APIRoute
from starlette.routing import Match
from starlette.types import Scope


class EscapedSlashes(APIRoute):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        """The server unescapes a path before it is routed, so a fixed last part is held against the path as sent."""
        last = self.path.rpartition("/")[2]
        sent = scope.get("raw_path") or scope["path"].encode()
        if not last.startswith("{") and unquote(sent.rpartition(b"/")[2]) != last:
            return Match.NONE, {}
        return super().matches(scope)
