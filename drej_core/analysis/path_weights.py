"""Eq. 8 for any depth and γ set: on a chain, the weight of the node d steps back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from drej_core.errors import InputError
from drej_core.nn.config import ModelConfig


def path_weights(
    gates: ArrayLike, dilations: Sequence[int] = (1,), holds_scale: bool = False
) -> np.ndarray:
    """The coefficient of xᵈ in the product over the layers of the mean over γ of 1 + gate·x^γ.

    `gates` is layers × dilations, NaN where a layer lacks that γ. With `holds_scale`, each term
    is divided by 1 + gate, as under the stable recipe, and the weights sum to 1.
    """
    table = np.asarray(gates, np.float64)
    if table.ndim != 2 or table.shape[1] != len(dilations):
        raise InputError(f"Gates need one column for each γ, not shape {table.shape}.")
    if (table < 0).any() or (table > 1).any() or np.isnan(table).all(axis=1).any():
        raise InputError("Every gate must lie between 0 and 1.")
    weights = np.ones(1)
    for columns in table:
        row, rates = columns[~np.isnan(columns)], np.array(dilations)[~np.isnan(columns)]
        own = (1 / (1 + row) if holds_scale else np.ones_like(row)) / len(row)
        layer = np.bincount(rates, own * row)
        layer[0] += own.sum()
        weights = np.convolve(weights, layer)
    return weights


def equal_gates(config: ModelConfig, value: float) -> np.ndarray:
    """Shaped like a run's gates: layers × `config.rates`, NaN where a layer lacks that γ."""
    return np.where([np.isin(config.rates, rates) for rates in config.schedule], value, np.nan)


def mean_gate(gates: np.ndarray) -> float:
    return float(np.nanmean(gates))


def effective_depth(gates: np.ndarray) -> float:
    """Σ gate ÷ (1 + gate) over the layers, as a mean over γ: the steps that a mean path takes."""
    return float(np.nanmean(gates / (1 + gates), axis=1).sum())
