"""The results that ship are complete, and are what today's code gives."""

import json
import subprocess
import sys

import best_models
import pytest

from drej_core import Config, load_graph, train
from drej_core.paper import plan, report
from drej_core.paper.results import stored_results
from drej_core.paths import assets_folder
from drej_core.sweeps.presets import presets, presets_path
from drej_core.training.config import NUMERICS_VERSION

# Another CPU rounds differently, which can move the chosen epoch.
TOLERANCE = 0.01
STORED_PRESETS = json.loads(presets_path().read_text(encoding="utf-8"))


def test_they_come_from_the_current_numerics():
    assert stored_results().numerics == NUMERICS_VERSION, "run the command in docs/results.md"
    assert STORED_PRESETS["numerics"] == NUMERICS_VERSION, "run benchmarks/best_models.py --write"


def test_they_cover_the_plan():
    results = stored_results()
    assert results.problems == []
    for name in ("cora", "citeseer"):
        assert list(results.datasets[name]) == plan.configs(name)
        assert {len(it.test) for it in results.datasets[name].values()} == {plan.SEEDS}


@pytest.mark.parametrize(
    ("config", "seed"),
    [
        (Config(layers=2, max_ring_size=None), 0),
        (Config(model="gcn", layers=2, recipe="paper"), 4),
        (Config(model="gcn", layers=10, rejection=True), 9),
        (Config(model="mlp", layers=1, recipe="paper"), 7),
    ],
    ids=repr,
)
def test_a_stored_run_matches_fresh_training(config, seed):
    scores = stored_results().datasets["cora"][config]
    run = train(load_graph("cora"), config.but(seed=seed))
    fresh = run.val_accuracy, run.test_accuracy
    assert (scores.val[seed], scores.test[seed]) == pytest.approx(fresh, abs=TOLERANCE)


def test_a_preset_matches_fresh_training():
    entry = STORED_PRESETS["datasets"]["cora"]["APPNP"]
    run = train(load_graph("cora"), Config(**entry["config"], seed=3))
    assert entry["test"][3] == pytest.approx(run.test_score, abs=2 * TOLERANCE)


@pytest.mark.parametrize("dataset", best_models.SEARCHES)
def test_each_model_has_a_preset_on_the_given_split_and_the_best_on_validation_leads(dataset):
    found, contestants = presets(dataset), best_models.contestants(best_models.SEARCHES[dataset])
    assert sorted(it.config.model for it in found) == sorted(
        it["model"] for it in contestants.values()
    )
    assert {it.config.split for it in found} == {"given"}
    assert found[0].val_score == max(it.val_score for it in found)
    dilated = STORED_PRESETS["datasets"][dataset][best_models.DILATED]
    assert max(Config(**dilated["config"]).rates) > 1


def test_other_graphs_have_no_presets_and_none_needs_torch():
    script = (
        "import sys; from drej_core.sweeps.presets import presets\n"
        "assert presets('cora') and presets('karate') == [] and 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_the_docs_show_the_stored_figures():
    page = (assets_folder().parent / "docs" / "results.md").read_text(encoding="utf-8")
    assert report.as_markdown(stored_results()) in page
    assert best_models.markdown(STORED_PRESETS["datasets"]) in page
