"""The controls that lead from scene to scene."""

import streamlit as st

from drej_core.lesson.route import minutes, neighbours, on_path
from drej_core.lesson.scenes import Scene
from views.lesson.place import Place
from widgets.bound import bound

_SHORT_MARK = "●"


def back_and_next(place: Place) -> None:
    others = neighbours(place.scenes, place.scene, place.short)
    for label, scene in zip(("Back", "Next"), others, strict=True):
        st.button(label, on_click=place.go, args=(scene and scene.name,), disabled=scene is None)


def scene_list(place: Place) -> None:
    labels = {scene.name: _label(number, scene) for number, scene in enumerate(place.scenes, 1)}
    bound(
        st.selectbox,
        "Scene",
        options=labels,
        format_func=labels.__getitem__,
        label_visibility="collapsed",
        width=360,
        key="lesson-scene",
        value=place.scene.name,
        on_change=place.go,
    )


def path_switch(place: Place) -> None:
    path = on_path(place.scenes, short=True)
    if path == place.scenes:
        return
    bound(
        st.toggle,
        f"{minutes(path)}-minute path" if minutes(path) else "Short path",
        help=f"Back and Next visit only the scenes marked {_SHORT_MARK}.",
        key="lesson-path",
        value=place.short,
        on_change=place.shorten,
    )


def presenter_switch(place: Place) -> None:
    bound(
        st.toggle,
        "Presenter mode",
        key="presenter",
        value=place.presenting,
        on_change=place.present,
    )


def _label(number: int, scene: Scene) -> str:
    length = f" ({scene.minutes} min)" if scene.minutes else ""
    mark = f" {_SHORT_MARK}" if scene.short else ""
    return f"{number}. {scene.title}{length}{mark}"
