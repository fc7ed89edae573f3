"""Times the advection solver: on one core, beside PyMPDATA if asked, and on a GPU if there is one."""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from advection_swirl import PERIOD, l1_error
from harness import EXAMPLES, Summary, has_gpu, print_row, run

CASES = EXAMPLES / "advection"
SWIRL = CASES / "swirl.toml"
STOPS = {"half": PERIOD / 2, "end": PERIOD}

NO_CHECKPOINT = "checkpoint.at_end=false"  # it would not count, and takes long to write

# For each stop, a point is the seconds taken and the L1 error.
Curves = dict[str, list[tuple[float, float]]]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def swirl_until(time: float, *settings: str) -> tuple[float, float]:
    """The median processor time of the whole program, and the error."""
    import h5py

    def once() -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as folder:
            began = children_seconds()
            run(SWIRL, f"run.time={time}", *settings, output=Path(folder))
            seconds = children_seconds() - began
            with h5py.File(Path(folder) / "result.h5") as result:
                return seconds, l1_error(result["density"][...], time)

    return sorted(once() for _ in range(3))[1]


def one_core() -> float:
    """Returns the time of the swirl as written."""
    summary = run(SWIRL)
    seconds, error = swirl_until(PERIOD)
    _, halfway = swirl_until(PERIOD / 2, f"run.step={summary['step']}")
    remarks = f"L1 {error:.2e} at T, {halfway:.2e} at T/2; {summary['steps']} steps; {summary['device_name']}"
    print_row(["swirl.toml as written, one core, with output", f"{seconds:.3f} s", remarks])
    for order in (5, 11):
        summary = run(CASES / "swirl_bodies.toml", f"run.order={order}")
        bodies = summary["tracers"]["bodies"]
        remarks = f"within [{bodies['min']}, {bodies['max']}]; {summary['seconds']['total']:.2f} s"
        print_row(
            [f"three bodies, 512², 96 steps, order {order}", f"L1 {bodies['error']['l1']:.4f}", remarks]
        )
    return seconds


def seconds_for(error: float, curve: list[tuple[float, float]]) -> float:
    """The time of the fastest run that is at least as accurate."""
    return min(seconds for seconds, own in curve if own <= error)


def beside_peer(python: Path, plot: Path, as_written: float) -> None:
    sizes = [128, 256, 512]
    command = [str(python), str(Path(__file__).with_name("advection_peer.py")), *map(str, sizes)]
    runs = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    peer: Curves = {stop: [tuple(result[stop]) for result in runs] for stop in STOPS}
    ours: Curves = {
        stop: [swirl_until(time, f"grid.size=[{n}, {n}]", f"run.step={8 / n}") for n in (64, *sizes, 1024)]
        for stop, time in STOPS.items()
    }
    seconds, error = peer["end"][-1]
    remarks = f"L1 {error:.2e} at T; {seconds / as_written:.0f} times swirl.toml's time"
    print_row(["PyMPDATA, 512², one core, without compiling", f"{seconds:.1f} s", remarks])
    for size, (seconds, error) in zip(sizes, peer["half"], strict=True):
        own = seconds_for(error, ours["half"])
        remarks = f"L1 {error:.2e}: {seconds:.3f} s against {own:.3f} s"
        print_row(
            [f"speed at the error of PyMPDATA on {size}², at T/2", f"{seconds / own:.0f} times", remarks]
        )
    draw({"isobit, 64² to 1024²": ours, "PyMPDATA, 128² to 512²": peer}, plot)


def draw(programs: dict[str, Curves], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.4), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True)
    for panel, stop, title in zip(panels, STOPS, ("At T/2", "At T, where errors cancel"), strict=True):
        for name, curves in programs.items():
            panel.loglog(*zip(*curves[stop], strict=True), "o-", label=name)
        panel.set(title=title, xlabel="seconds on one core", ylabel="L1 error of the swirl")
        panel.grid(alpha=0.3)
    panels[0].legend(loc="lower left")
    figure.savefig(path, dpi=110)


def print_rate(name: str, cells: int, summary: Summary) -> None:
    whole = cells * summary["steps"] / summary["seconds"]["solve"]
    remarks = f"{whole / 1e9:.1f}e9 with set-up; Courant {summary['courant']:.1f}; {summary['device_name']}"
    print_row([name, f"{summary['schedule']['cell_steps_per_second'] / 1e9:.1f}e9 cell-steps/s", remarks])


def save_swirl(folder: Path, size: int) -> str:
    """Two levels on the faces, between which the flow reverses. Returns the setting that reads them."""
    edges = np.sin(np.pi * np.linspace(0, 1, size + 1)) ** 2
    slopes = np.diff(edges) * size / np.pi
    np.save(folder / "u.npy", np.einsum("t,y,x->tyx", [1, -1], slopes, edges))
    np.save(folder / "v.npy", np.einsum("t,y,x->tyx", [-1, 1], edges, slopes))
    return f"velocity={{u.file='{folder}/u.npy', v.file='{folder}/v.npy', units='1', interval={PERIOD}}}"


def on_threads() -> None:
    for threads in (1, None):
        summary = run(SWIRL, "grid.size=[2048, 2048]", "run={time=0.125, steps=32}", threads=threads)
        rate = summary["schedule"]["cell_steps_per_second"]
        name = f"CPU, swirl, 2048², threads: {summary['threads']}"
        print_row([name, f"{rate / 1e6:.0f}e6 cell-steps/s", summary["device_name"]])


def on_gpu() -> None:
    if not has_gpu():
        return print_row(["GPU", "skipped: none can be used"])

    def swirl(name: str, size: int, *settings: str, case: Path = SWIRL) -> None:
        grid = [f"grid.size=[{size}, {size}]", f"run={{time={PERIOD}, step={8 / size}}}", NO_CHECKPOINT]
        print_rate(name, size**2, run(case, *grid, *settings, device="gpu", threads=None))

    swirl("GPU, swirl, 4096²", 4096)
    swirl("GPU, swirl, 8192², formulas", 8192)
    with tempfile.TemporaryDirectory() as folder:
        swirl("GPU, swirl, 8192², two levels of arrays", 8192, save_swirl(Path(folder), 8192))
    drifting = "velocity={u='sin(pi*x)^2 * sin(2*pi*y - t)', v='-sin(pi*y)^2 * sin(2*pi*x - t)'}"
    swirl("GPU, 4096², formulas that do not separate in t", 4096, drifting)
    swirl("GPU, 4096², density and a tracer, order 11", 4096, "output={}", case=CASES / "swirl_bodies.toml")
    swirl("GPU, 4096², with a solid disc", 4096, "boundary.solid=hypot(x - 0.5, y - 0.5) < 0.1")
    settings = ["grid.size=[512, 512, 512]", "run.steps=384", NO_CHECKPOINT]
    print_rate("GPU, deformation, 512³", 512**3, run(CASES / "deformation_3d.toml", *settings, device="gpu"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--peer", type=Path, metavar="PYTHON", help="the Python of an environment with PyMPDATA"
    )
    parser.add_argument(
        "--plot", type=Path, default=Path("advection-peer.png"), help="where to draw the comparison"
    )
    parts = ["core", "threads", "gpu"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    if "core" in options.only:
        seconds = one_core()
        if options.peer:
            beside_peer(options.peer, options.plot, seconds)
    if "threads" in options.only:
        on_threads()
    if "gpu" in options.only:
        on_gpu()


if __name__ == "__main__":
    main()
