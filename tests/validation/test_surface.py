"""The surface solver against the tables of the reference folder."""

import json
import math
import re

import h5py
import pytest
import xarray as xr
from harness import EXAMPLES, call, run

SURFACE = EXAMPLES / "surface"
ZGB = SURFACE / "zgb.toml"
MODE_NAMES = {
    "\N{GREEK SMALL LETTER ALPHA}": "asynchronous",
    "β": "block ",
    "\N{GREEK SMALL LETTER GAMMA}": "extended-block ",
}


def rows(path, first_cell):
    """The rows of a file's Markdown tables whose first cell matches."""
    lines = [line.strip("|\n").split("|") for line in path.read_text().splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line] for line in lines if re.fullmatch(first_cell, line[0].strip())]


def measured(text):
    """The value and the error of such as 0.0722(1)."""
    value, error = re.match(r"([\d.]+)\((\d+)\)", text).groups()
    return float(value), int(error) * 10.0 ** -len(value.split(".")[1])


def assert_agrees(value, error, text):
    expected, its_error = measured(text)
    assert value == pytest.approx(expected, abs=4 * math.hypot(error, its_error))


@pytest.mark.parametrize(
    ("neighbours", "y"),
    [
        ("4", "0.42"),
        ("4", "0.50"),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in [("4", "0.45"), ("4", "0.52"), ("6", "0.45"), ("6", "0.50")]
        ),
    ],
)
def test_zgb_steady_state(reference, neighbours, y):
    (row,) = [row for row in rows(reference / "surface/README.md", neighbours) if row[1] == y]
    kind = "square" if neighbours == "4" else "triangular"
    summary = run(
        ZGB,
        "lattice.size=[256,256]",
        f"lattice.kind={kind}",
        f"parameters.y={y}",
        f"reaction[1].rate=2*(1-y)/{neighbours}",
        "run.time=2400",
        "run.average_from=400",
    )
    means = (summary["mean_coverage"]["CO"], summary["mean_coverage"]["O"], summary["tof"]["CO2"])
    for mean, text in zip(means, row[2:], strict=True):
        assert_agrees(mean["value"], mean["error"], text)


def test_zgb_transient(reference, tmp_path):
    # As many sites as the reference's twenty runs together, so the errors are alike.
    run(
        ZGB,
        "lattice.size=[2290,2290]",
        "run.time=20",
        "run.average_from=10",
        "output.interval=1",
        output=tmp_path,
    )
    with xr.open_dataset(tmp_path / "result.h5", engine="netcdf4") as result:
        for name, *cells in rows(reference / "surface/README.md", "θ_C?O"):
            for time, text in zip((1, 2, 5, 10, 20), cells, strict=True):
                assert_agrees(
                    result.coverage.sel(time=time, species=name[2:]).item(), measured(text)[1], text
                )


def test_zgb_oxygen_transition():
    """y1 = 0.3874: the empty sites die out below it, and stay above it."""

    def empty(y):
        return run(ZGB, "lattice.size=[192,192]", f"parameters.y={y}", "run.time=3200")["coverage"]["empty"]

    assert empty(0.381) < 0.002
    assert empty(0.394) > 0.03


def test_zgb_carbon_monoxide_transition(tmp_path):
    """y2 = 0.5256: a stripe of CO shrinks below it, and grows above it."""
    size = "lattice.size=[160,160]"
    run(ZGB, size, "parameters.y=0.52", output=tmp_path)
    with h5py.File(tmp_path / "result.h5", "r+") as result:
        result["lattice"][:80] = list(result["species"].asstr()).index("CO")

    def carbon_monoxide(y):
        return run(ZGB, size, f"parameters.y={y}", "run.time=2500", f"start.result='{tmp_path}'")["coverage"][
            "CO"
        ]

    assert carbon_monoxide(0.5236) < 0.3
    assert carbon_monoxide(0.5276) > 0.8


@pytest.mark.parametrize("kind", ["square", "triangular", "honeycomb"])
def test_dimer_jamming(reference, kind):
    (row,) = [row for row in rows(reference / "surface/README.md", kind + ".*") if row[1].startswith("0.")]
    summary = run(SURFACE / "dimer_jamming.toml", f"lattice.kind={kind}", "lattice.size=[800,800]")
    # The reference is of 600 runs on 256 x 256 sites.
    assert_agrees(
        summary["coverage"]["A"], measured(row[2])[1] * math.sqrt(600 * 256**2 / summary["sites"]), row[2]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("birth", "low", "high"), [(1.64, 0.15, 0.45), (1.64877, 0.5, 0.72), (1.66, 1.0, 1.3)]
)
def test_contact_process(birth, low, high):
    summary = run(
        SURFACE / "contact_process.toml",
        "lattice.size=[1024,1024]",
        f"parameters.lambda={birth}",
        "run.time=800",
        threads=None,
    )
    assert low < summary["coverage"]["A"] * 800**0.4505 < high


def study(case, *arguments):
    done = call("modes", SURFACE / case, "--json", *arguments)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["modes"]


def reference_modes(reference):
    return {
        MODE_NAMES[row[0][0]] + row[0][1:]: row[1:]
        for row in rows(reference / "surface/modes.md", f"[{''.join(MODE_NAMES)}][0-9]*")
    }


def test_bias_of_template_13(reference):
    """A mode's bias does not depend on the lattice's size, so a small one shows it."""
    modes = study("zgb.toml", "--set", "lattice.size=[104,104]", "--tolerance", 0.0025)
    for name in ("block 13", "extended-block 13"):
        assert modes[name]["bias"] == pytest.approx(
            float(reference_modes(reference)[name][2]), abs=3 * modes[name]["bias_noise"]
        )
        assert modes[name]["bias"] > 3 * modes[name]["bias_noise"]


@pytest.mark.slow
@pytest.mark.parametrize(("case", "first_column"), [("zgb.toml", 0), ("zgb_diffusion.toml", 5)])
def test_table_of_modes(reference, case, first_column):
    modes = study(case)
    for name, row in reference_modes(reference).items():
        mode = modes[name]
        carbon_monoxide, oxygen, bias, one_run = row[first_column : first_column + 4]
        for species, text in (("CO", carbon_monoxide), ("O", oxygen)):
            assert_agrees(
                mode["coverage"][species]["value"][-1], mode["coverage"][species]["error"][-1], text
            )
        if bias:
            assert mode["bias"] == pytest.approx(float(bias), abs=3 * mode["bias_noise"] + 0.0002)
        # One run's deviation scatters by about two thirds of its mean.
        assert mode["one_run"] == pytest.approx(float(one_run), rel=0.05 + 2.5 / math.sqrt(mode["runs"]))
