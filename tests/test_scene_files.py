"""A lecturer's mistakes in a scene file are named with their file, line and key."""

import pytest
from driving import ROOT

from drej_core import InputError
from drej_core.cli import main
from drej_core.figures.scenes import picture
from drej_core.figures.scenes.recorded import record
from drej_core.lesson.route import neighbours, on_path
from drej_core.lesson.scenes import load_lesson, load_scenes

SCENE = """+++
title = "Deep"
question = "Better?"
options = ["a", "b"]
answer = 2

[[views]]
picture = "mixing"

[[views]]
picture = "depth"
compare = [
  { model = "gcn" },
]
depths = [2, 32]
settings = { hidden = 8 }
+++
Before.

## Answer
After.
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DREJ_LESSON", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "answer = 2",
            'answer = "2"',
            "line 5: answer must be a whole number from 1 to 2, not '2'",
        ),
        ("answer = 2", "answer = 3", "line 5: answer must be a whole number from 1 to 2"),
        ("answer = 2", "answer = 2.0", "line 5: answer must be a whole number"),
        ("answer = 2", "answer = two", r"\(at line 5, column 10\)"),
        ("answer = 2", "", "line 1: answer is missing"),
        ("answer = 2", "answer = 2\nformat = 2", "line 6: format must be 1 in this release"),
        ('["a", "b"]', '"a, b"', "line 4: options must be a list such as"),
        ("[2, 32]", "32", r"line 15: depths must be a list such as \[2, 8, 32\], not 32"),
        ("[2, 32]", "[2, 0]", "line 15: each item of depths must be a whole number from 1 to 128"),
        (
            '[[views]]\npicture = "mixing"\n\n[[views]]',
            "[views]",
            "line 7: views .* double brackets",
        ),
        ('picture = "depth"', 'picture = "deep"', "line 11: picture must be one of graph"),
        ('picture = "depth"', "", "line 10: picture is missing"),
        ("depths", "depth", "line 15: there is no key “depth”. Choose from .*depths"),
        ("hidden = 8", "width = 8", "line 16: there is no key “width”. Choose from .*hidden"),
        ("hidden = 8", "dilations = [0]", "line 16: dilations must be a list of whole numbers"),
        ('"gcn"', '"gnn"', "line 12: model must be one of graphdrej"),
        ('"gcn"', '"gat", heads = 3', "line 10: hidden .* must be a multiple of heads"),
        ("answer = 2", 'answer = 2\nshort = "yes"', "line 6: short must be true or false"),
        ("depths =", 'names = ["a", "b"]\ndepths =', "line 15: names must hold one name for each"),
        ("depths =", "beside = { settings = { layers = 0 } }\ndepths =", "line 15: layers must"),
        ('"depth"', '"effective-depth"', "line 10: an effective depth needs gates"),
        ('"mixing"', '"table"', "line 7: a table needs rows"),
        ("## Answer", "", "“## Answer” heading"),
    ],
)
def test_a_fault_is_named_and_blocks_no_other_scene(folder, old, new, message):
    (folder / "1-bad.md").write_text(SCENE.replace(old, new), encoding="utf-8")
    (folder / "2-good.md").write_text(SCENE, encoding="utf-8")
    assert [scene.name for scene in load_lesson().scenes] == ["good"]
    with pytest.raises(InputError, match=rf"^1-bad\.md.*{message}"):
        load_scenes()


def test_stray_spaces_and_blank_lines_change_nothing_but_the_line_numbers(folder):
    (folder / "a.md").write_text(SCENE, encoding="utf-8")
    clean = load_scenes()
    untidy = "\n\n" + SCENE.replace("+++\n", "+++ \t\n")
    (folder / "a.md").write_text(untidy, encoding="utf-8-sig", newline="\r\n")
    assert load_scenes() == clean
    (folder / "a.md").write_text(untidy.replace("[2, 32]", "32"), encoding="utf-8")
    with pytest.raises(InputError, match="line 17: depths"):
        load_scenes()


def test_another_encoding_or_a_second_use_of_a_name_leaves_out_that_file_alone(folder):
    for name, encoding in [("1-a.md", "utf-8"), ("2-a.md", "utf-8"), ("3-b.md", "utf-16")]:
        (folder / name).write_text(SCENE, encoding=encoding)
    scenes, (twice, unreadable) = load_lesson()
    assert len(scenes) == 1 and twice.startswith("2-a.md") and "UTF-8" in unreadable


def test_the_released_scene_files_open_whole_and_their_links_still_lead_somewhere(monkeypatch):
    shipped = {scene.name for scene in load_scenes()}
    monkeypatch.setenv("DREJ_LESSON", str(ROOT / "tests/stored/lesson"))
    scenes = load_scenes()
    assert [len(scene.views) for scene in scenes] == [1, 1, 2, 2, 3, 1, 2, 1]
    assert sum(len(view.configs) for scene in scenes for view in scene.views) == 111
    assert all(scene.introduction.strip() and scene.conclusion.strip() for scene in scenes)
    assert {scene.name for scene in scenes} <= shipped
    assert on_path(scenes, short=True) == scenes

    def results(view):
        """As a sweep has them before its first run ends; a verdict, from one short epoch."""
        if view.swept:
            return [{"val": [], "test": [], "gates": []}] * len(view.configs)
        return record(view, view.configs[0].but(layers=3, max_epochs=1))

    for scene in scenes:
        assert all(picture(it, results=results).panels for it in (scene.before, *scene.views))
    assert 0.1 in picture(scenes[0].views[0]).gates  # its words speak of the gate
    assert picture(scenes[4].views[0]).panels[0].content.data[0].y[-1] == 0.125  # its answer


def test_a_lecturer_can_reorder_edit_and_store_scenes(folder):
    short = SCENE.replace("hidden = 8 }", 'max_epochs = 2 }\nbeside = { dataset = "karate" }')
    (folder / "10-late.md").write_text(short, encoding="utf-8")
    (folder / "9-early.md").write_text(short.replace("= 2\n", "= 2\nshort = true\n"), "utf-8")
    early, late = load_scenes()
    assert (early.name, late.name) == ("early", "late")
    assert neighbours([early, late], early, short=False) == (None, late)
    assert neighbours([early, late], early, short=True) == (None, None)
    assert neighbours([early, late], late, short=True) == (early, None)
    with pytest.raises(InputError, match="Run drej lesson"):
        picture(early.views[1])
    assert main(["lesson"]) == 0
    assert [panel.title for panel in picture(early.views[1]).panels] == ["Communities", "Karate"]


def test_a_copy_of_the_lesson_never_replaces_an_edited_one(tmp_path, monkeypatch, capsys):
    shipped, copy = load_scenes(), tmp_path / "course" / "mine"
    assert main(["lesson", "--copy", str(copy)]) == 0
    monkeypatch.setenv("DREJ_LESSON", str(copy))
    assert [it.question for it in load_scenes()] == [it.question for it in shipped]
    assert picture(next(it for scene in shipped for it in scene.views if it.trained)).panels
    monkeypatch.delenv("DREJ_LESSON")
    (copy / "results.json").write_text("edited")
    assert main(["lesson", "--copy", str(copy)]) == 2 and "exists" in capsys.readouterr().err
    assert (copy / "results.json").read_text() == "edited"
