"""The exports that grow with the graph, as tasks. They hold names, so the pool keeps none."""

from collections.abc import Callable

import pandas as pd

from drej_core.data.graph import Graph
from drej_core.data.memo import size_of
from drej_core.export.tables import as_csv, as_file, graph_tables, new_predictions_table
from drej_core.training.budget import Cost
from drej_core.training.predict import Prediction
from drej_core.training.run import Run
from drej_core.training.storage import encode_run
from drej_core.workers.task import Task

_BYTES_PER_CELL = 100
Table = Callable[[Graph, Run], pd.DataFrame]
Encoding = Callable[[pd.DataFrame], bytes]


def node_table_task(table: Table, encode: Encoding, graph: Graph, run: Run) -> Task[bytes]:
    cells = run.probabilities.size + run.embeddings.size + 4 * graph.num_nodes
    return Task.private(_node_table, table, encode, graph, run, cost=Cost(_BYTES_PER_CELL * cells))


def new_predictions_task(graph: Graph, found: Prediction, file_name: str) -> Task[bytes]:
    cost = Cost(_BYTES_PER_CELL * (found.probabilities.size + 3 * graph.num_nodes))
    return Task.private(_new_predictions, graph, found, file_name, cost=cost)


def graph_table_task(graph: Graph, which: int) -> Task[bytes]:
    """One of `graph_tables`, as CSV."""
    cells = graph.num_nodes * (graph.num_features + 2) + 2 * graph.num_edges
    return Task.private(_graph_table, graph, which, cost=Cost(_BYTES_PER_CELL * cells))


def saved_run_task(run: Run) -> Task[bytes]:
    size = size_of([run.embeddings, run.probabilities, *run.weights.values()])
    return Task.private(encode_run, run, cost=Cost(3 * size))


def _node_table(table: Table, encode: Encoding, graph: Graph, run: Run) -> bytes:
    return encode(table(graph, run))


def _new_predictions(graph: Graph, found: Prediction, file_name: str) -> bytes:
    return as_file(new_predictions_table(graph, found), file_name)


def _graph_table(graph: Graph, which: int) -> bytes:
    return as_csv(graph_tables(graph)[which])
