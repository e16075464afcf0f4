"""See over-smoothing happen, and tell it from a network that never trained."""

from ui.controls import MAIN_SETTINGS, scene_bar
from ui.smoothing.controls import depth_controls, example_buttons, small_graph
from ui.smoothing.depth import depth_section
from ui.smoothing.gates import gates_section
from ui.smoothing.inside import inside_section
from ui.smoothing.mixing import mixing_section
from ui.smoothing.parts import section_choice, with_gates
from ui.smoothing.verdict import verdict_section
from ui.visitor import visitor

SECTIONS = {
    "mixing": "Colours mix",
    "depth": "Accuracy by depth",
    "inside": "Inside a network",
    "verdict": "Smoothed, or never trained?",
    "gates": "Gates by depth",
}

me = visitor()
section = section_choice("smoothing-section", SECTIONS)
if section == "mixing":
    mixing_section(small_graph(scene_bar(shown=())), "mixing")
elif section == "depth":
    graph = scene_bar(shown=(), hidden=MAIN_SETTINGS)
    depth_section(graph, *depth_controls(me), "depth")
elif section == "gates":
    gates_section(scene_bar(), with_gates(me.config), "gates")
else:
    graph = scene_bar()
    example_buttons(me)
    (inside_section if section == "inside" else verdict_section)(graph, me.config, section)
