"""The figures of docs/measures.md: gaps, effective depths, and the task that needs reach."""

import numpy as np

from drej_core import Config, load_graph, train
from drej_core.analysis.bottleneck import MOST_BRIDGES, bottleneck_graph, far_share, heard_across
from drej_core.analysis.filtering import class_decay, class_signal
from drej_core.analysis.path_weights import effective_depth
from drej_core.analysis.probe import trained_decay
from drej_core.structure.spectrum import spectrum

SEEDS = range(5)
RELAY = {
    "GCN": (Config(model="gcn"), (2, 6, 12, 20, 32)),
    "γ={1}, RM off": (Config(dilations=(1,), rejection=False), (2, 6, 12, 20, 32)),
    "γ={1}, RM on": (Config(dilations=(1,)), (2, 6, 12, 20, 32)),
    "γ={3}, RM on": (Config(dilations=(3,)), (2, 6)),
    "γ={6}, RM on": (Config(dilations=(6,)), (1,)),
}


def spectra() -> None:
    for name in ("communities", "opposites", "karate", "cora"):
        graph = load_graph(name)
        found, signal, left = spectrum(graph), class_signal(graph), class_decay(graph, None, 32)
        assert found and signal and left is not None
        trained = trained_decay(graph, train(graph, Config(model="gcn", layers=32)))
        print(
            f"{name}: gap {found.gap:.3g}, halves in {found.halving_depth:.1f}; after 32 layers "
            f"{found.slowest**32:.2g} predicted, {left[-1]:.2g} measured, {trained[-1]:.2g} in a "
            f"trained GCN; frequency {signal.mean_frequency:.2f}, "
            f"noise {signal.noise_frequency:.2f}"
        )


def effective_depths() -> None:
    for name in ("communities", "cora"):
        graph, config = load_graph(name), Config(layers=64, dilations=(1,))
        depths = [effective_depth(train(graph, config.but(seed=seed)).gates) for seed in SEEDS]
        print(f"{name}, 64 layers: effective depth {np.round(depths, 1)}")


def reach() -> None:
    graph = load_graph("relay")
    for name, (config, depths) in RELAY.items():
        for layers in depths:
            runs = [train(graph, config.but(layers=layers, seed=seed)) for seed in SEEDS]
            scores = 100 * np.array([run.test_score for run in runs])
            spread = f"{scores.min():.0f} to {scores.max():.0f}"
            print(f"relay, {name}, {layers} layers: {scores.mean():.0f} ({spread})")
    for bridges in (1, MOST_BRIDGES):
        heard = heard_across(bottleneck_graph(bridges), 0.1, 8)
        shares = {name: f"{far_share(it)[-1]:.2%}" for name, it in heard._asdict().items()}
        print(f"{bridges} bridges, 8 layers: {shares}")


if __name__ == "__main__":
    spectra()
    effective_depths()
    reach()
