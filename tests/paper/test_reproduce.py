import json

import pytest

from drej_core import load_graph, train
from drej_core.cli import main
from drej_core.data import downloads
from drej_core.paper import report, rerun
from drej_core.paper.results import from_json

QUICK = ["reproduce", "--seeds", "2", "--max-layers", "2", "--workers", "1"]


@pytest.fixture
def requested(monkeypatch, tmp_path):
    """The files that the command tries to download, into an empty data folder."""
    names = []

    def refuse(file, progress):
        names.append(file.name)
        raise OSError("no network")

    monkeypatch.setenv("DREJ_DATA", str(tmp_path))
    monkeypatch.setattr(downloads, "_download", refuse)
    return names


def test_it_trains_writes_and_resumes_and_one_data_set_failing_loses_no_other(
    small, requested, tmp_path, capsys
):
    output = tmp_path / "paper.json"
    assert main([*QUICK, "--output", str(output)]) == 0
    results = from_json(output.read_text())
    assert capsys.readouterr().out.strip() == report.as_markdown(results)
    assert requested == []
    for scores in list(results.datasets["cora"].values())[::20]:
        run = train(load_graph("karate"), scores.config.but(seed=1))
        fresh = run.val_accuracy, run.test_accuracy
        assert (scores.val[1], scores.test[1]) == pytest.approx(fresh, abs=1e-6)

    assert main([*QUICK, "--json", "--dataset", "pubmed", "--dataset", "cora"]) == 0
    printed = capsys.readouterr()
    data = json.loads(printed.out)
    assert (data["trained"], data["reused"]) == (0, 2 * len(results.datasets["cora"]))
    assert data["tables"] == json.loads(json.dumps(report.as_data(results)["tables"]))
    assert data["not_measured"] == ["citeseer", "pubmed"]
    assert "Pubmed was not measured. Could not download" in printed.err


def test_a_damaged_file_is_not_at_hand(public_data, requested, tmp_path):
    for path in (public_data / "datasets").glob("ind.citeseer.*"):
        (tmp_path / path.name).write_bytes(path.read_bytes())
    assert rerun.datasets_at_hand() == ["cora", "citeseer"]
    (tmp_path / "ind.citeseer.tx").write_bytes(b"cut short")
    assert rerun.datasets_at_hand() == ["cora"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--dataset", "texas"], "no data set “texas”"),
        (["--dataset", "pubmed"], "Could not download"),
        (["--max-layers", "1"], "max-layers must be"),
        (["--seeds", "0"], "seeds must be"),
        (["--output", "no/such/folder/paper.json"], "Cannot write"),
    ],
)
def test_bad_input_gets_one_message(requested, capsys, arguments, words):
    assert main(["reproduce", "--workers", "1", *arguments]) == 2
    printed = capsys.readouterr()
    assert words in printed.err
    assert printed.out == ""
