"""The states of successive layers in 2-D, on shared axes."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import orthogonal_procrustes

from drej_core.analysis.smoothness import directions


def aligned_projections(states: Iterable[np.ndarray]) -> np.ndarray:
    """Layers × nodes × 2: the two main axes of the rows' directions.

    No layer is stretched to fill the picture, so a collapse shrinks to a point. Each is turned
    to match the one before, so nothing flips.
    """
    frames: list[np.ndarray] = []
    for h in states:
        unit = directions(np.asarray(h, np.float64))
        unit -= unit.mean(axis=0)
        frame = unit @ np.linalg.eigh(unit.T @ unit)[1][:, :-3:-1]
        frames.append(frame @ orthogonal_procrustes(frame, frames[-1])[0] if frames else frame)
    return np.array(frames)
