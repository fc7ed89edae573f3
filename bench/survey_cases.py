"""Cases that nobody has tuned for, each as a function of how much work it should be: 1, 10 or 100."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import reactor_models
from harness import EXAMPLES, Summary


@dataclass
class Job:
    """`work` counts a run's work. Each unit of it moves `least_bytes`, or else is at least one trial."""

    case: Path | str
    work: Callable[[Summary], float]
    settings: dict[str, Any] = field(default_factory=dict)
    least_bytes: float = 0


def side(smallest: int, scale: int, axes: int) -> int:
    """Odd, and such that `axes` of them multiply to `scale` times as much."""
    return int(smallest * scale ** (1 / axes)) | 1


def surface(case: Path | str, settings: dict[str, Any]) -> Job:
    source = EXAMPLES / f"surface/{case}" if isinstance(case, Path) else case
    return Job(source, lambda summary: summary["trials"], settings)


def ring_of_species(count: int, rate_spread: float = 1) -> str:
    """Each species lands, hops, and turns a neighbour of its own kind into the next."""
    text = 'solver = "surface"\n[lattice]\nkind = "triangular"\n'
    for n in range(count):
        for equation, rate in [
            (f"G{n}(g) + * -> S{n}*", 1 / count),
            (f"S{n}* -> G{n}(g) + *", 1),
            (f"S{n}* + * -> * + S{n}*", 0.1),
            (f"S{n}* + S{n}* -> S{(n + 1) % count}* + *", 0.1),
        ]:
            text += f'[[reaction]]\nequation = "{equation}"\nrate = {rate * rate_spread ** (n / count)}\n'
    return text


def zgb(scale: int, **more: Any) -> Job:
    n = side(170, scale, 2)
    return surface(
        Path("zgb.toml"), {"lattice.size": [n, n + 6], "run.time": 20, "run.average_from": 10, **more}
    )


def reactor(case: Path | str, settings: dict[str, Any]) -> Job:
    """A steady state or a time step must at least read and write the flux. Iterations are no work done."""
    source = EXAMPLES / f"reactor/{case}" if isinstance(case, Path) else case

    def work(summary: Summary) -> float:
        return float(summary["unknowns"] * (summary["transient"]["steps"] if "transient" in summary else 1))

    return Job(source, work, settings, 16)


def meshed(case: Path | str, width: float, scale: int, axes: int, **more: Any) -> Job:
    return reactor(case, {"geometry.mesh": width / scale ** (1 / axes), **more})


def advection(size: list[int], settings: dict[str, Any], steps: int = 24, quantities: int = 1) -> Job:
    """A sweep must at least read a field and a velocity, and write a field."""
    axes = "xyz"[: len(size)]
    waves = [f"0.7 + 0.3 * sin(2*pi*({axes[n - 1]} + 0.1))" for n in range(len(size))]
    text = 'solver = "advection"\nboundary.default = "periodic"\n'
    text += f'density.initial = "1.5 + cos(2*pi*{axes[-1]})"\n'
    text += "".join(f"grid.{axis} = [0, 1]\n" for axis in axes)
    text += "".join(f'velocity.{name} = "{wave}"\n' for name, wave in zip("uvw", waves, strict=False))
    run = {"grid.size": size, "run.steps": steps, "run.time": min(0.1 * steps, 5.3 * steps / max(size))}
    sweeps = max(1, 2 * len(size) - 2)
    cell_steps = float(np.prod(size)) * quantities
    return Job(text, lambda summary: cell_steps * summary["steps"], run | settings, 24 * sweeps)


def plane(scale: int, settings: dict[str, Any], smallest: int = 250, **more: int) -> Job:
    return advection([side(smallest, scale, 2), side(smallest - 40, scale, 2)], settings, **more)


def file_winds(scale: int, folder: Path) -> Job:
    x, y = np.meshgrid(*(np.linspace(0, 2 * np.pi, side(90, scale, 2)),) * 2)
    np.save(folder / "u.npy", [0.7 + 0.3 * np.sin(y + level) for level in range(7)])
    np.save(folder / "v.npy", [0.7 + 0.3 * np.sin(x - level) for level in range(7)])
    job = plane(scale, {"velocity.units": "1", "velocity.location": "centres"})
    job.settings["velocity.interval"] = job.settings["run.time"] / 6
    text = "".join(
        line for line in str(job.case).splitlines(keepends=True) if not line.startswith("velocity")
    )
    job.case = text + f'velocity.u.file = "{folder}/u.npy"\nvelocity.v.file = "{folder}/v.npy"\n'
    return job


def sphere(scale: int) -> Job:
    rows = side(110, scale, 2)
    text = f"""solver = "advection"
        grid = {{ lon = [0, 360], lat = [-90, 90], size = [{2 * rows}, {rows}] }}
        velocity = {{ u = "30 * cos(lat*pi/180)", v = "5 * cos(lat*pi/180)^2 * sin(lon*pi/60)" }}
        density.initial = "1 + cos(lat*pi/180)^2 * sin(lon*pi/90)"
        run = {{ time = {4e7 / rows}, steps = 48 }}"""
    return Job(text, lambda summary: 2 * rows**2 * summary["steps"], {}, 48)


FINITE: dict[str, Any] = {"run.method": "finite-difference"}
TRACERS = {f"tracer.t{n}.initial": f"sin({n + 1} * x) > 0.4" for n in range(12)}

FEATURES: dict[str, Callable[[int, Path], Job]] = {
    "tiny: surface": lambda scale, _: surface(
        Path("zgb.toml"), {"lattice.size": [side(9, scale, 2)] * 2, "run.time": 2, "run.average_from": 1}
    ),
    "tiny: reactor": lambda scale, _: meshed(Path("critical_sphere.toml"), 3, scale, 1),
    "tiny: advection": lambda scale, _: advection([side(11, scale, 2)] * 2, {}, steps=5),
    "surface: odd sizes": lambda scale, _: zgb(scale),
    "surface: 2000 samples": lambda scale, _: zgb(scale, **{"output.interval": 0.01}),
    "surface: checkpoints": lambda scale, _: zgb(scale, **{"checkpoint.interval": 0.1}),
    "surface: a reacting start": lambda scale, _: zgb(
        scale, **{"start.coverage.CO": 0.3, "start.coverage.O": 0.3}
    ),
    "surface: pair correlations": lambda scale, _: zgb(scale, **{"output.pair_shells": 4}),
    "surface: block mode": lambda scale, _: surface(
        Path("zgb.toml"), {"lattice.size": [13 * side(7, scale, 2)] * 2, "run.mode": "block"}
    ),
    "surface: 40 species": lambda scale, _: surface(
        ring_of_species(40), {"lattice.size": [side(100, scale, 2)] * 2, "run.time": 10}
    ),
    "surface: thin 3D": lambda scale, _: surface(
        Path("phase_separation_3d.toml"),
        {"lattice.size": [side(40, scale, 2), side(40, scale, 2), 5], "run.time": 10},
    ),
    "surface: 800 stiff steps": lambda scale, _: surface(
        ring_of_species(200, 1e6), {"lattice.size": [side(9, scale, 2)] * 2, "run.events": 10_000 * scale}
    ),
    "surface: cluster expansion": lambda scale, _: surface(
        Path("lateral_interactions.toml"),
        {"lattice.size": [side(15, scale, 2)] * 2, "run.events": 20_000 * scale, "run.time": 1e9},
    ),
    "scan: tiny runs": lambda scale, _: surface(
        ring_of_species(3), {"lattice.size": [7, 7], "run.time": 20, "scan.replicas": 40 * scale}
    ),
    "reactor: nodal": lambda scale, _: meshed(Path("iaea_3d.toml"), 14, scale, 3),
    "reactor: finite differences": lambda scale, _: meshed(Path("iaea_3d.toml"), 7.3, scale, 3, **FINITE),
    "reactor: hexagons": lambda scale, _: meshed(Path("hexagonal.toml"), 2.9, scale, 2, **FINITE),
    "reactor: r-z source": lambda scale, _: meshed(Path("source.toml"), 0.9, scale, 2),
    "reactor: 70 groups": lambda scale, _: meshed(reactor_models.many_groups(), 17, scale, 2, **FINITE),
    "reactor: flowing fuel": lambda scale, _: meshed(Path("cnrs_flow.toml"), 4.7, scale, 2),
    "reactor: transient": lambda scale, _: meshed(Path("twigl.toml"), 7, scale, 2),
    "advection: odd sizes": lambda scale, _: plane(scale, {}),
    "advection: a line": lambda scale, _: advection([50_001 * scale], {}),
    "advection: thin 3D": lambda scale, _: advection([side(70, scale, 2), side(60, scale, 2), 3], {}),
    "advection: narrow 3D": lambda scale, _: advection([3, side(70, scale, 2), side(60, scale, 2)], {}),
    "advection: 12 tracers": lambda scale, _: plane(scale, TRACERS, 80, quantities=13),
    "advection: sphere": lambda scale, _: sphere(scale),
    "advection: solids, sources": lambda scale, _: plane(
        scale, {"boundary.solid": "sin(19*x) * sin(23*y) > 0.9", "density.source": "x * sin(t)^2"}, 130
    ),
    "advection: file winds": file_winds,
    "advection: 24 snapshots": lambda scale, _: plane(scale, {"output.every": 5.3 / side(250, scale, 2)}),
    "advection: checkpoints": lambda scale, _: plane(scale, {"checkpoint.interval": 0.1}),
}
