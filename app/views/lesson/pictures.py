"""A scene's picture, from the parts of the other pages."""

import numpy as np
import streamlit as st

from drej_core.analysis.diagnosis import Evidence
from drej_core.analysis.distances import distance_profile
from drej_core.analysis.layout import hub
from drej_core.data.graph import Graph
from drej_core.errors import InputError
from drej_core.figures.depth import depth_figure
from drej_core.figures.paint import by_class
from drej_core.figures.tuning import label_agreement, score_by_set
from drej_core.lesson.results import Measured, from_sweep, stored
from drej_core.lesson.scenes import View
from drej_core.training.scoring import Scoring
from session.live import live
from session.tasks import computed
from session.visitor import current_visitor, named_graph
from views.oversmoothing.depth import depth_sentence
from views.oversmoothing.gates import gate_panels
from views.oversmoothing.mixing import mixing_section
from views.oversmoothing.parts import sweep_status
from views.oversmoothing.verdict import show_evidence, verdict_section
from views.paper.verdicts import verdict_summary
from views.receptive_field.overlap import overlap_section
from views.receptive_field.paths import paths_section
from widgets.chart import chart
from widgets.graph_view import drawn_around, graph_view

_HEIGHT = 390


def before_answer(view: View, key: str) -> None:
    graph = named_graph(view.dataset)
    drawn = drawn_around(graph)
    graph_view(key, graph, drawn, by_class(graph, graph.labels[drawn.nodes]), height=560)


def picture(view: View, key: str) -> None:
    graph, config = named_graph(view.dataset), view.configs[0]
    if view.picture == "mixing":
        mixing_section(graph, key)
    elif view.picture == "overlap":
        overlap_section(graph, config, _node(view, graph), key)
    elif view.picture == "paths":
        paths_section(config, key, height=340)
    elif view.picture == "paper":
        verdict_summary()
        st.page_link("views/paper/page.py", label="All the tables", icon=":material/table:")
    else:
        _trained(view, graph, key)


def _node(view: View, graph: Graph) -> int:
    if view.node is None:
        return hub(graph)
    if str(view.node) not in graph.index_of:
        raise InputError(f"This scene names the node “{view.node}”, which {graph.name} lacks.")
    return graph.index_of[str(view.node)]


def _trained(view: View, graph: Graph, key: str) -> None:
    results = stored(view)
    if results is not None and st.session_state.get("lesson-live") != view:
        _draw(view, graph, results, key)
        with st.container(horizontal=True, vertical_alignment="center"):
            splits = Scoring.of(graph, view.configs, view.seeds).split_name
            means = f": means over {view.seeds} seeds, on {splits}"
            st.caption(
                f"Stored results{'' if view.picture == 'verdict' else means}.", width="content"
            )
            st.button("Run it live", on_click=lambda: _go_live(view))
    elif view.picture == "verdict":
        verdict_section(graph, view.configs[0], key)
    else:
        sweep = current_visitor().sweep(
            "lesson", graph, view.configs, view.seeds, reuse=results is None
        )

        def draw() -> None:
            _draw(view, graph, from_sweep(view, sweep), key)
            sweep_status("lesson", sweep)

        live(draw, [sweep])


def _go_live(view: View) -> None:
    st.session_state["lesson-live"] = view


def _draw(view: View, graph: Graph, results: Measured, key: str) -> None:
    if view.picture == "verdict":
        show_evidence(key, graph, view.configs[0], Evidence(**results))
        return
    cells = dict(zip(view.configs, results, strict=True))
    scoring = Scoring.of(graph, view.configs, view.seeds)
    tested = {config: cell["test"] for config, cell in cells.items()}
    if view.picture == "depth":
        chart(key, depth_figure(tested, scoring), _HEIGHT)
        validation = {config: cell["val"] for config, cell in cells.items()}
        st.markdown(depth_sentence(scoring, tested, validation))
    elif view.picture == "gates":
        gates = {config: [*map(np.array, cell["gates"])] for config, cell in cells.items()}
        gate_panels(key, gates, _HEIGHT - 50)
    else:
        _rates(key, scoring, {config.dilations: scores for config, scores in tested.items()})


def _rates(key: str, scoring: Scoring, by_set: dict[tuple, list[float]]) -> None:
    profile = computed(distance_profile, scoring.graph, scoring.seeds[0], scoring.split)
    before, after = st.columns(2, gap="medium")
    with before:
        st.markdown("**Before training:** how often training nodes at distance γ share a label")
        chart(f"{key}-agreement", label_agreement(profile), _HEIGHT)
    with after:
        st.markdown(f"**After training:** look for the same pattern in the {scoring.name}")
        chart(key, score_by_set(by_set, scoring), _HEIGHT)
