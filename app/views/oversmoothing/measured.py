"""What is measured on a graph, or on a finished run's network."""

import numpy as np
import streamlit as st

from drej_core.analysis.profile import Profile
from drej_core.data.graph import Graph
from drej_core.structure.spectrum import Spectrum, spectrum
from drej_core.workers.job import Job
from drej_core.workers.measures import influence_scores, layer_profile
from session.tasks import computed

_EFFORTS = (1 / 16, 1 / 4, 1.0)


def spectrum_of(graph: Graph) -> Spectrum | None:
    """In rounds of growing effort, with the bound so far on show, until it has settled."""
    progress = st.empty()
    for effort in _EFFORTS:
        found = computed(spectrum, graph, effort, doing="Finding the spectral gap…")
        if found is None or found.exact:
            break
        progress.progress(effort, f"So far, the spectral gap is at most {found.gap:.3g}.")
    progress.empty()
    return found


def profile_of(job: Job) -> Profile:
    return computed(layer_profile, job.graph, job.run, doing="Measuring each layer…")


def influence_on(job: Job, node: int) -> tuple[np.ndarray, bool]:
    return computed(influence_scores, job.graph, job.run, node, doing="Tracing the influence…")
