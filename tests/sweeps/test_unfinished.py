"""Work that stops short, or fails, never passes for a result."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from streamlit.testing.v1 import AppTest

from drej_core import Config, InputError, load_graph, sweep
from drej_core.cli import main
from drej_core.errors import UnfinishedError
from drej_core.lesson import results as lesson_results
from drej_core.lesson.scenes import View
from drej_core.sweeps import sweep as sweep_module
from drej_core.sweeps.cells import grid
from drej_core.sweeps.store import Store, run_key
from drej_core.sweeps.sweep import Sweep
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.trainer import Trainer
from drej_core.workers import pool, worker
from drej_core.workers.lanes import WorkerLostError

CONFIGS = grid(Config(max_epochs=2), layers=[1, 2])
SCENE = """+++
title = "T"
question = "Q"
options = ["A"]
answer = 1
[[views]]
picture = "depth"
dataset = "karate"
depths = [1, 2]
settings = { max_epochs = 2 }
+++
## Answer
"""


class Lane:
    """A worker in this process, to which `mishap` happens from the fourth run on."""

    def __init__(self):
        self.finished, self.mishap, self.replaced = 0, None, True

    def call(self, request):
        if self.finished >= 3 and self.mishap and (reply := self.mishap(request)):
            return reply
        reply = worker.advance(request)
        self.finished += reply.done
        return reply

    def connect(self):
        return self.replaced or not self.finished

    def interrupt(self):
        return False

    def close(self):
        pass


def raising(error):
    def mishap(*_):
        raise error

    return mishap


@pytest.fixture
def lane(monkeypatch, tmp_path):
    lane = Lane()
    monkeypatch.setenv("DREJ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("DREJ_LESSON", str(tmp_path))
    (tmp_path / "1-scene.md").write_text(SCENE)
    monkeypatch.setattr(pool, "local_lanes", lambda _: [lane])
    with pool.Pool() as shared:
        monkeypatch.setattr(sweep_module, "shared_pool", lambda: shared)
        yield lane


@pytest.mark.parametrize("race", [False, True])
@pytest.mark.parametrize("fault", ["none left", "dies each time", "transport", "memory", "thread"])
def test_an_unfinished_sweep_recommends_nothing_and_resumes(lane, monkeypatch, fault, race):
    graph = load_graph("karate")
    with monkeypatch.context() as patch:
        lane.replaced = fault != "none left"
        lane.mishap = {
            "transport": raising(ValueError("cannot pickle")),
            "memory": lambda _: patch.setattr(Trainer, "advance", raising(MemoryError)),
            "thread": lambda _: patch.setattr(Store, "put", raising(KeyError("slip"))),
        }.get(fault, raising(WorkerLostError))
        stopped = Sweep(graph, CONFIGS, 4, race=race).start()
        with pytest.raises(UnfinishedError, match="To resume"):
            stopped.wait()
    assert stopped.problem and not stopped.complete and stopped.verdict() is stopped.best is None
    assert not any(cell.error for cell in stopped.cells) and stopped._workers.open_jobs == 0

    lane.mishap, lane.replaced = None, True
    again = sweep(graph, CONFIGS[0], seeds=4, race=race, workers=1, layers=[1, 2])
    assert again.best in CONFIGS and again.reused == stopped.trained


@pytest.mark.parametrize(
    "line",
    [
        "sweep --dataset karate --max-epochs 2 --csv results.json",
        "train --dataset karate --max-epochs 2 --seeds 5 --save results.json",
        "reproduce --dataset cora --seeds 2 --max-layers 2 --output results.json",
        "lesson",
    ],
)
def test_a_command_that_loses_its_workers_fails(lane, line, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "results.json").write_text("earlier")
    lane.mishap, lane.replaced = raising(WorkerLostError), False
    call = lane.call
    lane.call = lambda it: call(replace(it, config=it.config.but(max_epochs=1)))
    assert main(line.split()) == 1
    printed = capsys.readouterr()
    assert printed.out == "" and "Every worker is gone" in printed.err
    assert (tmp_path / "results.json").read_text() == "earlier"


def test_a_lesson_with_a_failed_run_is_not_stored(lane, tmp_path, capsys):
    lane.mishap = lambda _: worker.Reply(error=InputError("Training diverged."))
    assert main(["lesson"]) == 2 and "“scene”" in capsys.readouterr().err
    assert not (tmp_path / "results.json").exists()


def test_a_race_whose_leader_fails_takes_back_those_that_it_beat(lane):
    graph, near = load_graph("opposites"), Config(max_epochs=30, dilations=1)
    configs = [near, *grid(near.but(dilations=2), layers=[3, 4])]
    before = Sweep(graph, configs, 5, race=True).start().wait()
    assert before.best != near and len(before.cell(near).runs) < 5
    lane.mishap = lambda it: (
        it.config.rates == (2,)
        and it.config.seed == 4
        and worker.Reply(error=InputError("Diverged."))
    )
    after = Sweep(graph, configs, 5, race=True, reuse=False).start().wait()
    assert after.best == near and len(after.cell(near).runs) == 5


def test_seeds_past_the_highest_are_refused_at_once():
    with pytest.raises(InputError, match="highest seed"):
        Sweep(load_graph("karate"), [Config(seed=2**31)], 2)


@pytest.mark.parametrize("allocate", [np.empty, torch.empty], ids=["numpy", "torch"])
def test_lack_of_memory_is_one_message(monkeypatch, capsys, allocate):
    monkeypatch.setattr(Trainer, "advance", lambda _: allocate(2**58))
    assert main(["train", "--dataset", "karate"]) == 1
    assert "drej: The computer ran out of memory" in capsys.readouterr().err


def test_a_changed_default_changes_the_stored_keys(monkeypatch):
    def keys():
        return run_key(load_graph("karate"), Config()), lesson_results._key(View("depth"))

    before = keys()
    monkeypatch.setitem(Config.__init__.__kwdefaults__, "hidden", 17)
    assert Config().hidden == 17 and Config().changes() == {}
    assert not set(before) & set(keys())


def test_a_lesson_stored_by_the_first_release_opens(tmp_path, monkeypatch):
    monkeypatch.setenv("DREJ_LESSON", str(tmp_path))
    (tmp_path / "results.json").write_text('{\n"dd502737c990b094": [{"test":[0.8708]}]\n}\n')
    assert lesson_results.stored(View("depth")) is None  # so it is trained when it is shown


def test_the_tuner_page_shows_an_unfinished_sweep_as_that(lane):
    lane.mishap = raising(WorkerLostError)
    stopped = Tuning(load_graph("karate"), CONFIGS[0], 4).start()
    with pytest.raises(UnfinishedError):
        stopped.wait()

    def script(stopped):
        from session.live import stop_or_resume, sweep_progress
        from views.tune.answer import answer_panel

        sweep_progress(stopped)
        stop_or_resume("tune", stopped)
        answer_panel(stopped, stopped.standing())

    page = AppTest.from_function(script, args=(stopped,), default_timeout=60).run()
    assert not (page.exception or page.success or page.caption)
    assert "Unfinished" in page.markdown[0].value and "died three times" in page.error[0].value
    assert [it.label for it in page.button] == ["Resume"]
