"""The first screen's three runs do what their buttons say, on any seed."""

import numpy as np
import pytest

from drej_core import load_graph
from drej_core.analysis.recorder import record
from drej_core.lesson.examples import COLLAPSES, DATASET, EXAMPLES, RESCUED, WORKS
from drej_core.training.scoring import beats_guessing

GRAPH = load_graph(DATASET)


def test_one_setting_changes_from_each_to_the_next():
    assert WORKS.config.but(layers=32) == COLLAPSES.config
    assert COLLAPSES.config.but(rejection=True) == RESCUED.config
    assert RESCUED.beside == (COLLAPSES.config,)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda it: it.name)
def test_it_works_collapses_and_is_rescued(example, seed):
    run, snapshots = record(GRAPH, example.config.but(seed=seed))
    spreads = next(it for it in snapshots if it.epoch == run.best_epoch).spreads
    if example is COLLAPSES:
        assert not beats_guessing(GRAPH, [run])
        assert spreads[0] > 0.7 and max(it.spreads[-1] for it in snapshots) < 0.01
    else:
        assert run.test_accuracy > 0.9 and spreads.min() > 0.4
    if example is RESCUED:
        assert np.median(run.gates) < 0.2
