import json
import subprocess
import sys
import tomllib
from unittest.mock import Mock

import pytest
from driving import ROOT
from hypothesis import given
from hypothesis import strategies as st

from drej_core import Config, InputError, load_graph, load_run, train
from drej_core.cli import build_parser, main
from drej_core.commands import app
from drej_core.settings import as_text
from drej_core.training.config import SETTINGS


def report(capsys, line):
    assert main([*line.split(), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("workers", [1, 2])
def test_train_gives_pythons_numbers(capsys, workers, tmp_path):
    found = report(
        capsys,
        f"train --dilations 1,3 --max-epochs 5 --seeds 2 --workers {workers} --save {tmp_path}/r",
    )
    runs = [
        train(load_graph("cora"), Config(dilations=(1, 3), max_epochs=5, seed=k)) for k in (0, 1)
    ]
    assert [it["gates"] for it in found["runs"]] == [it.gates.tolist() for it in runs]
    assert found["test_accuracy"] == pytest.approx(sum(it.test_accuracy for it in runs) / 2)
    assert (load_run(tmp_path / "r").predictions == runs[0].predictions).all()


def test_inspect_counts_cora(capsys):
    found = report(capsys, "inspect --dataset cora")
    assert round(found["spectral_gap"], 4) == 0.0036 and found["spectral_gap_exact"]
    counts = [
        found[it] for it in ("nodes", "edges", "features", "classes", "labelled", "components")
    ]
    assert counts == [2708, 5278, 1433, 7, 2708, 78]
    assert found["rings"]["2"] == {"pairs": 86_332, "empty": 141, "estimated": False}


def test_sweep_makes_repeated_options_axes(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("DREJ_CACHE", str(tmp_path))
    line = (
        "sweep --dataset opposites --dilations 1 --dilations 2 --rejection --no-rejection --seeds 2"
    )
    first, second = report(capsys, line), report(capsys, f"{line} --csv {tmp_path}/t.csv")
    assert first["best"]["dilations"] == [2] and first["cells"] == second["cells"]
    assert (first["trained"], second["trained"], second["reused"]) == (8, 0, 8)
    assert len((tmp_path / "t.csv").read_text().splitlines()) == 5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --layers 129", "layers must be a whole number from 1 to 128"),
        ("train --dilations 0,1", "dilations must be"),
        ("train --dropout nan", "dropout must be"),
        ("train --model gnc", "one of graphdrej"),
        ("train --layers 2 --layers 3", "use drej sweep"),
        ("train --seeds 0", "seeds must be"),
        ("train --workers 0", "workers must be"),
        ("train --dataset nowhere", "no data set “nowhere”"),
        ("train --save /no/such/folder/run.npz", "Cannot write"),
        ("inspect --edges missing.csv", "missing.csv"),
        ("sweep --depth 3", "unrecognized arguments"),
        ("app --port 0", "port must be"),
        ("sweep --dataset opposites --seed 2147483648 --seeds 2 --workers 1", "highest seed"),
    ],
)
def test_bad_input_gives_one_message_and_status_2(capsys, line, cause):
    assert main(line.split()) == 2
    [message] = capsys.readouterr().err.strip().splitlines()
    assert cause in message


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "drej_core", "train", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--no-rejection" in done.stdout and "drej_core.cli" in done.stderr
    assert "numpy" not in done.stderr and "torch" not in done.stderr


def test_only_classroom_leaves_loopback(monkeypatch):
    monkeypatch.setattr(app, "network_addresses", lambda: ["classroom.invalid"])
    shipped = tomllib.loads((ROOT / "app/.streamlit/config.toml").read_text())
    assert (
        shipped["server"]["address"] == "127.0.0.1" and not shipped["browser"]["gatherUsageStats"]
    )
    assert app.server_settings(build_parser().parse_args(["app"]))["server.address"] == "127.0.0.1"
    classroom = app.server_settings(build_parser().parse_args(["app", "--classroom"]))
    assert classroom["server.address"] == "0.0.0.0"
    assert classroom["browser.serverAddress"] == "classroom.invalid"


def test_phones_are_sent_to_a_real_network_card_first(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "box.invalid", "wlan0": "hall.invalid"}
    found = {name: [Mock(family=app.socket.AF_INET, address=it)] for name, it in cards.items()}
    monkeypatch.setattr(app.psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(app.psutil, "net_if_stats", lambda: dict.fromkeys(cards, Mock(isup=True)))
    assert app.network_addresses() == ["hall.invalid", "box.invalid"]


def test_host_narrows_where_the_app_listens(monkeypatch):
    monkeypatch.setattr(app, "network_addresses", lambda: ["one.invalid", "two.invalid"])

    def settings(line):
        return app.server_settings(build_parser().parse_args(["app", *line.split()]))

    for host in ("127.0.0.1", "two.invalid"):
        found = settings(f"--classroom --host {host}")
        assert found["server.address"] == found["browser.serverAddress"] == host
    with pytest.raises(InputError, match="needs --classroom"):
        settings("--host one.invalid")
    with pytest.raises(InputError, match="needs --classroom"):
        settings("--new-class")
    with pytest.raises(InputError, match=r"one of .*two\.invalid"):
        settings("--classroom --host three.invalid")


@given(
    st.dictionaries(
        st.sampled_from(list(SETTINGS)),
        st.text("0123.,-eon", max_size=4) | st.integers(-1, 9),
        max_size=3,
    )
)
def test_any_setting_is_refused_or_survives_text_and_json(settings):
    try:
        config = Config(**settings)
    except InputError as error:
        assert any(name in str(error) for name in settings)
        return
    assert Config(**{name: as_text(it) for name, it in config.as_dict().items()}) == config
    assert Config(**json.loads(json.dumps(config.changes()))) == config


def test_a_schedule_reports_only_the_gates_that_it_has(capsys):
    line = "train --dataset karate --layers 2 --dilations 1/2 --max-epochs 2"
    (first, lacking), (also_lacking, second) = report(capsys, line)["runs"][0]["gates"]
    assert lacking is None and also_lacking is None
    assert main(line.split()) == 0
    assert f"{first:.2f} {second:.2f}" in capsys.readouterr().out
