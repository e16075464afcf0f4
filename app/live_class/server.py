"""Starts the app with a class around it, on one port."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from drej_core.classroom.room import Room
from drej_core.classroom.store import ClassStore
from drej_core.errors import InputError
from drej_core.lesson.scenes import load_lesson
from live_class import files, running
from live_class.gate import Gate
from live_class.routes import refuse, routes

_MAIN = Path(__file__).parents[1] / "main.py"
_RESUMED_WITHIN = timedelta(hours=12)  # or the next day's class would find the answers revealed


def serve(file: Path, new: bool, hosts: Sequence[str], settings: dict[str, Any]) -> None:
    """Phones are sent to the first of the `hosts`. `settings` are Streamlit's."""
    scenes = load_lesson().scenes
    room = Room(ClassStore(file, new, datetime.now() - _RESUMED_WITHIN), scenes)
    port, keys = settings["server.port"], room.store.keys
    addresses = [f"{host}:{port}" for host in hosts]
    running.current = running.LiveClass(room, addresses[0])
    # Where it can, the secret keeps off the network.
    own_host = "127.0.0.1" if settings["server.address"] == "0.0.0.0" else hosts[0]
    link = f"http://{own_host}:{port}/class/presenter/{keys.secret}"

    @asynccontextmanager
    async def once_listening(_: st.App) -> AsyncIterator[None]:
        files.scripts()
        print(
            f"This class began {room.store.began}. To begin another, add --new-class.",
            f"Students open {' or '.join(f'http://{it}' for it in addresses)}",
            f"Join code: {keys.code}",
            f"Presenter's link, for you alone: {link}",
            sep="\n",
            flush=True,
        )
        if not settings.get("server.headless"):
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        yield

    app = st.App(
        _MAIN,
        lifespan=once_listening,
        routes=routes(room),
        middleware=[Middleware(Gate, room)],
        exception_handlers={InputError: refuse},
    )
    sys.argv = [str(_MAIN)]  # Streamlit looks for its config.toml beside this
    with suppress(KeyboardInterrupt):
        app.run(config=settings | {"logger.hideWelcomeMessage": True})
