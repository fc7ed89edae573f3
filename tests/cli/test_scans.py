"""A [scan] table: many runs, each with the bits that it would have alone."""

import csv
import json

import numpy as np
import pytest
import xarray
from harness import EXAMPLES, call, run
from PIL import Image

ZGB = (EXAMPLES / "surface/zgb.toml", "lattice.size=[26, 26]", "run.time=20", "run.average_from=10")
LANGMUIR = (EXAMPLES / "surface/langmuir.toml", "lattice.size=[40, 40]")
SCANS = {
    "asynchronous": (ZGB, {"parameters.y": [0.4, 0.45, 0.5], "run.mode": ["asynchronous", "block"]}),
    "rejection-free": (
        (*ZGB, "run.mode=rejection-free"),
        {"parameters.y": [0.3, 0.5], "run.seed": [5, 9, 2]},
    ),
    "reactor": (
        (EXAMPLES / "reactor/iaea_3d.toml",),
        {"geometry.mesh": [20, 30], "run.method": ["nodal", "finite-difference"]},
    ),
    "advection": (
        (EXAMPLES / "advection/swirl.toml", "run.steps=20"),
        {"grid.size": [[20, 20], [31, 17]], "run.order": [5, 7, 9]},
    ),
}
each_scan = pytest.mark.parametrize(("case", "axes"), SCANS.values(), ids=SCANS)


def scanning(axes):
    return [f"scan.{key}={json.dumps(values)}" for key, values in axes.items()]


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def attempt(case, *settings, command="run", cwd=None):
    sets = [word for setting in (*case[1:], *settings) for word in ("--set", setting)]
    return call(command, case[0], *sets, "--json", "--device", "cpu", cwd=cwd)


@each_scan
def test_each_run_has_the_bits_that_it_would_have_alone(case, axes, tmp_path):
    summary = run(*case, *scanning(axes), threads=3, output=tmp_path)
    rows = rows_of(tmp_path / "scan.csv")
    assert len(rows) == summary["runs"] == np.prod([len(values) for values in axes.values()])
    for row in rows:
        alone = run(*case, *(f"{key}={row[key]}" for key in axes))
        assert (row["status"], row["fingerprint"]) == ("done", alone["fingerprint"])
    assert run(*case, *scanning(axes))["fingerprint"] == summary["fingerprint"]


@each_scan
@pytest.mark.gpu
def test_the_gpu_gives_the_same_table(case, axes):
    fingerprints = {run(*case, *scanning(axes), device=device)["fingerprint"] for device in ("cpu", "gpu")}
    assert len(fingerprints) == 1


@pytest.mark.gpu
@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.mpi)])
def test_thousands_of_runs_share_the_gpu(ranks):
    scan = (*ZGB, "run.mode=rejection-free", "scan={y={from=0.3, to=0.6, count=50}, replicas=41}")
    on_gpu = run(*scan, device="gpu", threads=None, ranks=ranks)
    assert on_gpu["fingerprint"] == run(*scan, threads=None)["fingerprint"]


@pytest.mark.mpi
def test_ranks_share_the_runs():
    scan = (*ZGB, "scan={y=[0.4, 0.45, 0.5], replicas=4}")
    assert len({run(*scan, ranks=ranks)["fingerprint"] for ranks in (1, 2, 3, 5)}) == 1


def test_a_map_shows_the_theory_with_its_first_parameter_across(tmp_path):
    axes = "scan={a={from=1, to=100, count=3, spacing='log'}, d=[2, 20], replicas=8}"
    summary = run(*LANGMUIR, axes, output=tmp_path)
    means = rows_of(tmp_path / "means.csv")
    assert [(row["a"], row["d"]) for row in means] == [
        (a, d) for a in ("1", "10", "100") for d in ("2", "20")
    ]
    with xarray.open_dataset(tmp_path / "result.h5") as result:
        coverage = result["scan"].sel(quantity="mean_coverage.A.value").load()
    assert coverage.dims == ("axis_0", "axis_1", "replica")
    theory = coverage["axis_0"] / (coverage["axis_0"] + coverage["axis_1"])
    errors = np.array([float(row["mean_coverage.A.error"]) for row in means])
    assert errors == pytest.approx(coverage.std("replica", ddof=1).values.ravel() / 8**0.5)
    assert (abs(coverage.mean("replica") - theory).values.ravel() < 5 * errors).all()

    entry = summary["maps"]["mean_coverage.A"]
    assert [entry["least"], entry["greatest"]] == pytest.approx([1 / 21, 100 / 102], abs=0.005)
    with Image.open(tmp_path / entry["file"]) as image:
        lightness = np.asarray(image.convert("L"))
    assert (lightness[0, 0], lightness[-1, -1]) == (lightness.min(), lightness.max())


def test_replicas_count_up_from_the_seed(tmp_path):
    summary = run(*ZGB, "run.seed=7", "scan.replicas=3", output=tmp_path)
    alone = [run(*ZGB, f"run.seed={seed}") for seed in (7, 8, 9)]
    assert [row["fingerprint"] for row in rows_of(tmp_path / "scan.csv")] == [
        one["fingerprint"] for one in alone
    ]
    assert summary["tof"]["CO2"]["value"] == pytest.approx(
        np.mean([one["tof"]["CO2"]["value"] for one in alone])
    )


def test_a_failed_run_leaves_the_others(tmp_path):
    case = (
        EXAMPLES / "advection/swirl.toml",
        "grid.size=[20, 20]",
        "parameters.c=1",
        "density.initial=log(x + c)",
    )
    done = attempt(case, "density.non_negative=false", "scan.c=[1, -0.5, 2]", cwd=tmp_path)
    assert done.returncode == 1
    assert "with c = -0.5: " in done.stderr
    assert "density.initial: is not finite" in done.stderr
    rows = rows_of(tmp_path / "swirl.results/scan.csv")
    assert [(row["status"], row["max"] != "") for row in rows] == [
        ("done", True),
        ("failed", False),
        ("done", True),
    ]


def test_names_and_values_stay_text(tmp_path):
    names = ["=1+1", "../é, b", "../É, b"]
    tracers = ", ".join(f"'{name}'={{initial='x'}}" for name in names)
    case = (
        EXAMPLES / "advection/swirl.toml",
        "grid.size=[12, 12]",
        "density={initial=1}",
        f"tracer={{{tracers}}}",
    )
    run(*case, "scan.density.units=['=cmd', '@a']", "scan.T=[1, 2]", output=tmp_path / "out")
    rows = rows_of(tmp_path / "out/scan.csv")
    assert {row["density.units"] for row in rows} == {"'=cmd", "'@a"}
    assert all(f"tracers.{name}.max" in rows[0] for name in names)
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize(
    ("scan", "advice"),
    [
        ("{yy=[1, 2]}", 'no parameter "yy"; did you mean'),
        ("{y=0.4}", "must be a list of values"),
        ("{y=[]}", "must be a list of values"),
        ("{}", "nothing is scanned"),
        ("{y={from=0, to=1, count=5, spacing='log'}}", "scan.y.from"),
        ("{y={from=0, to=1, step=0.1}}", "step"),
        ("{y=[0.4, 1.5]}", "in the scan's run with y = 1.5"),
        ("{run={mode=['exact', 'blok']}}", "in the scan's run with run.mode = blok"),
        ("{y=[0.4], parameters={y=[0.5]}}", "is scanned twice"),
        ("{y={from=0, to=1, count=2000}, replicas=1000}", "has 2000000 runs, and the most is 1000000"),
    ],
)
def test_a_bad_scan_is_refused_before_it_runs(scan, advice):
    done = attempt(ZGB, f"scan={scan}", command="check")
    assert done.returncode == 2
    assert advice in done.stderr


def test_only_a_random_solver_has_replicas():
    done = attempt(SCANS["advection"][0], "scan.replicas=2", command="check")
    assert (done.returncode, "draws no random numbers" in done.stderr) == (2, True)
