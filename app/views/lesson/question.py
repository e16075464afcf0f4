"""A scene's question, and whether the student's answer was right."""

import streamlit as st

from drej_core.lesson.scenes import Scene


def ask(scene: Scene) -> None:
    question = f"**{scene.question}**"
    st.radio(question, scene.options, index=None, key=_slot(scene), persist_state="session")


def own_guess(scene: Scene) -> str | None:
    return st.session_state.get(_slot(scene))


def show_answer(scene: Scene, guess: str | None) -> None:
    answer = f"**{scene.right_option}.**"
    if guess is None:
        st.info(f"{scene.question} {answer}")
    elif guess == scene.right_option:
        st.success(f"Right: {answer}")
    else:
        st.error(f"Not “{guess}”. The answer is: {answer}")


def _slot(scene: Scene) -> str:
    return f"guess-{scene.name}"
