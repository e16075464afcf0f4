"""A run as bytes: an .npz of plain arrays and one JSON header. Nothing is pickled."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from drej_core import limits
from drej_core.data.columns import FeatureNames
from drej_core.data.scaling import Standardisation
from drej_core.data.splits import Split
from drej_core.errors import InputError
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import Config
from drej_core.training.format_1 import upgraded
from drej_core.training.run import Epoch, Run, RunSummary
from drej_core.writing import write_atomically

FORMAT_VERSION = 2
_CURVES = ("train_loss", "train_accuracy", "val_loss", "val_accuracy", "train_score", "val_score")
_FACTS = ("best_epoch", "metric", "given_split", "test_accuracy", "test_score", "train_seconds")
_LONGEST_DESCRIPTION = 2000
_RUN_ARRAYS = ("probabilities", "embeddings", "node_gates", "layer_choice")


def encode_run(run: RunSummary) -> bytes:
    header = {
        "format": FORMAT_VERSION,
        "config": run.config.as_dict(),
        "plugin_version": run.config.plugin_version,
        **{name: getattr(run, name) for name in _FACTS},
    }
    arrays = {
        "curves": np.array([[getattr(epoch, name) for name in _CURVES] for epoch in run.history]),
        "gates": np.array([epoch.gates for epoch in run.history]),
        "predictions": run.predictions.astype(np.uint8),
    }
    if run.hop_weights is not None:
        arrays["hop_weights"] = np.array([epoch.hop_weights for epoch in run.history])
    if run.val_pulls is not None:
        arrays["val_pulls"] = run.val_pulls
    if isinstance(run, Run):
        header["graph_fingerprint"] = run.graph_fingerprint
        header["noise_features"] = run.noise_features
        header["graph_description"] = run.graph_description
        arrays |= {name: it for name in _RUN_ARRAYS if (it := getattr(run, name)) is not None}
        arrays |= {f"split.{name}": nodes for name, nodes in run.split._asdict().items()}
        arrays |= {f"weights.{name}": values for name, values in run.weights.items()}
        header |= {"class_names": run.class_names, "feature_names": run.feature_names._asdict()}
        fitted = vars(run.standardisation) if run.standardisation else {}
        arrays |= {f"scaling.{name}": it for name, it in fitted.items() if it is not None}
    file = io.BytesIO()
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez_compressed(file, allow_pickle=False, header=text, **arrays)
    return file.getvalue()


def decode_run(data: bytes) -> RunSummary:
    """A `Run` if the bytes hold a whole one."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(member.comment for member in archive.infolist()):
                raise zipfile.BadZipFile("a wrong length hides the later arrays in a comment")
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_limit("bytes in the unpacked run", unpacked, limits.MAX_UNPACKED_BYTES)
        with np.load(io.BytesIO(data)) as file:
            return _run(dict(file))
    except InputError:
        raise
    except Exception as error:  # zipfile, its codecs and NumPy each fail in their own ways
        raise InputError("This is not a saved run, or the file is damaged.") from error


def _run(arrays: dict[str, np.ndarray]) -> RunSummary:
    header = json.loads(arrays["header"].tobytes())
    if header["format"] > FORMAT_VERSION:
        raise InputError("This run was saved by a newer release. Update to open it.")
    if header["format"] == 1:
        header, arrays = upgraded(header, arrays)
    hops = arrays.get("hop_weights", [None] * len(arrays["curves"]))
    epochs = enumerate(zip(arrays["curves"].tolist(), arrays["gates"], hops, strict=True), start=1)
    summary: dict[str, Any] = {
        "config": _config(header),
        "history": tuple(Epoch(*(number, *scores, *rest)) for number, (scores, *rest) in epochs),
        "predictions": arrays["predictions"].astype(np.int64),
        "val_pulls": arrays.get("val_pulls"),
    } | {name: header[name] for name in _FACTS}
    if not 1 <= summary["best_epoch"] <= len(summary["history"]):
        raise ValueError("the best epoch is not in the history")
    if "graph_fingerprint" not in header:
        return RunSummary(**summary)
    fitted, names = _group(arrays, "scaling."), header.get("feature_names", {})
    return Run(
        **summary,
        graph_fingerprint=header["graph_fingerprint"],
        split=Split(*(arrays[f"split.{name}"] for name in Split._fields)),
        probabilities=arrays["probabilities"],
        embeddings=arrays["embeddings"],
        weights=_group(arrays, "weights."),
        standardisation=Standardisation(**fitted) if fitted else None,
        class_names=tuple(map(str, header.get("class_names", ()))),
        feature_names=FeatureNames(**{key: tuple(map(str, it)) for key, it in names.items()}),
        node_gates=arrays.get("node_gates"),
        layer_choice=arrays.get("layer_choice"),
        noise_features=header["noise_features"],
        graph_description=str(header.get("graph_description", ""))[:_LONGEST_DESCRIPTION],
    )


def _group(arrays: dict[str, np.ndarray], prefix: str) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix): it for name, it in arrays.items() if name.startswith(prefix)}


def _config(header: dict[str, Any]) -> Config:
    """A saved run names its plug-in's model and version, but never holds or loads its code."""
    model, version = header["config"]["model"], header.get("plugin_version")
    if version is not None and model not in MODELS:
        raise InputError(
            f"This run was trained with the plug-in model “{model[:40]}”. Load its file first, "
            "with --plugin, DREJ_PLUGINS or load_plugin."
        )
    return Config(**header["config"]).trained_with(version)


def save_run(run: Run, path: str | Path) -> None:
    """If it fails, a file that was already there is left as it was."""
    write_atomically(path, encode_run(run))


def load_run(source: str | Path | bytes) -> Run:
    """Reopen what `save_run` wrote, from its path or its bytes."""
    run = decode_run(source if isinstance(source, bytes) else Path(source).read_bytes())
    if not isinstance(run, Run):
        raise InputError("This file holds a run's scores but not its weights.")
    return run
