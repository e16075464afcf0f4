"""Watched runs, kept on disk with what a replay needs, so that publishing again trains nothing."""

import io
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import replace
from functools import partial

import numpy as np

from drej_core.analysis.snapshots import Snapshot
from drej_core.data.graph import Graph
from drej_core.errors import InputError, UnfinishedError
from drej_core.paths import cache_folder
from drej_core.sweeps.store import Store, run_key
from drej_core.training.budget import check_budget
from drej_core.training.config import Config
from drej_core.training.storage import decode_run, encode_run
from drej_core.workers.job import Job
from drej_core.workers.pool import Pool

_FORM = 1  # raise it when a recording or a snapshot changes, so that older ones are made again


def recorded_jobs(
    graph: Graph, configs: Sequence[Config], workers: int | None, show: Callable[[int, int], None]
) -> dict[Config, Job]:
    """Finished jobs, whose summaries hold no weights. `show(done, total)` follows the training."""
    store = Store(cache_folder() / "recordings.sqlite")
    kept = {it: store.read(_key(graph, it), partial(_decode, graph, it)) for it in configs}
    jobs = {config: job for config, job in kept.items() if job is not None}
    missing = [config for config in configs if config not in jobs]
    if not missing:
        return jobs
    for config in missing:
        check_budget(graph, config)
    with Pool(workers) as pool:
        started = [pool.submit(graph, config, "publish", watched=True) for config in missing]
        by_future = {job.finished: job for job in started}
        for future in as_completed(by_future):
            job = by_future[future]
            if job.error:
                kind = UnfinishedError if job.interrupted else InputError
                raise kind(f"{job.name} failed on {graph.name}. {job.error}")
            store.write(_key(graph, job.config), recording := _encode(job))
            jobs[job.config] = _decode(graph, job.config, recording)
            show(len(jobs), len(configs))
    return {config: jobs[config] for config in configs}


def _key(graph: Graph, config: Config) -> str:
    return f"{_FORM}-{run_key(graph, config)}"


def _encode(job: Job) -> bytes:
    assert job.run is not None
    nodes, classes = zip(*job.changes, strict=True)
    file = io.BytesIO()
    np.savez_compressed(
        file,
        summary=np.frombuffer(encode_run(job.run.summary()), np.uint8),
        epochs=[it.epoch for it in job.snapshots],
        positions=[it.positions for it in job.snapshots],
        spreads=[it.spreads for it in job.snapshots],
        changed_nodes=np.concatenate(nodes),
        changed_classes=np.concatenate(classes),
        change_ends=np.cumsum([*map(len, nodes)])[:-1],
    )
    return file.getvalue()


def _decode(graph: Graph, config: Config, recording: bytes) -> Job:
    try:
        kept = dict(np.load(io.BytesIO(recording)))
    except (ValueError, zipfile.BadZipFile) as error:
        raise InputError("a recording in it is damaged") from error
    summary = replace(decode_run(kept["summary"].tobytes()), config=config)
    nodes = np.split(kept["changed_nodes"], kept["change_ends"])
    classes = np.split(kept["changed_classes"], kept["change_ends"])
    epochs = kept["epochs"].tolist()
    return Job(
        graph.nameless,
        config,
        watched=True,
        history=list(summary.history),
        changes=list(zip(nodes, classes, strict=True)),
        snapshots=list(map(Snapshot, epochs, kept["positions"], kept["spreads"], strict=True)),
        summary=summary,
    )
