"""A scene's question, and whether the student's answer was right."""

import streamlit as st

from drej_core.lesson.markup import escape_dollars
from drej_core.lesson.scenes import Scene


def ask(scene: Scene) -> None:
    st.radio(
        f"**{escape_dollars(scene.question)}**",
        scene.options,
        index=None,
        format_func=escape_dollars,
        key=_slot(scene),
        persist_state="session",
    )


def ask_the_class(scene: Scene) -> None:
    """With the letters that the phones and the tally have."""
    options = (f"**{chr(ord('A') + k)}**&ensp;{option}" for k, option in enumerate(scene.options))
    st.markdown("  \n".join(map(escape_dollars, [f"**{scene.question}**", *options])))


def own_guess(scene: Scene) -> str | None:
    return st.session_state.get(_slot(scene))


def show_answer(scene: Scene, guess: str | None) -> None:
    answer = f"**{escape_dollars(scene.right_option)}.**"
    if guess is None:
        st.info(f"{escape_dollars(scene.question)} {answer}")
    elif guess == scene.right_option:
        st.success(f"Right: {answer}")
    else:
        st.error(f"Not “{escape_dollars(guess)}”. The answer is: {answer}")


def _slot(scene: Scene) -> str:
    return f"guess-{scene.name}"
