"""Download buttons whose files are made only on a click."""

from collections.abc import Callable

import streamlit as st


def download(label: str, file_name: str, make: Callable[[], bytes | str]) -> None:
    st.download_button(label, make, file_name, icon=":material/download:", on_click="ignore")
