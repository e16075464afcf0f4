"""Where GPR-GNN's hop weights start. Imports no torch, as figures draw them too."""

import numpy as np


def page_rank_weights(teleport: float, hops: int) -> np.ndarray:
    """The weights that make it APPNP."""
    weights = (1 - teleport) ** np.arange(hops + 1)
    weights[:-1] *= teleport
    return weights
