"""What a caller hands to the reader."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

NO_COLUMN = ""
"""As a role's column: the table has none, so guess none."""

NETWORK_FORMATS = {
    ".graphml": "GraphML",
    ".xml": "GraphML",
    ".gexf": "GEXF",
    ".gml": "GML",
    ".json": "node-link JSON",
}
WHOLE_GRAPH_SUFFIXES = frozenset((".npz", ".mat", *NETWORK_FORMATS))


@dataclass(frozen=True)
class Upload:
    """A file in memory. Its name tells the format and appears in messages; it is never opened."""

    name: str
    data: bytes = field(repr=False)


File = str | os.PathLike | Upload


@dataclass(frozen=True)
class Columns:
    """The role of each column, by name. None leaves a role to be guessed."""

    source: str | None = None
    target: str | None = None
    id: str | None = None
    label: str | None = None
    features: Sequence[str] | None = None
    weight: str | None = None
    split: str | None = None  # stays None where there is no such column, so that masks may serve

    @property
    def taken(self) -> set[str]:
        """The node table's columns that hold the id, the label and the features."""
        return set(filter(None, (self.id, self.label, *(self.features or ()))))
