"""A graph view as one HTML file that opens offline."""

import json
from pathlib import Path

from drej_core.analysis.layout import Drawing
from drej_core.data.graph import Graph
from drej_core.figures import colours
from drej_core.figures.paint import Paint
from drej_core.paths import browser_libraries


def graph_page(graph: Graph, drawn: Drawing, paint: Paint, frame: int, title: str) -> str:
    from pyvis.network import Network  # takes a second to import

    network = Network(heading=title)
    # pyvis's own template loads Bootstrap from a CDN, and can turn titles into HTML.
    network.set_template_dir(str(Path(__file__).parent), "graph_page.html")
    network.templateEnv.globals |= {
        "library": browser_libraries()["vis"].read_text(encoding="utf-8"),
        "legend": [(swatch.colour, swatch.meaning) for swatch in paint.key],
    }
    spread = 30 * len(drawn.nodes) ** 0.5
    places = zip(drawn.nodes, (spread * drawn.positions).tolist(), paint.frame(frame), strict=True)
    # Assigned, because add_node and add_edge take quadratic time.
    network.nodes = [
        {"id": place, "x": x, "y": -y, "color": swatch.colour, "size": 8 * swatch.size}
        | {"title": f"Node {graph.node_ids[node]}\n{swatch.meaning}"}
        for place, (node, (x, y), swatch) in enumerate(places)
    ]
    network.edges = [{"from": first, "to": second} for first, second in drawn.edges.tolist()]
    options = {
        "physics": {"enabled": False},
        "layout": {"improvedLayout": False},
        "nodes": {"shape": "dot", "borderWidth": 0},
        "edges": {"smooth": False, "color": colours.FAINT, "arrows": {"to": graph.directed}},
    }
    network.set_options(json.dumps(options))
    return network.generate_html()
