"""Figures hold their data, and stand on their own outside the app."""

from dataclasses import replace

import numpy as np
import pytest
from plotly.graph_objects import Figure

from drej_core import Config, InputError, figures, load_graph, train
from drej_core.analysis.circles import circles
from drej_core.analysis.confusion import Confusion
from drej_core.analysis.distances import distance_profile
from drej_core.analysis.field import hops_from
from drej_core.analysis.probe import probe
from drej_core.figures import colours, depth, layers, paint, paper, surroundings, tuning, untrained
from drej_core.nn.catalogue import MODELS
from drej_core.paper.results import stored_results
from drej_core.paper.tables import figure_5, tables
from drej_core.paper.verdicts import Outcome, Verdict
from drej_core.sweeps.cells import grid
from drej_core.sweeps.statistics import Interval
from drej_core.sweeps.sweep import Sweep

KARATE = load_graph("karate")
QUICK = Config(max_epochs=5)


@pytest.fixture(scope="module")
def run():
    return train(KARATE, QUICK)


def filled(**axes):
    sweep = Sweep(KARATE, grid(QUICK, **axes), 2)
    for cell in sweep.cells:
        cell.by_seed = {seed: train(KARATE, cell.config.but(seed=seed)) for seed in range(2)}
    return sweep


@pytest.fixture(scope="module")
def sweep():
    return filled(dilations=[(1,), (2,)], layers=[1, 2])


def test_plotly_accepts_every_figure_and_each_has_a_description(run, sweep):
    profile, shares, hops = probe(KARATE, run), np.array([0.5, 0.3, 0.2]), hops_from(KARATE, 0)
    placed = circles(KARATE, hops, 2)
    field = paint.by_field(hops[placed.nodes], hops[placed.nodes], [1, 2])
    curves = figure_5(stored_results(), "stable")
    gaps = {"a": Interval(0.1, 0.05), "b": Interval(-0.1, np.inf)}
    made = [
        figures.score_curves(run, sweep.cells[0].runs[0], scoring=sweep.scoring),
        figures.loss_curves(run),
        figures.confusion_matrix(Confusion.of(KARATE, run), (0, 1)),
        figures.scores_by_class(Confusion.of(KARATE, run)),
        figures.weights_by_hop(
            *(train(KARATE, QUICK.but(model="gprgnn", layers=k)) for k in (2, 20))
        ),
        figures.gates_by_layer(train(KARATE, QUICK.but(layers=20, dilations="1/2"))),
        figures.gates_by_layer(run, sweep.cells[0].runs[0]),
        figures.score_by_depth(sweep),
        figures.gamma_map(sweep),
        figures.gamma_map(Sweep(KARATE, [QUICK])),
        *(figures.measures_by_layer(profile, it) for it in layers.MEASURES),
        depth.gates_by_depth({run.config: [run.gates]}, "Mean", np.mean),
        layers.fit_beside_controls({"own": [0.5, 0.6]}, sweep.scoring),
        layers.measure_beside_controls({"own": [0.5, 0.0]}, "gradient"),
        tuning.label_agreement(distance_profile(KARATE)),
        untrained.overlap_by_depth(shares, shares, shares, 0.1),
        untrained.weights_along_chain(shares, shares),
        surroundings.field_on_circles(KARATE, placed, field, 2),
        surroundings.classes_by_distance(KARATE, np.array([[3, 1, 0]])),
        surroundings.influence_by_distance({"RM on": shares}, shares),
        paper.figure_5_panel(curves, "gcn"),
        paper.rescue_at_depth(curves, 10),
        paper.printed_beside_ours(tables(stored_results())[0], "Cora"),
        paper.verdict_gaps(Verdict("Q1", "stable", Outcome.CLOSE, "", gaps)),
    ]
    for figure in made:
        checked = Figure(
            [it.to_plotly_json() for it in figure.data], figure.layout.to_plotly_json()
        )
        assert len(checked.data) == len(figure.data) > 0
        assert figure.to_json()
        assert len(figure.layout.meta["description"].split()) > 4


def test_a_figure_takes_changes_like_any_other(run):
    figure = figures.loss_curves(run).update_layout(title="Mine", xaxis_title="Step")
    layout = figure.update_traces(line_color="red").to_dict()["layout"]
    assert (layout["title"], layout["xaxis"]["title"]) == ({"text": "Mine"}, {"text": "Step"})
    assert figure.data[0].line.color == "red"
    assert figures.loss_curves(run).layout.xaxis.title.text == "Epoch"
    with pytest.raises(ValueError, match="Invalid value"):
        figure.update_layout(height="tall")


def test_without_a_player_a_run_is_shown_whole_with_its_chosen_gates(run):
    run = replace(run, best_epoch=2)
    curve = figures.score_curves(run).data[1]
    assert list(curve.y) == pytest.approx([it.val_accuracy for it in run.history], abs=1e-4)
    assert list(figures.gates_by_layer(run).data[1].y) == list(run.history[1].gates[:, 1])


def test_lines_that_differ_only_in_gamma_have_their_own_names_and_colours(sweep):
    near, far = [it for it in figures.score_by_depth(sweep).data if it.mode == "lines+markers"]
    assert (near.name, far.name) == ("GraphDRej, γ={1}, RM on", "GraphDRej, γ={2}, RM on")
    assert near.line.color != far.line.color
    assert list(far.y) == pytest.approx([cell.test_accuracy for cell in sweep.cells[2:]])


def test_the_star_is_on_the_highest_score_while_a_seed_is_half_done(run):
    def scoring(accuracy):
        return replace(run, history=(replace(run.best, val_score=accuracy),), best_epoch=1)

    sweep = Sweep(KARATE, grid(QUICK, dilations=[(1,), (2,)]), 2)
    sweep.cells[0].by_seed = {0: scoring(0.88)}
    sweep.cells[1].by_seed = {0: scoring(0.86), 1: scoring(0.96)}
    assert list(figures.gamma_map(sweep).data[0].text[0]) == ["88.0 ★", "86.0"]


def test_a_map_full_of_ties_keeps_a_colour_scale_that_can_be_read(run):
    sweep = Sweep(KARATE, grid(QUICK, layers=[1, 2, 3]), 2)
    for cell in sweep.cells:
        cell.by_seed = {0: run}
    tiles = figures.gamma_map(sweep).data[0]
    assert tiles.zmax == run.val_score and tiles.zmax - tiles.zmin > 0.1


def test_another_runs_gates_stand_on_the_bars_of_their_own_gamma(run):
    other = train(KARATE, QUICK.but(dilations=(2, 3)))
    figure = figures.gates_by_layer(run, other)
    one, two, other_two, other_three, _ = figure.data
    assert figure.layout.scattermode == "group"
    assert other_two.offsetgroup == two.offsetgroup
    assert other_three.offsetgroup not in (one.offsetgroup, two.offsetgroup)
    assert list(other_three.y) == list(other.gates[:, 1])


def test_a_schedules_bars_stand_on_their_layers():
    *bars, _ = figures.gates_by_layer(train(KARATE, QUICK.but(dilations="1/2/4"))).data
    assert len(bars) == 3 and len({it.offsetgroup for it in bars}) == 1


def test_the_map_hides_no_cell_of_a_sweep_with_other_axes():
    sweep = filled(hidden=[8, 16], model=["gcn", "mlp"])
    (scores,) = figures.gamma_map(sweep).data[0].z
    assert list(scores) == [cell.val_accuracy for cell in sweep.cells]


def test_a_model_added_at_run_time_gets_a_new_colour_and_moves_no_other(monkeypatch):
    before = [*map(colours.model_colour, MODELS)]
    monkeypatch.setitem(MODELS, "added", replace(MODELS["gcn"], plugin=True))
    *after, added = map(colours.model_colour, MODELS)
    assert after == before and added not in before


def test_an_unknown_measure_is_refused_with_the_choices(run):
    with pytest.raises(InputError, match="Choose from energy, mad"):
        figures.measures_by_layer(probe(KARATE, run), "entropy")
