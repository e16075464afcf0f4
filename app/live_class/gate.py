"""Every request passes here first, Streamlit's own too."""

import re

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from drej_core.classroom.room import Room
from live_class import files, pages
from live_class.running import PRESENTER_COOKIE, STUDENT_COOKIE

_ENTRANCE = re.compile(r"/j(/[^/]+)?|/class/presenter/[^/]+")
_FOR_PHONES = re.compile(r"/class(/(live|answer|picture|picture\.css))?")
_APP_PAGE = re.compile(r"/[\w-]*")


class Gate:
    """It tells the routes who has come: `state.student`, if any, and `state.presenter`."""

    def __init__(self, app: ASGIApp, room: Room) -> None:
        self.app, self.room = app, room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        chosen = self.app if scope["type"] == "lifespan" else self._choose(HTTPConnection(scope))
        await chosen(scope, receive, send)

    def _choose(self, request: HTTPConnection) -> ASGIApp:
        door, cookies, path = self.room.door, request.cookies, request.scope["path"]
        student = request.state.student = door.student(cookies.get(STUDENT_COOKIE, ""))
        presenter = request.state.presenter = door.is_presenter(cookies.get(PRESENTER_COOKIE, ""))
        getting = request.scope.get("method") == "GET"
        opens_page = getting and _APP_PAGE.fullmatch(path)
        if not getting and _from_another_site(request):
            return _refusal(request, "This request comes from another site.")
        if getting and _ENTRANCE.fullmatch(path):
            return self.app
        if not (student or presenter):
            return pages.join_form() if opens_page else _refusal(request, "Join the class first.")
        if getting and (script := files.script_at(path)):
            return script
        if presenter or _FOR_PHONES.fullmatch(path):
            return self.app
        if self.room.position.free:
            return pages.app_for_students() if opens_page else self._while_free
        if opens_page:
            return RedirectResponse("/class", 303)
        return _refusal(request, "The app is closed while the class follows the lesson.")

    async def _while_free(self, scope: Scope, receive: Receive, send: Send) -> None:
        """A connection to the app that is still open after the call back is heard no more."""

        async def guarded() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not self.room.position.free:
                return {"type": "websocket.disconnect", "code": 1008}
            return message

        await self.app(scope, guarded, send)


def _from_another_site(request: HTTPConnection) -> bool:
    """Browsers name the page's origin on every WebSocket and every request that changes things."""
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")


def _refusal(request: HTTPConnection, reason: str) -> Response | WebSocketClose:
    return PlainTextResponse(reason, 403) if request.scope["type"] == "http" else WebSocketClose()
