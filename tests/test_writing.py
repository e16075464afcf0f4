"""No file is lost, and a damaged one is called that."""

import errno
import os
import shutil
import stat
import zipfile

import pytest
from driving import ROOT

from drej_core import Config, InputError, load_graph, load_run, save_run, train, writing
from drej_core.cli import main
from drej_core.commands import common
from drej_core.writing import check_outputs, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes and file modes")


@pytest.fixture(scope="module")
def run():
    return train(load_graph("karate"), Config(max_epochs=2, layers=1, hidden=2))


@posix
def test_a_full_disk_leaves_the_earlier_run(run, tmp_path):
    import resource

    path = tmp_path / "run.npz"
    path.write_bytes(b"earlier")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        with pytest.raises(OSError, match=r"Cannot write .*run\.npz") as failure:
            save_run(run, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert failure.value.errno == errno.EFBIG
    assert path.read_bytes() == b"earlier" and list(tmp_path.iterdir()) == [path]


@posix
def test_links_modes_and_pipes_stay_what_they_are(tmp_path):
    file, link, pipe = (tmp_path / name for name in ("file", "link", "pipe"))
    file.touch(0o600)
    link.symlink_to(file)
    write_atomically(link, b"new")
    assert link.is_symlink() and file.read_bytes() == b"new"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_outputs({"--csv": pipe}, {})
        write_atomically(pipe, b"through")
        assert reader.read() == b"through" and pipe.is_fifo()


@posix
@pytest.mark.parametrize(
    "spelling", ["in.csv", "./in.csv", "a/../in.csv", "soft", "hard", "b/in.csv"]
)
def test_every_spelling_of_an_input_is_refused(tmp_path, monkeypatch, spelling):
    monkeypatch.chdir(tmp_path)
    source = tmp_path / "in.csv"
    source.touch()
    (tmp_path / "a").mkdir()
    (tmp_path / "b").symlink_to(tmp_path)
    (tmp_path / "soft").symlink_to(source)
    (tmp_path / "hard").hardlink_to(source)
    with pytest.raises(InputError, match=r"--save .* overwrite the file of --edges"):
        check_outputs({"--save": spelling}, {"--edges": source})
    check_outputs({"--save": "a/in.csv"}, {"--edges": source})
    assert not list((tmp_path / "a").iterdir())


@posix
@pytest.mark.parametrize("spelling", ["out", "OUT", "link"])
def test_two_new_outputs_may_not_be_one_file(tmp_path, spelling):
    (tmp_path / "link").symlink_to(tmp_path / "out")
    with pytest.raises(InputError, match="overwrite the file of --save"):
        check_outputs({"--save": tmp_path / "out", "--predictions": tmp_path / spelling}, {})


@pytest.mark.parametrize(
    "line",
    [
        "train --edges edges.csv --nodes nodes.csv --predictions nodes.csv",
        "train --edges ~/edges.csv --nodes nodes.csv --save edges.csv",
        "train --dataset edges.csv --save ./edges.csv",
        "train --dataset karate --save out --predictions out",
        "train --dataset texas --save texas.npz",
        "sweep --edges edges.csv --nodes nodes.csv --csv nodes.csv",
        "reproduce --output results.sqlite",
    ],
)
def test_no_command_writes_over_a_file_in_use(line, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "assets" / "templates", tmp_path, dirs_exist_ok=True)
    for name in ("texas.npz", "results.sqlite"):
        (tmp_path / name).write_text("kept")
    for variable in ("HOME", "USERPROFILE", "DREJ_DATA", "DREJ_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(common, "progress_bar")  # no work may start
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(line.split()) == 2 and "would overwrite" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("line", ["train --save", "train --predictions", "sweep --workers 1 --csv"])
def test_a_full_disk_costs_neither_the_result_nor_the_file(line, tmp_path, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(writing.os, "fsync", full)
    path = tmp_path / "out"
    path.write_text("earlier")
    assert main([*line.split(), str(path), "--dataset=karate", "--max-epochs=2", "--seeds=1"]) == 2
    printed = capsys.readouterr()
    assert "validation" in printed.out and f"Cannot write {path}: No space" in printed.err
    assert path.read_text() == "earlier"


def test_a_damaged_run_is_refused_in_words_or_opens_unchanged(run, tmp_path):
    save_run(run, tmp_path / "run.npz")
    whole = (tmp_path / "run.npz").read_bytes()
    with zipfile.ZipFile(tmp_path / "run.npz") as archive:
        directory = archive.start_dir
    entry = whole.index(b"weights.", directory) - 46
    causes = set()
    for place in [*range(0, directory, 37), *range(entry, entry + 46)]:
        for bits in (0x01, 0x40):
            damaged = bytearray(whole)
            damaged[place] ^= bits
            try:
                opened = load_run(bytes(damaged))
            except InputError as error:
                causes.add(type(error.__cause__))
            else:
                assert (opened.probabilities == run.probabilities).all()
                assert opened.weights.keys() == run.weights.keys()
    assert {NotImplementedError, zipfile.BadZipFile} <= causes
