"""The class's own addresses. The gate has already seen who asks."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from drej_core.classroom.door import TooManyGuessesError
from drej_core.classroom.room import Room
from drej_core.classroom.store import TALLY_COLUMNS
from drej_core.errors import InputError
from drej_core.lesson.markup import as_html, as_inline_html
from live_class import pages
from live_class.pictures import packed_picture
from live_class.running import PRESENTER_COOKIE, STUDENT_COOKIE

_COOKIE_SECONDS = 180 * 24 * 3600  # a term
_HEARTBEAT_SECONDS = 10  # follow.js takes a longer silence for a dead connection
_paragraphs, _line = lru_cache(as_html), lru_cache(as_inline_html)


def routes(room: Room) -> list[BaseRoute]:
    return [
        Route("/j", partial(join, room)),
        Route("/j/{key}", partial(join, room)),
        Route("/class", partial(phone, room)),
        WebSocketRoute("/class/live", partial(live, room)),
        Route("/class/answer", partial(answer, room), methods=["POST"]),
        Route("/class/picture", partial(picture, room)),
        Route("/class/picture.css", lambda _: pages.picture_styles()),
        Route("/class/presenter/{secret}", partial(become_presenter, room)),
        Route("/class/command/{name}", partial(command, room), methods=["POST"]),
        Route("/class/tallies.csv", partial(tallies, room)),
    ]


def refuse(_: Request, error: InputError) -> Response:
    return PlainTextResponse(str(error), 409)


async def join(room: Room, request: Request) -> Response:
    if request.state.student:  # a second scan must not make a second voter
        return RedirectResponse("/class", 303)
    if not (key := request.path_params.get("key") or request.query_params.get("code")):
        return pages.join_form()
    try:
        new_pass = room.door.admit(key, request.client.host if request.client else "")
    except InputError as error:
        return pages.join_form(str(error), 429 if isinstance(error, TooManyGuessesError) else 403)
    return _enter("/class", STUDENT_COOKIE, new_pass)


async def become_presenter(room: Room, request: Request) -> Response:
    """By a redirect, so that the link stays neither in the address bar nor under Back."""
    if not room.door.is_presenter(secret := request.path_params["secret"]):
        raise HTTPException(403, "This is not this class's link. The terminal shows the right one.")
    return _enter("/lesson?presenter=on", PRESENTER_COOKIE, secret)


async def phone(room: Room, request: Request) -> Response:
    student = request.state.student
    return pages.phone(_state(room, student)) if student else pages.join_form()


async def live(room: Room, socket: WebSocket) -> None:
    """Sends the whole state at once and after each change, so a drop-out misses nothing."""
    leading = socket.state.presenter and "presenter" in socket.query_params
    student = None if leading else socket.state.student
    if not (leading or student):
        return await socket.close()
    await socket.accept()
    changed, loop = asyncio.Event(), asyncio.get_running_loop()

    async def tell() -> None:
        told = None
        with suppress(WebSocketDisconnect):
            while True:
                changed.clear()
                if (state := _state(room, student)) != told:
                    await socket.send_json(told := state)
                try:
                    async with asyncio.timeout(_HEARTBEAT_SECONDS):
                        await changed.wait()
                except TimeoutError:
                    told = None

    with room.listening(student, partial(loop.call_soon_threadsafe, changed.set)):
        telling = asyncio.create_task(tell())
        try:
            await socket.receive()  # a browser sends nothing but its goodbye
        finally:
            telling.cancel()


async def answer(room: Room, request: Request) -> Response:
    if not (student := request.state.student):
        raise HTTPException(403, "Join the class first.")
    room.answer(student, _number(request, "poll"), _number(request, "choice"))
    return Response(status_code=204)


async def picture(room: Room, request: Request) -> Response:
    if (view := room.revealed_view()) is None:
        raise HTTPException(403, "The picture comes with the answer.")
    stop = _number(request, "stop") if "stop" in request.query_params else None
    return await packed_picture(view, stop)


async def command(room: Room, request: Request) -> Response:
    _require_presenter(request)
    commands: dict[str, Callable[[], None]] = {
        "set-free": partial(room.set_free, True),
        "call-back": partial(room.set_free, False),
        "ask-again": room.ask_again,
    }
    if (name := request.path_params["name"]) not in commands:
        raise HTTPException(404)
    commands[name]()
    return Response(status_code=204)


def tallies(room: Room, request: Request) -> Response:
    import pandas as pd

    from drej_core.export.tables import as_csv

    _require_presenter(request)
    table = pd.DataFrame(room.store.tallies(), columns=TALLY_COLUMNS)
    headers = pages.PRIVATE | {"content-disposition": 'attachment; filename="tallies.csv"'}
    return Response(as_csv(table), headers=headers, media_type="text/csv")


def _state(room: Room, student: str | None) -> dict[str, Any]:
    """With its words as HTML."""
    state = room.state_for(student)
    state |= {"question": _line(state["question"]), "options": [*map(_line, state["options"])]}
    return state | ({"words": _paragraphs(state["words"])} if "words" in state else {})


def _enter(page: str, cookie: str, value: str) -> Response:
    response = RedirectResponse(page, 303, pages.PRIVATE)
    response.set_cookie(cookie, value, _COOKIE_SECONDS, httponly=True, samesite="lax")
    return response


def _require_presenter(request: Request) -> None:
    if not request.state.presenter:
        raise HTTPException(403, "Only the presenter may do this.")


def _number(request: Request, name: str) -> int:
    try:
        return int(request.query_params[name])
    except KeyError, ValueError:
        raise HTTPException(400, f"{name} must be a whole number.") from None
