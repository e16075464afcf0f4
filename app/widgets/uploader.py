"""An uploader for a file that outlives it. Streamlit's own is empty after a reload."""

import uuid
from collections.abc import Callable

import streamlit as st

from drej_core.readers.inputs import Upload
from widgets.messages import plain


def uploader(
    label: str,
    *,
    help: str,
    key: str,
    file: Upload | None,
    on_change: Callable[[Upload | None], None],
) -> None:
    """Shows `file`: in the uploader if it came through this one, and else as a button below."""
    slot = f"uploader-{key}"
    widget_key, held = st.session_state.setdefault(slot, (uuid.uuid4().hex, None))
    if widget_key not in st.session_state or held not in (None, file):
        widget_key, held = st.session_state[slot] = uuid.uuid4().hex, None  # a new key empties it

    def take() -> None:
        new = st.session_state.get(widget_key)
        upload = None if new is None else Upload(new.name, new.getvalue())
        st.session_state[slot] = widget_key, upload
        on_change(upload)

    st.file_uploader(label, help=help, key=widget_key, on_change=take)
    if file is not None and held is None:
        st.button(
            plain(file.name),
            key=f"remove-{key}",
            icon=":material/close:",
            help="Kept from before. Click to remove it.",
            on_click=on_change,
            args=(None,),
        )
