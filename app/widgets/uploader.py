"""An uploader for a file that outlives it. Streamlit's own is empty after a reload."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from drej_core.readers.inputs import Upload
from widgets.messages import plain


@dataclass
class _Drawn:
    """One uploader in the browser, and the file that was last taken from it."""

    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    file_id: str | None = None
    held: Upload | None = None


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
    drawn: _Drawn = st.session_state.setdefault(slot, _Drawn())
    if _take(drawn, on_change):
        st.rerun()  # the next request cut the callback short
    if drawn.key not in st.session_state or drawn.held not in (None, file):
        drawn = st.session_state[slot] = _Drawn()  # only a new key empties it

    def changed() -> None:
        _take(drawn, on_change)

    st.file_uploader(label, help=help, key=drawn.key, on_change=changed)
    if file is not None and drawn.held is None:
        st.button(
            plain(file.name),
            key=f"remove-{key}",
            icon=":material/close:",
            help="Kept from before. Click to remove it.",
            on_click=on_change,
            args=(None,),
        )


def _take(drawn: _Drawn, on_change: Callable[[Upload | None], None]) -> bool:
    if drawn.key not in st.session_state:
        return False
    state = st.session_state[drawn.key]
    new = state if isinstance(state, UploadedFile) else None  # or a mark for a deleted one
    file_id = None if new is None else new.file_id
    if file_id == drawn.file_id:
        return False
    upload = None if new is None else Upload(new.name, new.getvalue())
    on_change(upload)
    drawn.file_id, drawn.held = file_id, upload
    return True
