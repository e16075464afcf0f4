import numpy as np
import pytest

from drej_core import Config
from drej_core.paper import plan, rerun
from drej_core.paper.results import Results, Scores


@pytest.fixture(scope="session")
def made_up():
    """Results in which `test(config)` and `val(config)` are the true accuracies."""
    configs = {name: plan.configs(name, 6) for name in plan.DATASETS}

    def make(test, val=None, *, datasets=("cora",), seeds=10, noise=0.002, luck=0, without=None):
        rng = np.random.default_rng(luck)
        split = rng.normal(0, 0.03, seeds)  # shared by all configs, so pairing must cancel it

        def draw(accuracy):
            return tuple((accuracy + split + rng.normal(0, noise, seeds)).tolist())

        measured = {
            name: {
                config: Scores(config, draw((val or test)(config)), draw(test(config)))
                for config in configs[name]
                if not (without and without(config))
            }
            for name in datasets
        }
        return Results(measured, 6, "drej reproduce")

    return make


@pytest.fixture
def small(monkeypatch):
    """The karate club in Cora's place, and two epochs a run."""
    real = rerun.load_named
    monkeypatch.setattr(
        rerun, "load_named", lambda name, *rest: real(name.replace("cora", "karate"), *rest)
    )
    monkeypatch.setattr(plan, "Config", lambda **settings: Config(max_epochs=2, **settings))
