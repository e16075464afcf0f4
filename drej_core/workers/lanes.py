"""A lane is one worker that keeps its state between calls: a local process or a Dask worker."""

import os
import threading
import time
from concurrent import futures
from typing import Any, Protocol

import loky

from drej_core import limits
from drej_core.errors import InputError
from drej_core.workers import worker

_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # loky would take a large graph for a leak, and replace the worker in mid-run.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",
}
_REPLACEMENT_WAIT_SECONDS = 15


class WorkerLostError(Exception):
    pass


class Lane(Protocol):
    def call(self, request: worker.Request) -> worker.Reply:
        """Raises WorkerLostError if the worker is gone."""

    def connect(self) -> bool:
        """Wait for a worker, at the start or after a loss; False if there is none to be had."""

    def close(self) -> None: ...


class ProcessLane:
    """loky, unlike multiprocessing, does not rerun the caller's script in the new process."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._closed = False
        self._changing = threading.Lock()

    def connect(self) -> bool:
        with self._changing:
            if self._closed:
                return False
            self._executor = loky.ProcessPoolExecutor(1, env=_WORKER_ENVIRONMENT)
            ready = self._executor.submit(worker.prepare, os.getpid())
        futures.wait([ready])  # if it died, the first call will say so
        return True

    def call(self, request: worker.Request) -> worker.Reply:
        try:
            return self._executor.submit(worker.advance, request).result()
        except (futures.CancelledError, RuntimeError) as error:
            raise WorkerLostError from error

    def close(self) -> None:
        with self._changing:
            self._closed = True
            if self._executor is not None:
                self._executor.shutdown(kill_workers=True)


class DaskLane:
    _claiming = threading.Lock()

    def __init__(self, client: Any, claimed: set[str]) -> None:
        self._client, self._address, self._claimed = client, "", claimed

    def call(self, request: worker.Request) -> worker.Reply:
        try:
            future = self._client.submit(
                worker.advance, request, workers=[self._address], pure=False
            )
            while True:
                try:
                    return future.result(timeout=1)
                except TimeoutError:
                    if self._address not in self._client.nthreads():
                        future.cancel()
                        raise
        except ImportError as error:
            reason = f"The cluster's workers need this project installed: {error}."
            return worker.Reply(error=reason, interrupted=True)
        except Exception as error:  # Dask has many ways to say that a connection is gone
            raise WorkerLostError from error

    def connect(self) -> bool:
        deadline = time.monotonic() + _REPLACEMENT_WAIT_SECONDS
        while time.monotonic() < deadline and self._client.status == "running":
            with self._claiming:
                if free := set(self._client.nthreads()) - self._claimed:
                    self._address = free.pop()
                    self._claimed.add(self._address)
                    return True
            time.sleep(0.5)
        return False

    def close(self) -> None:
        self._client.close()


def local_lanes(workers: int | None) -> list[Lane]:
    """By default one for each core, up to 8: a worker takes about 400 MB."""
    limits.check_workers(workers)
    return [ProcessLane() for _ in range(workers or min(loky.cpu_count(), 8))]


def cluster_lanes(address: str) -> list[Lane]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A cluster needs Dask: pip install "dask[distributed]".') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    if not (workers := client.nthreads()):
        client.close()
        raise InputError(f"The Dask scheduler at {address} has no workers.")
    claimed: set[str] = set()
    return [DaskLane(client, claimed) for _ in workers]
