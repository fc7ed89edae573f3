"""Cases to plot, and readers of what a plot has drawn."""

from functools import cache

import numpy as np
import pytest
from harness import EXAMPLES
from matplotlib.figure import Figure

import isobit

STRICT = pytest.mark.filterwarnings(
    "error::UserWarning", "error::RuntimeWarning", "ignore::isobit.RunWarning"
)

ZGB = "surface/zgb.toml", {"lattice.size": [26, 13], "run.time": 20, "run.average_from": 10}
BOX = {
    "solver": "advection",
    "grid": {"x": [0, 3], "y": [-1, 1], "z": [2, 3], "size": [12, 10, 8]},
    "boundary": {"default": "periodic"},
    "velocity": {"u": 1, "v": 0.5, "w": 0},
    "density": {"initial": "x + 10*y + 100*z", "units": "kg m-3"},
    "tracer": {"one": {"initial": 1}, "two": {"initial": "y"}},
    "run": {"time": 1},
    "output": {"every": 0.5},
}
PLANE = {key: BOX[key] for key in ("solver", "boundary", "run")} | {"velocity": {"u": 0, "v": 0}}
# A turns into B at the rate k, and back at the rate q. The sites are independent.
SWAP = {
    "solver": "surface",
    "parameters": {"k": 1, "q": 1},
    "lattice": {"kind": "square", "size": [6, 6]},
    "reaction": [
        {"equation": "A(g) + * <-> X*", "rate": "k", "reverse_rate": "k"},
        {"equation": "X* <-> B(g) + *", "rate": "k", "reverse_rate": "q"},
    ],
    "run": {"events": 4000},
}
DECADES = {"from": 0.01, "to": 100, "count": 5, "spacing": "log"}
CASES = {
    "zgb": (ZGB[0], ZGB[1] | {"output.snapshot_interval": 5, "output.pair_shells": 2}),
    "spectrum": ("surface/desorption.toml", {"lattice.size": [40, 40]}),
    "control": ("surface/rate_control.toml", {"run.until.error": 0.05}),
    "core": ("reactor/iaea_3d.toml", {"geometry.mesh": 40}),
    "hexagons": ("reactor/hexagonal.toml", {"geometry.cuts": 1}),
    "design": ("reactor/design.toml", {"geometry.mesh": 40, "rods.worths": 3}),
    "sphere": ("reactor/critical_sphere.toml", {}),
    "burst": (
        "reactor/lra_2d.toml",
        {"geometry.mesh": 15, "transient.snapshots": 1, "transient.tolerance": 1e-3},
    ),
    "box": (BOX, {}),
    "scan": (SWAP, {"scan.k": DECADES, "scan.q": [0, 2, 1, 3], "scan.replicas": 2}),
}


def source(case):
    return EXAMPLES / case if isinstance(case, str) else case


def run(case, settings=None, **options):
    return isobit.run(source(case), settings, threads=1, **options)


@cache
def result_of(name):
    return run(*CASES[name])


def plot(subject, kind=None, **options):
    return subject.plot(kind, ax=Figure().subplots(), **options)


def lines(ax):
    return {line.get_label(): line.get_xydata() for line in ax.lines}


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def cells(ax):
    """The middles and the values of a map's cells."""
    mesh = ax.collections[0]
    corners = mesh.get_coordinates()
    return (corners[1:, 1:] + corners[:-1, :-1]) / 2, mesh.get_array().filled(np.nan)


def shapes(collection):
    """The middles of polygons, and their numbers of corners."""
    outlines = [path.vertices[:-1] for path in collection.get_paths()]
    return np.array([outline.mean(axis=0) for outline in outlines]), {len(outline) for outline in outlines}


def drawn(ax):
    """All numbers and words in the axes."""
    arrays = [line.get_xydata() for line in ax.lines] + [bar.get_bbox().get_points() for bar in ax.patches]
    arrays += [np.ma.filled(one.get_array(), 0) for one in ax.collections if one.get_array() is not None]
    words = [ax.get_xlabel(), ax.get_ylabel(), ax.get_title(), *(text.get_text() for text in ax.texts)]
    return [np.asarray(array, float) for array in arrays], words, ax.get_legend() and legend(ax)
