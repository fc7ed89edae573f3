"""Draws the pictures of docs/images/. Run it with the Python package installed; it takes about a minute."""

import io
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import isobit

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"

# A cloud in a jet that meanders round the globe.
PLUME = {
    "solver": "advection",
    "parameters": {"day": 86400},
    "grid": {"lon": [-180, 180], "lat": [0, 80], "size": [720, 160]},
    "boundary": {"default": "closed"},
    "velocity": {
        "stream_function": "1e8 * sin(pi*lat/160)^2"
        " + 2.2e7 * sin(pi*lat/80)^2 * (sin(4*pi*lon/180 - t/(2*day)) + 0.4*sin(7*pi*lon/180 - t/day))"
    },
    "density": {"initial": "exp(-((lon + 140)^2 + (lat - 34)^2) / 120)", "units": "kg m-2"},
    "run": {"time": "9*day"},
}


def example(name: str, settings: dict[str, Any] | None = None) -> isobit.Result:
    return isobit.run(EXAMPLES / name, settings)


def whole_hexagonal_core() -> isobit.Result:
    """The sector of the example, turned six times."""
    case = isobit.read(EXAMPLES / "reactor/hexagonal.toml")
    sector = [line.split() for line in case["geometry"]["map"].strip().splitlines()][::-1]
    reach = len(sector) - 1
    core = np.full((2 * reach + 1, 2 * reach + 1), ".")
    for (j, i), name in np.ndenumerate(sector):
        for _ in range(6 if name != "." else 0):
            core[reach - j, reach + i] = name
            i, j = -j, i + j
    case["geometry"]["map"], case["boundary"] = core, {"default": "vacuum"}
    return isobit.run(case)


def save(figure: Figure, name: str, dpi: int = 100) -> None:
    """With a palette, which takes a third of the room."""
    whole = io.BytesIO()
    figure.savefig(whole, dpi=dpi, bbox_inches="tight")
    image = Image.open(whole).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)
    image.save(ROOT / "docs/images" / f"{name}.png", optimize=True)


def draw(name: str, subject: Any, kind: str, size: tuple[float, float] = (4.8, 3.6), **options: Any) -> None:
    figure = Figure(size, layout="compressed")
    subject.plot(kind, ax=figure.subplots(), **options)
    save(figure, name)


def overview(core: isobit.Result) -> None:
    figure = Figure((12, 4.3), layout="compressed")
    left, middle, right = figure.subplots(1, 3)
    poisoning = {"lattice.size": [54, 54], "parameters.y": 0.545, "run.time": 75, "run.seed": 2}
    example("surface/zgb.toml", poisoning).plot("lattice", ax=left)
    left.legend([], [], frameon=False)
    core.plot("power_map", ax=middle, colorbar=False, cmap="inferno", vmin=0.1)
    front = {"grid.size": [400, 400], "run.time": 16, "parameters.delta": 1}
    example("advection/vortex.toml", front).plot("density", ax=right, colorbar=False)
    right.set(xlim=(-3, 3), ylim=(-3, 3))
    titles = "Reactions on a catalyst", "Power in a reactor", "Transport in a flow"
    for ax, title in zip(figure.axes, titles, strict=True):
        ax.set_axis_off()
        ax.set_title(title, fontsize=15)
    save(figure, "overview", dpi=120)


def surface() -> None:
    settings = {"lattice.size": [40, 40], "run.time": 40, "run.average_from": 20}
    runs = [example("surface/zgb.toml", settings | {"run.seed": seed}) for seed in range(1, 7)]
    draw("coverage", runs[0], "coverage", replicas=runs)
    draw("lattice", example("surface/lateral_interactions.toml"), "lattice", (5.6, 3.6))
    draw("spectrum", example("surface/desorption.toml"), "spectrum")
    ranges = {
        "scan.T": {"from": 550, "to": 750, "count": 11},
        "scan.p_CO": {"from": 1e-5, "to": 1, "count": 11, "spacing": "log"},
        "lattice.size": [10, 10],
        "run": {"events": 30_000},
    }
    draw("scan-map", example("surface/lateral_interactions.toml", ranges), "map")
    along = {"lattice.size": [48, 48], "scan.y": {"from": 0.36, "to": 0.55, "count": 20}, "scan.replicas": 3}
    draw("scan-curves", example("surface/zgb.toml", along), "curves", quantity="mean_coverage")
    small = {"lattice.size": [195, 195], "run.time": 10, "run.average_from": 5}
    draw("modes", isobit.modes(EXAMPLES / "surface/zgb.toml", small, tolerance=0.005), "bias", (5.6, 3.6))


def main() -> None:
    warnings.simplefilter("ignore", isobit.RunWarning)
    (ROOT / "docs/images").mkdir(exist_ok=True)
    core = whole_hexagonal_core()
    overview(core)
    surface()
    draw("power-map", example("reactor/iaea_3d.toml"), "power_map")
    draw("hexagons", core, "power_map", (5.4, 4.2))
    draw("flux", example("reactor/iaea_3d.toml", {"geometry.mesh": [2.5, 2.5, 20]}), "flux")
    draw("history", example("reactor/lra_2d.toml", {"geometry.mesh": 7.5}), "history")
    draw("plume", isobit.run(PLUME), "density", (9.6, 3.2))


if __name__ == "__main__":
    main()
