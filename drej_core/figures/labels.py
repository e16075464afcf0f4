"""Names at the ends of lines, and lines that stay visible where they coincide."""

import html
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

Part = dict[str, Any]  # a trace, an axis or an annotation

_FONT, _ROW, _LETTER = 12, 15, 6.6  # pixels
_AXIS_ROOM = 65  # pixels of a chart's height that its lines cannot use
_WRAPPER = textwrap.TextWrapper(17)
_KEYS = {"solid": "—", "dot": "···"}
_TOUCHING = 0.012  # of the axis


class Labels(NamedTuple):
    annotations: list[Part]
    width: int  # of the margin that they need, in pixels
    description: str


def labels_at_ends(traces: Sequence[Part], y: Part, height: int) -> Labels:
    """In the right margin, each as near to its line's last value as the others allow."""
    lines = [it for it in _lines(traces, y) if it.get("name") and it.get("showlegend", True)]
    if not lines:
        return Labels([], 20, "")
    low, high = _extent(traces, y)
    pixel = (high - low) / (height - _AXIS_ROOM)
    names = [html.unescape(it["name"]) for it in lines]
    rows = [_WRAPPER.wrap(f"{_key(it)} {name}") for it, name in zip(lines, names, strict=True)]
    ends = np.array([_points(it, y)[1][-1] for it in lines])
    places = spread(ends, pixel * _ROW * np.array([*map(len, rows)]), low, high)
    beside = {"x": 1, "xref": "paper", "xanchor": "left", "align": "left", "showarrow": False}
    annotations = [
        beside
        | {"y": float(place), "font": {"color": line["line"]["color"], "size": _FONT}}
        | {"text": "<br>".join(html.escape(row, quote=False) for row in text)}
        for line, text, place in zip(lines, rows, places, strict=True)
    ]
    width = round(12 + _LETTER * max(len(row) for text in rows for row in text))
    values = 10**ends if y.get("type") == "log" else ends
    form = ".1%" if y.get("tickformat", "").endswith("%") else ".3g"
    told = "; ".join(f"{name}, {it:{form}}" for name, it in zip(names, values, strict=True))
    return Labels(annotations, width, f"Where the lines end: {told}.")


def spread(wanted: np.ndarray, sizes: np.ndarray, low: float, high: float) -> np.ndarray:
    """Centres between `low` and `high`, in the wanted order, at which no two things overlap."""
    order = np.argsort(wanted, kind="stable")
    sizes = sizes[order] * min(1, (high - low) / sizes.sum())
    stacked = np.cumsum(sizes) - sizes / 2
    # Pushed up from below and down from above, so that a crowd stays centred on its place.
    slack = wanted[order] - stacked
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    return (stacked + np.clip(slack, low, high - sizes.sum()))[np.argsort(order)]


def none_hidden(traces: Sequence[Part], y: Part) -> list[Part]:
    """A line that later ones run along is drawn wide and pale, so that it shows on both sides."""
    lines = _lines(traces, y)
    if not lines:
        return list(traces)
    low, high = _extent(traces, y)
    points = [_points(it, y) for it in lines]
    covers = [0] * len(lines)
    for under in reversed(range(len(lines))):
        for over in range(under + 1, len(lines)):
            if _covered(points[under], points[over], _TOUCHING * (high - low)):
                covers[under] = max(covers[under], covers[over] + 1)
    widened = {
        id(it): it | {"line": it["line"] | {"width": 2.5 + 3.5 * count}, "opacity": 0.5}
        for it, count in zip(lines, covers, strict=True)
        if count
    }
    return [widened.get(id(it), it) for it in traces]


def _covered(under: np.ndarray, over: np.ndarray, gap: float) -> bool:
    """For at least a third of the way."""
    above = np.interp(under[0], over[0], over[1], left=np.nan, right=np.nan)
    touching = np.abs(above - under[1]) < gap
    return len(touching) > 1 and (touching[1:] & touching[:-1]).mean() >= 1 / 3


def _lines(traces: Sequence[Part], y: Part) -> list[Part]:
    """Those on the main axes that have something to draw."""
    drawn = [it for it in traces if "lines" in it.get("mode", "") and "yaxis" not in it]
    return [it for it in drawn if "line" in it and _points(it, y).size]


def _points(trace: Part, y: Part) -> np.ndarray:
    """A row of x and a row of heights in the axis's own units, without those it cannot draw."""
    points = np.array([trace["x"], _heights(trace, y)], float)
    return points[:, np.isfinite(points).all(axis=0)]


def _heights(trace: Part, y: Part) -> np.ndarray:
    values = np.asarray(trace["y"], float)
    return np.log10(np.where(values > 0, values, np.nan)) if y.get("type") == "log" else values


def _extent(traces: Sequence[Part], y: Part) -> tuple[float, float]:
    if "range" in y:
        return min(y["range"]), max(y["range"])
    heights = np.concatenate([_heights(it, y) for it in traces if "yaxis" not in it])
    heights = heights[np.isfinite(heights)]
    low, high = heights.min(), heights.max()
    if y.get("rangemode") == "tozero" and low >= 0:
        return 0, 1.05 * high or 1
    pad = 0.05 * (high - low) or 1
    return low - pad, high + pad


def _key(line: Part) -> str:
    return _KEYS.get(line["line"].get("dash", "solid"), "– –")
