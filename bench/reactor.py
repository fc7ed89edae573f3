"""Times the reactor solver and its peers: bench/reactor.py [--komodo PROGRAM] [--only PART...]"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

import reactor_models
import reactor_scipy
from harness import (
    BUILD,
    EXAMPLES,
    PROGRAM,
    Summary,
    has_gpu,
    has_mpi,
    median_run,
    print_row,
    run,
    solve_seconds,
    threads_and_ranks,
)

IAEA = EXAMPLES / "reactor/iaea_3d.toml"
HEXAGONAL = EXAMPLES / "reactor/hexagonal.toml"
DIFFERENCES = "run.method=finite-difference"
FINE = [DIFFERENCES, "geometry.mesh=1"]
LMW = EXAMPLES / "reactor/lmw.toml"
CNRS = EXAMPLES / "reactor/cnrs_flow.toml"
CUBE = ["geometry.kind=xyz", "geometry.z=[200]", "flow.velocity.w=0"]


def time_case(
    label: str, case: Path, *settings: str, device: str = "cpu", threads: int | None = 1, repeats: int = 3
) -> Summary:
    summary = median_run(lambda: run(case, *settings, device=device, threads=threads), repeats)
    seconds = summary["seconds"]
    place = summary["device_name"] + ("" if device == "gpu" else f", {summary['threads']} threads")
    facts = (
        f"{summary['unknowns']} unknowns, {summary['iterations']} iterations, k_eff {summary['k_eff']:.7f}"
    )
    print_row(
        [label, f"{seconds['solve']:.4f} s solve", f"{seconds['process']:.4f} s process, {facts}, {place}"]
    )
    return summary


def komodo_deck(widths: list[float], kernel: str) -> str:
    """The IAEA example for KOMODO, whose vacuum is a current over flux of 0.5."""
    case = tomllib.loads(IAEA.read_text())
    geometry = case["geometry"]
    lines = ["%MODE", "FORWARD", "%KERN", kernel, "%XSEC", f"2 {len(case['material'])}"]
    for material in case["material"].values():
        for g in range(2):
            row = [
                1 / (3 * material["diffusion"][g]),
                material["absorption"][g],
                *[material["nu_fission"][g]] * 2,
            ]
            lines.append(" ".join(map(str, [*row, material["chi"][g], *material["scatter"][g]])))
    lines += ["%GEOM", " ".join(str(len(geometry[axis])) for axis in "xyz")]
    for axis, width in zip("xyz", widths, strict=True):
        lines += [
            " ".join(map(str, geometry[axis])),
            " ".join(str(round(size / width)) for size in geometry[axis]),
        ]
    lines += ["4", "1 2 3 4", *(geometry["maps"][layer].replace(".", "0") for layer in geometry["layers"])]
    lines.append("1 2 1 2 1 1")
    if kernel == "FDM":
        # The fastest of the inner counts and extrapolation intervals that were tried.
        lines += ["%ITER", "5000 5 1.e-5 1.e-5 8 40 20 80"]
    return "\n".join(lines) + "\n"


def measure_process(command: list[object], repeats: int) -> tuple[float, int, str]:
    """The median processor seconds, the most bytes held (never below this script's), and the output."""
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(list(map(str, command)), stdout=output)
            usage = os.wait4(process.pid, 0)[2]
            times.append(usage.ru_utime + usage.ru_stime)
            output.seek(0)
            printed = output.read()
    return statistics.median(times), 1024 * usage.ru_maxrss, printed


def against_komodo(folder: Path, komodo: Path | None) -> None:
    """Both programs run the same deck, from the start of the process to its end."""
    rows = [
        ("nodal, 10 x 10 x 20 cm", [10, 10, 20.0], "SANM", 21),
        ("differences, 2.5 cm", [2.5] * 3, "FDM", 1),
    ]
    for label, widths, kernel, repeats in rows:
        deck = folder / f"{kernel}.inp"
        deck.write_text(komodo_deck(widths, kernel))
        command = [
            PROGRAM,
            "run",
            deck,
            "--json",
            "--threads",
            1,
            "--device",
            "cpu",
            "-o",
            folder / kernel,
            "--overwrite",
        ]
        ours, _, printed = measure_process(command, max(repeats, 5))
        summary = json.loads(printed)
        print_row(
            [f"IAEA-3D deck, {label}, one core", f"{ours:.4f} s process", f"k_eff {summary['k_eff']:.6f}"]
        )
        if komodo:
            theirs, _, printed = measure_process([komodo.resolve(), deck], repeats)
            k_eff = "".join(re.findall(r"K-EFF\) =\s*(\S+)", printed))
            print_row(
                ["  KOMODO", f"{theirs:.4f} s process", f"k_eff {k_eff}, {theirs / ours:.1f} times our time"]
            )


def against_scipy(mesh: float) -> None:
    """A direct factorisation of a finer mesh takes many minutes."""
    time_case(
        f"IAEA-3D, differences, {mesh} cm, no error estimate",
        IAEA,
        DIFFERENCES,
        f"geometry.mesh={mesh}",
        "run.estimate_error=false",
    )
    case = tomllib.loads(IAEA.read_text())
    case["geometry"]["mesh"] = mesh
    system = reactor_scipy.build(case)
    start = time.perf_counter()
    k_eff, _ = system.fundamental_mode(1e-7)
    print_row(
        ["  SciPy, SuperLU and ARPACK", f"{time.perf_counter() - start:.4f} s solve", f"k_eff {k_eff:.7f}"]
    )


def sor_sweep(mesh: float, device: str) -> None:
    command = [BUILD / "bench/reactor/reactor_sor_sweep", IAEA, device, f"geometry.mesh={mesh}"]
    printed = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
    print_row(
        [f"one SOR sweep, IAEA-3D, {mesh} cm, all groups and colours", f"{float(printed):.3f} ms", device]
    )


def other_cores(folder: Path, device: str) -> None:
    groups = folder / "groups.toml"
    groups.write_text(reactor_models.many_groups())
    stacked = ["geometry.kind=hexagonal-z", "geometry.z=[340]"]
    time_case("IAEA-3D, defaults", IAEA, device=device)
    time_case("hexagonal sector, defaults", HEXAGONAL, device=device)
    time_case("hexagonal-z sector, defaults", HEXAGONAL, *stacked, device=device)
    time_case(
        "hexagonal-z sector, differences, 1 cm",
        HEXAGONAL,
        *stacked,
        DIFFERENCES,
        "geometry.mesh=1",
        device=device,
        repeats=1,
    )
    time_case("r-z with a source, defaults", EXAMPLES / "reactor/source.toml", device=device)
    time_case(
        "boron search, rod worths and adjoint, defaults", EXAMPLES / "reactor/design.toml", device=device
    )
    burnt = folder / "burnt.toml"
    burnt.write_text(reactor_models.burnt())
    time_case("a material for each of 6936 nodes, defaults", burnt, device=device, repeats=1)
    time_case("70 groups in x-y, defaults", groups, device=device)
    time_case(
        "70 groups in x-y, differences, 2 cm",
        groups,
        DIFFERENCES,
        "geometry.mesh=2",
        device=device,
        repeats=1,
    )


def on_the_gpu(folder: Path) -> None:
    if not has_gpu():
        print_row(["GPU", "skipped", "no GPU can be used"])
        return
    sor_sweep(1, "gpu")
    time_case("IAEA-3D, differences, 1 cm", IAEA, *FINE, device="gpu")
    time_case("  without the error estimate", IAEA, *FINE, "run.estimate_error=false", device="gpu")
    time_case("  by SOR", IAEA, *FINE, "run.iteration=sor", device="gpu", repeats=1)
    other_cores(folder, "gpu")


def memory(folder: Path) -> None:
    for threads in (1, len(os.sched_getaffinity(0))):
        command = [
            PROGRAM,
            "run",
            IAEA,
            "--json",
            "--device",
            "cpu",
            "--threads",
            threads,
            "-o",
            folder / "fine",
        ]
        _, held, printed = measure_process([*command, "--overwrite", *(f"--set={key}" for key in FINE)], 1)
        summary = json.loads(printed)
        figure = f"{summary['seconds']['solve']:.3f} s solve"
        print_row(
            [
                f"IAEA-3D, differences, 1 cm, {threads} threads",
                figure,
                f"{held / summary['unknowns']:.1f} B an unknown",
            ]
        )


def with_flow() -> None:
    """Each run also solves for the core at rest, its adjoint, and both cores on a coarser mesh."""
    graphite = EXAMPLES / "reactor/graphite_loop.toml"
    eddy = (
        "flow.velocity={u='50 * sin(pi*x/100) * cos(pi*y/200) * cos(pi*z/200)',"
        "v='-30 * cos(pi*x/100) * sin(pi*y/200) * cos(pi*z/200)',"
        "w='-70 * cos(pi*x/100) * cos(pi*y/200) * sin(pi*z/200)'}"
    )
    time_case("CNRS with drift, 1 cm", CNRS)
    time_case("  2 cm", CNRS, "geometry.mesh=2")
    time_case("  1 cm, ten times the speed", CNRS, "flow.speed=10", repeats=1)
    time_case("graphite core with a loop, defaults", graphite)
    time_case("  0.5 cm", graphite, "geometry.mesh=0.5")
    if not has_gpu():
        return
    time_case("CNRS with drift, 1 cm", CNRS, device="gpu")
    time_case(
        "the same salt and flow in a cube of 200^3 cells", CNRS, *CUBE, device="gpu", threads=None, repeats=1
    )
    time_case("  with eddies along all axes", CNRS, *CUBE, eddy, device="gpu", threads=None, repeats=1)


def on_ranks() -> None:
    """As many ranks as there are cores, against as many threads."""
    if not has_mpi():
        print_row(["ranks", "skipped", "no mpirun, or a build without MPI"])
        return
    cases = [
        ("IAEA-3D, differences, 1 cm", IAEA, FINE),
        ("IAEA-3D, nodal, 2.5 cm", IAEA, ["geometry.mesh=2.5"]),
        ("IAEA-3D, nodal, 1.5 cm", IAEA, ["geometry.mesh=1.5"]),
        ("IAEA-3D, SOR, 2.5 cm", IAEA, [DIFFERENCES, "geometry.mesh=2.5", "run.iteration=sor"]),
        ("r-z with a source, 0.1 cm", EXAMPLES / "reactor/source.toml", ["geometry.mesh=0.1"]),
        ("CNRS with drift, 0.5 cm", CNRS, ["geometry.mesh=0.5"]),
        ("the same as a cube, 2.5 cm", CNRS, [*CUBE, "geometry.mesh=2.5"]),
        ("LMW transient, 4 x 4 x 2.5 cm", LMW, ["geometry.mesh=[4, 4, 2.5]", "transient.snapshots=[]"]),
        (
            "its first 6 s, 2 x 2 x 1.25 cm",
            LMW,
            ["geometry.mesh=[2, 2, 1.25]", "transient.snapshots=[]", "transient.end=6"],
        ),
    ]
    for label, case, settings in cases:
        threads, ranks = threads_and_ranks(case, *settings)
        times = solve_seconds(threads), solve_seconds(ranks)
        remark = f"{times[0]:.3f} s on as many threads: {times[0] / times[1]:.0%} of their speed"
        print_row([f"{label}, {ranks['ranks']} ranks", f"{times[1]:.3f} s solve", remark])


def count_iterations(folder: Path) -> None:
    """The outer iterations of finite differences, which are the same on any hardware."""
    cores: list[tuple[str, str, list[object]]] = [
        ("IAEA-3D", IAEA.read_text(), [10, 5, 2.5, 1.25]),
        ("stretched cells", reactor_models.reflected(), [[0.1, 10], [20, 0.02]]),
        ("voids with D = 1e4 cm", reactor_models.with_voids(), [5, 2.5, 1.25, 0.6]),
        ("dominance ratio 0.9994", reactor_models.wide(), [20, 10, 5]),
        ("two cores, dominance ratio 0.9999", reactor_models.twins(), [5, 2.5, 0.7]),
        ("70 groups", reactor_models.many_groups(), [20, 10, 4]),
    ]
    case = folder / "core.toml"
    for label, text, widths in cores:
        case.write_text(text)
        settings = [DIFFERENCES, "run.estimate_error=false"]
        counts = [run(case, *settings, f"geometry.mesh={width}")["iterations"] for width in widths]
        print_row([f"{label}, cells of {widths} cm", f"{counts} iterations", ""])


def against_sor(mesh: float) -> None:
    settings = [DIFFERENCES, f"geometry.mesh={mesh}", "run.estimate_error=false"]
    time_case(f"IAEA-3D, differences, {mesh} cm, no error estimate", IAEA, *settings)
    time_case("  by SOR", IAEA, *settings, "run.iteration=sor", repeats=1)
    sor_sweep(mesh, "cpu")


def run_parts(
    description: str, parts: dict[str, Callable[[Path], object]], race: Callable[[Path, Path | None], object]
) -> None:
    """Runs the parts that the command line asks for. `race` is the one with KOMODO."""
    parts = {"komodo": lambda folder: race(folder, arguments.komodo), **parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--komodo", type=Path, help="a KOMODO program to time as well")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.only:
            parts[name](Path(scratch))


def main() -> None:
    parts: dict[str, Callable[[Path], object]] = {
        "gpu": on_the_gpu,
        "sor": lambda _: against_sor(2.5),
        "iterations": count_iterations,
        "scipy": lambda _: against_scipy(7),
        "memory": memory,
        "ranks": lambda _: on_ranks(),
        "flow": lambda _: with_flow(),
        "cores": lambda folder: other_cores(folder, "cpu"),
    }
    run_parts(__doc__, parts, against_komodo)


if __name__ == "__main__":
    main()
