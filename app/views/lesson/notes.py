"""What the lecturer reads and the class does not see: a scene's notes, and the reading list."""

import streamlit as st

from drej_core.lesson.route import reading_list
from views.lesson.place import Place


def notes_and_reading(place: Place) -> None:
    scene = place.scene
    if scene.notes or scene.reading:
        with st.popover("Notes"):
            st.markdown(scene.notes)
            st.markdown(_bullets(scene.reading))
    if sources := reading_list(place.scenes):
        with st.popover("Reading list"):
            st.markdown(_bullets(sources))


def _bullets(items: list[str]) -> str:
    return "\n".join(f"- {item}" for item in items)
