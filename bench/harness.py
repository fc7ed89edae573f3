"""Runs the isobit program for the benchmarks and for the tests of the command line."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
BUILD = Path(os.environ.get("ISOBIT_BUILD", ROOT / "build")).resolve()
PROGRAM = BUILD / "isobit"

Summary = dict[str, Any]


def launcher(ranks: int) -> list[str]:
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", str(ranks)] if ranks > 1 else []


def call(*arguments: object, cwd: Path | None = None, ranks: int = 1) -> subprocess.CompletedProcess[str]:
    """Runs the program to its end, whatever its exit status."""
    command = [*launcher(ranks), str(PROGRAM), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=cwd, check=False)


def run(
    case: Path,
    *settings: str,
    device: str = "cpu",
    threads: int | None = 1,
    output: Path | None = None,
    ranks: int = 1,
) -> Summary:
    """The summary of a run with KEY=VALUE settings; `seconds.process` is added. None means all threads."""
    with tempfile.TemporaryDirectory() as scratch:
        arguments = ["run", case, "--json", "--device", device, "-o", output or scratch]
        arguments += ["--threads", threads] if threads else []
        arguments += [word for setting in settings for word in ("--set", setting)]
        start = time.perf_counter()
        done = call(*arguments, ranks=ranks)
        seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise RuntimeError(f"exit status {done.returncode}: {done.stderr}")
    summary: Summary = json.loads(done.stdout)
    summary["seconds"]["process"] = seconds
    return summary


def median_run(once: Callable[[], Summary], repeats: int = 3, clock: str = "solve") -> Summary:
    """Of several runs, the one with the median time."""
    return sorted((once() for _ in range(repeats)), key=lambda summary: summary["seconds"][clock])[
        repeats // 2
    ]


@cache
def has_gpu() -> bool:
    return call("check", EXAMPLES / "advection/swirl.toml", "--device", "gpu").returncode == 0


@cache
def has_mpi() -> bool:
    return shutil.which("mpirun") is not None and call("--version", ranks=2).returncode == 0


def threads_and_ranks(case: Path, *settings: str) -> tuple[Summary, Summary]:
    """The median runs with a thread and with a rank on each core, which take turns, as speeds drift."""
    cores = len(os.sched_getaffinity(0))
    pairs: list[tuple[Summary, Summary]] = []
    for turns in (3, 5, 7, 9):
        while len(pairs) < turns:
            pairs.append((run(case, *settings, threads=cores), run(case, *settings, ranks=cores)))
        # Short runs vary the most.
        if sum(solve_seconds(threads) for threads, _ in pairs) > 4:
            break
    assert len({summary["fingerprint"] for pair in pairs for summary in pair}) == 1
    threads, ranks = (sorted(side, key=solve_seconds)[turns // 2] for side in zip(*pairs, strict=True))
    return threads, ranks


def solve_seconds(summary: Summary) -> float:
    seconds: float = summary["seconds"]["solve"]
    return seconds


def textbook_speed() -> float:
    """The trials a second of a loop written for ZGB alone, on one core."""
    done = subprocess.run([BUILD / "bench/surface/surface_textbook"], capture_output=True, check=True)
    return float(done.stdout.split()[0])


def print_row(cells: Sequence[object], widths: Sequence[int] = (58, 22)) -> None:
    """One line of a benchmark's table: what was timed, the figure, and the hardware or other remarks."""
    padded = [str(cell).ljust(width) for cell, width in zip(cells, widths, strict=False)]
    print("  ".join([*padded, *map(str, cells[len(widths) :])]).rstrip(), flush=True)
