"""See what a dilated network can see, and what it listens to."""

from session.visitor import current_visitor
from views.oversmoothing.parts import section_choice, with_gates
from views.receptive_field.equal_reach import equal_reach_section
from views.receptive_field.influence import influence_section
from views.receptive_field.overlap import overlap_section
from views.receptive_field.paths import paths_section
from views.receptive_field.picker import node_picker
from views.receptive_field.rings import rings_section
from widgets.controls import MAIN_SETTINGS, scene_bar
from widgets.sampling import sampling_caption

SECTIONS = {
    "rings": "Rings and field",
    "influence": "Influence",
    "paths": "Path weights (Eq. 8)",
    "overlap": "Two nodes",
    "reach": "Equal reach",
}
SETTINGS_READ = {
    "rings": ("model", "layers", "dilations"),
    "influence": ("model", "layers", "dilations"),
    "overlap": ("model", "dilations"),
    "reach": (),
}

visitor = current_visitor()
section = section_choice("field-section", SECTIONS)
graph = scene_bar(SETTINGS_READ.get(section, MAIN_SETTINGS))
sampling_caption(graph, visitor.config)
if section == "paths":
    paths_section(with_gates(visitor.config), "paths", graph)
else:
    node = node_picker(visitor, graph)
    if section == "rings":
        rings_section(graph, visitor.config, node, "rings", visitor.choose_node)
    elif section == "influence":
        influence_section(graph, visitor.config, node, "influence", visitor.choose_node)
    elif section == "overlap":
        config = visitor.config if visitor.config.reads("rejection") else with_gates(visitor.config)
        overlap_section(graph, config, node, "overlap")
    else:
        equal_reach_section(graph, visitor.config, node, "reach")
