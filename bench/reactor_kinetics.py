"""Times reactor transients and KOMODO: bench/reactor_kinetics.py [--komodo PROGRAM] [--only PART...]"""

import re
import tomllib
from pathlib import Path

import numpy as np
from harness import EXAMPLES, PROGRAM, has_gpu, print_row, run
from reactor import LMW, measure_process, run_parts

TIMES = np.arange(1, 61)


def lmw_deck() -> str:
    """The LMW example on the mesh, steps and iteration settings of KOMODO's own sample of it."""
    case = tomllib.loads(LMW.read_text())
    geometry, kinetics = case["geometry"], case["kinetics"]
    numbers = str.maketrans({"I": "1", "O": "2", "W": "3", "A": "1", "B": "2", ".": "0"})
    rows: list[object] = ["%MODE", "RODEJECT", "%XSEC", "2 3"]
    for material in case["material"].values():
        for g, nu_fission in enumerate(material.get("nu_fission", [0, 0])):
            transport = 1 / (3 * material["diffusion"][g])
            rows.append(
                [transport, material["absorption"][g], nu_fission, nu_fission, 1 - g, *material["scatter"][g]]
            )
    rows += ["%GEOM", "6 6 3"]
    for axis, width in zip("xyz", [10, 10, 5], strict=True):
        rows += [geometry[axis], [size // width for size in geometry[axis]]]
    rows += ["2", "1 2 1", *(plane.translate(numbers) for plane in geometry["maps"].values()), "1 2 1 2 1 1"]
    rows += ["%CROD", "2 180", "0 1", "100 180", case["rods"]["map"].translate(numbers)]
    rows += [
        *([0, change, 0, 0, 0, 0] for change in case["material"]["I"]["rodded"]["absorption"]),
        *["6*0"] * 4,
    ]
    rows += [
        "%EJCT",
        "180 0 3",
        "60 7.5 3",
        "60 0.25 60 1",
        *(kinetics[key] for key in ("beta", "decay", "velocity")),
    ]
    rows += ["%ITER", "1200 2 1.e-5 1.e-5 13 60 20 60", "%THET", "0.5"]
    return "".join((" ".join(map(str, row)) if isinstance(row, list) else str(row)) + "\n" for row in rows)


def powers_in(folder: Path) -> np.ndarray:
    history = np.loadtxt(folder / "history.csv", delimiter=",", skiprows=1)
    return np.interp(TIMES, history[:, 0], history[:, 1])


def against_komodo(folder: Path, komodo: Path | None) -> None:
    """Both programs run the same deck. The error is the largest in the power, against a finer run."""
    deck = folder / "lmw.inp"
    deck.write_text(lmw_deck())
    run(deck, "geometry.mesh=[5, 5, 2.5]", "transient.tolerance=1e-6", threads=None, output=folder / "fine")
    exact = powers_in(folder / "fine")

    def report(label: str, seconds: float, powers: np.ndarray) -> None:
        print_row(
            [label, f"{seconds:.3f} s process", f"error {100 * np.abs(powers / exact - 1).max():.2f} %"]
        )

    output = folder / "out"
    command = [PROGRAM, "run", deck, "--threads", 1, "--device", "cpu", "-o", output, "--overwrite"]
    for settings in ([], ["--set=transient.tolerance=1e-4"]):
        seconds = measure_process([*command, *settings], 5)[0]
        report(" ".join(["LMW deck, one core", *settings]), seconds, powers_in(output))
    if komodo:
        seconds, _, printed = measure_process([komodo.resolve(), deck], 3)
        table = np.array(re.findall(r"^ *\d+ +(\d+\.\d{3}) +\S+ +(\S+E\S+)", printed, re.MULTILINE), float)
        report("  KOMODO", seconds, np.interp(TIMES, table[:, 0], table[:, 1]))


def time_case(name: str, *settings: str, device: str = "cpu", threads: int | None = 1) -> None:
    summary = run(EXAMPLES / f"reactor/{name}.toml", *settings, device=device, threads=threads)
    work = summary["transient"]
    place = summary["device_name"] + ("" if device == "gpu" else f", {summary['threads']} threads")
    facts = f"{summary['unknowns']} unknowns, {work['steps']} steps, {work['iterations']} iterations"
    figure = f"{summary['seconds']['solve']:.3f} s solve"
    print_row([" ".join([name, *settings]), figure, f"{facts}, {summary['fingerprint'][:8]}, {place}"])


def examples() -> None:
    for name in ("twigl", "lmw", "lra_2d", "rz_ramp", "pump_trip"):
        time_case(name)


def large() -> None:
    for mesh in ([4, 4, 2.5], [2, 2, 1.25]):
        settings = [f"geometry.mesh={mesh}", "transient.snapshots=[]"]
        time_case("lmw", *settings, threads=None)
        if has_gpu():
            time_case("lmw", *settings, device="gpu")


def main() -> None:
    run_parts(__doc__, {"examples": lambda _: examples(), "large": lambda _: large()}, against_komodo)


if __name__ == "__main__":
    main()
