"""Trials a second of the surface solver, from `seconds.solve` of whole runs with their usual sampling.

python bench/surface.py [gpu] [core] [threads] [ranks] [huge]      all but the last by default
"""

import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from harness import (
    EXAMPLES,
    has_gpu,
    median_run,
    print_row,
    run,
    solve_seconds,
    textbook_speed,
    threads_and_ranks,
)

SURFACE = EXAMPLES / "surface"


def timed(title: str, example: str, size: list[int], time: float, *settings: str, threads: int = 0) -> float:
    """Prints and returns the speed on so many threads, or the median of three on the GPU."""
    once = partial(
        run,
        SURFACE / f"{example}.toml",
        f"lattice.size={size}",
        f"run.time={time}",
        f"run.average_from={time / 2}",
        "output={lattice=false}",
        "checkpoint.at_end=false",
        *settings,
        device="cpu" if threads else "gpu",
        threads=threads or None,
    )
    summary = once() if threads else median_run(once)
    speed: float = summary["trials"] / solve_seconds(summary)
    shape = " x ".join(map(str, size))
    where = f"{threads} of {summary['device_name']}" if threads else summary["device_name"]
    print_row([f"{title}, {shape}, t = {time}", f"{speed:.3g} trials/s", where])
    return speed


def on_gpu() -> None:
    timed("ZGB exact", "zgb", [8000, 8000], 200)
    timed("ZGB exact", "zgb", [1000, 1000], 400)
    timed("ZGB exact", "zgb", [3001, 2003], 200)
    for mode in ("block", "extended-block"):
        for template, side in ((13, 8008), (25, 8000), (49, 8008)):
            timed(
                f"ZGB {mode} {template}",
                "zgb",
                [side, side],
                400,
                f"run.mode={mode}",
                f"run.template={template}",
            )
    timed("lattice gas with interactions", "lattice_gas", [8000, 8000], 100)
    timed(
        "3D contact process",
        "contact_process",
        [400, 400, 400],
        10,
        "lattice.kind=cubic",
        "parameters.neighbours=6",
    )
    timed("3D hops with interactions", "phase_separation_3d", [256, 256, 256], 5)
    timed("3D hops with interactions", "phase_separation_3d", [1001, 1001, 5], 10)


def print_ratio(title: str, speed: Callable[[], float], yardstick: Callable[[], float]) -> None:
    """Of the medians of five runs each. They take turns, since a virtual core's speed drifts."""
    own, other = map(median, zip(*((speed(), yardstick()) for _ in range(5)), strict=True))
    print_row([title, f"{own / other:.3g} x", f"medians of {own:.3g} and {other:.3g} trials/s"])


def on_one_core() -> None:
    print_ratio(
        "one core over a loop for ZGB alone",
        lambda: timed("ZGB exact", "zgb", [1024, 1024], 100, threads=1),
        textbook_speed,
    )
    timed("ZGB exact", "zgb", [50, 50], 5000, threads=1)
    timed("lattice gas with interactions", "lattice_gas", [1024, 1024], 30, threads=1)
    timed("3D hops with interactions", "phase_separation_3d", [64, 64, 64], 3, threads=1)
    timed("3D hops with interactions", "phase_separation_3d", [401, 401, 5], 2, threads=1)
    timed("ZGB block 13", "zgb", [1001, 1001], 30, "run.mode=block", threads=1)


def on_threads() -> None:
    cores = len(os.sched_getaffinity(0))

    def speed(threads: int) -> float:
        return timed("ZGB exact", "zgb", [8000, 8000], 3, "output.interval=3", threads=threads)

    print_ratio(f"{cores} threads over one", lambda: speed(cores), lambda: speed(1))


def poisoned_start(folder: Path, side: int) -> str:
    """CO covers half of the rows, where trials are cheap, so the ranks have uneven work."""
    states = np.zeros((side, side), np.uint8)
    states[: side // 2] = 1
    np.save(folder / "start.npy", states)
    return f"start={{lattice.file='{folder}/start.npy', species=['*', 'CO']}}"


def on_ranks(folder: Path) -> None:
    """As many ranks as there are cores, against as many threads."""
    cases: list[tuple[str, str, list[int], float, str, *tuple[str, ...]]] = [
        ("ZGB exact", "zgb", [8008, 8008], 10, "exact"),
        ("ZGB exact, half poisoned", "zgb", [8008, 8008], 10, "exact", poisoned_start(folder, 8008)),
        ("ZGB exact", "zgb", [1001, 1001], 300, "exact"),
        ("ZGB block", "zgb", [8008, 8008], 20, "block"),
        ("3D hops with interactions", "phase_separation_3d", [256, 256, 256], 0.5, "exact"),
        ("3D hops with interactions", "phase_separation_3d", [128, 128, 1024], 0.5, "exact"),
    ]
    for title, example, size, time, mode, *start in cases:
        settings = [
            f"lattice.size={size}",
            f"run={{time={time}, mode='{mode}'}}",
            "output={lattice=false, interval='none'}",
            "checkpoint.at_end=false",
            *start,
        ]
        threads, ranks = threads_and_ranks(SURFACE / f"{example}.toml", *settings)
        seconds, schedule = solve_seconds(ranks), ranks["schedule"]
        print_row(
            [
                f"{title}, {' x '.join(map(str, size))}, t = {time}, {ranks['ranks']} ranks",
                f"{ranks['trials'] / seconds:.3g} trials/s",
                f"{threads['seconds']['solve'] / seconds:.0%} of as many threads;",
                f"halo {schedule['halo']}, pools of {schedule.get('pool', 1)},",
                f"{schedule['halo_bytes_per_window']} bytes a window,",
                f"{schedule.get('tiles_lent', 0)} tiles lent,",
                f"{(schedule['windows'] + schedule['windows_redone']) / time:.1f} windows in a unit of time",
            ]
        )


def main() -> None:
    parts = sys.argv[1:] or ["gpu", "core", "threads", "ranks"]
    if {"gpu", "huge"} & set(parts) and not has_gpu():
        print("no GPU can be used, so its figures are skipped")
    elif "gpu" in parts:
        on_gpu()
    if "huge" in parts and has_gpu():
        timed("ZGB exact", "zgb", [100_000, 100_000], 2, "output.interval=2")
    if "core" in parts:
        on_one_core()
    if "threads" in parts:
        on_threads()
    if "ranks" in parts:
        with tempfile.TemporaryDirectory() as scratch:
            on_ranks(Path(scratch))


if __name__ == "__main__":
    main()
