import json
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from planted import planted_graph
from scipy import stats

from drej_core import Config, InputError, limits, load_graph, train, tune
from drej_core.cli import main
from drej_core.data.generate import generate_graph
from drej_core.data.graph import build_graph
from drej_core.data.splits import split_nodes
from drej_core.figures import tuner as figures
from drej_core.sweeps.statistics import Interval
from drej_core.sweeps.store import Store
from drej_core.sweeps.tuner import search
from drej_core.sweeps.tuner.estimate import SETS, Estimate, Guess, Point, estimate_sets
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training import budget
from drej_core.workers.pool import Pool

QUICK = Config(max_epochs=25, learning_rate=0.05)


@pytest.fixture(scope="module")
def where(tmp_path_factory):
    with Pool(2) as pool:
        yield {"pool": pool, "store": Store(tmp_path_factory.mktemp("tuner") / "results.sqlite")}


@pytest.fixture(scope="module")
def planted():
    return planted_graph(nodes=1200, edges=5000, features=128, classes=3)


@pytest.fixture(scope="module")
def tuned(planted, where):
    return Tuning(planted, QUICK, 3, **where).start().wait()


def test_without_features_the_estimate_is_the_literal_spread_of_the_training_labels():
    network = nx.connected_watts_strogatz_graph(80, 4, 0.2, seed=0)
    graph = build_graph("", list(network.edges), np.arange(80) // 27)
    hops, (known, val, _) = nx.floyd_warshall_numpy(network), split_nodes(graph, 0)
    found = estimate_sets(graph, Config(), ((1,), (2, 3)))
    for rates, layers in (((1,), 3), ((2, 3), 1), ((2, 3), 7)):
        h, gate = np.zeros((80, 3)), min(0.75, 4 / layers)
        h[known, graph.labels[known]] = 1
        means = [(hops == rate) / (hops == rate).sum(axis=1, keepdims=True) for rate in rates]
        for _ in range(2 * layers):
            h = np.mean([(h + gate * mean @ h) / (1 + gate) for mean in means], axis=0)
        right = h[val].argmax(axis=1) == graph.labels[val]
        assert found.score(Point(rates, layers)) == pytest.approx(right.mean())


def test_the_estimate_serves_unlike_neighbours_and_reads_no_test_label():
    graph = load_graph("opposites")
    found = estimate_sets(graph, QUICK, SETS)
    assert set(found.ranked()[0].rates) <= {2, 4}
    assert found.lead(Point((2,), 4), Point((1,), 4)).low > 0.2
    labels, test = graph.labels.copy(), split_nodes(graph, 0).test
    labels[test] = 1 - labels[test]
    edges = np.column_stack(graph.adjacency.nonzero())
    flipped = estimate_sets(build_graph("", edges, labels, graph.features), QUICK, SETS[:3])
    assert all(guess.score == found.score(point) for point, guess in flipped.guesses.items())


def test_it_finds_the_planted_rate_and_its_number_is_a_trained_one(planted, tuned):
    answer = tuned.answer()
    assert 2 in tuned.recommended.rates and 1 not in tuned.recommended.rates
    assert answer.dilation_gain.mean > 0 and len(tuned.estimate.guesses) == 31 * 8
    runs = [train(planted, tuned.recommended.but(seed=seed)) for seed in range(3)]
    assert answer.recommended.val_score == pytest.approx(np.mean([it.val_score for it in runs]))
    assert [it.config.model for it in answer.baselines] == ["gcn", "mlp", "labelprop"]
    assert all([run.config.seed for run in it.runs] == [0, 1, 2] for it in answer.baselines)
    assert any(it.config.kernel_weights == "own" for it in tuned.cells)
    assert any(len(it.config.cycle) > 1 for it in tuned.cells)


def test_it_resumes_from_the_store_and_a_chosen_cell_costs_only_its_own_runs(planted, tuned, where):
    again = tuned.again().start().wait()
    assert (again.trained, again.recommended) == (0, tuned.recommended)
    chosen = tuned.base.but(dilations=(3, 5), layers=2)
    more = Tuning(planted, QUICK, 3, also=[chosen], **where).start().wait()
    assert more.trained == len(more.cell(chosen).runs) >= 2


def test_a_stopped_tuning_recommends_nothing(planted, where):
    stopped = Tuning(planted, Config(patience=10_000, max_epochs=10_000), **where).start()
    stopped.cancel()
    assert stopped.wait().recommended is None and stopped.answer() is None and not stopped.complete


def test_a_misleading_estimate_is_noticed_and_the_search_goes_wider(planted, tuned, where):
    class Misled(Tuning):
        def _estimate_map(self):
            turned = {
                at: Guess(1 - it.score, it.pulls) for at, it in tuned.estimate.guesses.items()
            }
            self.estimate = replace(tuned.estimate, guesses=turned)

    misled = Misled(planted, QUICK, 2, **where).start().wait()
    assert misled.widened and not tuned.widened and misled.agreement.correlation < 0
    assert 2 in misled.recommended.rates


def test_the_agreement_is_spearmans():
    rng, places = np.random.default_rng(0), [Point(rates, 1) for rates in SETS]
    guessed, trained = rng.integers(9, size=(2, len(places))) / 10
    estimate = Estimate({at: Guess(it, None) for at, it in zip(places, guessed, strict=True)}, None)
    found = search.agreement(estimate, dict(zip(places, trained, strict=True)), places[:1])
    assert found.correlation == pytest.approx(stats.spearmanr(guessed, trained).statistic)
    assert found.lost == pytest.approx(trained.max() - trained[0])


def test_a_baseline_that_wins_is_named(tuned):
    answer = tuned.answer()
    runs = answer.recommended.runs
    lifted = [replace(it.best, val_score=it.val_score + 0.2) for it in runs]
    better = [replace(it, history=(e,), best_epoch=1) for it, e in zip(runs, lifted, strict=True)]
    labelprop = replace(answer.baselines[-1], by_seed=dict(enumerate(better)))
    beaten = replace(answer, baselines=[labelprop])
    assert beaten.beaten and not answer.beaten
    assert beaten.baseline_sentence.startswith("It loses to label propagation (−20.0")


def test_a_gain_from_dilation_is_set_against_a_baseline_that_needs_none(tuned):
    answer = tuned.answer()

    def sentence(lead):
        staged = replace(answer)
        vars(staged).update(dilation_gain=Interval(0.47, 0.04), leads={answer.baselines[0]: lead})
        return staged.dilation_sentence

    assert sentence(Interval(0.45, 0.04)).endswith("points against the best cell with γ = {1}.")
    assert sentence(Interval(0.07, 0.03)).endswith("but only +7.0 ± 3.0 against GCN.")
    assert sentence(Interval(0.01, 0.03)).endswith("but GCN needs none.")


def test_cells_past_the_limits_are_left_out(planted, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RING_PAIRS", 50_000)
    configs = [Config(dilations=rates, max_ring_size=None) for rates in ((1,), (5,))]
    near, far = budget.affordable_works(planted, configs)
    assert near > 0 and far is None


def test_a_very_large_graph_gets_short_runs_unless_told_how_to_train():
    graph = build_graph("", [], np.arange(60_000) % 2)
    short = search.base_config(graph, Config())
    assert short.max_epochs < Config().max_epochs and "epochs" in search.short_runs_note(
        graph, short
    )
    own = search.base_config(graph, Config(max_epochs=200))
    assert own.learning_rate == Config().learning_rate and not search.short_runs_note(graph, own)


def test_full_runs_keep_the_default_training_also_when_resumed():
    graph = build_graph("", [], np.arange(60_000) % 2)
    short, full = Tuning(graph), Tuning(graph, full_runs=True)
    assert full.base == Config(dilations=(1,), layers=1) != short.base
    assert (short.again().base, full.again().base) == (short.base, full.base)


@pytest.mark.parametrize(
    ("options", "epochs"), [("", 2), ("--full-runs", 500), ("--max-epochs 500", 500)]
)
def test_the_command_shortens_no_run_that_it_was_told_about(options, epochs, monkeypatch, capsys):
    monkeypatch.setattr(search, "short_runs", lambda _: {"max_epochs": 2})
    line = f"tune --dataset karate --patience 1 --seeds 2 --workers 1 --json {options}"
    assert main(line.split()) == 0
    assert json.loads(capsys.readouterr().out)["recommended"]["max_epochs"] == epochs


def test_the_map_shades_noise_alike_and_names_its_cells(tuned):
    tiles = figures.estimated_map(tuned).data[0]
    best, shades = tuned.estimate.ranked()[0], {}
    for names, bands in zip(tiles.customdata, tiles.z, strict=True):
        configs = [figures.clicked_config(name, tuned.base) for name in names]
        shades |= dict(zip(configs, bands, strict=True))
    assert {it.config for it in tuned.cells} <= shades.keys()
    for point in tuned.estimate.guesses:
        alike = shades[point.config(tuned.base)] == shades[best.config(tuned.base)]
        assert alike == (tuned.estimate.behind_best(point).low <= 0)
    assert sum("✓" in label for row in tiles.text for label in row) == 1
    gains = figures.contributions(tuned, Point((2,), 3)).data[0].x
    assert gains[0] < 0 < gains[1]
    assert figures.score_for_cost(tuned, tuned.verdict()).layout.meta["description"]


def test_on_random_labels_next_to_no_cell_is_behind_the_best():
    graph = generate_graph(300, classes=3, within=1 / 3, shift=0)
    found = estimate_sets(graph, QUICK, SETS)
    assert np.mean([found.behind_best(point).low > 0 for point in found.guesses]) < 0.05


def test_no_cell_is_trained_on_rings_that_are_all_empty(where):
    star = build_graph("", [(0, leaf) for leaf in range(1, 30)], np.arange(30) % 2, np.eye(30))
    found = Tuning(star, Config(max_epochs=2), 2, **where).start().wait()
    assert {rate for cell in found.cells for rate in cell.config.rates} == {1, 2}


def test_the_tables_have_the_baselines_and_no_test_score_of_a_loser(tuned):
    table = tuned.to_frame(every_test_score=False).dropna(subset="test_score")
    assert list(table.model) == ["graphdrej", "gcn", "mlp", "labelprop"]
    assert "Label propagation" in tuned.to_latex(every_test_score=False)


def test_the_command_and_python_agree(capsys, tmp_path):
    line = f"tune --dataset karate --max-epochs 3 --seeds 2 --workers 1 --csv {tmp_path}/t.csv"
    assert main([*line.split(), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    result = tune(load_graph("karate"), Config(max_epochs=3), seeds=2)
    assert Config(**found["recommended"]) == result.recommended and result.trained == 0
    assert found["test_score"] == result.answer().recommended.test_score
    assert found["metric"] == "accuracy" and set(found["baselines"]) == {"mlp", "gcn", "labelprop"}
    assert len((tmp_path / "t.csv").read_text().splitlines()) == len(found["cells"]) + 4
    assert main(line.split()) == 0 and "Recommended: GraphDRej" in capsys.readouterr().out


def test_one_seed_is_refused():
    with pytest.raises(InputError, match="at least 2 seeds"):
        tune(load_graph("karate"), seeds=1)
