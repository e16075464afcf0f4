"""networkx graphs, and the files that networkx reads: GraphML, GEXF and GML."""

import io
import re
from collections import Counter
from typing import Any

import networkx as nx

from drej_core import limits
from drej_core.data.graph import counted
from drej_core.errors import InputError
from drej_core.readers.delimited import decode
from drej_core.readers.files import reading, scan_xml, suffix
from drej_core.readers.inputs import Upload
from drej_core.readers.table import Table, cell_text, listed, named_columns

FORMATS = {".graphml": "GraphML", ".xml": "GraphML", ".gexf": "GEXF", ".gml": "GML"}
NODE = "node"  # the column that holds each node's own name


def read_network(file: Upload) -> tuple[Table, Table]:
    form = FORMATS[suffix(file)]
    with reading(file.name, form):
        if form == "GML":
            network, strays = _read_gml(decode(file.data)[0]), list[str]()
        else:
            network, strays = _read_xml(file.data, form)
    edges, nodes = network_tables(file.name, network)
    if strays:
        added = counted(len(strays), "node")
        nodes = nodes.noting(f"added {added} that only the edges name: {listed(strays)}.")
    return edges, nodes


def _read_xml(data: bytes, form: str) -> tuple[nx.Graph, list[str]]:
    """The graph, and the nodes that networkx added for edges whose end is not declared."""
    declared: Counter[str] = Counter()
    tags: Counter[str] = Counter()

    def count(tag: str, attributes: dict[str, str]) -> None:
        tags[tag] += 1
        if tag == "node":
            declared[attributes.get("id", "")] += 1

    scan_xml(data, count)
    _check_size(tags["node"], tags["edge"])
    if twice := [node for node, uses in declared.items() if uses > 1]:
        raise InputError(f"More than one node has the id {listed(twice)}.")
    if form == "GEXF":  # Gephi's versions spell the namespace in more ways than networkx knows
        data = re.sub(rb"http://(www\.)?gexf\.net/1\.[23](?!draft)", b"http://gexf.net/1.3", data)
    network = (nx.read_gexf if form == "GEXF" else nx.read_graphml)(io.BytesIO(data))
    if lost := [node for node in declared if node not in network]:
        raise InputError(f"It holds several graphs: {listed(lost)} are not in the first one.")
    return network, [node for node in network if node not in declared]


def _check_size(nodes: int, edges: int) -> None:
    limits.check_limit("nodes", nodes, limits.MAX_NODES)
    limits.check_limit("edges, counting both directions", edges, 2 * limits.MAX_EDGES)


def _read_gml(text: str) -> nx.Graph:
    _check_size(*(len(re.findall(rf"\b{tag}\s*\[", text)) for tag in ("node", "edge")))
    if not re.search(r"\bmultigraph\s+\d", text):  # networkx refuses a repeated edge otherwise
        text = re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1)
    network = nx.parse_gml(text.replace("\r\n", "\n").split("\n"), label=None)
    names = nx.get_node_attributes(network, "label")
    if len(set(map(cell_text, names.values()))) < len(network):
        return network
    for _, attributes in network.nodes(data=True):  # GML's ids are counters; its labels, names
        del attributes["label"]
    return nx.relabel_nodes(network, names)


def network_tables(name: str, network: nx.Graph) -> tuple[Table, Table]:
    """An edge table, and a node table with a column for each attribute."""
    _check_size(len(network), network.number_of_edges())
    defaults: dict[Any, Any] = network.graph.get("node_default", {})
    records = [attributes for _, attributes in network.nodes(data=True)]
    keys = dict.fromkeys(key for record in (*records, defaults) for key in record)
    limits.check_limit("node attributes", len(keys) * len(records), limits.MAX_FEATURE_VALUES)
    columns = {key: [record.get(key, defaults.get(key)) for record in records] for key in keys}
    if columns.get("label") == list(map(str, network)):  # GEXF repeats the id as a caption
        del columns["label"]
    nodes = named_columns(name, [(NODE, network), *columns.items()])

    pairs = list(network.edges())
    ends = [("source", (u for u, _ in pairs)), ("target", (v for _, v in pairs))]
    edges = named_columns(name, ends)
    if network.is_directed():
        edges = edges.noting("ignored the direction of the edges.")
    extras = {str(key) for *_, record in network.edges(data=True) for key in record} - {"id"}
    if extras:
        edges = edges.noting(f"ignored the edges' attributes, {listed(sorted(extras))}.")
    return edges, nodes
