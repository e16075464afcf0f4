"""Errors whose message is written for the user."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# torch raises a plain RuntimeError when the CPU's memory runs out.
_TORCH_OUT_OF_MEMORY = re.compile(r"DefaultCPUAllocator|bad[_ ]alloc|out of memory")


class InputError(ValueError):
    """A file, setting or size that cannot be used. The plain-text message names the cause."""


class DivergedError(InputError):
    """Training met a number that is not finite."""


class UnfinishedError(InputError):
    """The work stopped short, so it has no result. Another try may finish it."""


@contextmanager
def explaining_lack_of_memory() -> Iterator[None]:
    """Turn Python's, NumPy's and torch's ways of running out into one. Also a decorator."""
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not _TORCH_OUT_OF_MEMORY.search(str(error)):
            raise
        raise UnfinishedError(
            "The computer ran out of memory. Close other programs, or choose fewer workers, "
            "fewer layers, a smaller width or a smaller max_ring_size."
        ) from error


def listed(items: Iterable[str], most: int = 5) -> str:
    """The first few items, quoted and cut short, for a message."""
    texts = list(items)
    shown = ", ".join(f"“{text[:60]}…”" if text[60:] else f"“{text}”" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
