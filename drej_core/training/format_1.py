"""What runs saved in format 1 need in order to open whole."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from drej_core.data.graph import Graph

Arrays = dict[str, np.ndarray]

_NOISE_WIDTH = 128
_RENAMED = (
    (r"^encoder\.(hidden\.)?dense\.linear\.", "encoder.0."),
    (r"^encoder\.output\.", "encoder.3."),
    (r"\.attention\.", ".pool.scorer."),
    (r"\.(linear|own)\.bias$", ".bias"),
)
# Where the models that do not hold a layer's gates themselves keep them.
_WRAPPED = {"resgcn": "branch.", "highway": "branch.", "gcnii": "step."}


def upgraded(header: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """Such a run had a random split, and was judged by accuracy."""
    facts = {"metric": "accuracy", "given_split": None, "noise_features": True}
    weights = {name: it for name, it in arrays.items() if name.startswith("weights.")}
    renamed = _renamed(
        header["config"]["model"], {k[len("weights.") :]: v for k, v in weights.items()}
    )
    return header | facts | {"test_score": header["test_accuracy"]}, {
        **{name: it for name, it in arrays.items() if name not in weights},
        **{f"weights.{name}": it for name, it in renamed.items()},
        "curves": arrays["curves"][:, [0, 1, 2, 3, 1, 3]],
    }


def _renamed(model: str, weights: Arrays) -> Arrays:
    """Format 1 held all gates in one table, and a layer's bias in its linear map."""
    found = {}
    for name, values in weights.items():
        for old, new in _RENAMED[: 2 if model == "mlp" else None]:
            name = re.sub(old, new, name)
        found[name.replace(".branch.", ".") if model == "densegcn" else name] = values

    for depth, logits in enumerate(found.pop("gates.logits", ())):
        wrapper = _WRAPPED.get(model, "") if depth or model == "gcnii" else ""
        found[f"layers.{depth}.{wrapper}gates.logits"] = logits
    for name in [name for name in found if ".cell.0." in name]:  # GG-NN's six maps, now stacked
        maps = [found.pop(name.replace(".cell.0.", f".cell.{k}.")) for k in range(6)]
        found[name.replace(".cell.0.", ".cell.")] = np.stack(maps)
    return found


def with_noise_features(graph: Graph) -> Graph:
    """The input that such a run had on a graph without features: noise averaged over the edges."""
    x = np.random.default_rng(0).standard_normal((graph.num_nodes, _NOISE_WIDTH), np.float32)
    sizes = (graph.degrees[:, None] + 1).astype(np.float32)
    for _ in range(4):
        x = (x + graph.adjacency @ x) / sizes
        x -= x.mean(axis=0)
    x /= np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-12)
    return replace(graph, features=np.hstack([x, np.log(sizes) / _NOISE_WIDTH**0.5]))
