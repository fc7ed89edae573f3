"""Draws what each site of a lattice holds, at the site's true place."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import BoundaryNorm, ListedColormap, to_rgb, to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import Affine2D

from .._core import InputError
from .._result import Result
from .moments import find_snapshots, time_text
from .style import COLOURS, GREY, PALE, Array, Style, chosen, legend, plain

_MOST_SHAPES = 3000
_MOST_SITES = 1 << 18
_MOST_PIXELS = 1 << 22
# For each type of site: its marker in the legend, the corners of its shape, and the angle of the first.
_SHAPES = (("o", 24, 0), ("s", 4, 45), ("^", 3, 90), ("D", 4, 0), ("v", 3, 270), ("p", 5, 90))
Span = tuple[int, int] | None


def time_units(result: Result) -> str:
    return "s" if "temperature" in result.case.get("conditions", {}) else ""


def lattice(
    result: Result,
    ax: Axes,
    *,
    time: float | None = None,
    snapshot: int | None = None,
    x: Span = None,
    y: Span = None,
    z: int | None = None,
    colors: dict[str, Any] | None = None,
    **style: Any,
) -> None:
    array, at, now = _moment(result, time, snapshot)
    window, notes = _window(result, {"x": x, "y": y}, z)
    states = result.part(
        array, tuple((at | window).get(name, slice(None)) for name in result.dimensions(array))
    )
    states = states.reshape(-1, window["x"].stop - window["x"].start, len(result["site_type"]))
    first = window["x"].start, window["y"].start if "y" in window else 0
    vectors, sites = _flattened(result["cell_vectors"], result["site_position"])

    species = result["species"].tolist()
    palette = _palette(species, colors or {})
    look = {
        "cmap": ListedColormap(palette),
        "norm": BoundaryNorm(np.arange(len(species) + 1) - 0.5, len(species)),
    }
    handles: list[Artist] = [
        Patch(facecolor=palette[state], label=plain(species[state]))
        for state in np.flatnonzero(np.bincount(states.ravel()))
    ]
    is_chain = len(result["cell_vectors"]) == 1 and states.shape[0] * states.shape[1] > 1
    if states.size <= (60 if is_chain else _MOST_SHAPES) or len(sites) > 64:
        cells = np.stack(np.meshgrid(np.arange(states.shape[1]), np.arange(len(states))), axis=-1) + first
        points = ((cells @ vectors)[:, :, None] + sites).reshape(-1, len(sites), 2)
        handles += _draw_shapes(ax, points, states.reshape(-1, len(sites)), result["site_type"], look | style)
        ax.set(aspect="equal", xmargin=0.02, ymargin=0.02)
    else:
        _draw_image(ax, states, first, vectors, sites, look | style)
        ax.set_aspect("auto" if is_chain else "equal")
        ax.set_box_aspect(0.15 if is_chain else None)
    ax.set_xlabel("$x$")
    if is_chain:
        ax.set_yticks([])
    else:
        ax.set_ylabel("$y$")
    ax.set_title(", ".join([time_text(now, time_units(result)), *notes]))
    legend(ax, handles, beside=True)


def _moment(result: Result, time: float | None, snapshot: int | None) -> tuple[str, dict[str, Any], float]:
    if time is None and snapshot is None:
        if "lattice" in result:
            return "lattice", {}, result.summary["time"]
        snapshot = -1
    number, *more = find_snapshots(result, "snapshots", "output.snapshot_interval", time, snapshot)
    if more:
        raise InputError("a lattice is shown at one time; choose one")
    return "snapshots", {"snapshot_time": number}, result["snapshot_time"][number]


def _window(result: Result, spans: dict[str, Span], layer: int | None) -> tuple[dict[str, Any], list[str]]:
    """The cells to show, and words for the title if they are not all."""
    axes = "xyz"[: len(result["cell_vectors"])]
    for axis, given in [*spans.items(), ("z", layer)]:
        if given is not None and axis not in axes:
            raise InputError(f"this lattice has no axis {axis}")
    sizes = {axis: len(result[axis]) for axis in axes}
    most = max(1, int((_MOST_SITES / len(result["site_type"])) ** (1 / len(axes[:2]))))
    window: dict[str, Any] = {}
    for axis in axes[:2]:
        span = spans[axis] or (0, min(sizes[axis], most))
        if np.shape(span) != (2,) or not 0 <= span[0] < min(span[1], sizes[axis]):
            raise InputError(f"{axis} must be a range of cells within (0, {sizes[axis]}), not {span!r}")
        window[axis] = slice(int(span[0]), min(int(span[1]), sizes[axis]))
    whole, shown = ([sizes[axis] for axis in window], [part.stop - part.start for part in window.values()])
    times = " \N{MULTIPLICATION SIGN} "
    notes = (
        [] if shown == whole else [f"{times.join(map(str, shown))} of {times.join(map(str, whole))} cells"]
    )
    if "z" in axes:
        window["z"] = layer or 0
        if window["z"] not in range(sizes["z"]):
            raise InputError(f"z must be a layer from 0 to {sizes['z'] - 1}, not {layer!r}")
        notes.append(f"layer {window['z']}")
    return window, notes


def _flattened(vectors: Array, sites: Array) -> tuple[Array, Array]:
    """Two vectors and the sites, seen along z, or along the normal of a layer that is tilted."""
    if len(vectors) == 1:
        side = np.cross((0, 0, 1), vectors[0])
        vectors = np.array([vectors[0], side if side.any() else np.cross((0, 1, 0), vectors[0])])
    basis = np.eye(3)[:, :2]
    if vectors[:2, 2].any():
        basis, triangle = np.linalg.qr(vectors[:2].T)
        basis = basis * np.sign(np.diag(triangle))
    return vectors[:2] @ basis, sites @ basis


def _palette(species: list[str], own: dict[str, Any]) -> list[Any]:
    """The colours of the coverage plot, and paler turns of them for further species."""
    chosen(own or None, species, "species")
    colours: list[Any] = [PALE]
    for number in range(len(species) - 1):
        turn, colour = divmod(number, len(COLOURS))
        colours.append(1 - (1 - np.array(to_rgb(COLOURS[colour]))) * 0.55**turn)
    return [to_rgba(own.get(name, colour)) for name, colour in zip(species, colours, strict=True)]


def _draw_shapes(ax: Axes, points: Array, states: Array, types: Array, style: Style) -> list[Artist]:
    """`points` is [cell, site, xy]. Returns the legend of the types of site."""
    flat = points.reshape(-1, 2)
    gaps = (np.hypot(*(flat - point).T) for point in flat[:: len(flat) // 61 + 1])
    nearest = min(gap[gap > 1e-9 * gap.max()].min(initial=np.inf) for gap in gaps)
    radius = 0.47 * (nearest if np.isfinite(nearest) else 1)
    names = list(dict.fromkeys(types.tolist()))
    groups = [types == name for name in names] if len(names) <= len(_SHAPES) else [np.ones(len(types), bool)]
    for group, (_, corners, angle) in zip(groups, _SHAPES, strict=False):
        corners = corners if len(flat) <= _MOST_SHAPES else min(corners, 8)
        angles = np.radians(angle + np.arange(corners) * 360 / corners)
        outline = radius * (1 if corners > 5 else 1.12) * np.column_stack([np.cos(angles), np.sin(angles)])
        outlines: Any = points[:, group].reshape(-1, 1, 2) + outline
        shapes = PolyCollection(outlines, array=states[:, group].ravel(), linewidth=0)
        shapes.set(**{"rasterized": len(flat) > _MOST_SHAPES} | style)
        ax.add_collection(shapes)
    look: Style = {"linestyle": "", "color": GREY, "markerfacecolor": "none"}
    return [
        Line2D([], [], marker=marker, label=plain(name), **look)
        for name, (marker, _, _) in zip(names if len(groups) > 1 else [], _SHAPES, strict=False)
    ]


def _draw_image(
    ax: Axes, states: Array, first: tuple[int, int], vectors: Array, sites: Array, style: Style
) -> None:
    """Cuts each cell into pixels that show the nearest site, and shears the image into the cells' shape."""
    rows, columns, per_cell = states.shape
    cuts = (
        1
        if per_cell == 1
        else int(np.clip(np.sqrt(_MOST_PIXELS / (rows * columns)), 2, 4 * np.sqrt(per_cell)))
    )
    fractions = sites @ np.linalg.inv(vectors)
    corner = (fractions.min(axis=0) + fractions.max(axis=0) - 1) / 2
    middles = (np.arange(cuts) + 0.5) / cuts
    pixels = (np.stack(np.meshgrid(middles, middles), axis=-1) + corner) @ vectors
    nearest = np.linalg.norm(pixels[:, :, None] - sites, axis=-1).argmin(axis=-1)
    image = states[:, :, nearest].transpose(0, 2, 1, 3).reshape(rows * cuts, columns * cuts)
    shear = Affine2D.from_values(*vectors.ravel(), *((corner + first) @ vectors))
    look: Style = {"interpolation": "antialiased", "interpolation_stage": "rgba"} | style
    ax.imshow(image, origin="lower", extent=(0, columns, 0, rows), transform=shear + ax.transData, **look)
    ends = shear.transform([(0, 0), (columns, 0), (0, rows), (columns, rows)])
    ax.set(xlim=(ends[:, 0].min(), ends[:, 0].max()), ylim=(ends[:, 1].min(), ends[:, 1].max()))
