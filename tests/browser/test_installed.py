"""The wheel, used from a folder that is not the clone."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import driving
from playwright.sync_api import expect


def test_the_wheel_holds_everything_and_nothing_that_clashes(browser, tmp_path):
    source, site, elsewhere = (tmp_path / name for name in ("source", "site", "elsewhere"))
    junk = shutil.ignore_patterns(".venv", ".git", "*_cache", "build", "*.egg-info", "__pycache__")
    shutil.copytree(driving.ROOT, source, ignore=junk)
    build = f"import setuptools.build_meta as b; b.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert {it.name for it in site.iterdir() if it.suffix != ".dist-info"} == {
        "drej_core",
        "drej_app",
        "drej_assets",
    }
    for folder, package in (("app", "drej_app"), ("assets", "drej_assets"), ("drej_core",) * 2):
        for path in (source / folder).rglob("*"):
            assert (site / package / path.relative_to(source / folder)).exists(), path

    elsewhere.mkdir()
    env, drej = {"PYTHONPATH": str(site)}, [sys.executable, "-m", "drej_core"]

    def output(*command):
        return subprocess.check_output(command, cwd=elsewhere, env=os.environ | env, text=True)

    where = "from drej_core.paths import *; print(assets_folder(), files('drej_app'))"
    assert output(sys.executable, "-c", where).count(str(site)) == 2
    accuracy = json.loads(output(*drej, "train", "--json"))["test_accuracy"]
    output(*drej, "publish", "course", "--graphs")
    index = elsewhere / "course" / "index.html"
    assert str(tmp_path) not in index.read_text(encoding="utf-8")
    published = driving.Tab(browser, index.parent.as_uri()).open(index.name)
    expect(published.graph("averaging-before-1")).to_be_visible()
    published.context.close()
    command = [*drej, "app", "--no-browser", "--port"]
    with driving.app_server(tmp_path / "log", command, elsewhere, env) as (url, _):
        tab = driving.Tab(browser, url).open("?dataset=cora")
        tab.text(f"Test accuracy {accuracy:.1%}")
        expect(tab.graph("nodes")).to_be_visible()
        tab.go_to("Lesson")
        tab.text("karate club")
        tab.assert_healthy()
        tab.context.close()
