"""The network itself: a row of layers for each run, which can follow a player."""

from collections.abc import Callable

from drej_core.data.graph import Graph
from drej_core.figures.network import Row, network_picture
from drej_core.workers.job import Job
from drej_core.workers.measures import saved_snapshot
from session.tasks import computed
from widgets import browser


def network_view(
    key: str,
    graph: Graph,
    *rows: Row,
    clock: str | None = None,
    largest: int = 150,
    on_remove: Callable[[str], None] | None = None,
) -> None:
    """A player's frame 0 is epoch 1. At rest, or without one, each row shows its chosen epoch.

    A layer's frame is at most `largest` pixels wide. `on_remove` gets a row's `handle`.
    """
    data = network_picture(graph, *rows) | {"clock": clock, "name": key, "largest": largest}
    browser.mount("network", data, key, on_click=on_remove)


def job_row(job: Job, name: str = "") -> Row:
    """Of a watched job. A saved run has its chosen epoch alone."""
    summary, snapshots = job.summary, job.snapshots
    if not snapshots and summary is not None:
        snapshots = [computed(saved_snapshot, job.graph, summary)]
    chosen = None if summary is None else summary.best_epoch
    return Row(job.config, list(job.history), snapshots, chosen, name)
