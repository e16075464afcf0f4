"""What a whole class asks for at one moment is compressed once, and kept by the browsers."""

import gzip
import hashlib
import re
from functools import cache

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from drej_core.paths import app_folder, browser_libraries

# The addresses that Streamlit gives them, so that the app and the phones' page share one copy.
_SCRIPT = re.compile(r"/component/widgets\.browser\.(?P<folder>\w+)/(?P<name>\w[\w.-]*\.js)")


class Packed(Response):
    """One serves any number of requests."""

    def __init__(self, content: bytes, media_type: str) -> None:
        self.content, self.media_type = content, media_type
        self.packed = gzip.compress(content, 6)
        self.tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(scope=scope)
        headers = {"etag": self.tag, "cache-control": "private, no-cache"}
        if asked.get("if-none-match") == self.tag:
            response = Response(None, 304, headers)
        elif "gzip" in asked.get("accept-encoding", ""):
            headers["content-encoding"] = "gzip"
            response = Response(self.packed, 200, headers, self.media_type)
        else:
            response = Response(self.content, 200, headers, self.media_type)
        await response(scope, receive, send)


def script_at(path: str) -> Packed | None:
    found = _SCRIPT.fullmatch(path)
    return scripts().get((found["folder"], found["name"])) if found else None


@cache
def scripts() -> dict[tuple[str, str], Packed]:
    own = [("js", path) for path in app_folder().glob("widgets/js/*.js")]
    return {
        (name, path.name): Packed(path.read_bytes(), "text/javascript")
        for name, path in (*own, *browser_libraries().items())
    }
