"""Results as tables, under the user's own ids."""

import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from drej_core.data.graph import Graph
from drej_core.settings import as_text
from drej_core.sweeps.sweep import Sweep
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


def predictions_table(graph: Graph, run: Run) -> pd.DataFrame:
    split = np.full(graph.num_nodes, "", object)
    for name, nodes in zip(_PART_NAMES, run.split, strict=True):
        split[nodes] = name
    names = np.array([*graph.class_names, ""], object)  # the last stands for UNLABELLED
    columns = {"label": names[graph.labels], "prediction": names[run.predictions], "split": split}
    chances = {f"p({name})": run.probabilities[:, k] for k, name in enumerate(graph.class_names)}
    return _by_node(graph, columns | chances)


def embeddings_table(graph: Graph, run: Run) -> pd.DataFrame:
    return _by_node(graph, {f"h{k + 1}": column for k, column in enumerate(run.embeddings.T)})


def history_table(run: RunSummary) -> pd.DataFrame:
    scores = ("train_loss", "train_accuracy", "val_loss", "val_accuracy")
    gates = [
        f"gate_layer{k + 1}_rate{r}" for k in range(run.config.layers) for r in run.config.rates
    ]
    rows = [
        (it.number, *(getattr(it, name) for name in scores), *it.gates.flat) for it in run.history
    ]
    return pd.DataFrame(rows, columns=["epoch", *scores, *gates])


def sweep_table(sweep: Sweep, every_test_score: bool = True) -> pd.DataFrame:
    """Without `every_test_score`, only the recommended cell has one."""
    verdict = sweep.verdict()
    recommended = verdict.recommended if verdict else None
    gaps = verdict.gaps if verdict else {}
    changed = (name for cell in sweep.cells for name in cell.config.changes())
    names = dict.fromkeys(["model", "layers", "dilations", "rejection", *changed])
    rows: Iterator[dict[str, Any]] = (
        {name: as_text(getattr(cell.config, name)) for name in names}
        | {
            "dilations": f"{{{as_text(cell.config.dilations)}}}",  # or 1,2 reads as a number
            "seeds": len(cell.runs),
            "val_accuracy": cell.val_accuracy,
            "test_accuracy": cell.test_accuracy
            if every_test_score or cell is recommended
            else None,
            "train_seconds": cell.train_seconds,
            "behind_winner": gaps[cell].mean if cell in gaps else None,
            "margin": gaps[cell].margin if cell in gaps else None,
            "error": cell.error,
        }
        for cell in sweep.cells
    )
    return pd.DataFrame(rows)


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
