"""`drej predict`: a saved run's classes for a graph's nodes."""

from argparse import Namespace

from drej_core.commands import common
from drej_core.commands.outputs import check_outputs, then_write
from drej_core.export.tables import as_file, new_predictions_table
from drej_core.training.predict import predict
from drej_core.training.storage import load_run


def run(options: Namespace) -> None:
    check_outputs(options, "predictions")
    saved = load_run(options.run)
    graph = common.chosen_graph(options)
    common.print_remarks(graph.notes)
    found = predict(saved, graph)
    common.print_remarks(found.notes)
    path = options.predictions
    with then_write(path, lambda: as_file(new_predictions_table(graph, found), path)):
        if options.json:
            names = (found.class_names[number] for number in found.predictions)
            by_node = dict(zip(graph.node_ids, names, strict=True))
            report = {"class_sizes": found.class_sizes, "notes": [*graph.notes, *found.notes]}
            common.print_json({"nodes": graph.num_nodes, **report, "predictions": by_node})
            return
        print(f"{saved.config.describe()} on {graph.name}\n")
        sizes = ((name, f"{size:,}") for name, size in found.class_sizes.items())
        common.print_table([("predicted class", "nodes"), *sizes])
        if path is None:
            print("\nFor each node's class, add --predictions FILE.")
