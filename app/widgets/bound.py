"""Widgets that show a value which lives elsewhere, and report the visitor's changes to it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from session.notices import dismiss_notices


@dataclass
class _Drawn:
    """One widget in the browser, and the value that it last held there."""

    value: Any
    key: str = field(default_factory=lambda: uuid.uuid4().hex)


def bound(
    widget: Callable[..., Any],
    label: str,
    *,
    key: str,
    value: Any,
    on_change: Callable[[Any], None],
    clearable: bool = False,
    **keywords: Any,
) -> None:
    """Draw `widget` with `value`. A `clearable` select box or number can be emptied to None.

    Every request from the browser carries what each widget held when it left. So a value that is
    written into a widget makes the next late request look like a click back, and can itself land
    on a newer click. Instead, a value that changes elsewhere gets a new widget, as its default.
    """
    slot = f"bound-{key}"
    drawn: _Drawn | None = st.session_state.get(slot)
    if drawn is not None and _report(drawn, on_change):
        st.rerun()  # the next request cut the callback short
    if drawn is None or drawn.key not in st.session_state or not _same(drawn.value, value):
        drawn = st.session_state[slot] = _Drawn(value)
        if clearable:  # its default has to be None
            st.session_state[drawn.key] = value
    shown = widget(
        label,
        key=drawn.key,
        on_change=_report,
        args=(drawn, on_change),
        persist_state="session" if clearable else None,
        **_default(widget, None if clearable else value, keywords.get("options")),
        **keywords,
    )
    drawn.value = shown  # None, if a clearable one does not offer the value


def redraw(key: str) -> None:
    """Also wipes text that the browser has refused, and so never reported."""
    st.session_state.pop(f"bound-{key}", None)


def _report(drawn: _Drawn, on_change: Callable[[Any], None]) -> bool:
    new = st.session_state.get(drawn.key, drawn.value)
    if _same(new, drawn.value):
        return False
    dismiss_notices()
    drawn.value = new
    on_change(new)
    return True


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, list) and isinstance(other, list):
        return set(one) == set(other)  # a widget lists them in the order of the clicks
    return bool(one == other)


def _default(widget: Callable[..., Any], value: Any, options: Any) -> dict[str, Any]:
    if widget.__name__ == "selectbox":
        return {"index": None if value is None else list(options).index(value)}
    if widget.__name__ in ("multiselect", "segmented_control"):
        return {"default": value}
    return {"value": value}
