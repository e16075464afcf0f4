"""A sweep as a DataFrame and as LaTeX."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from drej_core import Config, InputError, load_graph, train
from drej_core.cli import main
from drej_core.sweeps.store import Store
from drej_core.sweeps.sweep import Sweep

QUICK = Config(max_epochs=8, layers=2)
CONFIGS = [QUICK.but(dilations="1/2"), QUICK.but(dilations=1), QUICK.but(model="mlp")]


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    graph = replace(load_graph("communities"), name="50% R&D_1 {x} \\input\n\n$#~^<")
    store = Store(tmp_path_factory.mktemp("store") / "results.sqlite")
    for config in CONFIGS:
        for seed in range(3):
            store.put(graph, train(graph, config.but(seed=seed)).summary())
    return Sweep(graph, CONFIGS, 3, store=store).start().wait()


def test_the_frames_are_typed_and_agree_with_each_other(result):
    cells, runs = result.to_frame(), result.to_frame("seed")
    types = {"layers": "Int64", "rejection": "boolean", "model": "string", "test_score": "float64"}
    for frame in (cells, runs):
        assert {name: str(frame[name].dtype) for name in types} == types
        assert not (frame.dtypes == "object").any()
    assert list(cells.dilations[:2]) == ["{1/2}", "{1}"] and pd.isna(cells.dilations[2])
    assert list(runs.seed) == [0, 1, 2] * 3 and set(runs.metric) == {"accuracy"}
    scores = runs.test_score.to_numpy().reshape(3, 3)
    assert list(cells.test_score) == pytest.approx(scores.mean(axis=1))
    assert list(cells.test_margin) == pytest.approx(stats.t.ppf(0.975, 2) * stats.sem(scores, 1))
    with pytest.raises(InputError, match="“cell” or “seed”"):
        result.to_frame("run")


def test_the_test_scores_of_the_other_cells_can_be_withheld(result):
    cells, runs = (result.to_frame(by, every_test_score=False) for by in ("cell", "seed"))
    for column in ("test_score", "test_accuracy"):
        assert list(cells[column].notna()) == list(cells.recommended)
        assert list(runs[column].notna()) == list(np.repeat(cells.recommended, 3))
    assert result.to_latex(every_test_score=False).count(r"\pm") == 4


def test_the_latex_holds_the_means_and_intervals_and_escapes_text(result):
    latex = result.to_latex()
    shown = np.array(re.findall(r"([\d.]+)\}? \\pm ([\d.]+)", latex), float).reshape(3, 4)
    expected = result.to_frame()[["val_score", "val_margin", "test_score", "test_margin"]]
    np.testing.assert_allclose(shown, 100 * expected, atol=0.051)
    name = r"50\% R\&D\_1 \{x\} \textbackslash{}input \$\#\textasciitilde{}\textasciicircum{}$<$"
    assert name in latex and latex.isascii() and "random 20/40/40 splits" in latex
    assert {line.count(" & ") for line in latex.splitlines() if line.endswith(r"\\")} == {4}


def test_drej_sweep_writes_them_and_owns_up_to_guessing(tmp_path, capsys):
    command = ["sweep", "--dataset", "karate", "--model", "mlp", "--max-epochs", "1"]
    command += ["--seeds", "2", "--workers", "1", "--metric", "macro_f1"]
    files = ["--latex", str(tmp_path / "t.tex"), "--seeds-csv", str(tmp_path / "s.csv")]
    assert main([*command, *files]) == 0
    assert re.search("Recommended: MLP.*\nNo better than guessing", capsys.readouterr().out)
    assert r"\dag" in (tmp_path / "t.tex").read_text()
    assert main([*command, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["metric"], report["cells"][0]["beats_guessing"]) == ("macro_f1", False)
    assert report["test_score"] == pytest.approx(pd.read_csv(tmp_path / "s.csv").test_score.mean())
