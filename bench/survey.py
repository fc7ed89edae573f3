"""Times every feature at three sizes, through the command line and Python, on the CPU and any GPU.

`ceiling` is the share reached of a large copy's bandwidth, counting the fewest bytes that the work needs.
For a surface it is that of the speed of a loop written for ZGB alone on one core, times the threads.
For arithmetic it is that of NumPy's speed.
`growth` is the time for each unit of work, over that at the size before.
`output` is the time that plain writes of as many bytes take, over the run's time for output. A virtual
machine may take far longer over memory that has lain idle; `--runs 2` leaves that out of both.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import BUILD, PROGRAM, Summary, has_gpu, solve_seconds, textbook_speed
from survey_cases import FEATURES, Job
from survey_tools import TOOLS

IN_PYTHON = """
import json, sys, isobit
case, settings, device, threads = sys.argv[1:]
print(json.dumps(isobit.run(case, json.loads(settings), device=device, threads=int(threads)).summary))
"""
ERRAND_IN_PYTHON = """
import time, isobit, numpy
{given}
began = time.perf_counter()
{ours}
between = time.perf_counter()
{peer}
print(between - began, time.perf_counter() - between)
"""
HEADINGS = [
    "size",
    "through",
    "device",
    "process s",
    "cpu s",
    "solve s",
    "other",
    "peak MB",
    "work/s",
    "ceiling",
    "growth",
    "output",
]


@dataclass
class Measured:
    printed: str
    seconds: float
    processor_seconds: float
    peak_bytes: int
    written_bytes: int = 0


def measure(command: list[object], fine: tuple[int, ...] = (0,), threads: int = 1) -> Measured:
    began = time.perf_counter()
    environment = os.environ | {"PYTHONPATH": str(BUILD / "python"), "PYTHONWARNINGS": "ignore"}
    environment["OMP_NUM_THREADS"] = str(threads)
    # A child's peak starts from its parent's, so a small program stands between.
    with tempfile.NamedTemporaryFile("r") as peak:
        words = ["/usr/bin/time", "-qf%U %S %M", "-o", peak.name, *map(str, command)]
        done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
        seconds = time.perf_counter() - began
        if done.returncode not in fine:
            raise RuntimeError(done.stderr)
        user, system, peak_kib = peak.read().split()
    return Measured(done.stdout, seconds, float(user) + float(system), 1024 * int(peak_kib))


@cache
def bandwidth(device: str, threads: int) -> float:
    return float(measure([BUILD / "bench/memory/memory_bandwidth", device, threads]).printed)


tight_loop = cache(textbook_speed)


def plain_write_seconds(size: int, folder: Path) -> float:
    block = memoryview(os.urandom(2 << 20))
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        began = time.perf_counter()
        while size > 0:
            size -= file.write(block[:size])
        return time.perf_counter() - began


def run_job(job: Job, through: str, device: str, threads: int, folder: Path) -> tuple[Measured, Summary]:
    case = job.case
    if isinstance(case, str):
        (folder / "case.toml").write_text(case)
        case = folder / "case.toml"
    if through == "python":
        measured = measure([sys.executable, "-c", IN_PYTHON, case, json.dumps(job.settings), device, threads])
    else:
        sets = [
            word for key, value in job.settings.items() for word in ("--set", f"{key}={json.dumps(value)}")
        ]
        with tempfile.TemporaryDirectory(dir=folder) as results:
            measured = measure(
                [
                    PROGRAM,
                    "run",
                    case,
                    *sets,
                    "--device",
                    device,
                    "--threads",
                    threads,
                    "--json",
                    "-o",
                    results,
                ]
            )
            measured.written_bytes = sum(path.stat().st_size for path in Path(results).iterdir())
    return measured, json.loads(measured.printed)


def show(name: str, cells: list[object]) -> None:
    print(name.ljust(28) + "".join(str(cell).rjust(10) for cell in cells), flush=True)


def show_row(
    name: str,
    labels: list[object],
    measured: Measured,
    solve: float,
    rate: float,
    share: float,
    last_rate: float | None,
    output: str = "",
) -> None:
    times = [f"{measured.seconds:.3f}", f"{measured.processor_seconds:.2f}", f"{solve:.3f}"]
    rates = [f"{rate:.2e}", f"{share:.1%}", f"{last_rate / rate:.2f}" if last_rate else "", output]
    show(name, [*labels, *times, f"{1 - solve / measured.seconds:.0%}", measured.peak_bytes >> 20, *rates])


def survey(
    name: str, scales: list[int], through: str, device: str, threads: int, runs: int, folder: Path
) -> None:
    last_rate = None
    for scale in scales:
        job = FEATURES[name](scale, folder)
        tries = [run_job(job, through, device, threads, folder) for _ in range(runs)]
        measured, summary = min(tries, key=lambda pair: pair[0].seconds)
        solve = solve_seconds(summary)
        rate = job.work(summary) / solve
        ceiling = bandwidth(device, threads) / job.least_bytes if job.least_bytes else tight_loop() * threads
        output = ""
        if measured.written_bytes > 16 << 20:
            least = min(plain_write_seconds(measured.written_bytes, folder) for _ in range(runs))
            output = f"{least / summary['seconds']['output']:.0%}"
        show_row(name, [scale, through, device], measured, solve, rate, rate / ceiling, last_rate, output)
        last_rate = rate


def survey_tool(name: str, scales: list[int], throughs: list[str], threads: int, folder: Path) -> None:
    last_rates: dict[str, float] = {}
    for scale in scales:
        errand = TOOLS[name](scale, folder)
        for through in throughs:
            least = errand.size / bandwidth("cpu", threads)
            if through == "python":
                code = ERRAND_IN_PYTHON.format(given=errand.given, ours=errand.python, peer=errand.peer)
                measured = measure([sys.executable, "-c", code], threads=threads)
                seconds, peer_seconds = map(float, measured.printed.split())
                least = peer_seconds if errand.peer else least
            elif errand.arguments:
                measured = measure([PROGRAM, *errand.arguments], fine=(0, 1), threads=threads)
                seconds = measured.seconds
            else:
                continue
            rate = errand.size / seconds
            show_row(
                name,
                [scale, through, "cpu"],
                measured,
                seconds,
                rate,
                least / seconds,
                last_rates.get(through),
            )
            last_rates[through] = rate


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--quick", action="store_true", help="the smallest size alone, in under a minute")
    parser.add_argument("--sizes", nargs="+", type=int, default=[1, 10, 100], help="multiples of the work")
    parser.add_argument("--devices", nargs="+", choices=["cpu", "gpu"], default=["cpu", "gpu"])
    parser.add_argument("--only", default="", help="the features whose names hold this text")
    parser.add_argument("--through", nargs="+", choices=["command", "python"], default=["command", "python"])
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=1, help="of each solver's case; the fastest is shown")
    options = parser.parse_args()
    scales = [1] if options.quick else options.sizes
    show("", [*HEADINGS])
    with tempfile.TemporaryDirectory() as scratch:
        for name in (name for name in FEATURES if options.only in name):
            for through in options.through:
                for device in options.devices:
                    if device == "cpu" or (has_gpu() and not (options.quick and through == "python")):
                        survey(name, scales, through, device, options.threads, options.runs, Path(scratch))
        for name in (name for name in TOOLS if options.only in name and "cpu" in options.devices):
            survey_tool(name, scales, options.through, options.threads, Path(scratch))


if __name__ == "__main__":
    main()
