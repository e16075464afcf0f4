"""Words on the page that may hold a user's text."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from drej_core.errors import InputError, explaining_lack_of_memory

# After parsing Markdown, Streamlit also turns :name: into an emoji and " -> " into an arrow.
_REWRITTEN = re.compile(r":(?=[\w+-][\w+/-]*[:\[])|(?<![^\s])[-<>~](?=[-=>]+(?:\s|$))")


def plain(text: str) -> str:
    """Text that shows as typed wherever Streamlit expects Markdown."""
    unbroken = _REWRITTEN.sub("\\g<0>\N{WORD JOINER}", text)
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unbroken).replace("\n", "  \n")


@contextmanager
def reporting_errors() -> Iterator[None]:
    try:
        with explaining_lack_of_memory():
            yield
    except InputError as error:
        st.error(plain(str(error)))
    except Exception:
        logging.getLogger(__name__).exception("A page failed")
        st.error("Something went wrong here. Your runs are kept; the server's log has the details.")
