"""The shape of receptive fields. A field here is what `field_by_layer` returns."""

import numpy as np


def reached(field: np.ndarray, layers: int) -> np.ndarray:
    return (field >= 0) & (field <= layers)


def holes(field: np.ndarray, hops: np.ndarray, layers: int) -> np.ndarray:
    """The nodes that are not heard, although a node farther away is."""
    heard = reached(field, layers)
    return ~heard & (hops > 0) & (hops < hops[heard].max())


def field_overlap(first: np.ndarray, second: np.ndarray, layers: int) -> np.ndarray:
    """After 0 to `layers` layers: nodes in both fields ÷ nodes in either."""
    fields = ((reached(first, k), reached(second, k)) for k in range(layers + 1))
    return np.array([(one & other).sum() / (one | other).sum() for one, other in fields])
