"""See over-smoothing happen, and tell it from a network that never trained."""

from session.visitor import current_visitor
from views.oversmoothing.controls import depth_controls, example_buttons, offer_a_small_graph
from views.oversmoothing.depth import depth_section
from views.oversmoothing.gates import gates_section
from views.oversmoothing.inside import inside_section
from views.oversmoothing.mixing import mixing_section
from views.oversmoothing.parts import section_choice, with_gates
from views.oversmoothing.verdict import verdict_section
from widgets.controls import MAIN_SETTINGS, scene_bar

SECTIONS = {
    "mixing": "Colours mix",
    "depth": "Score by depth",
    "inside": "Inside a network",
    "verdict": "Smoothed, or never trained?",
    "gates": "Gates by depth",
}

visitor = current_visitor()
section = section_choice("smoothing-section", SECTIONS)
if section == "mixing":
    graph = scene_bar(shown=())
    if offer_a_small_graph(visitor, graph):
        mixing_section(graph, "mixing")
elif section == "depth":
    graph = scene_bar(shown=(), hidden=MAIN_SETTINGS)
    depth_section(graph, *depth_controls(visitor), "depth")
elif section == "gates":
    gates_section(scene_bar(), with_gates(visitor.config), "gates")
else:
    graph = scene_bar()
    example_buttons(visitor)
    (inside_section if section == "inside" else verdict_section)(graph, visitor.config, section)
