"""The map of γ set × depth, and the verdict on it."""

from collections.abc import Callable

import streamlit as st

from drej_core.data.graph import counted
from drej_core.sweeps.cells import Cell, Verdict
from drej_core.sweeps.sweep import Sweep
from views.tune.profile import set_name
from widgets import colours
from widgets.chart import Trace, axis, chart, percent_axis
from widgets.messages import plain


def heat_map(sweep: Sweep, verdict: Verdict | None, on_click: Callable[[int], None]) -> None:
    both = len({cell.config.rejection for cell in sweep.cells}) > 1

    def column(cell: Cell) -> str:
        return set_name(cell.config.dilations) + " off" * (both and not cell.config.rejection)

    columns = list(dict.fromkeys(map(column, sweep.cells)))
    depths = sorted({cell.config.layers for cell in sweep.cells})
    number = {(cell.config.layers, column(cell)): k for k, cell in enumerate(sweep.cells)}
    numbers = [[number[depth, name] for name in columns] for depth in depths]

    def each(read: Callable[[Cell], object]) -> list[list[object]]:
        return [[read(sweep.cells[k]) for k in row] for row in numbers]

    scores = [score for cell in sweep.cells if (score := cell.val_accuracy) is not None] or [0.0]
    trace: Trace = {
        "type": "heatmap",
        "hoverongaps": False,
        "x": columns,
        "y": [str(depth) for depth in depths],
        "z": each(lambda cell: cell.val_accuracy),
        "text": each(lambda cell: _label(cell, verdict) * (cell.val_accuracy is not None)),
        "hovertext": each(lambda cell: _hover(cell, verdict)),
        "customdata": numbers,
        "texttemplate": "%{text}",
        "textfont": {"weight": 600},
        "hovertemplate": "%{hovertext}<extra></extra>",
        "colorscale": list(zip([k / 7 for k in range(8)], colours.SEQUENTIAL, strict=True)),
        # The worst fifth share one colour, or they would hide the differences that matter.
        "zmin": sorted(scores)[len(scores) // 5] - 1e-6,
        "zmax": max(scores),
        "colorbar": {
            "tickformat": ".1%",
            "thickness": 12,
            "title": {"text": "Validation", "side": "right"},
        },
        "xgap": 3,
        "ygap": 3,
    }
    without_result: Trace = trace | {
        "z": each(lambda cell: 0 if cell.val_accuracy is None else None),
        # Plotly also writes the labels of a trace's gaps, which would cover the other trace's.
        "text": each(lambda cell: _label(cell, verdict) * (cell.val_accuracy is None)),
        "textfont": {"color": colours.INK},
        "colorscale": [[0, colours.FAINT], [1, colours.FAINT]],
        "showscale": False,
    }
    traces = [
        it for it in (trace, without_result) if any(z is not None for row in it["z"] for z in row)
    ]
    plain_axis = {"type": "category", "showgrid": False, "fixedrange": True}
    x, y = axis("γ set" + ", RM on or off" * both, **plain_axis), axis("Layers", **plain_axis)
    chart("map", traces, x=x, y=y, height=max(310, 90 + 34 * len(depths)), on_click=on_click)


def _label(cell: Cell, verdict: Verdict | None) -> str:
    if cell.error:
        return "failed"
    if verdict is None or cell.val_accuracy is None:
        return "…"
    judged = len(verdict.winner.runs) > 1
    mark = " ★" if cell is verdict.winner else " ≈" * (judged and cell in verdict.close)
    tick = "<br>✓" * (judged and cell is verdict.recommended)
    return f"{100 * cell.val_accuracy:.1f}{mark}{tick}"  # other tags would shrink every label


def _hover(cell: Cell, verdict: Verdict | None) -> str:
    lines = [
        cell.config.describe(),
        "Failed: click for the reason" if cell.error else f"Seeds: {len(cell.runs)}",
    ]
    gap = verdict.gaps.get(cell) if verdict and cell is not verdict.winner else None
    if gap is not None and gap.margin < 1:
        lines.append(
            f"{100 * gap.mean:.1f} ± {100 * gap.margin:.1f} points behind ★, on the same seeds"
        )
    return "<br>".join(lines)


def verdict_text(sweep: Sweep, verdict: Verdict | None) -> None:
    if verdict is None or len(verdict.winner.runs) < 2:
        failed = next((cell.error for cell in sweep.cells if cell.error), None)
        if sweep.done and failed and verdict is None:
            st.error(plain(f"Every cell failed. {failed}"))
        else:
            st.info("Every cell gets one seed first. No difference counts before the second.")
        return
    winner, choice, others = verdict.winner, verdict.recommended, len(verdict.close) - 1
    so_far = "" if sweep.done and not sweep.cancelled else "So far: "
    if others:
        standing = f"leads on validation, too narrowly to beat {counted(others, 'cell')} (≈)"
        advice = f"Of those tried on as many seeds, **✓ {_name(choice)}** is the cheapest to train"
    else:
        standing = "is clearly the best on validation" if verdict.clear else "is the only cell"
        advice = "**✓** Take it"
    # Test accuracy waits for the end, so that it cannot steer when the user stops.
    test = (
        f": its test accuracy is {choice.test_accuracy:.1%} over {len(choice.runs)} seeds"
        * sweep.done
    )
    st.success(f"{so_far}**★ {_name(winner)}** {standing}. {advice}{test}.")


def _name(cell: Cell) -> str:
    config = cell.config
    name = f"γ = {set_name(config.dilations)}, {counted(config.layers, 'layer')}"
    return name if config.rejection else f"{name}, RM off"


def cost_chart(sweep: Sweep, on_click: Callable[[int], None]) -> None:
    traces: list[Trace] = []
    for farthest in sorted({max(cell.config.dilations) for cell in sweep.cells}):
        cells = {k: it for k, it in enumerate(sweep.cells) if max(it.config.dilations) == farthest}
        points = {
            "x": [cell.train_seconds for cell in cells.values()],
            "y": [cell.val_accuracy for cell in cells.values()],
            "text": [_name(cell) for cell in cells.values()],
            "customdata": list(cells),
            "marker": {"color": colours.ring_colour(farthest), "size": 9},
        }
        traces.append(
            {"type": "scatter", "mode": "markers", "name": f"largest γ = {farthest}"} | points
        )
    x = axis("Seconds to train", rangemode="tozero")
    chart("cost", traces, x=x, y=percent_axis("Validation accuracy"), height=260, on_click=on_click)
