"""What is measured on a trained network, remembered. Torch loads on the first call."""

from typing import TYPE_CHECKING

import streamlit as st

from drej_core.analysis.profile import Profile
from drej_core.workers.job import Job

if TYPE_CHECKING:
    from drej_core.analysis.influence import Influence

_BY_RUN: dict = {Job: lambda job: job.token}


@st.cache_resource(max_entries=32, hash_funcs=_BY_RUN, show_spinner="Measuring each layer…")
def profile_of(job: Job) -> Profile:
    from drej_core.analysis.probe import probe

    assert job.run is not None
    return probe(job.graph, job.run)


@st.cache_resource(max_entries=32, hash_funcs=_BY_RUN, show_spinner="Tracing the influence…")
def influence_on(job: Job, node: int) -> "Influence":
    from drej_core.analysis.influence import influence

    assert job.run is not None
    return influence(job.graph, job.run, node)
