"""Times ranks against threads for advection and scans, and what checkpoints cost."""

import tempfile
from pathlib import Path

from harness import EXAMPLES, has_mpi, print_row, run, solve_seconds, threads_and_ranks

ADVECTION = EXAMPLES / "advection"
SWIRL = ADVECTION / "swirl.toml"
SHARED: dict[str, tuple[Path, *tuple[str, ...]]] = {
    "swirl, 4096², Courant 8": (SWIRL, "grid.size=[4096, 4096]", "run={time=0.125, steps=64}"),
    "swirl and a tracer, 2000², default step": (
        ADVECTION / "swirl_bodies.toml",
        "grid.size=[2000, 2000]",
        "output={}",
        "run={time=0.5}",
    ),
    "deformation, 256³": (
        ADVECTION / "deformation_3d.toml",
        "grid.size=[256, 256, 256]",
        "run={time=0.2, steps=24}",
    ),
    "scan of 256 ZGB runs": (
        EXAMPLES / "surface/zgb.toml",
        "lattice.size=[130, 130]",
        "scan={y={from=0.39, to=0.52, count=64}, replicas=4}",
    ),
}


def ranks_against_threads(name: str, case: Path, *settings: str) -> None:
    threads, ranks = threads_and_ranks(case, *settings)
    remarks = (
        f"{solve_seconds(ranks):.2f} s against {solve_seconds(threads):.2f} s; "
        f"halo {ranks.get('schedule', {}).get('halo_layers', 0)}; {ranks['device_name']}"
    )
    if "schedule" in ranks:
        rates = [one["schedule"]["cell_steps_per_second"] for one in (ranks, threads)]
        remarks = f"{rates[0] / rates[1]:.0%} for the steps alone; {remarks}"
    share = solve_seconds(threads) / solve_seconds(ranks)
    print_row([f"{name}, {ranks['ranks']} ranks", f"{share:.0%} of threads", remarks])


def checkpoint_cost() -> None:
    settings = ["grid.size=[4096, 4096]", "run={time=0.004, steps=2}"]
    with tempfile.TemporaryDirectory() as folder:
        kept = run(SWIRL, *settings, threads=None, output=Path(folder))
        size = (Path(folder) / "checkpoint.bin").stat().st_size
    bare = run(SWIRL, *settings, "checkpoint.at_end=false", threads=None)
    seconds = kept["seconds"]["output"] - bare["seconds"]["output"]
    print_row([f"a final checkpoint of {size / 2**20:.0f} MiB", f"{seconds:.2f} s", kept["device_name"]])


def main() -> None:
    checkpoint_cost()
    if not has_mpi():
        return print_row(["ranks", "skipped: no MPI"])
    for name, (case, *settings) in SHARED.items():
        ranks_against_threads(name, case, *settings)


if __name__ == "__main__":
    main()
