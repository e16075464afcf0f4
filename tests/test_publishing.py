"""What a published site holds, and that writing it loses nothing."""

import base64
import gzip
import json
import re
import shutil

import networkx as nx
import numpy as np
import pytest
from driving import ROOT

from drej_core import InputError, limits
from drej_core.analysis.layout import drawing
from drej_core.cli import main
from drej_core.data.named import load_named
from drej_core.publishing import fields, folder, recordings
from drej_core.publishing.files import Files
from drej_core.training.config import Config


def held(path):
    files = (it for it in path.rglob("*") if it.is_file())
    return {it.relative_to(path).as_posix(): it.read_bytes() for it in files}


def readable(site):
    """All that a site's index and data say, unpacked."""
    texts = [(site / "index.html").read_bytes()]
    texts += map(base64.b64decode, re.findall(rb'base64,([^"]+)"', texts[0]))
    for path in site.glob("data/*"):
        texts.append(gzip.decompress(base64.b64decode(path.read_bytes().split(b'"')[1])))
    return b"\n".join(texts).decode()


def small_site(*values):
    files = Files()
    paths = [files.add_data("data", value) for value in values]
    files.add("page", "index.html", " ".join(paths).encode())
    return files.contents


@pytest.fixture
def short_lesson(tmp_path, monkeypatch):
    (tmp_path / "lesson").mkdir()
    shutil.copy(ROOT / "assets/lesson/01-averaging.md", tmp_path / "lesson")
    monkeypatch.setenv("DREJ_LESSON", str(tmp_path / "lesson"))


def test_a_graph_of_ones_own_is_held_only_while_it_is_named(
    short_lesson, tmp_path, monkeypatch, capsys
):
    club, site = nx.karate_club_graph(), tmp_path / "new" / "site"
    edges, nodes = tmp_path / "patients.csv", tmp_path / "people.csv"
    edges.write_text("source,target\n" + "".join(f"secret{a},secret{b}\n" for a, b in club.edges))
    rows = (f"secret{node},{side},{node}.731\n" for node, side in club.nodes("club"))
    nodes.write_text("id,label,salary\n" + "".join(rows))
    usual = ["publish", str(site), "--depths", "2", "--workers", "1", "--graphs"]
    named = [*usual, "--edges", str(edges), "--nodes", str(nodes)]

    assert main(named) == 0
    assert "The site holds your graph “patients" in capsys.readouterr().out
    first, text = held(site), readable(site)
    assert "secret33" in text
    for private in ("salary", "33.731", str(tmp_path), str(ROOT), "Step through the first layers"):
        assert private not in text

    assert main([*usual, "--json"]) == 0  # its runs are still in the cache
    report = json.loads(capsys.readouterr().out)
    assert report["own_graph"] is None
    assert report["bytes"] == sum(map(len, held(site).values()))
    assert not re.search("secret|patients", readable(site))

    monkeypatch.setattr(recordings, "Pool", None)  # publishing again trains nothing
    assert main(named) == 0
    assert held(site) == first


def test_too_large_a_site_is_refused(short_lesson, tmp_path, monkeypatch, capsys):
    site = tmp_path / "site"
    folder.write_site(site, small_site(1))
    monkeypatch.setattr(limits, "MAX_SITE_BYTES", 1_000_000)
    assert main(["publish", str(site), "--graphs"]) == 2
    assert "the limit is 1.0 MB: the page and its libraries" in capsys.readouterr().err
    assert held(site) == small_site(1)


@pytest.mark.parametrize("name", ["notes.txt", "data/mine.js", "index.html"])
def test_a_folder_with_somebody_elses_file_is_refused(name, tmp_path, capsys):
    folder.write_site(tmp_path, small_site(1))
    (tmp_path / name).parent.mkdir(exist_ok=True)
    with (tmp_path / name).open("a") as file:
        file.write("mine")
    before = held(tmp_path / "data"), (tmp_path / name).read_bytes()
    assert main(["publish", str(tmp_path)]) == 2
    assert f"holds {name}, which drej publish did not write" in capsys.readouterr().err
    assert (held(tmp_path / "data"), (tmp_path / name).read_bytes()) == before


def test_a_link_in_the_folder_is_not_followed(tmp_path):
    folder.write_site(tmp_path / "other", small_site(1))
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "data").symlink_to(tmp_path / "other" / "data")
    with pytest.raises(InputError, match="holds data"):
        folder.write_site(tmp_path / "site", small_site(2))
    assert held(tmp_path / "other") == small_site(1)


@pytest.mark.parametrize("writes", range(3))
def test_a_failure_at_any_write_leaves_the_earlier_site(writes, tmp_path, monkeypatch):
    earlier, later = small_site(1, 2), small_site(2, 3, 4)
    litter = {".DS_Store": b"Finder's", ".git/objects/a.pack": b"git's", ".nojekyll": b""}
    folder.write_site(tmp_path, earlier | litter)
    write, allowed = folder.write_atomically, iter(range(writes))

    def until_the_disk_is_full(path, data):
        if next(allowed, None) is None:
            raise OSError("No space left")
        write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(folder, "write_atomically", until_the_disk_is_full)
        folder.write_site(tmp_path, later)
    assert held(tmp_path) == earlier | litter
    folder.write_site(tmp_path, later)
    assert held(tmp_path) == later | litter


def test_a_sample_of_dilated_fields_is_right_and_stands_in_for_the_nearest(monkeypatch):
    graph, club = load_named("karate"), nx.karate_club_graph()
    monkeypatch.setattr(fields, "_MOST_PAIRS", 5 * 34)
    drawn = drawing(graph)
    data = fields.fields_data(graph, drawn, Config(dilations=(2,), layers=8))
    places = [it["place"] for it in data["fields"]]
    assert len(set(places)) == 5 and places[0] == 33
    gaps = np.linalg.norm(drawn.positions[:, None] - drawn.positions[places], axis=2)
    assert data["nearest"].tolist() == gaps.argmin(axis=1).tolist()
    two_apart = nx.difference(nx.power(club, 2), club)
    for field in data["fields"]:
        steps = nx.shortest_path_length(two_apart, field["place"])
        layers = {node: field["since"][node] + 1 for node in np.flatnonzero(field["last"])}
        assert layers == {node: max(count, 1) for node, count in steps.items()}
