"""What a player says of each frame."""

from collections.abc import Sequence

import numpy as np

from drej_core.training.run import Epoch


def epoch_captions(history: Sequence[Epoch], chosen: int | None) -> list[str]:
    """`chosen` is a frame, which counts from 0."""
    captions = [f"Epoch {it.number} · validation {it.val_score:.1%}" for it in history]
    if chosen is not None:
        captions[chosen] += " · chosen"
    return captions


def field_captions(first_layer: np.ndarray, depth: int) -> list[str]:
    """`first_layer` is a `field_by_layer`."""
    sizes = np.bincount(first_layer[first_layer >= 0], minlength=depth + 1).cumsum()
    nodes = len(first_layer)
    return [f"Layer {k}: {sizes[k]:,} of {nodes:,} nodes reach it" for k in range(1, depth + 1)]


def field_pace(depth: int) -> float:
    """In layers a second."""
    return max(0.8, depth / 8)
