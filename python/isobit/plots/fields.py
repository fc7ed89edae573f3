"""Draws an array over a mesh: on a line, on a plane, on triangles, or on a cut through a box."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap
from matplotlib.ticker import FuncFormatter, MaxNLocator

from .._core import InputError
from .._result import Result
from .colours import add_colour_bar, colouring
from .cuts import Cut, degrees_text, edges_of, read_cut
from .style import PALE, Array, entitle, labelled, legend, line_style, steps

_MOST_PIXELS = 2048
_MOST_SHAPES = 60_000


@dataclass
class Series:
    """One field in an array. `at` has its index along each dimension that is not one of space."""

    array: str
    at: dict[str, int]
    quantity: str
    units: str
    # What sets it apart from others that are drawn with it, such as {"part": "group 2", "time": "t = 1 s"}.
    notes: dict[str, str] = field(default_factory=dict)


def draw_field(
    result: Result,
    ax: Axes,
    cut: Cut,
    all_series: Sequence[Series],
    blank: Array,
    solid: Array | None = None,
    *,
    log: bool = False,
    colorbar: bool = True,
    **style: Any,
) -> None:
    """Cells that are `blank` are left out, and `solid` ones are grey. Only a line takes several series."""
    first = all_series[0]
    if len(all_series) > 1 and not cut.is_line:
        raise InputError("a map shows one field at one time; choose one, or cut it to a line as with y=0")
    shared = [key for key in first.notes if all(one.notes[key] == first.notes[key] for one in all_series)]
    label = labelled(first.quantity, first.units)
    entitle(ax, [*(first.notes[key] for key in shared), *cut.notes])
    fields = (np.where(blank, np.nan, read_cut(result, one.array, one.at | cut.at)) for one in all_series)
    if cut.is_line:
        for number, (one, values) in enumerate(zip(all_series, fields, strict=True)):
            name = ", ".join(text for key, text in one.notes.items() if key not in shared)
            _draw_line(result, ax, cut.left[0], values, line_style(number, style, label=name or None))
        ax.set_ylabel(label)
        if log:
            ax.set_yscale("log")
        elif ax.get_yscale() == "linear":
            ax.ticklabel_format(axis="y", useMathText=True)
        legend(ax)
        return
    values = next(fields)
    artist: ScalarMappable
    if cut.left == ["triangle"]:
        artist = _draw_triangles(result, ax, values, colouring(values, style, log=log, is_field=True))
    else:
        edges = [edges_of(result, axis) for axis in cut.left]
        artist = _draw_cells(ax, edges, values, colouring(values, style, log=log, is_field=True))
        if solid is not None and solid.any():
            _draw_cells(ax, edges, np.where(solid, 1.0, np.nan), {"cmap": ListedColormap([PALE])})
        _frame_plane(result, ax, cut.left, edges)
    if colorbar:
        add_colour_bar(ax, artist, label)


def _draw_line(result: Result, ax: Axes, axis: str, values: Array, style: dict[str, Any]) -> None:
    edges = edges_of(result, axis)
    if len(values) > 60:
        ax.plot(result[axis], values, **style)
    else:
        steps(ax, edges, values, style)
    ax.set_xlim(edges[0], edges[-1])
    _name_axis(result, ax.xaxis, axis)


def _coarsened(values: Array, edges: Array, axis: int) -> tuple[Array, Array]:
    """Means over as many cells as leave more than a figure can show."""
    cells = values.shape[axis]
    if cells <= _MOST_PIXELS:
        return values, edges
    starts = np.arange(0, cells, -(-cells // _MOST_PIXELS))
    known = ~np.isnan(values)
    sums = np.add.reduceat(np.where(known, values, 0), starts, axis)
    counts = np.add.reduceat(known, starts, axis, dtype=np.int32)
    return sums / np.where(counts > 0, counts, np.nan), edges[[*starts, cells]]


def _draw_cells(ax: Axes, edges: list[Array], values: Array, style: dict[str, Any]) -> ScalarMappable:
    values, across = _coarsened(values, edges[0], 1)
    values, up = _coarsened(values, edges[1], 0)
    if values.size > _MOST_SHAPES:
        return ax.pcolorfast(across, up, np.ma.masked_invalid(values), **style)
    # As an image, since viewers of vector files show seams between cells.
    return ax.pcolormesh(across, up, values, **{"rasterized": True, **style})


def _draw_triangles(result: Result, ax: Axes, values: Array, style: dict[str, Any]) -> ScalarMappable:
    corners = result["triangle_corners"]
    artist: ScalarMappable
    if len(values) > _MOST_SHAPES:
        artist = _draw_cells(ax, *_pixels_of_triangles(result, values), style)
    else:
        shapes = PolyCollection(corners, array=values, antialiased=False, linewidth=0, rasterized=True)  # type: ignore[arg-type]
        shapes.set(**style)
        artist = ax.add_collection(shapes)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    ax.set(
        xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", xlabel="$x$ (cm)", ylabel="$y$ (cm)"
    )
    return artist


def _pixels_of_triangles(result: Result, values: Array) -> tuple[list[Array], Array]:
    """Triangles stand in columns, half a side above one another. Each becomes a rectangle of its own area."""
    size = np.ptp(result["triangle_corners"][0], axis=0) / (1, 2)
    column, row = np.floor(result["x"] / size[0]).astype(int), np.rint(result["y"] / size[1]).astype(int)
    pixels = np.full((np.ptp(row) + 1, np.ptp(column) + 1), np.nan)
    pixels[row - row.min(), column - column.min()] = values
    across, up = np.arange(column.min(), column.max() + 2), np.arange(row.min(), row.max() + 2) - 0.5
    return [across * size[0], up * size[1]], pixels


def _name_axis(result: Result, ruler: Any, axis: str) -> None:
    if axis in ("lon", "lat"):
        ruler.set_label_text("longitude" if axis == "lon" else "latitude")
        ruler.set_major_locator(MaxNLocator(6, steps=[1, 1.5, 2, 3, 6, 10]))
        ruler.set_major_formatter(FuncFormatter(lambda value, _: degrees_text(value, axis)))
    else:
        ruler.set_label_text(labelled(f"${axis}$", result.units(axis)))


def _frame_plane(result: Result, ax: Axes, axes: list[str], edges: list[Array]) -> None:
    """To scale, unless the axes have different units or the plane would be a sliver."""
    _name_axis(result, ax.xaxis, axes[0])
    _name_axis(result, ax.yaxis, axes[1])
    ax.set(xlim=edges[0][[0, -1]], ylim=edges[1][[0, -1]])
    if axes == ["lon", "lat"]:
        ax.set_aspect(1 / np.cos(np.radians(min(abs(edges[1][[0, -1]].mean()), 70))))
    elif result.units(axes[0]) == result.units(axes[1]) and 0.1 <= np.ptp(edges[0]) / np.ptp(edges[1]) <= 10:
        ax.set_aspect("equal")
