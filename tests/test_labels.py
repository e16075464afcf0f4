"""Lines are named at their ends, and colours of one family can be told apart."""

import itertools

import numpy as np
import pytest

from drej_core.figures import colours
from drej_core.figures.labels import spread
from drej_core.figures.parts import axis, labelled_figure, line, log_axis, percent_axis

# Machado, Oliveira and Fernandes's matrices for protanopia and deuteranopia, on linear RGB.
EYES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
]
TO_CONES = np.array([[0.412, 0.536, 0.051], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]])
TO_OKLAB = np.array([[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]])
FAMILIES = [colours.CLASSES, colours.RINGS, colours.RUNS]


def linear(colour):
    return ((colours.rgb(colour) / 255 + 0.055) / 1.055) ** 2.4


def least_difference(shades, eye):
    seen = [TO_OKLAB @ np.cbrt(TO_CONES @ np.clip(eye @ linear(it), 0, 1)) for it in shades]
    return min(np.linalg.norm(a - b) for a, b in itertools.combinations(seen, 2))


def test_no_colour_has_two_meanings():
    every = [*itertools.chain(*FAMILIES, colours.SEQUENTIAL)]
    assert len(set(every)) == len(every)
    assert least_difference([it for family in FAMILIES for it in family[:4]], EYES[0]) > 0.07


@pytest.mark.parametrize("family", FAMILIES)
def test_the_first_colours_of_a_family_differ_to_every_eye_and_show_in_both_themes(family):
    assert min(least_difference(family[:4], eye) for eye in EYES) > 0.06
    for colour, page in itertools.product(family[:4], ["#FFFFFF", "#0E1117"]):
        dark, light = sorted(linear(it) @ [0.2126, 0.7152, 0.0722] for it in (colour, page))
        assert (light + 0.05) / (dark + 0.05) > 2.2


def test_labels_keep_their_order_stay_inside_and_never_overlap():
    random = np.random.default_rng(0)
    for count in random.integers(1, 9, 200):
        wanted, sizes = random.uniform(-0.1, 1.1, count).round(1), random.uniform(0.02, 0.12, count)
        order = np.argsort(wanted, kind="stable")
        places, halves = spread(wanted, sizes, 0, 1)[order], sizes[order] / 2
        edges = np.r_[0, np.c_[places - halves, places + halves].ravel(), 1]
        assert (np.diff(edges) > -1e-9).all()
    assert spread(np.array([0.8, 0.2]), np.full(2, 0.1), 0, 1) == pytest.approx([0.8, 0.2])


def test_a_line_under_another_is_wider_and_both_are_named_and_described():
    ys = {"under": [0.5, 0.9, 0.9], "over": [0.5, 0.9, 0.9], "&lt;b&gt;": [0.1, 0.2, np.nan]}
    traces = [line(name, [1, 2, 3], y, colours.GREY) for name, y in ys.items()]
    figure = labelled_figure(traces, axis("x"), percent_axis("y", range=[0, 1]), "Three lines.")
    under, over, alone = (it.line.width for it in figure.data)
    assert under > over + 3 and over == alone
    assert [it.text for it in figure.layout.annotations] == [f"— {name}" for name in ys]
    assert figure.layout.meta["description"] == (
        "Three lines. Where the lines end: under, 90.0%; over, 90.0%; <b>, 20.0%."
    )


def test_on_a_log_axis_a_label_stands_at_the_last_value_that_can_be_drawn():
    traces = [line("decay", [1, 2, 3], [1, 1e-3, 0], colours.GREY), line("none", [], [], "red")]
    figure = labelled_figure(traces, axis("x"), log_axis("y", range=[-6, 0]), "A decay.")
    assert [it.y for it in figure.layout.annotations] == pytest.approx([-3])
