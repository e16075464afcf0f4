"""The server leaves heavy work to its workers, and they drop it with the tab that asked."""

import driving
import psutil
import pytest

# It hangs when its influence is traced, the only time that its weights are frozen.
PLUGIN = """
import os, pathlib, time
from drej_core import register_layer

def make(inputs, outputs):
    import torch

    class Stuck(torch.nn.Linear):
        def forward(self, x, edge_index):
            if not self.weight.requires_grad:
                pathlib.Path(__file__).with_name(f"{os.getpid()}.stuck").touch()
                time.sleep(1e4)
            return super().forward(x)

    return Stuck(inputs, outputs)

register_layer("stuck", make)
"""
INFLUENCE = "receptive-field?section=influence&dataset=karate&max_epochs=2"


@pytest.mark.skipif(not psutil.LINUX, reason="it reads which libraries the server has loaded")
def test_a_stuck_measure_stops_nobody_and_ends_with_its_tab_or_the_server(browser, tmp_path):
    (tmp_path / "stuck.py").write_text(PLUGIN)

    def stuck_worker(tab):
        tab.open(f"{INFLUENCE}&model=stuck").text("Tracing the influence")
        for _ in range(900):
            for note in tmp_path.glob("*.stuck"):
                note.unlink()
                return psutil.Process(int(note.stem))
            tab.page.wait_for_timeout(100)
        raise TimeoutError("no worker took the measure")

    env = {"DREJ_PLUGINS": str(tmp_path / "stuck.py")}
    with driving.app_server(tmp_path / "log", env=env) as (url, process):
        hog, other = driving.Tab(browser, url), driving.Tab(browser, url)
        worker = stuck_worker(hog)
        other.open(INFLUENCE).text("Influence is how far")
        other.open("over-smoothing?section=verdict&dataset=karate").text("Dirichlet energy")
        assert not [it for it in psutil.Process(process.pid).memory_maps() if "torch" in it.path]

        assert worker.is_running()
        hog.context.close()
        worker.wait(90)

        worker = stuck_worker(other)
        process.terminate()
        process.wait(90)
        assert not worker.is_running()
        other.context.close()
