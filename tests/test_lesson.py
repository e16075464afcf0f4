"""Each scene's stated conclusion, against what the engine computes."""

import shutil
from statistics import fmean

import networkx as nx
import numpy as np
import pytest
from graphs import to_networkx

from drej_core import load_graph, train
from drej_core.analysis.diagnosis import diagnose
from drej_core.analysis.distances import distance_profile
from drej_core.analysis.field import field_by_layer
from drej_core.analysis.mixing import mix
from drej_core.analysis.path_weights import path_weights
from drej_core.analysis.walks import weight_overlap
from drej_core.cli import main
from drej_core.data.splits import largest_class_share
from drej_core.lesson.results import stored
from drej_core.lesson.scenes import lesson_folder, load_scenes
from drej_core.lesson.schema import TRAINED_PICTURES
from drej_core.paper.results import stored_results
from drej_core.paper.verdicts import Outcome, verdicts

SCENES = {scene.name: scene for scene in load_scenes()}


def answer(name):
    return SCENES[name].options[SCENES[name].answer - 1]


def accuracy(view, **settings):
    """The stored mean of the one config that has these settings."""
    [scores] = [
        cell["test"]
        for config, cell in zip(view.configs, stored(view), strict=True)
        if all(getattr(config, name) == value for name, value in settings.items())
    ]
    return fmean(scores)


@pytest.mark.parametrize("name", ["deeper", "rejection", "cures", "dilation"])
def test_stored_results_are_what_the_engine_gives(name):
    for view in SCENES[name].views:
        if view.picture in TRAINED_PICTURES:
            for config, cell in list(zip(view.configs, stored(view), strict=True))[1:12:4]:
                fresh = train(load_graph(view.dataset), config).test_accuracy
                assert fresh == pytest.approx(cell["test"][0], abs=0.02)


def test_averaging_ends_in_one_colour_and_a_gate_only_slows_it():
    graph = load_graph("karate")
    start = graph.labels[:, None] * 1.0
    [plain], (gated, later) = mix(graph, start, 1.0, [100]), mix(graph, start, 0.1, [100, 1000])
    assert np.ptp(plain) < 0.01 < np.ptp(gated) and np.ptp(later) < 0.01
    assert answer("averaging").startswith("One")


def test_five_layers_span_the_club():
    graph, [view] = load_graph("karate"), SCENES["fields"].views
    config = view.configs[0].but(layers=32)
    assert int(answer("fields")) == nx.diameter(to_networkx(graph))
    assert field_by_layer(graph, int(view.node), config).max() == 5
    shared = weight_overlap(graph, int(view.node), 33, config, 1.0)
    assert shared[5] < 0.5 and (np.diff(shared[5:]) > 0).all()


def test_deeper_is_worse_on_communities_and_less_so_on_cora():
    fast, slow = SCENES["deeper"].views
    one, four, deep = (accuracy(fast, model="gcn", layers=k) for k in (1, 4, 64))
    assert one < four and deep < largest_class_share(load_graph("communities")) + 0.05
    assert 0 < accuracy(slow, model="gcn", layers=4) - accuracy(slow, model="gcn", layers=64) < 0.15
    assert answer("deeper") == "It rises, then falls to guessing"


def test_the_control_tells_the_two_failures_apart():
    for view, expected in zip(SCENES["control"].views, ("never trained", "smoothed"), strict=True):
        assert diagnose(load_graph(view.dataset), view.configs[0], seeds=1).verdict == expected
        assert stored(view)["verdict"] == expected
    assert answer("control") == "Only the one on the communities"


def test_gates_multiply_end_small_and_rescue_the_deep_network():
    _, gates, rescue = SCENES["rejection"].views
    assert path_weights(np.full((3, 1), 0.5), (1,))[3] == float(answer("rejection"))
    assert np.mean(stored(gates)[-1]["gates"]) < 0.15 and gates.configs[-1].gate_start < 0.1
    on, off = (accuracy(rescue, model="graphdrej", layers=64, rejection=it) for it in (True, False))
    assert on > 0.9 and off < 0.5
    held = gates.configs[-2].but(fixed_gate=gates.configs[-2].gate_start)
    assert train(load_graph("communities"), held).test_accuracy > 0.9


def test_all_four_other_cures_work_and_none_gains_from_depth():
    [view] = SCENES["cures"].views
    for model in ("resgcn", "highway", "jk", "pairnorm"):
        deep = accuracy(view, model=model, layers=64)
        assert (
            accuracy(view, model="gcn", layers=64) + 0.3
            < deep
            < accuracy(view, model=model, layers=8) + 0.03
        )
    assert answer("cures") == "All four"


def test_dilation_wins_on_opposites_and_hurts_on_cora():
    opposites, cora = SCENES["dilation"].views
    best = max(opposites.configs, key=lambda it: accuracy(opposites, dilations=it.dilations))
    assert answer("dilation") == f"γ = {best.dilations[0]}" and len(best.dilations) == 1
    assert (np.diff([accuracy(cora, dilations=(rate,)) for rate in (1, 2, 3)]) < 0).all()
    assert (np.diff([it.agreement for it in distance_profile(load_graph("cora"))]) < 0).all()


def test_not_all_of_the_papers_claims_hold():
    assert any(it.outcome == Outcome.FAILS for it in verdicts(stored_results()))
    assert answer("paper") == "No, not all"


def test_a_lecturer_can_reorder_edit_and_store_scenes(tmp_path, monkeypatch):
    shutil.copy(lesson_folder() / "1-averaging.md", tmp_path / "10-averaging.md")
    text = (lesson_folder() / "7-dilation.md").read_text(encoding="utf-8")
    edited = text.replace("seeds = 5", "seeds = 1\nsettings = { max_epochs = 2 }")
    (tmp_path / "9-dilation.md").write_text(edited, encoding="utf-8-sig", newline="\r\n")
    monkeypatch.setenv("DREJ_LESSON", str(tmp_path))
    scenes = load_scenes()
    assert [scene.name for scene in scenes] == ["dilation", "averaging"]
    assert stored(scenes[0].views[0]) is None
    assert main(["lesson"]) == 0 and len(stored(scenes[0].views[0])) == 4
