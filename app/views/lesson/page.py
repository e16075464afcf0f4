"""A guided lesson. The scenes are files in assets/lesson/; the URL says where the class is."""

import streamlit as st

from drej_core.lesson.scenes import load_lesson
from session.visitor import current_visitor
from views.lesson.pictures import before_answer, picture
from widgets import browser
from widgets.bound import bound
from widgets.messages import plain

scenes, problems = load_lesson()
names = [scene.name for scene in scenes]
url = current_visitor().place
url.setdefault("scene", names[0])
place = names.index(url["scene"]) if url["scene"] in names else 0
scene, revealed, presenting = scenes[place], "answer" in url, "presenter" in url
views = {str(number): view for number, view in enumerate(scene.views, start=1)}
view = url.get("answer") if url.get("answer") in views else "1"


def go(to: int) -> None:
    url["scene"] = names[to]
    url.pop("answer", None)


def present(on: bool) -> None:
    if on:
        url["presenter"] = "on"
    else:
        url.pop("presenter", None)


with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Back", on_click=go, args=(place - 1,), disabled=place == 0)
    bound(
        st.selectbox,
        "Scene",
        options=range(len(scenes)),
        format_func=lambda number: f"{number + 1}. {scenes[number].title}",
        label_visibility="collapsed",
        width=330,
        key="lesson-scene",
        value=place,
        on_change=go,
    )
    st.button("Next", on_click=go, args=(place + 1,), disabled=place == len(scenes) - 1)
    st.space("stretch")
    hint = "Larger text and lines, and no navigation bar."
    bound(
        st.toggle, "Presenter mode", help=hint, key="presenter", value=presenting, on_change=present
    )
if presenting:
    browser.style("presenter.css")
if problems:
    st.warning(plain("\n".join(["These scene files are left out:", *problems])))
if url["scene"] not in names:
    st.warning("The link names no scene of this lesson, so this is the first.")

words, stage = st.columns([1, 2.5], gap="large")
with words:
    st.subheader(scene.title, anchor=False)
    if not (revealed and presenting):
        st.markdown(scene.introduction)
    if revealed:
        guess = st.session_state.get(f"guess-{scene.name}")
        right = scene.options[scene.answer - 1]
        remark = (
            "" if guess is None else " Well guessed." if guess == right else f" You said: {guess}."
        )
        st.success(f"{scene.question}  \n**{right}.**{remark}")
        st.markdown(scene.conclusion)
    else:
        with st.container(border=True):
            question, key = f"**{scene.question}**", f"guess-{scene.name}"
            st.radio(question, scene.options, index=None, key=key, persist_state="session")
            st.button("Reveal", type="primary", on_click=lambda: url.update(answer="1"))

with stage:
    key = f"{scene.name}-{view}-large" if presenting else f"{scene.name}-{view}"
    if not revealed:
        before_answer(views["1"], f"{key}-graph")
    else:
        if len(views) > 1:
            bound(
                st.segmented_control,
                "Picture",
                options=views,
                format_func=lambda number: views[number].label or number,
                required=True,
                label_visibility="collapsed",
                key=f"view-{scene.name}",
                value=view,
                on_change=lambda number: url.update(answer=number),
            )
        picture(views[str(view)], key)
