"""Imports point one way."""

import ast

import pytest
from driving import ROOT

ORDER = ["data", "readers", "structure", "ops", "nn", "training", "analysis", "workers", "sweeps"]
ORDER += ["paper", "lesson", "classroom", "figures", "publishing", "export", "commands", "cli"]
SCREEN = {"streamlit", "pyvis", "widgets", "session", "views"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("package", ORDER[:-1])
def test_the_engine_imports_only_from_below_and_knows_no_screen(package):
    above = ORDER[ORDER.index(package) + 1 :]
    found = [
        (path, name)
        for path in (ROOT / "drej_core" / package).rglob("*.py")
        for name in imports(path)
    ]
    assert found
    for path, name in found:
        assert name[0] not in SCREEN | {"torch_geometric"}, path
        assert name[0] != "plotly" or package == "figures", path
        assert not (name[0] == "drej_core" and name[1] in above), path


def test_pages_hold_no_mathematics():
    found = {name[0] for path in (ROOT / "app").rglob("*.py") for name in imports(path)}
    assert "streamlit" in found and not found & {"torch", "scipy", "networkx"}


def test_pages_build_no_figures():
    found = [name for path in (ROOT / "app/views").rglob("*.py") for name in imports(path)]
    assert ["drej_core", "figures", "runs", "loss_curves"] in found
    assert not [name for name in found if name[0] == "plotly" or name[1:3] == ["figures", "parts"]]
