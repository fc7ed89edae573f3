"""A reactor's plots hold its data, at the right places."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from python.plot_support import STRICT, cells, lines, plot, result_of, shapes

pytestmark = STRICT


@pytest.mark.parametrize("name", ["core", "hexagons"])
def test_power_maps_have_each_number_in_its_region(name):
    result = result_of(name)
    powers = np.array(result.summary["region_power"])[::-1]
    j, i = np.nonzero(powers)
    if name == "core":
        expected = np.column_stack([np.where(i > 0, 20 * i, 5), np.where(j > 0, 20 * j, 5)])
    else:
        expected = 20 * np.column_stack([i + j / 2, j * 3**0.5 / 2])
    ax = plot(result)
    middles, corners = shapes(ax.collections[-1])
    assert corners == {4 if name == "core" else 6}
    assert middles == pytest.approx(expected)
    assert np.array([text.get_position() for text in ax.texts]) == pytest.approx(expected)
    assert [text.get_text() for text in ax.texts] == [f"{power:.3f}" for power in powers[j, i]]
    own = plot(result, values=2 * powers[::-1])
    assert np.array_equal(own.collections[-1].get_array(), 2 * powers[j, i])


def test_numbers_shrink_with_their_figure(monkeypatch):
    ax = result_of("hexagons").plot(ax=Figure((2.5, 2.5)).subplots())
    renderer = FigureCanvasAgg(ax.figure).get_renderer()
    widths = {}
    monkeypatch.setattr(
        renderer,
        "draw_text",
        lambda _, x, y, text, font, *rest, **more: widths.update(
            {text: renderer.get_text_width_height_descent(text, font, False)[0]}
        ),
    )
    ax.figure.draw(renderer)
    pitch = np.ptp(ax.transData.transform([(0, 0), (20, 0)])[:, 0])
    assert 0.6 * pitch < widths[ax.texts[0].get_text()] < pitch


def test_reactor_fields_leave_out_what_is_not_there():
    result = result_of("core")
    layer = np.searchsorted(result["z_edge"], 100, "right") - 1
    ax = plot(result, "flux", group=1, z=100)
    middles, values = cells(ax)
    assert np.array_equal(middles[0, :, 0], result["x"])
    assert np.array_equal(np.nan_to_num(values), result["flux"][layer, :, :, 0])
    assert np.isnan(values[-1, -1])
    assert ax.collections[0].colorbar.ax.get_ylabel() == "flux (cm$^{-2}$ s$^{-1}$)"
    assert np.array_equal(
        lines(plot(result, "flux", x=0, y=0))["group 2"][:-1, 1], result["flux"][:, 0, 0, 1]
    )
    powers, heights = plot(result, "axial").lines[0].get_data()
    assert (powers.max(), heights[0], heights[-1]) == (result.summary["axial_peaking"], 0, 380)


def test_triangles_tile_the_core_whether_few_or_many(monkeypatch):
    result = result_of("hexagons")
    shown = plot(result, "flux").collections[0]
    assert shapes(shown)[0] == pytest.approx(np.column_stack([result["x"], result["y"]]))
    corners = result["triangle_corners"]
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2) == pytest.approx(20 / 3**0.5)
    assert np.array_equal(shown.get_array(), result["flux"][:, 1])
    monkeypatch.setattr("isobit.plots.fields._MOST_SHAPES", 10)
    image = plot(result, "flux").images[0]
    left, right, bottom, top = image.get_extent()
    rows = ((result["y"] - bottom) / (top - bottom) * image.get_array().shape[0]).astype(int)
    columns = ((result["x"] - left) / (right - left) * image.get_array().shape[1]).astype(int)
    assert np.array_equal(image.get_array()[rows, columns], result["flux"][:, 1])


def test_a_history_reaches_its_peak_and_worths_follow_their_banks():
    result = result_of("burst")
    ax = plot(result)
    assert ax.get_yscale() == "log"
    assert ax.lines[0].get_ydata().max() == pytest.approx(result.summary["peak_power"]["relative"], rel=0.02)
    worths = {name: points[-1, 1] for name, points in lines(plot(result_of("design"), "rod_worths")).items()}
    assert worths == result_of("design").summary["rod_worth_pcm"]
