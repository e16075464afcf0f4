"""The class that this server holds, for the pages. Under plain `drej app` there is none."""

from dataclasses import dataclass

import streamlit as st

from drej_core.classroom.room import Room

STUDENT_COOKIE, PRESENTER_COOKIE = "drej-student", "drej-presenter"


@dataclass(frozen=True)
class LiveClass:
    room: Room
    address: str  # host and port, as phones reach them


current: LiveClass | None = None


def led_from_this_browser() -> LiveClass | None:
    if current is None:
        return None
    secret = st.context.cookies.get(PRESENTER_COOKIE, "")
    return current if current.room.door.is_presenter(secret) else None
