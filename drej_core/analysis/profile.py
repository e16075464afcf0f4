"""What was measured inside a trained network, layer by layer. Plain NumPy."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Profile:
    """Each array has one entry for each of layers 1 to K. docs/measures.md defines them."""

    energy: np.ndarray
    mad: np.ndarray | None  # None without edges
    madgap: np.ndarray | None  # None without far pairs
    madgap_sampled: bool
    rank: np.ndarray
    # A shift that all nodes share moves the four measures above, and none of these four.
    centred_energy: np.ndarray
    centred_mad: np.ndarray | None
    centred_madgap: np.ndarray | None
    centred_rank: np.ndarray
    activation: np.ndarray  # the root mean square of the rows' lengths
    dead: np.ndarray  # the share of units that are 0 for every node
    gradient: np.ndarray  # ‖∂ training loss / ∂h‖
