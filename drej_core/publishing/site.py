"""A whole site, from the lesson and the recorded runs."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from drej_core.data.graph import Graph
from drej_core.data.named import load_named
from drej_core.figures.colours import INK
from drej_core.lesson.examples import EXAMPLES
from drej_core.lesson.scenes import load_scenes
from drej_core.publishing.files import Files
from drej_core.publishing.folder import check_folder, write_site
from drej_core.publishing.grid import Grid
from drej_core.publishing.lesson import lesson_data
from drej_core.publishing.page import add_page
from drej_core.publishing.playground import recorded_graph
from drej_core.publishing.recordings import recorded_jobs
from drej_core.training.budget import check_budget

# Given a unit and a `desc`, it yields `show(done, total)`.
Progress = Callable[..., AbstractContextManager[Callable[[int, int], None]]]
_OWN = "own"


def publish(
    folder: Path, grid: Grid, own: Graph | None, progress: Progress, workers: int | None = None
) -> Files:
    """`own` is the only graph of the user's that the site can hold."""
    check_folder(folder)
    scenes, configs, files = load_scenes(), grid.configs, Files()
    graphs = {_OWN: own} if own else {}  # first, as it is the likeliest to fail
    graphs |= {name: load_named(name) for name in grid.datasets}
    for graph in graphs.values():
        for config in configs:
            check_budget(graph, config)
    with progress("scene", desc="Lesson") as show:
        lesson = lesson_data(scenes, files, show)
    playground = []
    for key, graph in graphs.items():
        files.check_size()
        with progress("run", desc=graph.name) as show:
            jobs = recorded_jobs(graph, configs, workers, show)
            playground.append(recorded_graph(key, graph, jobs, files))
    site = {"scenes": lesson, "graphs": playground, "own": own and own.name, "ink": INK}
    add_page(site | {"examples": [it.name for it in EXAMPLES]}, files)
    files.check_size()
    write_site(folder, files.contents)
    return files
