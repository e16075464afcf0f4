"""The loss (Eq. 14) and the predictions, from logits laid out as classes × nodes."""

import numpy as np
from torch import Tensor


@np.errstate(invalid="ignore", over="ignore")  # a diverged run is told by its loss
def cross_entropies(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max(axis=0)
    return np.log(np.exp(shifted).sum(axis=0)) - shifted[labels, np.arange(len(labels))]


def linearised_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """A cheap stand-in with the mean cross-entropy's gradient: (softmax − one-hot) / nodes."""
    errors = logits.detach().softmax(dim=0).scatter_(0, labels[None], -1.0, reduce="add")
    return logits.view(-1).dot(errors.view(-1).mul_(1 / len(labels)))


def predict(logits: np.ndarray) -> np.ndarray:
    """argmax down the columns, in operations that vectorise."""
    countdown = np.arange(len(logits), 0, -1, dtype=np.uint8)[:, None]
    return len(logits) - ((logits == logits.max(axis=0)) * countdown).max(axis=0)


def accuracy(right: np.ndarray) -> float:
    return int(np.count_nonzero(right)) / len(right)
