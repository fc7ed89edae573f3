"""Events a second of the rejection-free engine: on one core, beside kmcos, and over scans."""

import argparse
import importlib.util
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness import EXAMPLES, call, has_gpu, print_row, run

HERE = Path(__file__).resolve().parent
DRY_REFORMING = "drm_pt_hfc"
MAP = (
    "parameters.pressure=1",
    "scan.x_CH4={from=1e-4, to=10, count=15, spacing='log'}",
    "scan.x_CO2={from=1e-5, to=1, count=15, spacing='log'}",
)
# So that a short run goes through as many adjustments, and the same mix of steps, as one of 2.5e7 events.
SCALING_IN_SHORT = "stiffness.check_every=10000"


@dataclass(frozen=True)
class Deck:
    title: str
    path: Path
    side: int
    kmcos_backend: str

    @property
    def size(self) -> str:
        return f"lattice.size=[{self.side}, {self.side}]"


RUO2 = Deck("RuO2, 20 x 20", HERE / "catalysis/ruo2.ini", 20, "local_smart")
LATTICE_GAS = Deck("lattice gas with interactions, 32 x 32", HERE / "catalysis/lattice_gas.xml", 32, "otf")


def limit(events: float) -> str:
    """In place of the deck's own limits, and without the second run that checks stiffness scaling."""
    return f"run={{events={events:.0f}, check_stiffness=false}}"


def core_speed(path: Path, events: float, *settings: str) -> float:
    """Events a second of the whole program's processor time; the median of three runs."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    def once() -> float:
        before = used()
        summary = run(path, limit(events), *settings)
        return float(summary["events"] / (used() - before))

    return statistics.median(once() for _ in range(3))


def kmcos_speed(python: Path, deck: Deck) -> float:
    script = HERE / "catalysis_peer.py"
    command = [python.absolute(), script, deck.path, deck.kmcos_backend, deck.side, 3_000_000]
    with tempfile.TemporaryDirectory() as scratch:
        return float(subprocess.check_output(list(map(str, command)), cwd=scratch, text=True).split()[-1])


def on_one_core(peer: Path | None, decks: Path | None) -> None:
    for deck in (RUO2, LATTICE_GAS):
        speed = core_speed(deck.path, 1.5e7, deck.size)
        remark = "kmcos skipped: give --peer"
        if peer:
            other = kmcos_speed(peer, deck)
            remark = f"{speed / other:.1f} times kmcos's {other:.3g}"
        print_row([f"{deck.title}, one core", f"{speed:.3g} events/s", remark])
    speed = core_speed(EXAMPLES / "surface/lateral_interactions.toml", 1e6)
    print_row(["cluster expansion, 24 x 24, one core", f"{speed:.3g} events/s"])
    if decks:
        speed = core_speed(decks / DRY_REFORMING, 5e5, SCALING_IN_SHORT)
        print_row(["dry reforming, one core", f"{speed:.3g} events/s"])


def reading(decks: Path) -> None:
    for folder in sorted(path for path in decks.iterdir() if path.is_dir()):
        deck = next(folder.glob("*.xml"), folder)
        size = ["--set", RUO2.size] if deck != folder else []
        start = time.perf_counter()
        call("check", deck, "--set", limit(1), *size).check_returncode()
        print_row([f"reading and compiling {folder.name}", f"{time.perf_counter() - start:.2f} s"])


def scan(title: str, path: Path, events: float, device: str, *settings: str) -> None:
    summary = run(path, limit(events), *settings, device=device, threads=None)
    runs, seconds = summary["runs"], summary["seconds"]["solve"]
    where = summary["device_name"] if device == "gpu" else f"{summary['threads']} of {summary['device_name']}"
    remark = f"{seconds:.1f} s on {where}; fingerprint {summary['fingerprint'][:8]}"
    print_row(
        [f"{title}, {runs} runs of {events:.0e} events", f"{runs * events / seconds:.3g} events/s", remark]
    )


def scans(device: str, decks: Path | None) -> None:
    pressures = "scan.p_COgas={from=1, to=20, count=64, spacing='log'}"
    replicas = 128 if device == "gpu" else 1
    scan("RuO2", RUO2.path, 3e6, device, RUO2.size, pressures, f"scan.replicas={replicas}")
    if decks:
        scan("dry-reforming map", decks / DRY_REFORMING, 5e5, device, *MAP, SCALING_IN_SHORT)
        scan("its start with the deck's scaling", decks / DRY_REFORMING, 6e5, device, *MAP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    own = Path(sys.executable) if importlib.util.find_spec("kmcos") else None
    parser.add_argument("--peer", type=Path, default=own, metavar="PYTHON", help="a Python that has kmcos")
    parser.add_argument(
        "--decks", type=Path, metavar="FOLDER", help=f"folders of decks, {DRY_REFORMING} among them"
    )
    parser.add_argument("--only", choices=["core", "threads", "gpu"], help="one part of the benchmark")
    options = parser.parse_args()
    if options.only in (None, "core"):
        on_one_core(options.peer, options.decks)
        if options.decks:
            reading(options.decks)
    if options.only in (None, "threads"):
        scans("cpu", options.decks)
    if options.only in (None, "gpu"):
        if has_gpu():
            scans("gpu", options.decks)
        else:
            print_row(["GPU", "skipped: none can be used"])


if __name__ == "__main__":
    main()
