"""Settings of the process and of torch that training borrows, and gives back as they were."""

import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import numpy as np
import torch

from drej_core.training.config import Config


@contextmanager
def fixed_numerics() -> Iterator[None]:
    """One thread, so that sums add up in one order; no denormals, which slow deep nets tenfold."""
    threads, flushed = torch.get_num_threads(), sys.float_info.min / 2 == 0
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with torch.enable_grad():
            yield
    finally:
        torch.set_flush_denormal(flushed)
        torch.set_num_threads(threads)


def has_spare_core() -> bool:
    """torch's count of threads follows the cores, OMP_NUM_THREADS and `torch.set_num_threads`."""
    return torch.get_num_threads() > 1


class GlobalRandomness:
    """A run's own state of the global generators, from which plug-ins draw.

    Within `with`, it stands in for the process's, which is then put back.
    """

    _in_use = threading.RLock()

    def __init__(self, seed: int, device: str) -> None:
        self._generators: list[tuple[Callable, Callable]] = [
            (random.getstate, random.setstate),
            (np.random.get_state, np.random.set_state),
            (torch.get_rng_state, torch.set_rng_state),
        ]
        self._states = [
            random.Random(seed).getstate(),
            np.random.RandomState(seed).get_state(),
            torch.Generator().manual_seed(seed).get_state(),
        ]
        if device == "cuda":
            self._generators.append((torch.cuda.get_rng_state, torch.cuda.set_rng_state))
            self._states.append(torch.Generator(device).manual_seed(seed).get_state())

    def __enter__(self) -> None:
        self._in_use.acquire()
        self._swap()

    def __exit__(self, *_: object) -> None:
        self._swap()
        self._in_use.release()

    def _swap(self) -> None:
        current = [get() for get, _ in self._generators]
        for (_, put), state in zip(self._generators, self._states, strict=True):
            put(state)
        self._states = current


def own_randomness(config: Config, device: str = "cpu") -> AbstractContextManager:
    """The built-in models draw from their run's generator alone, and need no such guard."""
    if config.entry.plugin is None:
        return nullcontext()
    seed = np.random.SeedSequence([config.seed, config.restart]).generate_state(1)[0]
    return GlobalRandomness(int(seed), device)
