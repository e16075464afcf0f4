"""`drej publish`: the lesson and a Playground of recorded runs, as a static site."""

from argparse import Namespace
from pathlib import Path

from drej_core import limits
from drej_core.commands import common
from drej_core.data.graph import Graph, counted
from drej_core.data.named import DATASETS, load_named
from drej_core.publishing.files import INDEX, megabytes
from drej_core.publishing.grid import Grid
from drej_core.publishing.site import publish


def run(options: Namespace) -> None:
    limits.check_workers(options.workers)
    folder, usual = Path(options.folder), Grid()
    datasets = list(usual.datasets if options.graphs is None else options.graphs)
    own = None
    if options.dataset or options.edges or options.nodes:
        graph = common.chosen_graph(options)
        common.print_remarks(graph.notes)
        if _is_public(graph, options):
            datasets.append(options.dataset.lower())
        else:
            own = graph
    grid = Grid(datasets, depths=sorted(options.depths or usual.depths))
    files = publish(folder, grid, own, common.progress_bar, options.workers)

    size, index = files.sizes.total(), folder / INDEX
    if options.json:
        common.print_json({"index": str(index), "bytes": size, "own_graph": own and own.name})
        return
    print(f"Wrote {megabytes(size)}: {files.listed()}.\nOpen {index}.")
    if own is not None:
        print(
            f"The site holds your graph “{own.name}” ({counted(own.num_nodes, 'node')}): whoever "
            "gets it can read the nodes' names, classes and edges."
        )


def _is_public(graph: Graph, options: Namespace) -> bool:
    name = (options.dataset or "").lower()
    return name in DATASETS and graph is load_named(name)
