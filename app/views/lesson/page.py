"""A guided lesson. The scenes are files in assets/lesson/; the URL says where the class is."""

import streamlit as st

from drej_core.lesson.scenes import load_lesson
from views.lesson.pictures import before_answer, picture
from widgets import browser
from widgets.controls import bound
from widgets.messages import plain

scenes, problems = load_lesson()
names = [scene.name for scene in scenes]
url = st.query_params
if "scene" not in url:  # a change of page clears the URL
    url.update(st.session_state.get("lesson-place", {"scene": names[0]}))
place = names.index(url["scene"]) if url["scene"] in names else 0
scene, revealed, presenting = scenes[place], "answer" in url, "presenter" in url
views = {str(number): view for number, view in enumerate(scene.views, start=1)}
view = url.get("answer") if url.get("answer") in views else "1"
st.session_state["lesson-place"] = {it: url[it] for it in ("scene", "answer") if it in url}


def go(to: int) -> None:
    url.from_dict({"scene": names[to]} | ({"presenter": "on"} if presenting else {}))


def present(on: bool) -> None:
    others = {name: value for name, value in url.items() if name != "presenter"}
    url.from_dict(others | ({"presenter": "on"} if on else {}))


with st.container(horizontal=True, vertical_alignment="center"):
    st.button("Back", on_click=go, args=(place - 1,), disabled=place == 0)
    st.selectbox(
        "Scene",
        range(len(scenes)),
        format_func=lambda number: f"{number + 1}. {scenes[number].title}",
        label_visibility="collapsed",
        width=330,
        **bound("lesson-scene", place, go),
    )
    st.button("Next", on_click=go, args=(place + 1,), disabled=place == len(scenes) - 1)
    st.space("stretch")
    hint = "Larger text and lines, and no navigation bar."
    st.toggle("Presenter mode", help=hint, **bound("lesson-presenter", presenting, present))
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
            st.segmented_control(
                "Picture",
                views,
                format_func=lambda number: views[number].label or number,
                required=True,
                label_visibility="collapsed",
                **bound(f"view-{scene.name}", view, lambda number: url.update(answer=number)),
            )
        picture(views[str(view)], key)
