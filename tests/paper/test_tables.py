import json

import pytest

from drej_core.errors import InputError
from drej_core.paper import report
from drej_core.paper.results import from_json
from drej_core.paper.tables import figure_5, tables


def test_each_row_shows_the_config_that_the_paper_names(made_up):
    shown = {
        (table.number, block, row.label): (row.printed, row.ours["stable"].config.describe())
        for table in tables(made_up(lambda _: 0.8, datasets=("cora", "citeseer", "pubmed")))
        for block, rows in table.blocks.items()
        for row in rows
        if row.ours["stable"]
    }
    assert {
        (2, "Citeseer", "GraphDRej"): (72.58, "GraphDRej, 2 layers, γ={1,2}, RM on, whole rings"),
        (2, "Pubmed", "GCN"): (80.70, "GCN, 2 layers, RM off"),
        (4, "GG-NN", "6"): (30.44, "GG-NN, 6 layers, RM off"),
        (4, "GraphDRej-Gate", "1"): (71.31, "GraphDRej-Gate, 1 layer, γ={1}, RM on, whole rings"),
        (6, "Cora", "GraphDRej-3"): (79.70, "GraphDRej, 2 layers, γ={1,2,3}, RM off, whole rings"),
        (7, "Cora", "GraphDRej-1-6"): (79.98, "GraphDRej, 6 layers, γ={1}, RM off, whole rings"),
        (7, "Cora", "GraphDRej-2-3"): (82.10, "GraphDRej, 3 layers, γ={1,2}, RM off, whole rings"),
    }.items() <= shown.items()


def test_table_3_gives_the_test_score_of_the_validation_winner(made_up):
    def winner(config):
        return config.layers == 4 and config.dilations == (1, 2, 3)

    results = made_up(lambda it: 0.6 if winner(it) else 0.8, val=lambda it: 0.8 + winner(it) / 10)
    rows = next(table for table in tables(results) if table.number == 3).blocks["Cora"]
    columns = report.block_columns(rows)
    assert columns["printed"][-1] == "83.39 (3, {1,2})"
    assert columns["ours, `stable`"][-1].endswith("(4, {1,2,3})")
    assert rows[-1].ours["stable"].interval.mean == pytest.approx(0.6, abs=0.03)


def test_what_was_not_run_has_no_figure(made_up):
    results = made_up(lambda _: 0.8)
    assert report.block_columns(tables(results)[0].blocks["Pubmed"])["ours"] == ["not measured"] * 8
    data = report.as_data(results)
    assert data["not_measured"] == ["citeseer", "pubmed"]
    assert {(it["paper"], it["stable"]) for it in data["tables"]["3"][8:]} == {(None, None)}


def test_figure_5_has_every_depth_with_rm_off_and_on_and_the_control(made_up):
    curves = figure_5(made_up(lambda _: 0.8), "paper")
    assert len(curves) == 2 * 8 + 1
    assert curves[-1].model == "mlp"
    for curve in curves:
        configs = [scores.config for scores in curve.points.values()]
        assert [config.layers for config in configs] == [1, 2, 3, 4, 5, 6]
        assert {(it.model, it.rejection, it.dilations, it.recipe) for it in configs} == {
            (curve.model, curve.rejection, (1,), "paper")
        }


def test_results_survive_their_file_and_a_newer_format_is_refused(made_up):
    results = made_up(lambda config: 0.5 + config.layers / 20, datasets=("cora", "citeseer"))
    assert from_json(results.to_json()) == results
    with pytest.raises(InputError, match="format 2"):
        from_json(json.dumps(json.loads(results.to_json()) | {"format": 2}))
