"""Recorded runs as the data of the site's playground.js."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from drej_core.analysis.field import beyond_field, heard_distances
from drej_core.analysis.layout import Drawing, drawing
from drej_core.data.graph import Graph, counted
from drej_core.data.named import DATASETS
from drej_core.figures import colours
from drej_core.figures.captions import epoch_captions, field_pace
from drej_core.figures.mounting import chart_data, graph_data
from drej_core.figures.names import names_apart
from drej_core.figures.network import Row, network_picture
from drej_core.figures.paint import by_class, by_prediction
from drej_core.figures.runs import Shown, gates_by_layer, loss_curves, score_curves
from drej_core.lesson import examples
from drej_core.lesson.markup import as_html
from drej_core.nn.formulas import with_switches
from drej_core.publishing.fields import fields_data
from drej_core.publishing.files import Files
from drej_core.settings import as_text
from drej_core.training.config import Config
from drej_core.training.scoring import Scoring, guessing_warning
from drej_core.workers.job import Job

_NODES, _FRAMES, _CHART_PIXELS = 150, 20, 235


def recorded_graph(
    key: str, graph: Graph, jobs: Mapping[Config, Job], files: Files
) -> dict[str, Any]:
    """`key` is the name of a data set, or else what links call the lecturer's own graph."""
    drawn, deepest = drawing(graph), max(config.layers for config in jobs)
    shown = {it.config: it for it in examples.EXAMPLES if key == examples.DATASET}
    hearing = {heard_distances(config): config.but(layers=deepest) for config in jobs}
    fields = {
        heard: files.add_data(graph.name, fields_data(graph, drawn, config))
        for heard, config in hearing.items()
    }
    runs = []
    for config, job in jobs.items():
        example = shown.get(config)
        beside = [jobs[it] for it in example.beside if it in jobs] if example else []
        data = _run(graph, drawn, [job, *beside], example.point if example else "")
        runs.append(
            {
                "choice": {"dataset": key} | _choice(config),
                "model": config.entry.label,
                "example": example and example.name,
                "run": files.add_data(graph.name, data),
                "fields": fields[heard_distances(config)],
            }
        )
    classes = graph_data("nodes", graph, drawn, by_class(graph, graph.labels[drawn.nodes]), "", [])
    about = {"key": key, "name": graph.name, "about": _about(key, graph, drawn)}
    return about | {"drawing": files.add_data(graph.name, classes), "runs": runs}


def _choice(config: Config) -> dict[str, str | None]:
    """As in the app's links. None is a setting that the model does not have."""
    return {"model": config.model} | {
        name: as_text(getattr(config, name)) if config.reads(name) else None
        for name in ("layers", "dilations", "rejection")
    }


def _about(key: str, graph: Graph, drawn: Drawing) -> str:
    size = f"{counted(graph.num_nodes, 'node')}, {counted(graph.num_edges, 'edge')}."
    notes = [DATASETS.get(key, size)]
    if len(drawn.nodes) < graph.num_nodes:
        notes.append(f"Only the {len(drawn.nodes):,} nearest to the best-linked node are drawn.")
    if drawn.hidden_edges:
        notes.append(f"A random {drawn.hidden_edges:,} of the edges are not drawn.")
    return " ".join(notes)


def _run(graph: Graph, drawn: Drawing, jobs: list[Job], note: str) -> dict[str, Any]:
    """Of the first job, with the others beside it."""
    job, summaries = jobs[0], [it.summary for it in jobs if it.summary]
    run, config, entry = summaries[0], job.config, job.config.entry
    scoring, chosen = Scoring.of_runs(graph, [run]), run.best_epoch - 1
    rows = [Row.of(summary, it.snapshots) for summary, it in zip(summaries, jobs, strict=True)]
    rows[0] = replace(rows[0], note=note)
    paint = by_prediction(graph, len(drawn.nodes), job.prediction_changes(drawn.nodes, run.epochs))
    painted = graph_data("nodes", graph, drawn, paint, "", [])
    return {
        "result": f"Test {scoring.name} {run.test_score:.1%}",
        "method": f"at epoch {run.best_epoch} of {run.epochs}, on {scoring.split_name}",
        "warning": guessing_warning(graph, [run]),
        "player": {"captions": epoch_captions(run.history, chosen), "rest": chosen},
        "network": network_picture(graph, *rows, most_nodes=_NODES, most_frames=_FRAMES),
        "charts": _charts(jobs, scoring),
        "predictions": {name: painted[name] for name in ("swatches", "legend", "index", "changes")},
        "field": {"perSecond": field_pace(config.layers), "caveat": beyond_field(config)},
        "layers": config.layers,
        "formula": as_html(f"$${with_switches(config)}$$\n\n**{entry.label}.** {entry.sentence}"),
    }


def _charts(jobs: list[Job], scoring: Scoring) -> list[dict[str, Any]]:
    names = ["", *names_apart([job.config for job in jobs])[1:]]
    runs = [
        Shown(job.config, job.history, job.summary, colours.run_colour(number), name)
        for number, (job, name) in enumerate(zip(jobs, names, strict=True))
    ]
    figures = {"score": score_curves(*runs, scoring=scoring, tell_test=False, height=_CHART_PIXELS)}
    if jobs[0].config.rejection:
        figures["gates"] = gates_by_layer(*runs, height=_CHART_PIXELS)
    figures["loss"] = loss_curves(*runs, height=_CHART_PIXELS)
    return [chart_data(name, it) | {"height": _CHART_PIXELS} for name, it in figures.items()]
