"""What isobit does besides runs, each as a function of how much work it should be: 1, 10 or 100."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray


@dataclass
class Errand:
    """`python` is timed after `given`. The ceiling is `peer` there, or reading `size` bytes."""

    size: int
    python: str
    arguments: tuple[object, ...] = ()
    given: str = ""
    peer: str = ""


def save(path: Path, values: NDArray[np.float64]) -> None:
    if path.suffix == ".npy":
        np.save(path, values)
    elif path.suffix == ".h5":
        with h5py.File(path, "w") as file:
            file.create_dataset("u", data=values, chunks=True)
    else:
        np.savetxt(path, values, "%.17g", ",")


def comparison(suffix: str, rows: int, folder: Path) -> Errand:
    """One value in 97 differs."""
    left, right = folder / f"left{suffix}", folder / f"right{suffix}"
    values = np.random.default_rng(1).random((rows, 251))
    save(left, values)
    values.flat[::97] *= 1 + 2**-50
    save(right, values)
    return Errand(2 * left.stat().st_size, f"isobit.compare('{left}', '{right}')", ("compare", left, right))


def zacros_deck(scale: int, folder: Path) -> Errand:
    """Reversible reactions of pairs among 60 species, with a cluster for each species and for many pairs."""
    species = 60
    pairs = [(first, second) for second in range(species) for first in range(second + 1)][: 17 * scale]
    names = [f"S{n}*" for n in range(species)]

    def state(first: int, second: int) -> str:
        return f"1 {names[first]} 1\n2 {names[second]} 1\n"

    bond = "sites 2\nneighboring 1-2\n"
    steps = "".join(
        f"reversible_step r{n}\n{bond}initial\n{state(a, b)}"
        f"final\n{state((a + 7) % species, (b + n) % species)}"
        f"pre_expon 1e13\npe_ratio 1\nactiv_eng {0.5 + n % 13 / 20}\nend_reversible_step\n"
        for n, (a, b) in enumerate(pairs)
    )
    clusters = "".join(
        f"cluster p{n}\nsites 1\nlattice_state\n1 {name} 1\ncluster_eng {-n / 99}\nend_cluster\n"
        for n, name in enumerate(names)
    ) + "".join(
        f"cluster c{n}\n{bond}lattice_state\n{state(*pair)}cluster_eng {n % 7 / 99}\nend_cluster\n"
        for n, pair in enumerate(pairs)
    )
    texts = {
        "simulation": f"temperature 500\npressure 1\nn_gas_species 0\nn_surf_species {species}\n"
        f"surf_specs_names {' '.join(names)}\nsurf_specs_dent {'1 ' * species}\nmax_time 1\nfinish\n",
        "lattice": "lattice default_choice\nhexagonal_periodic 1.0 7 9\nend_lattice\n",
        "energetics": f"energetics\n{clusters}end_energetics\n",
        "mechanism": f"mechanism\n{steps}end_mechanism\n",
    }
    deck = folder / "deck"
    deck.mkdir(exist_ok=True)
    size = sum((deck / f"{name}_input.dat").write_text(text) for name, text in texts.items())
    return Errand(size, f"isobit.check('{deck}', device='cpu')", ("check", deck, "--device", "cpu"))


def against_numpy(call: str, columns: int, scale: int) -> Errand:
    rows = 300_000 * scale // columns
    given = f"x = numpy.random.default_rng(1).random(({rows}, {columns}))"
    return Errand(8 * rows * columns, f"isobit.{call}", given=given, peer=f"numpy.{call}")


TOOLS: dict[str, Callable[[int, Path], Errand]] = {
    "compare: 10 MB of .npy": lambda scale, folder: comparison(".npy", 5000 * scale, folder),
    "compare: 10 MB of HDF5": lambda scale, folder: comparison(".h5", 5000 * scale, folder),
    "compare: 1 MB of CSV": lambda scale, folder: comparison(".csv", 200 * scale, folder),
    "check: a deck of 17 steps": zacros_deck,
    "arithmetic: long sums": lambda scale, _: against_numpy("sum(x, axis=1)", 10_001, scale),
    "arithmetic: short sums": lambda scale, _: against_numpy("sum(x, axis=1)", 3, scale),
    "arithmetic: column sums": lambda scale, _: against_numpy("sum(x, axis=0)", 1001, scale),
    "arithmetic: sin": lambda scale, _: against_numpy("sin(x)", 1001, scale),
}
