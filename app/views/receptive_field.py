"""See what a dilated network can see, and what it listens to."""

from ui.controls import MAIN_SETTINGS, scene_bar
from ui.field.equal_reach import equal_reach_section
from ui.field.influence import influence_section
from ui.field.overlap import overlap_section
from ui.field.paths import paths_section
from ui.field.picker import node_picker
from ui.field.rings import rings_section
from ui.smoothing.parts import section_choice, with_gates
from ui.visitor import visitor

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

me = visitor()
section = section_choice("field-section", SECTIONS)
graph = scene_bar(SETTINGS_READ.get(section, MAIN_SETTINGS))
if section == "paths":
    paths_section(with_gates(me.config), "paths", graph)
else:
    node = node_picker(me, graph)
    if section == "rings":
        rings_section(graph, me.config, node, "rings", me.choose_node)
    elif section == "influence":
        influence_section(graph, me.config, node, "influence", me.choose_node)
    elif section == "overlap":
        config = me.config if me.config.reads("rejection") else with_gates(me.config)
        overlap_section(graph, config, node, "overlap")
    else:
        equal_reach_section(graph, me.config, node, "reach")
