"""Random streams that no other use of a seed shares."""

import zlib

import numpy as np


def stream(purpose: str, seed: int = 0) -> np.random.Generator:
    """Not `default_rng(seed)`: some data sets deal their labels with that, Minesweeper for one."""
    return np.random.default_rng([zlib.crc32(purpose.encode()), seed])
