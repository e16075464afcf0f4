"""What is measured on a finished run's network."""

import numpy as np

from drej_core.analysis.profile import Profile
from drej_core.workers.job import Job
from drej_core.workers.measures import influence_scores, layer_profile
from session.tasks import computed


def profile_of(job: Job) -> Profile:
    return computed(layer_profile, job.graph, job.run, doing="Measuring each layer…")


def influence_on(job: Job, node: int) -> tuple[np.ndarray, bool]:
    return computed(influence_scores, job.graph, job.run, node, doing="Tracing the influence…")
