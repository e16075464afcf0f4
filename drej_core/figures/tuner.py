"""The tuner's pictures: the estimated map, each γ's contribution, and score against cost.

A point's customdata names its cell; `clicked_config` reads it back.
"""

import json
import math
from collections.abc import Mapping, Sequence

from plotly.graph_objects import Figure

from drej_core.figures import colours
from drej_core.figures.names import set_name
from drej_core.figures.parts import Trace, axis, dots, figure, line, percent_axis, score_title
from drej_core.settings import is_schedule
from drej_core.sweeps.cells import Cell, Verdict, lead_of
from drej_core.sweeps.statistics import Interval
from drej_core.sweeps.tuner.answer import cell_name, points
from drej_core.sweeps.tuner.estimate import DEPTHS, NAMING, RATES, Estimate, Point, point_of
from drej_core.sweeps.tuner.tuning import Tuning
from drej_core.training.config import Config

# A shade changes only where the difference is more than the luck of the validation nodes.
_BANDS = ("10 or more", "5 to 10", "2 to 5", "under 2", "within noise")
_BAND_EDGES = (0.10, 0.05, 0.02)
_ROW_PIXELS = 13


def clicked_config(customdata: str, base: Config) -> Config:
    return base.but(**dict(zip(NAMING, json.loads(customdata), strict=True)))


def _customdata(config: Config, **changes: object) -> str:
    return json.dumps([changes.get(name, getattr(config, name)) for name in NAMING])


def estimated_map(
    tuning: Tuning, verdict: Verdict | None = None, marked: Config | None = None
) -> Figure:
    """A row for each γ set, the most promising first, and a column for each depth.

    The shades are estimated, and the numbers trained. Variants that were trained get rows on top.
    `verdict` is for a tuning that is still running, so that words beside the map agree with it.
    """
    estimate, verdict = tuning.estimate, verdict or tuning.standing()
    assert estimate is not None
    ranked, cells = estimate.ranked(), tuning.cells
    on_map = {
        Point(rates, 1).config(tuning.base): rates
        for rates in dict.fromkeys(point.rates for point in ranked)
    }
    row_of = {cell: cell.config.but(layers=1) for cell in cells}
    rows = [*dict.fromkeys(row for row in row_of.values() if row not in on_map), *on_map]
    depths = sorted({*DEPTHS, *(cell.config.layers for cell in cells)})
    trained = {(rows.index(row_of[it]), it.config.layers): it for it in cells}

    bands, labels, hovers, names = [], [], [], []
    for number, row in enumerate(rows):
        places = [Point(on_map.get(row, ()), layers) for layers in depths]
        known = [it if it in estimate.guesses else None for it in places]
        found = [trained.get((number, layers)) for layers in depths]
        bands.append([_band(estimate.behind_best(it)) if it else -1 for it in known])
        labels.append([_label(it, verdict, tuning.complete) if it else "" for it in found])
        hovers.append(
            [_hover(row, estimate, verdict, *it) for it in zip(depths, known, found, strict=True)]
        )
        names.append([_customdata(row, layers=layers) for layers in depths])
    tiles = {
        "type": "heatmap",
        "x": list(range(len(depths))),
        "z": bands,
        "text": labels,
        "texttemplate": "%{text}",
        "textfont": {"size": 11, "weight": 600, "color": colours.INK},
        "hovertext": hovers,
        "hovertemplate": "%{hovertext}<extra></extra>",
        "customdata": names,
        "xgap": 2,
        "ygap": 1,
        "meta": {"values": [_estimates(estimate, on_map.get(row, ()), depths) for row in rows]},
    }

    shapes = []
    if marked and marked.but(layers=1) in rows and marked.layers in depths:
        x, y = depths.index(marked.layers), rows.index(marked.but(layers=1))
        corners = {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.55, "y1": y + 0.55}
        shapes.append({"type": "rect", "line": {"color": colours.INK, "width": 2.5}, **corners})
    plain = {"showgrid": False, "zeroline": False, "fixedrange": True, "ticks": ""}
    header = plain | {"side": "top", "tickangle": 0}
    ticks = {"tickvals": list(range(len(depths))), "ticktext": depths}
    remarks = {"tickvals": list(range(len(rows))), "ticktext": [_remark(it, tuning) for it in rows]}
    best = ranked[0]
    return figure(
        [tiles | _band_colours(), *_rows_of_dots(rows)],
        axis("Layers", domain=[0.2, 1], **ticks, **header),
        {"range": [len(rows) - 0.4, -0.6], "anchor": "x2", "tickfont": {"size": 10}}
        | remarks
        | plain,
        f"The estimated validation score of {len(on_map)} γ sets at {len(DEPTHS)} depths, with "
        f"{len(cells)} trained cells. The estimate is highest for γ = {set_name(best.rates)} at "
        f"depth {best.layers}: {estimate.score(best):.1%}.",
        xaxis2=axis("γ set", domain=[0, 0.19], range=[0.4, 5.6], tickvals=RATES, **header),
        height=60 + _ROW_PIXELS * len(rows),
        shapes=shapes,
        showlegend=False,
    )


def _estimates(estimate: Estimate, rates: tuple, depths: Sequence[int]) -> list[float | None]:
    guesses = (estimate.guesses.get(Point(rates, layers)) for layers in depths)
    return [guess.score if guess else None for guess in guesses]


def _band(behind: Interval) -> int:
    return len(_BANDS) - 1 if behind.low <= 0 else sum(behind.mean < it for it in _BAND_EDGES)


def _band_colours() -> Trace:
    """Translucent, so that the best stands out on a dark page as on a light one."""
    shades = [colours.translucent(colours.SEQUENTIAL[3], it) for it in (0.14, 0.28, 0.45, 0.66, 1)]
    shades.insert(0, colours.translucent(colours.GREY, 0.04))
    steps = [[(k + end) / len(shades), it] for k, it in enumerate(shades) for end in (0, 1)]
    bar = {
        "tickvals": list(range(-1, len(_BANDS))),
        "ticktext": ["no estimate", *_BANDS],
        "title": {"text": "<b>Estimated</b>:<br>points behind<br>the best", "font": {"size": 12}},
        "thickness": 12,
        "len": 0.55,
        "outlinewidth": 0,
    }
    return {"colorscale": steps, "zmin": -1.5, "zmax": len(_BANDS) - 0.5, "colorbar": bar}


def _rows_of_dots(rows: Sequence[Config]) -> list[Trace]:
    quiet = {"xaxis": "x2", "hoverinfo": "skip", "meta": {"placeholder": True}}
    x, y = zip(*((rate, number) for number in range(len(rows)) for rate in RATES), strict=True)
    traces = [dots("", x, y, colours.FAINT, 3) | quiet]
    for rate in RATES:
        having = [number for number, row in enumerate(rows) if _has(row, rate)]
        traces.append(dots("", [rate] * len(having), having, colours.ring_colour(rate), 9) | quiet)
    return traces


def _has(row: Config, rate: int) -> bool:
    steps = row.dilations if is_schedule(row.dilations) else [row.dilations]
    return any(rate in step for step in steps)


def _remark(row: Config, tuning: Tuning) -> str:
    """What the dots do not say."""
    remarks = []
    if is_schedule(row.dilations) or max(row.dilations) > max(RATES):
        remarks.append(set_name(row.dilations))
    if row.kernel_weights != tuning.base.kernel_weights:
        remarks.append(f"{row.kernel_weights} W")
    if row.rejection != tuning.base.rejection:
        remarks.append("RM on" if row.rejection else "RM off")
    return ", ".join(remarks)


def _label(cell: Cell, verdict: Verdict | None, final: bool) -> str:
    if cell.error:
        return "failed"
    if verdict is None or cell not in verdict.gaps:
        return "…"
    label = f"{100 * verdict.level(cell):.1f}"
    if len(verdict.scores[cell]) < verdict.seeds:
        return f"({label})"
    return f"{label} ✓" if final and cell is verdict.recommended else label


def _hover(
    row: Config,
    estimate: Estimate,
    verdict: Verdict | None,
    layers: int,
    point: Point | None,
    cell: Cell | None,
) -> str:
    lines = [cell_name(row, layers)]
    if point:
        lines.append(f"Estimated: {estimate.score(point):.1%}")
    if cell and verdict and (gap := verdict.gaps.get(cell)):
        lines.append(f"Trained: {verdict.level(cell):.1%}, seeds: {len(verdict.scores[cell])}")
        if cell is not verdict.winner and gap.margin < math.inf:
            lines.append(f"{points(-gap)} points against the leader")
    return "<br>".join(lines)


def contributions(tuning: Tuning, point: Point) -> Figure:
    """For each γ: this set with it, against this set without it, at this depth."""
    estimate = tuning.estimate
    assert estimate is not None
    cells = {point_of(cell.config, tuning.base): cell for cell in tuning.cells}
    guessed, trained = {}, {}
    for rate in RATES:
        other = point.toggled(rate)
        having, lacking = (point, other) if rate in point.rates else (other, point)
        guessed[rate] = estimate.lead(having, lacking)
        if having in cells and lacking in cells:
            lead = lead_of(tuning.graph, cells[having], cells[lacking])
            if lead and lead.margin < math.inf:
                trained[rate] = lead
    traces = [
        _intervals("estimated", guessed, -0.12, "circle-open"),
        _intervals("trained", trained, 0.12, "diamond"),
    ]
    ticks = {"tickvals": RATES, "ticktext": [f"γ = {rate}" for rate in RATES]}
    found = ", ".join(f"γ = {rate}: {points(lead)}" for rate, lead in guessed.items())
    return figure(
        [trace for trace in traces if trace["x"]],
        axis("Points gained with it, against without it", zerolinecolor=colours.GREY),
        {"range": [max(RATES) + 0.5, 0.5], "fixedrange": True, "showgrid": False} | ticks,
        f"What each γ adds to the validation score, estimated in points. {found}.",
        showlegend=True,
    )


def _intervals(name: str, leads: Mapping[int, Interval], shift: float, symbol: str) -> Trace:
    x, y = [100 * lead.mean for lead in leads.values()], [rate + shift for rate in leads]
    margins = {"array": [100 * it.margin for it in leads.values()], "color": colours.GREY}
    hover = {"text": [*map(points, leads.values())], "hovertemplate": "%{text}"}
    return dots(name, x, y, colours.INK, 10, symbol=symbol) | {"error_x": margins} | hover


def score_for_cost(tuning: Tuning, verdict: Verdict) -> Figure:
    """A dot for each trained cell, and a line for each baseline that comes near them."""
    traces: list[Trace] = []
    cells = [cell for cell in verdict.gaps if cell.train_seconds]
    for farthest in sorted({max(cell.config.rates) for cell in cells}):
        own = [cell for cell in cells if max(cell.config.rates) == farthest]
        x, y = [cell.train_seconds for cell in own], [*map(verdict.level, own)]
        about = {
            "text": [cell_name(cell.config) for cell in own],
            "customdata": [_customdata(cell.config) for cell in own],
        }
        colour = colours.ring_colour(farthest)
        traces.append(dots(f"largest γ = {farthest}", x, y, colour, 10) | about)
    slowest = max((cell.train_seconds or 0 for cell in cells), default=1)
    lowest = min(map(verdict.level, cells), default=0)
    for cell, dash in zip(tuning.baselines, ("dash", "dot", "dashdot"), strict=False):
        if (score := cell.val_score or 0) > lowest:
            name, y = cell.config.entry.label, [score, score]
            traces.append(line(name, [0, 1.05 * slowest], y, colours.GREY, dash, width=1.4))
    return figure(
        traces,
        axis("Seconds to train", rangemode="tozero"),
        percent_axis(score_title(tuning.metric, tuning.scoring.split, "Validation")),
        f"The validation score of {len(cells)} trained cells against their time to train. The "
        f"best is {cell_name(verdict.winner.config)}.",
    )
