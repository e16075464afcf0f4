"""A lane is one worker that keeps its state between calls: a local process or a Dask worker."""

import os
import threading
import time
from contextlib import suppress
from typing import Any, Protocol

import loky
import psutil

from drej_core import limits
from drej_core.errors import InputError, UnfinishedError
from drej_core.workers import worker

_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}
_REPLACEMENT_WAIT_SECONDS = 15
LOAD_TORCH = worker.TaskRequest(function=worker.load_torch)


class WorkerLostError(Exception):
    pass


class Lane(Protocol):
    def call(self, request: worker.Request) -> worker.Reply:
        """Raises WorkerLostError if the worker is gone."""

    def connect(self) -> bool:
        """Wait for a worker, at the start or after a loss; False if there is none to be had."""

    def interrupt(self) -> bool:
        """End the call under way at the price of the worker; False if that is not ours to do."""

    def close(self) -> None: ...


class ProcessLane:
    """loky, unlike multiprocessing, does not rerun the caller's script in the new process."""

    def __init__(self, loads_torch: bool = True) -> None:
        self.process: Any = None
        self._connection: Any = None
        self._loads_torch, self._closed = loads_torch, False
        self._changing = threading.Lock()

    def connect(self) -> bool:
        self._end()
        with self._changing:
            if self._closed:
                return False
            context = loky.backend.get_context("loky")
            self._connection, theirs = context.Pipe()
            with theirs:
                process = context.Process(
                    target=worker.serve, args=(theirs, os.getpid()), env=_WORKER_ENVIRONMENT
                )
                process.start()
            self.process = process
        with suppress(WorkerLostError):  # the first call will say so
            self.call(LOAD_TORCH if self._loads_torch else worker.Request())
        return True

    def call(self, request: worker.Request) -> worker.Reply:
        try:
            self._connection.send(request)
            return self._connection.recv()
        except (EOFError, OSError) as error:
            raise WorkerLostError from error

    def interrupt(self) -> bool:
        with self._changing, suppress(psutil.NoSuchProcess):
            if self.process is not None and self.process.is_alive():
                process = psutil.Process(self.process.pid)
                for member in (process, *process.children(recursive=True)):
                    member.kill()
        return True

    def close(self) -> None:
        with self._changing:
            self._closed = True
        self._end()

    def _end(self) -> None:
        """A dying worker's pipe closes early: unless it is waited for, it stays as a zombie."""
        self.interrupt()
        if self.process is not None:
            self.process.join()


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
            return worker.Reply(error=UnfinishedError(reason))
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

    def interrupt(self) -> bool:
        return False

    def close(self) -> None:
        self._client.close()


def local_lanes(workers: int | None) -> list[Lane]:
    """By default one for each core, up to 8: a worker takes 400 to 700 MB."""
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
