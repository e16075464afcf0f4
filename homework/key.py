"""Print each student's answers to the homework, as CSV. Not for students' eyes."""

import argparse
import csv
import json
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from drej_core import Graph
from drej_core.structure.spectrum import largest_component, spectrum

NOTEBOOK = Path(__file__).with_name("homework.ipynb")
# How far a right answer may lie from the key's. docs/teaching.md says why.
TOLERANCES = {
    "limit": 0.001,
    "gap": 0.001,
    "halving_depth": 0.01,
    "layers_to_fade": 0,
    "gate": 0.001,
    "shallow": 0.03,
    "deep": 0.03,
    "control": 0.03,
    "gated": 0.03,
}
FADED = 0.001


def read_course() -> SimpleNamespace:
    """The notebook's own `graph_of`, `trained` and DEPTH, so that the key follows any edit."""
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    [source] = (cell["source"] for cell in cells if cell["id"] == "course")
    course = SimpleNamespace()
    exec("".join(source), vars(course))
    return course


def derived_answers(graph: Graph, depth: int) -> dict[str, float]:
    found, (nodes, matrix, steady) = spectrum(graph), largest_component(graph)
    assert found is not None
    x = graph.features[nodes, 0]
    limit = steady * (steady @ x)
    left, layers = x - limit, 0
    while np.linalg.norm(left) >= FADED * np.linalg.norm(x - limit):
        left, layers = matrix @ left, layers + 1
    kept = 0.5 ** (1 / depth)  # = (1 + gate·λ₂) ÷ (1 + gate)
    return {
        "limit": limit[nodes == 0].item(),
        "gap": found.gap,
        "halving_depth": found.halving_depth,
        "layers_to_fade": layers,
        "gate": (1 - kept) / (kept - (1 - found.gap)),
    }


def answers_for(graph: Graph, course: SimpleNamespace) -> dict[str, float]:
    answers = derived_answers(graph, course.DEPTH)
    runs = {
        "shallow": {"model": "gcn", "layers": 2},
        "deep": {"model": "gcn", "layers": course.DEPTH},
        "control": {"model": "mlp", "layers": course.DEPTH},
        "gated": {"model": "gcn", "layers": course.DEPTH, "fixed_gate": answers["gate"]},
    }
    answers |= {name: course.trained(graph, **it).test_accuracy for name, it in runs.items()}
    return answers | {"cure": (answers["control"] + answers["shallow"]) / 2}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("students", nargs="*", metavar="NUMBER", help="a student's number")
    parser.add_argument("--file", type=Path, help="a UTF-8 file of numbers, one to a line")
    options = parser.parse_args(arguments)
    course, students = read_course(), options.students
    try:
        if options.file:
            lines = options.file.read_text(encoding="utf-8-sig").splitlines()
            students += filter(None, map(str.strip, lines))
        graphs = {student: course.graph_of(student) for student in students}
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if not graphs:
        parser.error("Give at least one student's number.")

    table = csv.writer(sys.stdout, lineterminator="\n")
    headings = (f"{name} (within {tolerance})" for name, tolerance in TOLERANCES.items())
    table.writerow(["student", *headings, "cure (at least)"])
    for student, graph in graphs.items():
        answers = answers_for(graph, course)
        table.writerow([student, *(round(answers[name], 4) for name in (*TOLERANCES, "cure"))])


if __name__ == "__main__":
    main()
