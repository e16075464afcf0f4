"""Results as tables, under the user's own ids."""

import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.training.predict import Prediction
from drej_core.training.run import Run, RunSummary

_PART_NAMES = ("train", "validation", "test")
_FORMULA = re.compile(r"(?![+-]\d+(\.\d+)?$)[=+\-@\t\r]")


def as_csv(table: pd.DataFrame) -> bytes:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def defused(value: Any) -> Any:
        return "'" + value if isinstance(value, str) and _FORMULA.match(value) else value

    text = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{name: text[name].map(defused) for name in text})
    return safe.rename(columns=defused).to_csv(index=False).encode("utf-8-sig")


def as_xlsx(table: pd.DataFrame) -> bytes:
    """Text stays exactly as typed, long ids and formulas too."""
    import xlsxwriter

    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, values in enumerate([table.columns, *table.itertuples(index=False)]):
            for column, value in enumerate(values):
                write = sheet.write_string if isinstance(value, str) else sheet.write_number
                write(row, column, value)
    return file.getvalue()


def as_file(table: pd.DataFrame, name: str) -> bytes:
    """In the format that the name ends in; CSV for any other name."""
    if name.lower().endswith(".parquet"):
        return bytes(table.to_parquet(index=False))
    return as_xlsx(table) if name.lower().endswith(".xlsx") else as_csv(table)


def predictions_table(graph: Graph, run: Run) -> pd.DataFrame:
    split = np.full(graph.num_nodes, "", object)
    for name, nodes in zip(_PART_NAMES, run.split, strict=True):
        split[nodes] = name
    own = Prediction(graph.class_names, run.predictions, run.probabilities)
    table = new_predictions_table(graph, own)
    table.insert(3, "split", split)
    return table


def new_predictions_table(graph: Graph, found: Prediction) -> pd.DataFrame:
    labels = np.array([*graph.class_names, ""], object)  # the last stands for UNLABELLED
    classes = np.array(found.class_names, object)
    columns = {"label": labels[graph.labels], "prediction": classes[found.predictions]}
    chances = {f"p({name})": found.probabilities[:, k] for k, name in enumerate(classes)}
    return _by_node(graph, columns | chances)


def embeddings_table(graph: Graph, run: Run) -> pd.DataFrame:
    return _by_node(graph, {f"h{k + 1}": column for k, column in enumerate(run.embeddings.T)})


def history_table(run: RunSummary) -> pd.DataFrame:
    """With a column for each gate and hop weight that the network has."""
    config, history = run.config, run.history
    scores = (
        "train_loss",
        "train_accuracy",
        "val_loss",
        "val_accuracy",
        "train_score",
        "val_score",
    )
    columns: dict[str, Any] = {"epoch": [it.number for it in history]}
    columns |= {name: [getattr(it, name) for it in history] for name in scores}
    columns |= {"metric": run.metric, "split": run.split_kind}
    if config.reads("rejection"):
        gates = np.array([it.gates for it in history])
        for layer, rates in enumerate(config.schedule):
            for rate in rates:
                column = gates[:, layer, config.rates.index(rate)]
                columns[f"gate_layer{layer + 1}_rate{rate}"] = column
    if run.hop_weights is not None:
        weights = np.array([it.hop_weights for it in history])
        columns |= {f"weight_hop{hop}": column for hop, column in enumerate(weights.T)}
    return pd.DataFrame(columns)


def graph_tables(graph: Graph) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The edge and node tables, with every feature and split as a column."""
    ids, names = np.array(graph.node_ids, object), np.array([*graph.class_names, ""], object)
    features = {
        f"x{k + 1}": column for k, column in enumerate(sparse.csr_array(graph.features).toarray().T)
    }
    words = np.array([*_PART_NAMES, ""], object)  # the last stands for NO_PART
    splits = {
        f"split {k + 1}" if k else "split": words[parts]
        for k, parts in enumerate(() if graph.splits is None else graph.splits)
    }
    nodes = _by_node(graph, {"label": names[graph.labels]} | splits | features)
    return pd.DataFrame(ids[graph.edges], columns=["source", "target"]), nodes


def _by_node(graph: Graph, columns: Mapping[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({"id": graph.node_ids, **columns})
