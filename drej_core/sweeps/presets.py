"""Tuned configs for the public graphs, as benchmarks/best_models.py found them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from drej_core.paths import assets_folder
from drej_core.training.config import Config


@dataclass(frozen=True)
class Preset:
    """A model's best config on validation. The scores are means over the published splits."""

    config: Config
    val_score: float
    test_score: float


def presets_path() -> Path:
    return assets_folder() / "results" / "presets.json"


def presets(dataset_name: str) -> list[Preset]:
    """One for each model that was tuned on this data set, the best on validation first."""
    found = [
        Preset(Config(**entry["config"]), fmean(entry["val"]), fmean(entry["test"]))
        for entry in _stored().get(dataset_name, {}).values()
    ]
    return sorted(found, key=lambda preset: -preset.val_score)


@cache
def _stored() -> dict[str, dict[str, dict]]:
    return json.loads(presets_path().read_text(encoding="utf-8"))["datasets"]
