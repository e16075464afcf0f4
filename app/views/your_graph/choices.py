"""The tables as they were read, and the widgets that correct the reader."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from drej_core.readers.inputs import NO_COLUMN
from drej_core.readers.options import COLUMN_OPTIONS, OPTIONS, Options
from drej_core.readers.request import Reading, TablePreview
from widgets.bound import bound
from widgets.messages import plain

Choose = Callable[..., None]  # takes the options that changed, as keywords

_PREVIEW_COLUMNS, _CHOOSABLE_FEATURES = 30, 60
_UNSET = "Automatic"


def reading_options(options: Options, choose: Choose) -> None:
    names = [name for name in OPTIONS if name not in COLUMN_OPTIONS.values()]
    halves = st.columns(2)
    for position, name in enumerate(names):
        with halves[position % 2]:
            _option(name, getattr(options, name), choose)


def _option(name: str, value: str | int | Sequence[str] | None, choose: Choose) -> None:
    option, key = OPTIONS[name], f"option-{name}"

    def changed(new: str | list[str] | None) -> None:
        choose(**{name: new or None})

    look: dict[str, Any] = {"help": option.help, "placeholder": _UNSET, "width": 220}
    look |= {"label": option.label, "key": key, "on_change": changed}
    if option.kind is tuple:
        words = list(value) if isinstance(value, tuple) else []
        look |= {"placeholder": "None"} if value == () else {}
        offered = list(option.choices or words)
        bound(
            st.multiselect,
            options=offered,
            accept_new_options=not option.choices,
            value=words,
            **look,
        )
    elif option.choices:
        bound(st.selectbox, options=option.choices, clearable=True, value=value, **look)
    else:
        bound(st.text_input, value="" if value is None else str(value), **look)


def column_choices(reading: Reading, choose: Choose) -> None:
    def role_box(role: str, names: Sequence[str], no_column: str | None = None) -> None:
        name = COLUMN_OPTIONS[role]
        bound(
            st.selectbox,
            OPTIONS[name].label,
            options=names if no_column is None else [*names, NO_COLUMN],
            clearable=True,
            format_func=lambda column: column or str(no_column),
            placeholder=_UNSET,
            key=name,
            value=getattr(reading.columns, role),
            on_change=lambda column: choose(**{name: column}),
        )

    if edges := reading.edges:
        _show(edges)
        with st.container(horizontal=True):
            if not reading.ends_are_fixed:
                role_box("source", edges.columns)
                role_box("target", edges.columns)
            if len(edges.columns) > 2:
                role_box("weight", edges.columns, "(none)")
    if nodes := reading.nodes:
        _show(nodes)
        with st.container(horizontal=True):
            role_box("id", nodes.columns, "(row number)")
            role_box("label", nodes.columns, "(none)")
            role_box("split", nodes.columns, "(random)")
        taken = (reading.columns.id, reading.columns.label, reading.columns.split)
        free = [name for name in nodes.columns if name not in taken]
        _feature_box(free, list(reading.columns.features or ()), choose)


def _show(table: TablePreview) -> None:
    import pandas as pd  # would slow the page's first look

    st.caption(plain(f"{table.name}: {table.num_rows:,} rows, {len(table.columns):,} columns"))
    cells = [[cell[:80] for cell in row[:_PREVIEW_COLUMNS]] for row in table.head.values()]
    head = pd.DataFrame(cells, list(table.head), list(table.columns[:_PREVIEW_COLUMNS]))
    st.dataframe(head, row_height=26)


def _feature_box(free: list[str], used: list[str], choose: Choose) -> None:
    if len(free) <= _CHOOSABLE_FEATURES:
        bound(
            st.multiselect,
            "Features",
            options=free,
            placeholder="None: the structure alone",
            key="feature_columns",
            value=[name for name in used if name in free],
            on_change=lambda new: choose(feature_columns=new),
        )
        return

    def all_but(left_out: list[str]) -> None:
        choose(feature_columns=[name for name in free if name not in left_out])

    unused = sorted(set(free) - set(used))
    label = f"Features: {len(used):,} columns, which is all but"
    bound(st.multiselect, label, options=free, key="unused", value=unused, on_change=all_but)
