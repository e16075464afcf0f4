"""The snippets in the manual run, and its links lead somewhere."""

import re
import shlex
import shutil

import pytest
from driving import ROOT

from drej_core.cli import build_parser, main
from drej_core.nn.catalogue import MODELS
from drej_core.training.config import SETTINGS

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
# These serve until stopped, need a cluster or take many minutes; other tests run them smaller.
ONLY_PARSED = re.compile(r"drej (app|lesson|publish|reproduce)|--cluster")


def blocks(language):
    return [
        code
        for text in PAGES.values()
        for code in re.findall(rf"```{language}\n(.*?)```", text, re.S)
    ]


COMMANDS = [line for code in blocks("sh") for line in code.splitlines() if line.startswith("drej ")]


@pytest.fixture(autouse=True)
def beside_the_templates(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets" / "templates", tmp_path, dirs_exist_ok=True)
    for code in blocks("python"):
        if name := re.match(r"# (\w+\.py)\n", code):
            (tmp_path / name[1]).write_text(code, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda it: it[:40])
def test_python_snippets_run(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out or any(entry.plugin for entry in MODELS.values())


@pytest.mark.parametrize("line", COMMANDS)
def test_commands_run(line):
    words = shlex.split(line, comments=True)[1:]
    assert build_parser().parse_args(words).command == words[0]
    if words[0] == "predict":  # it follows the line that saves its run
        assert main(shlex.split(COMMANDS[COMMANDS.index(line) - 1])[1:]) == 0
    if not ONLY_PARSED.search(line):
        assert main(words) == 0


def test_every_setting_and_model_is_documented():
    assert all(f"| `{name}` |" in PAGES[ROOT / "docs/reference.md"] for name in SETTINGS)
    assert all(f"`{name}`" in PAGES[ROOT / "docs/models.md"] for name in MODELS)


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            path = (page.parent / target).resolve() if target else page
            assert path.exists(), (page, target)
            headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.M)
            slugs = [re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings]
            assert not anchor or anchor in slugs, (page, target, anchor)
