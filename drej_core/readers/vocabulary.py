"""The names that people give to columns, most telling first."""

import re
from collections.abc import Iterable, Sequence

SOURCES = (
    *("source", "src", "from", "sourceid", "sourcenode", "fromid", "fromnode", "fromnodeid"),
    *("node1", "id1", "nodea", "start", "startid", "u", "citing", "sender", "origin"),
)
TARGETS = (
    *("target", "dst", "to", "targetid", "targetnode", "toid", "tonode", "tonodeid"),
    *("node2", "id2", "nodeb", "end", "endid", "v", "cited", "receiver", "destination", "dest"),
)
IDS = ("id", "nodeid", "node", "vertexid", "vertex", "name", "nodename", "key")
LABELS = ("label", "labels", "class", "classlabel", "nodelabel", "target", "category")
# These count as the label only where they hold classes: `y` is also a coordinate.
LIKELY_LABELS = ("y", "group", "community", "club", "type", "subject", "topic", "gt", "value")
ROW_NUMBERS = ("column1", "unnamed0", "index", "idx", "row", "")
SPLITS = ("split", "mask", "trainmask", "valmask", "validmask", "testmask")
WEIGHTS = ("weight", "weights", "edgeweight", "w", "strength")
LIKELY_WEIGHTS = ("value", "count", "score", "similarity", "connected", "link", "column3")
TOTALS = ("total", "totals", "sum", "grandtotal")
SUMMARIES = frozenset(
    (
        *TOTALS,
        *("subtotal", "average", "avg", "mean", "median", "mode", "count", "variance", "range"),
        *("sd", "std", "stdev", "stddev", "deviation", "minimum", "maximum"),
        *("summe", "gesamt", "mittelwert", "moyenne", "promedio", "итого", "合计", "平均"),
    )
)

EDGE_WORDS = frozenset((*SOURCES, *TARGETS, "nodeid", "node", "weight"))
NODE_WORDS = frozenset((*IDS, *LABELS))


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def called(columns: Iterable[str], words: Sequence[str]) -> list[str]:
    """The columns that bear one of these names, in the order of the names."""
    return sorted((c for c in columns if plain(c) in words), key=lambda c: words.index(plain(c)))
