"""Each scene's stated numbers and conclusions, against what the engine computes."""

import re
from statistics import fmean

import networkx as nx
import numpy as np
import pytest
from graphs import to_networkx
from plotly.graph_objects import Figure

from drej_core import Config, load_graph, train
from drej_core.analysis.bottleneck import LISTENER, bottleneck_graph, far_share, heard_across
from drej_core.analysis.distances import distance_profile
from drej_core.analysis.filtering import class_decay, class_signal, response
from drej_core.analysis.mixing import mix
from drej_core.analysis.path_weights import effective_depth, path_weights
from drej_core.analysis.probe import probe
from drej_core.analysis.walks import weight_overlap
from drej_core.data.splits import largest_class_share, split_nodes
from drej_core.figures.scenes import BUILDERS, picture
from drej_core.figures.scenes.recorded import record
from drej_core.lesson.results import stored
from drej_core.lesson.route import minutes, on_path
from drej_core.lesson.scenes import load_scenes
from drej_core.lesson.schema import PICTURES
from drej_core.nn.blocks import Residual
from drej_core.paper.results import stored_results
from drej_core.paper.verdicts import Outcome, verdicts
from drej_core.structure.spectrum import slowest_patterns, spectrum

SCENES = {scene.name: scene for scene in load_scenes()}
KARATE, COMMUNITIES, CORA = map(load_graph, ("karate", "communities", "cora"))
GUESS = largest_class_share(COMMUNITIES) + 0.03
NUMBER = re.compile(r"\d+(?:[.,]\d+)*%?")
FORMULA_PARTS = re.compile(r"Eq\. \d|\b1 [+−]|\+ 1\b|\b(to|and) [01]\b|between 0|\b[123]\. ")


def shown_words(scene):
    answers = [view.words or scene.conclusion for view in scene.views]
    return [scene.introduction, scene.question, *scene.options, *answers]


@pytest.fixture
def says(request):
    """`says(phrase, …)` for the scene that the test is named after.

    The test then fails for any number in that scene which is in no phrase and no run's settings.
    """
    scene = SCENES[request.node.name.split("__")[0].removeprefix("test_").replace("_", "-")]
    wrong = set(scene.options) - {scene.right_option}
    words = [it for it in shown_words(scene) if it not in wrong]
    text = " ".join([*words, scene.notes])
    configs = [config for part in scene.parts for config in part.configs if part.trained]
    held = {str(number) for it in configs for number in (it.layers, *it.rates)}

    def check(*phrases):
        for phrase in phrases:
            assert phrase in text
            held.update(NUMBER.findall(phrase))

    check.views, check.answer = scene.views, scene.right_option
    yield check
    assert set(NUMBER.findall(FORMULA_PARTS.sub("", text))) <= held


def cell(view, **settings):
    """What is stored of the one config that has these settings."""
    [found] = [
        results
        for config, results in zip(view.configs, stored(view), strict=True)
        if all(getattr(config, name) == value for name, value in settings.items())
    ]
    return found


def accuracy(view, **settings):
    return fmean(cell(view, **settings)["test"])


def spreads(row, epoch=None):
    return next(it["spreads"] for it in row["frames"] if it["epoch"] == (epoch or row["chosen"]))


def test_the_class_takes_90_minutes_or_45_and_each_scene_has_its_test():
    scenes = [*SCENES.values()]
    assert (minutes(scenes), minutes(on_path(scenes, short=True))) == (90, 45)
    tested = {name.split("__")[0] for name in globals() if name.startswith("test_")}
    assert {f"test_{name.replace('-', '_')}" for name in SCENES} <= tested
    assert all(scene.notes and scene.minutes for scene in scenes)


@pytest.mark.parametrize("short", [False, True])
def test_no_term_is_used_before_it_is_explained(short):
    """A term is explained where it is in bold. The last scene's table explains its own."""
    path = on_path([*SCENES.values()], short)
    pages = [" ".join([*shown_words(it), *(n for v in it.views for n in v.names)]) for it in path]
    bold = " ".join(re.findall(r"\*\*(.+?)\*\*", " ".join(map(str, SCENES.values()))))
    terms = ["GCN", "MLP", "RM", "gate", "epoch", "eigenvalue", "spectral gap", "Cora", "ring"]
    terms += ["over-smoothing", "over-squashing", "dilation", "GraphDRej", "field", "degree"]
    for term in [*terms, "recipe", "frequency", "ReLU", "state", "bottleneck"]:
        assert re.search(rf"\b{term}", bold), term
        first = next((it for it in pages if re.search(rf"\b{term}s?\b", it)), None)
        assert first is None or any(term in it for it in first.split("**")[1::2]), term


def test_every_picture_is_built_from_what_is_stored_and_describes_itself():
    assert set(BUILDERS) == set(PICTURES)
    for view in (it for scene in SCENES.values() for it in (scene.before, *scene.views)):
        first = picture(view)
        for built in (first, *(picture(view, gate) for gate in first.gates[::7])):
            figures = [it.content for it in built.panels if isinstance(it.content, Figure)]
            assert built.panels and all(Figure(it).layout.meta["description"] for it in figures)


def test_stored_results_are_what_the_engine_gives():
    """The cheapest run of each sweep, and the recordings of one scene each."""
    parts = [part for scene in SCENES.values() for part in scene.parts if part.swept]
    cheapest = {(it.dataset, min(it.configs, key=lambda config: config.layers)): it for it in parts}
    for (dataset, config), part in cheapest.items():
        if config.layers <= 4:
            kept = stored(part)[part.configs.index(config)]["test"][0]
            assert train(load_graph(dataset), config).test_score == pytest.approx(kept, abs=0.02)
    layer, network = SCENES["layer"].views[0], SCENES["collapse"].views[0]
    fresh = record(layer, layer.configs[0])
    np.testing.assert_allclose(fresh["states"], stored(layer)["states"], atol=1e-4)
    for row, kept in zip(record(network, network.configs[0]), stored(network), strict=True):
        assert row.keys() == kept.keys() and row["frames"][0].keys() == kept["frames"][0].keys()
        assert spreads(row) == pytest.approx(spreads(kept), abs=0.05)


def test_averaging__ends_in_one_colour(says):
    [colours] = mix(KARATE, KARATE.labels[:, None] * 1.0, 1.0, [100])
    assert np.ptp(colours) < 0.01 and says.answer.startswith("One")


def test_layer__gives_the_mean_and_ends_in_the_root_of_the_degrees(says):
    data = picture(says.views[0]).panels[0].content.data
    states, degrees = np.array(data["states"]), np.array(data["degrees"])
    a, b, c, d, e = states[0, :5]
    assert data["followed"] == "D" and (degrees[1:5] == 3).all() and degrees[0] == degrees[-1] == 2
    assert says.answer == f"{states[1, 3]:g}" == f"{(b + c + d + e) / 4:g}"
    says(f"({d:g} + {b:g} + {c:g} + {e:g}) ÷ 4", "1 ÷ 4", f"W = {data['weight']:g}")
    assert abs(sum(data["kernels"][0]["shares"][0]) - 1) > 0.05
    scaled = states[data["repeats"]] / np.sqrt(degrees + 1)
    assert np.ptp(scaled) < 0.07 * scaled.mean()
    says(f"After {data['repeats']} layers", says.answer)
    assert set(states[data["repeats"]].argsort()[:2]) == {0, 7} and a > states[0, 7]


def test_fields__span_the_club_in_five_layers(says):
    club, (first, second) = to_networkx(KARATE), picture(says.views[0]).panels[0].content.marked
    assert int(says.answer) == nx.diameter(club) == nx.shortest_path_length(club, first, second)
    says(f"{first} and {second}", f"Pause at {nx.diameter(club)} layers")
    shared = weight_overlap(KARATE, first, second, Config(dilations=(1,), layers=32), 1.0)
    assert shared[5] < 1 / 4 and (np.diff(shared[5:]) > 0).all()


def test_deeper__rises_and_then_falls_to_guessing(says):
    [view] = says.views
    one, four, deep, deepest = (accuracy(view, model="gcn", layers=k) for k in (1, 4, 32, 64))
    assert accuracy(view, model="mlp", layers=4) + 0.3 < one < four and max(deep, deepest) < GUESS
    assert says.answer.endswith("guessing")
    says(f"{COMMUNITIES.num_nodes} nodes")
    ends = COMMUNITIES.labels[COMMUNITIES.edges]
    assert (ends[:, 0] == ends[:, 1]).mean() == pytest.approx(3 / 4, abs=0.02)
    split = split_nodes(COMMUNITIES, 0, None)
    assert [len(it) / 120 for it in (split.train, split.val, split.test)] == [1, 2, 2]


def test_collapse__leaves_a_point_from_the_first_epoch_on(says):
    shallow, deep = stored(says.views[0])
    assert spreads(shallow)[-1] > 0.5 and says.answer == "A single point"
    assert all(frame["spreads"][-2] < 0.01 > frame["spreads"][-1] for frame in deep["frames"])
    assert deep["frames"][0]["epoch"] == 1 and deep["layers"][-2] <= 24


def test_control__blames_the_edges_for_one_failure_of_three(says):
    def fails(part, **settings):
        shallow, deep = (accuracy(part, layers=k, **settings) for k in (2, 32))
        guess = largest_class_share(load_graph(part.dataset))
        return deep - guess < (shallow - guess) / 2

    found = {
        (part.dataset, recipe): [fails(part, model=it, recipe=recipe) for it in ("gcn", "mlp")]
        for part in says.views[0].parts
        for recipe in ("paper", "stable")
    }
    assert found.pop(("communities", "stable")) == [True, False] and says.answer == "One"
    assert found.pop(("cora", "stable")) == [False, False]
    assert [*found.values()] == [[True, True]] * 2
    for graph in (COMMUNITIES, CORA):
        run = train(graph, Config(model="mlp", layers=32, recipe="paper"))
        assert probe(graph, run).centred_energy[-1] < 1e-3
        assert max(it.train_score for it in run.history) < largest_class_share(graph) + 0.1


def test_decay__follows_the_gap(says):
    found, left = spectrum(COMMUNITIES), class_decay(COMMUNITIES, None, 32)
    second = f"{1 - found.gap:.2f}"
    assert says.answer == f"About {found.halving_depth:.0f}" and found.slowest == 1 - found.gap
    says(f"λ₂ = {second}", " × ".join([second] * 3), "About 3", "ln 0.5 ÷ ln λ₂", "λ = 1")
    assert (left <= found.slowest ** np.arange(33) + 1e-9).all() and 1e-4 < left[32] < 1e-3
    says(f"After {len(left) - 1} layers, less than a thousandth")
    sides = slowest_patterns(KARATE, 1).vectors[0] > 0
    assert abs((sides == KARATE.labels).mean() - 0.5) > 0.4


def test_cora__survives_as_it_mixes_slowly(says):
    slow, fast, view = spectrum(CORA), spectrum(COMMUNITIES), says.views[0]
    says(f"{CORA.num_nodes:,} papers", f"is {1 - slow.gap:.4f}, against {1 - fast.gap:.2f}")
    says(f"{slow.halving_depth:.0f} layers to halve, not {fast.halving_depth:.0f}")
    shallow, deep = (accuracy(view, model="gcn", layers=k) for k in (2, 64))
    says(f"scores {shallow:.0%}", f"About {round(deep, 1):.0%}")
    assert 0.01 < shallow - deep < 0.05 and says.answer == "About 80%" and CORA.num_classes == 7
    assert 1 / 4 < class_decay(CORA, None, 64)[-1] < slow.slowest**64
    assert class_decay(COMMUNITIES, None, 64)[-1] < 1e-6


def test_rejection__slows_the_mixing_and_rescues_the_deep_network(says):
    chain, colours, rescue, inside = says.views
    for holds_scale in (False, True):
        weights = path_weights(np.full((3, 1), chain.gate), (1,), holds_scale)
        assert weights[3] / weights[0] == pytest.approx(float(says.answer))
    says(f"gate of {chain.gate}", says.answer)
    soon, late = mix(KARATE, KARATE.labels[:, None] * 1.0, colours.gate, [100, 1000])
    assert np.ptp(late) < 0.01 < np.ptp(soon)
    assert accuracy(rescue, rejection=True, layers=64) > 0.95
    says("over 95% at 64 layers", "drag the gate to 0")
    assert np.ptp(mix(KARATE, KARATE.labels[:, None] * 1.0, 0.0, [1000])) == 1
    plain, gated = stored(inside)
    assert spreads(plain)[-1] < 0.01 and spreads(gated)[-1] > 0.5


def test_effective_depth__levels_off_and_needs_no_learning(says):
    depths, gates, held = says.views
    sums = [fmean(map(effective_depth, np.array(it["gates"]))) for it in stored(depths)]
    assert says.answer == "Under 4" and sums[-1] < 4 and sums[-1] - sums[-3] < 0.5
    start = gates.configs[-1].gate_start
    assert np.mean(cell(gates, layers=64)["gates"]) == pytest.approx(start, rel=0.1)
    says(f"near 1 ÷ {1 / start:g}", f"at {64 * start:g} ÷ layers, or at {Config().gate_start}")
    learned, still = (accuracy(held, rejection=True, fixed_gate=it) for it in (None, start))
    assert abs(learned - still) < 0.01 and accuracy(held, rejection=False) < GUESS
    plain, gated = class_decay(COMMUNITIES, None, 4), class_decay(COMMUNITIES, start, 64)
    assert plain[4] < gated[-1] < plain[3]


def test_filter__cuts_the_noise_before_the_classes(says):
    signal, gate = class_signal(COMMUNITIES), says.views[0].gate
    assert signal.shares[signal.frequencies < 0.4].sum() > 0.75 and signal.noise_frequency > 0.8
    noise = np.random.default_rng(0).normal(size=(COMMUNITIES.num_nodes, 4))
    [averaged] = mix(COMMUNITIES, noise, 1.0, [2])
    assert (averaged**2).sum() / (noise**2).sum() < 0.2 < 0.3 < signal.left(2, None).sum()
    assert signal.left(32, None).sum() < 1e-3 < 0.1 < signal.left(32, gate).sum()
    assert response(1 - 0.3, 1, gate) == pytest.approx((1 + gate * 0.3) / (1 + gate))
    says("Pause at 2 layers and at 32")
    assert says.answer.startswith("The noise fades faster")


def test_cures__all_work_but_resgcn_only_scaled(says, monkeypatch):
    [view] = says.views
    for model in ("resgcn", "highway", "jk", "pairnorm"):
        shallow, deep = (accuracy(view, model=model, recipe="stable", layers=k) for k in (4, 64))
        assert accuracy(view, model="gcn", layers=64) + 0.5 < deep < shallow + 0.02
    assert accuracy(view, recipe="paper", layers=64) < GUESS and says.answer == "All four"
    monkeypatch.setattr(Residual, "forward", lambda self, h, graph: h + self.branch(h, graph))
    assert train(COMMUNITIES, Config(model="resgcn", layers=64)).test_score < GUESS


def test_dilation__wins_on_opposites_where_sage_needs_none(says):
    opposites, subtracting, cora = says.views
    graph, rates = load_graph("opposites"), (1, 2, 3)
    best = max(rates, key=lambda rate: accuracy(opposites, dilations=(rate,)))
    profile = distance_profile(graph)
    assert says.answer == f"γ = {best}" and max(profile, key=lambda it: it.agreement).distance == 2
    ends = graph.labels[graph.edges]
    assert (ends[:, 0] != ends[:, 1]).mean() == pytest.approx(0.9, abs=0.02)
    says(f"gets {accuracy(subtracting, model='sage'):.0%}")
    assert accuracy(opposites, dilations=(1,)) < 0.55 < accuracy(subtracting, model="mlp") < 0.7
    assert train(graph, Config(model="sage", layers=3)).test_score < 0.55
    assert (np.diff([accuracy(cora, dilations=(rate,)) for rate in rates]) < 0).all()
    assert (np.diff([it.agreement for it in distance_profile(CORA)]) < 0).all()


def test_squashing__is_helped_by_depth_and_dilation_and_hurt_by_gates(says):
    six, twelve, gated, half, whole = (fmean(it["test"]) for it in stored(says.views[0]))
    assert max(six, gated) < 0.3 and 0.5 < twelve < half < whole and whole > 0.95
    assert says.answer == "No better than guessing"
    graph = load_graph("relay")
    assert graph.num_classes == 4 and graph.features[6].argmax() == graph.labels[0]
    cycle = graph.adjacency[:12, :12].toarray() + np.eye(12)
    walks = np.linalg.matrix_power(cycle, 6)[0]
    says(f"{graph.counts['components']} cycles, node 0", f"{walks[6]:g} of the {walks.sum():g}")
    assert walks[6] / walks.sum() < 0.003
    says("under 0.3%")


def test_bottleneck__lets_little_through(says):
    graph = bottleneck_graph()
    plain, gated, dilated = (far_share(it)[3] for it in heard_across(graph, says.views[0].gate, 3))
    assert gated < plain < 0.01 < 0.4 < dilated and says.answer == "Under a hundredth"
    assert nx.eccentricity(to_networkx(graph), LISTENER) == 3 and graph.num_nodes == 20
    assert spectrum(graph).gap < 0.02
    says("γ = 3")


def test_paper__has_a_claim_that_fails_for_want_of_the_control(says):
    results = stored_results()
    [failed] = [it for it in verdicts(results) if it.outcome == Outcome.FAILS]
    assert (failed.question, failed.recipe) == ("Q2", "paper") and "fail to train" in failed.reason
    assert says.answer == "No, not all" and "--seeds 10 " in results.command
    says("of 2020")


def test_summary__sends_the_student_to_the_control(says):
    view = SCENES["deeper"].views[0]
    assert accuracy(view, model="gcn", layers=32) < GUESS < accuracy(view, model="gcn", layers=2)
    says("2 layers does well on it, and one of 32")
    assert says.answer.endswith("without the edges")
