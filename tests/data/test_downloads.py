import os
import pickle
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import networkx as nx
import numpy as np
import pytest
import truststore
from scipy import sparse

from drej_core import Config, train
from drej_core.analysis.layout import drawing
from drej_core.data import downloads, named, planetoid, public
from drej_core.data.builtin import BUILT_IN
from drej_core.data.named import DATASETS, load_named
from drej_core.data.public import files_of, load_public
from drej_core.errors import InputError
from drej_core.readers.loading import load_graph


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DREJ_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def serve(monkeypatch):
    """Start a mirror of a folder on loopback; returns the list of paths that it is asked for."""
    servers, asked = [], []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    def start(directory, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=directory))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        scheme = "https" if tls else "http"
        monkeypatch.setenv("DREJ_MIRROR", f"{scheme}://127.0.0.1:{server.server_port}/")
        return asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("citeseer", (3327, 4552, 3703, 6)),
        ("texas", (183, 279, 1703, 5)),
        ("wisconsin", (251, 450, 1703, 5)),
        ("chameleon", (890, 8854, 2325, 5)),
        ("minesweeper", (10000, 39402, 7, 2)),
    ],
)
def test_public_data_sets_have_their_published_counts(public_data, name, counts):
    graph = load_graph(name)
    assert (graph.num_nodes, graph.num_edges, graph.num_features, graph.num_classes) == counts
    assert load_named(name) is graph


def test_citeseer_keeps_labels_with_their_nodes(public_data):
    graph = load_named("citeseer")
    assert np.array_equal(graph.labels == -1, graph.features.sum(axis=1) == 0)
    assert len(graph.labelled) == 3327 - 15
    other = load_graph(public_data / "user_files" / "citeseer.npz")

    def papers(g):
        words = np.diff(g.features.indptr)
        return sorted((g.class_names[g.labels[v]], words[v]) for v in g.labelled)

    assert papers(graph) == papers(other)
    assert np.mean(np.equal(*graph.labels[graph.edges].T)) > 0.7


def test_shipped_cora_is_planetoid_cora_in_another_order(public_data):
    parts = [(public_data / "datasets" / f"ind.cora.{p}").read_bytes() for p in planetoid.PARTS]

    def invariants(graph):
        network = nx.Graph(graph.edges.tolist())
        rarity = graph.features @ graph.features.sum(axis=0)
        size = graph.class_sizes[graph.labels]
        nx.set_node_attributes(network, {v: f"{size[v]} {rarity[v]}" for v in network}, "kind")
        return graph.features.shape, nx.weisfeiler_lehman_graph_hash(network, node_attr="kind")

    assert invariants(load_named("cora")) == invariants(planetoid.read_planetoid("cora", parts))


def test_blob_ids_are_the_listed_ones(public_data):
    listed = (public_data / "blob-ids.txt").read_text().splitlines()
    for name in DATASETS.keys() - BUILT_IN.keys():
        assert {f"{file.blob_id} {file.name}" for file in files_of(name)} <= set(listed)
    assert BUILT_IN.keys() <= DATASETS.keys()


def test_download_fetches_what_is_needed_once(public_data, folder, serve):
    asked = serve(public_data / "datasets")
    steps = []
    graph = load_public("citeseer", lambda *step: steps.append(step))
    assert graph.num_nodes == 3327
    assert sorted(asked) == sorted(f"/{path.name}" for path in folder.iterdir())
    assert len(asked) == 6
    done = [step[1:] for step in steps if step[0] == "ind.citeseer.allx"]
    assert len(done) > 1 and done == sorted(done) and done[-1] == (595021, 595021)

    (folder / "ind.citeseer.ty").write_bytes(b"damaged")
    assert load_public("citeseer").fingerprint == graph.fingerprint
    assert asked[6:] == ["/ind.citeseer.ty"]


def test_wrong_download_is_not_kept(tmp_path, folder, serve):
    (tmp_path / "texas.npz").write_bytes(b"<html>Please log in</html>")
    serve(tmp_path)
    with pytest.raises(InputError, match="checksum"):
        load_public("texas")
    assert not list(folder.glob("*"))


def test_failed_download_says_which_files_go_where(tmp_path, folder, serve, monkeypatch):
    monkeypatch.setattr(named, "_loaded", {})
    serve(tmp_path)
    with pytest.raises(InputError) as refusal:
        load_named("pubmed")
    assert str(folder) in str(refusal.value)
    assert all(file.url in str(refusal.value) for file in files_of("pubmed"))


def test_a_file_that_is_there_but_differs_is_reported_as_that(public_data, folder):
    folder.mkdir()
    for file in files_of("citeseer"):
        shutil.copyfile(public_data / "datasets" / file.name, file.path)
    index = folder / "ind.citeseer.test.index"
    index.write_bytes(index.read_bytes().replace(b"\n", b"\r\n"))
    (folder / "ind.citeseer.ty").write_bytes(b"cut short")
    with pytest.raises(InputError) as refusal:
        load_public("citeseer")
    cut, line_ends, *_ = str(refusal.value).splitlines()
    assert cut.endswith("ind.citeseer.ty is there, but differs from the published file.")
    assert line_ends.startswith(str(index)) and "Windows line ends" in line_ends


@pytest.mark.skipif(sys.platform != "linux", reason="a test cannot add to the system's trust")
def test_https_goes_by_the_systems_certificates(public_data, folder, serve, monkeypatch, missing):
    if not shutil.which("openssl"):
        missing("openssl is not on the PATH")
    key, certificate = folder.parent / "key.pem", folder.parent / "certificate.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=mirror"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    serve(public_data / "datasets", tls)
    with pytest.raises(InputError, match="CERTIFICATE_VERIFY_FAILED"):
        load_public("texas")

    class System(truststore.SSLContext):
        def __init__(self, protocol):
            super().__init__(protocol)
            self.load_verify_locations(certificate)

    monkeypatch.setattr(truststore, "SSLContext", System)
    assert load_public("texas").num_nodes == 183


def test_pubmeds_whole_path_with_made_up_features(
    public_data, tmp_path, folder, serve, monkeypatch
):
    """Only the largest file is made up, so the run's accuracy means nothing."""
    for path in (public_data / "datasets").glob("ind.pubmed.*"):
        shutil.copyfile(path, tmp_path / path.name)
    words = sparse.random(18_717, 500, 0.1, "csr", np.float32, np.random.default_rng(0))
    made_up = pickle.dumps(words, protocol=3)
    for today, in_python_2 in [
        (b"scipy.sparse._csr", b"scipy.sparse.csr"),
        (b"numpy._core.multiarray", b"numpy.core.multiarray"),
    ]:
        made_up = made_up.replace(today, in_python_2)
    (tmp_path / "ind.pubmed.allx").write_bytes(made_up)
    monkeypatch.setitem(public._BLOB_IDS, "ind.pubmed.allx", downloads.blob_id(made_up))
    monkeypatch.setattr(named, "_loaded", {})
    asked = serve(tmp_path)

    graph = load_graph("pubmed")
    assert len(asked) == 6 and len(graph.labelled) == 19_717
    assert (graph.num_edges, graph.num_features, graph.num_classes) == (44_324, 500, 3)
    assert (graph.features[:18_717] != words).sum() == 0
    run = train(graph, Config(max_epochs=2))
    assert run.probabilities.shape == (19_717, 3) and np.isfinite(run.probabilities).all()
    drawn = drawing(graph)
    assert 1 < len(drawn.nodes) <= 5_000 and np.isfinite(drawn.positions).all()
    assert nx.is_connected(nx.Graph(graph.edges.tolist()).subgraph(drawn.nodes.tolist()))


def test_silent_server_times_out(folder, monkeypatch):
    monkeypatch.setattr(downloads, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("DREJ_MIRROR", f"http://127.0.0.1:{server.getsockname()[1]}")
        with pytest.raises(InputError, match="timed out"):
            load_public("texas")


def test_planetoid_files_may_hold_only_arrays():
    with pytest.raises(InputError, match="getcwd"):
        planetoid.unpickle(pickle.dumps(os.getcwd))


def test_a_name_is_never_a_path(tmp_path):
    (tmp_path / "edges.csv").write_text("0,1\n")
    with pytest.raises(InputError, match="Choose from cora"):
        load_named(str(tmp_path / "edges.csv"))
    with pytest.raises(InputError, match="Choose from cora"):
        load_graph("corra")


def test_named_graphs_import_nothing_slow():
    code = (
        "import sys; from drej_core import load_graph; load_graph('cora'); load_graph('opposites');"
        "print(*{'pandas', 'networkx', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
