"""A scene's question, and whether the student's answer was right."""

import streamlit as st

from drej_core.lesson.scenes import Scene


def ask(scene: Scene) -> None:
    question = f"**{scene.question}**"
    st.radio(question, scene.options, index=None, key=_slot(scene), persist_state="session")


def ask_the_class(scene: Scene) -> None:
    """With the letters that the phones and the tally have."""
    options = (f"**{chr(ord('A') + k)}**&ensp;{option}" for k, option in enumerate(scene.options))
    st.markdown("  \n".join([f"**{scene.question}**", *options]))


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
