"""See what a dilated network can see, and what it listens to."""

import streamlit as st

from session.visitor import current_visitor
from views.oversmoothing.parts import section_choice, with_gates
from views.receptive_field.influence import influence_section
from views.receptive_field.overlap import overlap_section
from views.receptive_field.paths import paths_section
from views.receptive_field.picker import node_picker
from views.receptive_field.rings import rings_section
from widgets.controls import MAIN_SETTINGS, scene_bar
from widgets.sampling import sampling_caption

SECTIONS = {
    "rings": "Who is heard?",
    "influence": "How loudly?",
    "paths": "What do gates change?",
    "overlap": "Do two nodes hear the same?",
}
SETTINGS_READ = {
    "rings": ("model", "layers", "dilations"),
    "influence": ("model", "layers", "dilations"),
    "overlap": ("model", "dilations"),
}

visitor = current_visitor()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("What does a node hear?", anchor=False, width="content")
    section = section_choice("field-section", SECTIONS)
graph = scene_bar(SETTINGS_READ.get(section, MAIN_SETTINGS))
sampling_caption(graph, visitor.config)
if section == "paths":
    paths_section(graph, with_gates(visitor.config))
else:
    node = node_picker(visitor, graph)
    if section == "rings":
        rings_section(graph, visitor.config, node)
    elif section == "influence":
        influence_section(graph, visitor.config, node)
    else:
        config = visitor.config if visitor.config.reads("rejection") else with_gates(visitor.config)
        overlap_section(graph, config, node)
