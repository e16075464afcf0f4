"""The notebook runs unsolved and, with the model solutions, gives the key's answers."""

import csv
import json
import re
import runpy

import pytest
from driving import ROOT

FOLDER = ROOT / "homework"
CELLS = json.loads((FOLDER / "homework.ipynb").read_text(encoding="utf-8"))["cells"]
SOLUTIONS = re.findall(r"```python\n(.*?)```", (FOLDER / "solutions.md").read_text("utf-8"), re.S)


@pytest.fixture(scope="module")
def key():
    return runpy.run_path(str(FOLDER / "key.py"))["main"]


def run_notebook(replaced):
    names = {}
    for cell in CELLS:
        if cell["cell_type"] == "code":
            exec(replaced.get(cell["id"], "".join(cell["source"])), names)
    return names


def solved_by(student):
    cells = {f"answer-{number}": code for number, code in enumerate(SOLUTIONS, start=1)}
    return run_notebook(
        cells | {"student": f"STUDENT = {student!r}", "finished": "FINISHED = True"}
    )


def test_unsolved_it_runs_and_gives_nothing_away():
    names = run_notebook({})
    assert set(names["answers"].values()) == {"example", None}
    assert not any(cell.get("outputs") for cell in CELLS)
    spellings = [names["graph_of"](it).fingerprint for it in ("00123", 123, "s7", " S7 ")]
    assert spellings[0] == spellings[1] != spellings[2] == spellings[3]


def test_the_model_solutions_give_the_keys_answers_which_differ_by_student(key, tmp_path, capsys):
    (tmp_path / "class.csv").write_text("s0457\r\n\r\n", encoding="utf-8-sig", newline="")
    key(["20261234", "--file", str(tmp_path / "class.csv")])
    first, second = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (first["student"], second["student"]) == ("20261234", "s0457")

    apart = set()
    for row in (first, second):
        names = solved_by(row["student"])
        answers = names["answers"]
        assert [heading.split()[0] for heading in row] == list(answers)
        for heading in list(row)[1:-1]:
            name, tolerance = re.fullmatch(r"(\w+) \(within (.+)\)", heading).groups()
            assert answers[name] == pytest.approx(float(row[heading]), abs=float(tolerance))
            if abs(float(first[heading]) - float(second[heading])) > float(tolerance):
                apart.add(name)
        mark = float(row["cure (at least)"])
        assert answers["deep"] < answers["control"] < mark < min(answers["gated"], answers["cure"])
        measured, bound = names["figure"].data
        assert (measured.y <= bound.y + 1e-12).all()
    assert apart >= {"limit", "gap", "halving_depth", "gate"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "at least one"), (["1", "=2+2"], "unlike '=2+2'"), (["--file", "none.txt"], "none.txt")],
)
def test_the_key_refuses_a_bad_list_before_any_answer(key, arguments, cause, capsys):
    with pytest.raises(SystemExit):
        key(arguments)
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out
