"""A guided lesson, whose scenes are the files in assets/lesson/."""

import streamlit as st

from drej_core.lesson.scenes import load_lesson
from live_class.running import led_from_this_browser
from session.visitor import current_visitor
from views.lesson.moving import back_and_next, path_switch, presenter_switch, scene_list
from views.lesson.notes import notes_and_reading
from views.lesson.place import Place
from views.lesson.presenting import present
from views.lesson.question import ask, ask_the_class, own_guess, show_answer
from views.lesson.stage import stage
from widgets.bound import bound
from widgets.messages import plain

scenes, problems = load_lesson()
place = Place(scenes, current_visitor().place, led_from_this_browser())
place.follow_class()
scene = place.scene
suffix = "-large" if place.presenting else ""  # a chart reads the text's size only when mounted


def view_buttons() -> None:
    if len(scene.views) > 1:
        bound(
            st.segmented_control,
            "Picture",
            options=range(1, len(scene.views) + 1),
            format_func=lambda number: scene.views[number - 1].label or str(number),
            required=True,
            label_visibility="collapsed",
            key=f"view-{scene.name}",
            value=place.view,
            on_change=place.reveal,
        )


with st.container(horizontal=True, vertical_alignment="center"):
    if place.presenting:
        st.header(scene.title, anchor=False)
    back_and_next(place)
    if not place.presenting:
        scene_list(place)
        path_switch(place)
        st.space("stretch")
        notes_and_reading(place)
    presenter_switch(place)
if place.presenting:
    present(place)
else:
    st.header(scene.title, anchor=False)
if problems:
    st.warning(plain("\n".join(["These scene files are left out:", *problems])))
if place.url.setdefault("scene", scene.name) != scene.name:
    st.warning("The link names no scene of this lesson, so this is the first.")

if place.view is None:
    words, graph = st.columns([6, 5], gap="large")
    with words:
        st.markdown(scene.introduction)
        with st.container(border=True):
            if place.leading:
                ask_the_class(scene)
            else:
                ask(scene)
            st.button("Reveal", type="primary", on_click=place.reveal)
    with graph, st.container(key="stage"):
        stage(scene.before, f"{scene.name}-before{suffix}", height=540)
else:
    view = scene.views[place.view - 1]
    if place.view == 1:  # the later views go on to other cases, for which it may not hold
        show_answer(scene, None if place.leading else own_guess(scene))
    st.markdown(view.words or scene.conclusion)
    with st.container(key="stage"):
        stage(view, f"{scene.name}-{place.view}{suffix}", height=380, controls=view_buttons)
