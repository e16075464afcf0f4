"""Warnings that outlast reruns, so that a run's end does not wipe one unread, but not its cause."""

import streamlit as st

from session.visitor import current_visitor
from widgets.messages import plain


def show_notices() -> None:
    """They stay until the scene or a control changes."""
    visitor = current_visitor()
    scene = (visitor.page, visitor.dataset, visitor.config, visitor.node_id)
    if visitor.notices:
        st.session_state.notices = (scene, visitor.notices)
        visitor.notices = []
    about, notices = st.session_state.get("notices", (None, []))
    place = st.container()  # always there, so that what follows keeps its place and its zoom
    if about == scene:
        place.warning(plain("\n".join(dict.fromkeys(notices))))
    else:
        dismiss_notices()


def dismiss_notices() -> None:
    st.session_state.pop("notices", None)
