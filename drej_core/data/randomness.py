"""Fixed random streams for samples of nodes."""

import zlib

import numpy as np


def stream(purpose: str) -> np.random.Generator:
    """Not `default_rng(0)`: some data sets deal their labels with that, Minesweeper for one."""
    return np.random.default_rng(zlib.crc32(purpose.encode()))
