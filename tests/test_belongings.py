"""What the server keeps for absent browsers stays within its bounds, and under its own cookie."""

from dataclasses import replace

from driving import ROOT

from drej_core import Config, load_graph, load_run, train
from drej_core.readers.inputs import Upload
from drej_core.readers.request import Request
from drej_core.training.provenance import another_graph, describe_graph
from drej_core.training.storage import encode_run
from session.belongings import Cloakroom

MEGABYTE = 10**6


def leave(room, size):
    """The cookie of a browser that has uploaded this much, and gone."""
    belongings, _ = room.claim("")
    belongings.files = Request(Upload("edges.csv", bytes(size)))
    room.keep(belongings)
    return ".".join([belongings.token, *belongings.kinds])


def test_the_longest_absent_make_room_and_are_told():
    room = Cloakroom(5 * MEGABYTE, 3600)
    cookies = [leave(room, size * MEGABYTE) for size in (2, 2, 2, 6)]
    assert [room.claim(it)[1] for it in cookies] == [["files"], [], [], ["files"]]
    assert len(room.claim(cookies[1])[0].files.edges.data) == 2 * MEGABYTE


def test_time_runs_out_only_for_those_who_have_left():
    room = Cloakroom(MEGABYTE, 0)
    present, _ = room.claim("")
    room.keep(present)
    assert room.claim(leave(room, 10))[1] == ["files"]
    assert room.claim(present.token) == (present, [])


def test_a_malformed_cookie_is_no_key_that_two_browsers_share():
    room = Cloakroom(MEGABYTE, 3600)
    for cookie in ("", "abc", ".files"):
        (one, expired), (other, _) = room.claim(cookie), room.claim(cookie)
        assert one is not other and expired == []


def test_a_saved_run_of_either_format_describes_its_graph():
    karate, chain = load_graph("karate"), load_graph("chain")
    old = load_run(ROOT / "tests" / "sweeps" / "run-format-1.npz")
    assert "another graph: one of 34 nodes and 2 classes" in another_graph(old, chain)
    run = train(karate, Config(max_epochs=1))
    assert "“karate” (34 nodes, 78 edges" in another_graph(load_run(encode_run(run)), chain)
    words = describe_graph(karate, {"label_column": "club", "feature_columns": ("a", "b")})
    saved = load_run(encode_run(replace(run, graph_description=words)))
    assert "label column: club; feature columns: a, b)" in another_graph(saved, chain)
