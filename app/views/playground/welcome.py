"""What the Playground is for, and three runs to start from."""

import streamlit as st

from drej_core.lesson.examples import EXAMPLES
from session.visitor import Visitor

PURPOSE = "Train a graph neural network, and see what each layer does to the nodes."


def welcome(visitor: Visitor) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="welcome"):
        st.title("Playground", anchor=False, width="content")
        st.markdown(PURPOSE, width="content")
        with st.container(horizontal=True, gap="xsmall", width="content"):
            for example in EXAMPLES:
                st.button(
                    example.name,
                    type="primary" if visitor.example is example else "secondary",
                    key=f"example-{example.name}",
                    on_click=visitor.show,
                    args=(example,),
                )
