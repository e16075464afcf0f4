"""Lanczos's method, which learns a symmetric matrix's spectrum from products with vectors alone."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import linalg

Product = Callable[[np.ndarray], np.ndarray]


class Step(NamedTuple):
    vector: np.ndarray
    diagonal: float
    beside: float  # the next entry beside the diagonal of the tridiagonal matrix


class Estimate(NamedTuple):
    value: float  # never above the true one
    residual: float  # some eigenvalue lies within this of the value
    weights: np.ndarray  # of the steps' vectors, in the eigenvector


def steps(product: Product, start: np.ndarray) -> Iterator[Step]:
    """Holds three vectors at a time. It ends once the start has nothing more to show."""
    vector, before, beside = start / np.linalg.norm(start), np.zeros_like(start), 0.0
    while True:
        rest = product(vector)
        size = np.linalg.norm(rest)
        rest -= beside * before
        diagonal = float(rest @ vector)
        rest -= diagonal * vector
        beside = float(np.linalg.norm(rest))
        yield Step(vector, diagonal, beside)
        if beside <= 1e-12 * size:
            return
        rest /= beside
        before, vector = vector, rest


def largest(
    product: Product, start: np.ndarray, most_steps: int, enough: Callable[[Estimate], bool]
) -> Estimate:
    """The largest eigenvalue, as soon as the estimate is good `enough` or the steps run out."""
    diagonal, beside = np.zeros(most_steps), np.zeros(most_steps)
    for k, step in enumerate(islice(steps(product, start), most_steps)):
        diagonal[k], beside[k] = step.diagonal, step.beside
        values, vectors = linalg.eigh_tridiagonal(
            diagonal[: k + 1], beside[:k], select="i", select_range=(k, k)
        )
        estimate = Estimate(float(values[0]), abs(step.beside * vectors[k, 0]), vectors[:, 0])
        if enough(estimate):
            break
    return estimate


def eigenvector(product: Product, start: np.ndarray, estimate: Estimate) -> np.ndarray:
    """Takes the same steps again, as keeping their vectors would cost nodes × steps of memory."""
    vector = np.zeros_like(start)
    for weight, step in zip(estimate.weights, steps(product, start), strict=False):
        vector += weight * step.vector
    return vector / np.linalg.norm(vector)


def quadrature(
    product: Product, start: np.ndarray, most_steps: int
) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues, and the share of ‖start‖² at each, as far as this many points can hold them.

    Σ share · f(value) is exact for every polynomial f of a degree below twice the steps.
    """
    entries = [step[1:] for step in islice(steps(product, start), most_steps)]
    diagonal, beside = np.transpose(entries)
    values, vectors = linalg.eigh_tridiagonal(diagonal, beside[:-1], lapack_driver="stev")
    return values, vectors[0] ** 2
