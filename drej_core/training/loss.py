"""The loss (Eq. 14) and the predictions, from logits laid out as classes × nodes."""

import numpy as np
from torch import Tensor


@np.errstate(invalid="ignore", over="ignore")  # a diverged run is told by its loss
def log_probabilities(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=0)
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def cross_entropy(logs: np.ndarray, labels: np.ndarray, class_weights: np.ndarray | None) -> float:
    losses = -logs[labels, np.arange(len(labels))]
    if class_weights is None:
        return float(losses.sum()) / len(labels)
    return float(np.average(losses, weights=class_weights[labels]))


def linearised_loss(logits: Tensor, labels: Tensor, weights: Tensor | None = None) -> Tensor:
    """A cheap stand-in with the mean cross-entropy's gradient: (softmax − one-hot) / nodes."""
    errors = logits.detach().softmax(dim=0).scatter_(0, labels[None], -1.0, reduce="add")
    if weights is not None:
        errors.mul_(weights)
    return logits.view(-1).dot(errors.view(-1).mul_(1 / len(labels)))


def predicted_classes(logits: np.ndarray) -> np.ndarray:
    """argmax down the columns, in operations that vectorise."""
    countdown = np.arange(len(logits), 0, -1, dtype=np.uint8)[:, None]
    return len(logits) - ((logits == logits.max(axis=0)) * countdown).max(axis=0)
