"""How often two stated errors of the surface solver cover an exact value, over many seeds.

python bench/surface_errors.py [SEEDS]      1000 by default
"""

import csv
import math
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness import EXAMPLES, print_row, run

SURFACE = EXAMPLES / "surface"


@dataclass(frozen=True)
class Branches:
    """The steady state of rate_control.toml."""

    a: float = 2
    d: float = 1
    b: float = 1.5
    c: float = 0.5
    p: float = 0.1
    q: float = 0.2

    def exact(self) -> dict[str, float]:
        held = self.a / (self.d + self.b + self.c)
        coverage = held / (1 + held + self.p / self.q)
        selectivity = self.b / (self.b + self.c)
        return {"tof.B": self.b * coverage, "mean_coverage.A": coverage, "selectivity.B": selectivity}

    def settings(self) -> list[str]:
        return ["lattice.size=[4,4]", *(f"parameters.{name}={value}" for name, value in vars(self).items())]


@dataclass(frozen=True)
class Study:
    title: str
    case: str
    settings: list[str]
    exact: dict[str, float]


def desorption_peak() -> float:
    energy, peak = 1.2 / 8.617333262e-5, 400.0
    for _ in range(30):
        peak = energy / math.log(1e13 / 5 * peak**2 / energy)
    return peak


def studies() -> Iterator[Study]:
    with_control = (SURFACE / "rate_control.toml").read_text()
    alone = with_control.split("[rate_control]")[0]
    usual, slow, rare = Branches(), Branches(p=0.005, q=0.01), Branches(b=0.002)
    to_error = "time=1e7, until={tof='B', error=%g}"
    for title, rates, limits in [
        ("to a time", usual, "time=1000"),
        ("to a time, asynchronous", usual, "time=300, mode='asynchronous'"),
        ("to a count of events", usual, "events=20000"),
        ("until steady", usual, "time=1e7, until='steady'"),
        ("until an error of 2 %", usual, to_error % 0.02),
        ("with a slow poison, until an error of 5 %", slow, to_error % 0.05),
        ("with a slow poison, for 12 of its relaxation times", slow, "time=1800"),
        ("5 molecules of B expected", rare, "time=680"),
        ("a rare product, until an error of 20 %", rare, to_error % 0.2),
    ]:
        yield Study(title, alone, [*rates.settings(), f"run={{{limits}}}"], rates.exact())

    degree = (replace(usual, b=usual.b * (1 + 1e-6)).exact()["tof.B"] / usual.exact()["tof.B"] - 1) / 1e-6
    yield Study(
        "degree of rate control, until an error of 5 %",
        with_control,
        [*usual.settings(), "run.until.error=0.05", "rate_control.steps=['to B']"],
        {"rate_control.steps.to B": degree},
    )
    yield Study(
        "lattice gas above its critical point",
        (SURFACE / "lattice_gas.toml").read_text(),
        ["lattice.size=[8,8]", "parameters.K=0.25", "run={time=6000}", "output={}"],
        {"mean_coverage.A": 0.5},
    )
    for side in (15, 100):
        yield Study(
            f"desorption of {side**2} molecules",
            (SURFACE / "desorption.toml").read_text(),
            [f"lattice.size=[{side},{side}]"],
            {"desorption.CO.peak_temperature": desorption_peak()},
        )


def rows_of(study: Study, seeds: int) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        case = Path(scratch, "case.toml")
        case.write_text(study.case)
        run(case, *study.settings, f"scan.replicas={seeds}", threads=None, output=Path(scratch, "out"))
        with Path(scratch, "out/scan.csv").open() as table:
            return list(csv.DictReader(table))


def share_covered(rows: list[dict[str, str]], key: str, exact: float) -> float:
    pairs = [(float(row[f"{key}.value"] or "nan"), float(row[f"{key}.error"] or "nan")) for row in rows]
    return sum(abs(value - exact) <= 2 * error for value, error in pairs) / len(rows)


def main() -> None:
    seeds = int(sys.argv[1]) if sys.argv[1:] else 1000
    for study in studies():
        rows = rows_of(study, seeds)
        steady = sum(row["averaging.steady"] == "true" for row in rows) / seeds
        shares = [f"{key} {share_covered(rows, key, exact):.1%}" for key, exact in study.exact.items()]
        print_row([study.title, f"steady in {steady:.0%}", *shares], widths=(52, 16))


if __name__ == "__main__":
    main()
