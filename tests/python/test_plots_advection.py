"""Plots of advected fields hold their data, at the right places."""

import numpy as np
import pytest
from python.plot_support import PLANE, STRICT, cells, lines, plot, result_of, run

pytestmark = STRICT


def test_cuts_through_a_box_lie_where_they_are_asked_for():
    result = result_of("box")
    ax = plot(result, "density", time=0, y=0.25)
    middles, values = cells(ax)
    assert values == pytest.approx(middles @ (1, 100) + 10 * 0.3)
    assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == ("$t$ = 0, $y$ = 0.3", "$x$", "$z$")
    curves = lines(plot(result, "tracer", name="two", x=0, z=3, time="all"))
    assert np.array_equal(curves["$t$ = 0.5"][:-1, 1], result["mixing_ratio_snapshots"][1, 1, -1, :, 0])


def test_longitudes_and_latitudes():
    globe = {"grid": {"lon": [0, 360], "lat": [-90, 90], "size": [36, 18]}, "density": {"initial": "lon"}}
    result = run({key: PLANE[key] for key in ("solver", "velocity")} | globe | {"run": {"time": 259200}})
    ax = plot(result)
    assert cells(ax)[1] == pytest.approx(cells(ax)[0][..., 0])
    assert [ax.xaxis.get_major_formatter()(lon) for lon in (0, 60, 180, 300)] == [
        "0°",
        "60°E",
        "180°",
        "60°W",
    ]
    assert plot(result, lon=-72).get_title() == "$t$ = 3 days, 75°W"


def test_wide_grids_show_means_and_solids_are_left_out():
    wide = {"grid": {"x": [0, 5], "y": [0, 1], "size": [5000, 8]}, "density": {"initial": "x"}}
    middles, values = cells(plot(run(PLANE | wide, {"boundary.solid": "x < 0.3"})))
    assert values.shape == (8, 1667)
    assert values == pytest.approx(np.where(middles[..., 0] > 0.3, middles[..., 0], np.nan), nan_ok=True)
