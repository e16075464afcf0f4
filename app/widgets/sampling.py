"""The line beside a result whose rings were sampled."""

import streamlit as st

from drej_core.data.graph import Graph
from drej_core.structure.sampling import may_sample
from drej_core.training.config import Config
from drej_core.training.sampled import sampling_note
from session.tasks import computed
from widgets.messages import plain


def sampling_caption(graph: Graph, *configs: Config) -> None:
    if not any(may_sample(graph, config.max_ring_size) for config in configs):
        return
    if note := computed(sampling_note, graph, configs, doing="Measuring the rings…"):
        st.caption(plain(note))
