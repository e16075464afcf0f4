"""networkx graphs, and the files that networkx reads: GraphML, GEXF, GML and node-link JSON."""

import io
import json
import re
from collections import Counter
from typing import Any

import networkx as nx

from drej_core import limits
from drej_core.errors import InputError, listed
from drej_core.readers import vocabulary as words
from drej_core.readers.delimited import decode
from drej_core.readers.files import reading, scan_xml, suffix
from drej_core.readers.inputs import NETWORK_FORMATS, Upload
from drej_core.readers.options import Options
from drej_core.readers.table import Table, cell_text, named_columns

NODE = "node"  # the column that holds each node's own name
_GML_EXPONENT = re.compile(r'"[^"]*"|#.*|(?<![\w.])(\d+)(?=[eE][+-]?\d)')


def read_network(file: Upload, options: Options) -> tuple[Table, Table]:
    form = NETWORK_FORMATS[suffix(file)]
    with reading(file.name, form):
        # networkx holds the whole file as objects, at up to 30 times its size.
        if len(file.data) > limits.MAX_NETWORK_BYTES:
            raise InputError(
                f"It has {len(file.data):,} bytes, and the limit for {form} is "
                f"{limits.MAX_NETWORK_BYTES:,}. Save the graph as tables, or as .npz."
            )
        if form in ("GraphML", "GEXF"):
            network, declared, notes = _read_xml(file.data, form)
        else:
            text, notes = decode(file.data, options.encoding)
            network, declared = _read_gml(text) if form == "GML" else _read_node_link(text)
        # networkx merges nodes of one id, and adds the ends of edges, without a word.
        if twice := [str(node) for node, count in Counter(declared).items() if count > 1]:
            raise InputError(f"More than one node has the id {listed(twice)}.")
    edges, nodes = network_tables(file.name, network, declared)
    return edges, nodes.noting(*notes)


def _read_xml(data: bytes, form: str) -> tuple[nx.Graph, list[Any], list[str]]:
    """The graph, the nodes that the file declares, and notes."""
    declared: list[str] = []
    tags: Counter[str] = Counter()
    reader = nx.readwrite.gexf.GEXFReader if form == "GEXF" else nx.GraphMLReader
    known_types = reader().python_type
    unsupported: dict[str, str] = {}  # each attribute's type

    def visit(tag: str, attributes: dict[str, str]) -> None:
        tags[tag] += 1
        kind = attributes.get("attr.type") or attributes.get("type", "string")
        if tag == "node":
            declared.append(attributes.get("id", ""))
        elif tag in ("key", "attribute") and kind not in known_types:
            unsupported[attributes.get("attr.name") or attributes.get("title", "")] = kind

    scan_xml(data, visit)
    _check_size(tags["node"], tags["edge"])
    for kind in set(unsupported.values()):
        data = re.sub(
            rf"""\btype\s*=\s*["']{re.escape(kind)}["']""".encode(), b'type="string"', data
        )
    if form == "GEXF":  # Gephi's versions spell the namespace in more ways than networkx knows
        data = re.sub(rb"http://(www\.)?gexf\.net/1\.[23](?!draft)", b"http://gexf.net/1.3", data)
    network = (nx.read_gexf if form == "GEXF" else nx.read_graphml)(io.BytesIO(data))
    if lost := [node for node in declared if node not in network]:
        raise InputError(f"It holds several graphs: {listed(lost)} are not in the first one.")
    notes = []
    if unsupported:
        for record in (network.graph.get("node_default", {}), *network.nodes.values()):
            for name in unsupported:
                record.pop(name, None)
        skipped = listed((f"{name} ({kind})" for name, kind in unsupported.items()), 10)
        notes.append(f"skipped attributes of a type that cannot be read: {skipped}.")
    return network, declared, notes


def _read_node_link(text: str) -> tuple[nx.Graph, list[Any]]:
    data = json.loads(text)
    keys = data.keys() if isinstance(data, dict) else set()
    links = "links" if "links" in keys else "edges"
    if not {"nodes", links} <= keys:
        raise InputError(
            "Node-link JSON is an object with the lists “nodes”, and “links” or “edges”."
        )
    _check_size(len(data["nodes"]), len(data[links]))
    network = nx.node_link_graph(data, edges=links)
    ids = [node.get("id", position) for position, node in enumerate(data["nodes"])]
    return network, [tuple(node) if isinstance(node, list) else node for node in ids]


def _check_size(nodes: int, edges: int) -> None:
    limits.check_limit("nodes", nodes, limits.MAX_NODES)
    limits.check_limit("edges, counting both directions", edges, 2 * limits.MAX_EDGES)


def _read_gml(text: str) -> tuple[nx.Graph, list[Any]]:
    _check_size(*(len(re.findall(rf"\b{tag}\s*\[", text)) for tag in ("node", "edge")))
    if not re.search(r"\bmultigraph\s+\d", text):  # networkx refuses a repeated edge otherwise
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    # Without a point, networkx takes 2e-05 for the number 2 and an attribute "e".
    text = _GML_EXPONENT.sub(lambda found: f"{found[1]}.0" if found[1] else found[0], text)
    network = nx.parse_gml(text.replace("\r\n", "\n").split("\n"), label=None)
    names = nx.get_node_attributes(network, "label")
    if len(set(map(cell_text, names.values()))) == len(network):
        for _, attributes in network.nodes(data=True):  # GML's ids are counters; its labels, names
            del attributes["label"]
        network = nx.relabel_nodes(network, names)
    return network, list(network)


def network_tables(name: str, network: nx.Graph, ids: list[Any]) -> tuple[Table, Table]:
    """An edge table, and a table of the nodes `ids` with a column for each attribute."""
    _check_size(len(network), network.number_of_edges())
    defaults: dict[Any, Any] = network.graph.get("node_default", {})
    records = [network.nodes[node] for node in ids]
    keys = dict.fromkeys(key for record in (*records, defaults) for key in record)
    limits.check_limit("node attributes", len(keys) * len(records), limits.MAX_FEATURE_VALUES)
    columns = {key: [record.get(key, defaults.get(key)) for record in records] for key in keys}
    if columns.get("label") == list(map(str, ids)):  # GEXF repeats the id as a caption
        del columns["label"]
    nodes = named_columns(name, [(NODE, ids), *columns.items()])

    links = list(network.edges(data=True))
    extras = {key for *_, record in links for key in record if isinstance(key, str)} - {"id"}
    weights = words.called(sorted(extras), words.WEIGHTS + words.LIKELY_WEIGHTS)
    defaults = network.graph.get("edge_default", {})
    edges = named_columns(
        name,
        [
            ("source", [u for u, _, _ in links]),
            ("target", [v for _, v, _ in links]),
            *((key, [it.get(key, defaults.get(key)) for *_, it in links]) for key in weights),
        ],
    )
    if network.is_directed():
        edges = edges.noting("ignored the direction of the edges.")
    if extras := extras.difference(weights):
        edges = edges.noting(f"ignored the edges' attributes, {listed(sorted(extras))}.")
    return edges, nodes
