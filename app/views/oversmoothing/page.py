"""Why deep networks blur the nodes together, what that costs, and what else can go wrong."""

import streamlit as st

from session.notices import show_notices
from session.visitor import current_visitor
from views.oversmoothing.controls import depth_controls, example_buttons
from views.oversmoothing.depth import depth_section
from views.oversmoothing.filter import filter_section
from views.oversmoothing.mixing import mixing_section
from views.oversmoothing.parts import section_choice
from views.oversmoothing.squashing import squashing_section
from views.oversmoothing.verdict import verdict_section
from widgets.controls import MAIN_SETTINGS, scene_bar

SECTIONS = {
    "mixing": "How fast do nodes blur?",
    "filter": "What survives a layer?",
    "depth": "What does depth cost?",
    "verdict": "Smoothed, or never trained?",
    "squashing": "Can mixing be too little?",
}

visitor = current_visitor()
with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    st.title("Over-smoothing", anchor=False, width="content")
    section = section_choice("smoothing-section", SECTIONS)
if section == "mixing":
    mixing_section(scene_bar(shown=()))
elif section == "filter":
    filter_section(scene_bar(shown=()))
elif section == "depth":
    graph = scene_bar(shown=(), hidden=MAIN_SETTINGS)
    depth_section(graph, *depth_controls(visitor))
elif section == "verdict":
    graph = scene_bar()
    example_buttons(visitor)
    verdict_section(graph, visitor.config)
else:
    show_notices()
    squashing_section()
