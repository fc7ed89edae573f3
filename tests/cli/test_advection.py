import csv

import numpy as np
import pytest
import xarray
from advection_swirl import PERIOD, l1_error, steady_duration, trace
from harness import EXAMPLES, ROOT, call, run

SWIRL = EXAMPLES / "advection/swirl.toml"


def test_the_traced_solution_passes_through_a_known_point():
    point = trace(np.array(0.5), np.array(0.75), steady_duration(0.75))
    assert point == pytest.approx([0.25568320103, 0.44055704123], abs=1e-9)


def test_the_swirl_is_accurate_at_the_end_and_where_errors_do_not_cancel(tmp_path):
    summary = run(SWIRL)
    assert summary["error"]["l1"] <= 1.3e-4
    assert summary["mass_error"] < 1e-15
    assert summary["min"] >= 0
    run(SWIRL, "run.time=T/2", f"run.step={summary['step']}", output=tmp_path)
    assert l1_error(xarray.load_dataset(tmp_path / "result.h5")["density"].values, PERIOD / 2) <= 2e-3


def test_a_result_opens_in_xarray_with_its_snapshots_and_budget(tmp_path):
    settings = ["grid.size=[24, 16]", "tracer.second={initial=2, half_life=1.5, units='ppm'}"]
    summary = run(
        EXAMPLES / "advection/swirl_bodies.toml", *settings, "output.times=[0, 0.5]", output=tmp_path
    )
    result = xarray.load_dataset(tmp_path / "result.h5")
    assert result["mixing_ratio_snapshots"].dims == ("time", "tracer", "y", "x")
    assert list(result["time"].values) == [0, 0.5]
    assert result["x"].values[0] == 1 / 48
    assert result["tracer_units"].sel(tracer="second") == "ppm"
    np.testing.assert_allclose(result["mixing_ratio"].sel(tracer="second"), 1, rtol=1e-15)
    held = (result["mixing_ratio"].sel(tracer="bodies") * result["density"]).mean()
    assert held == pytest.approx(summary["tracers"]["bodies"]["budget"]["mass"], rel=1e-14)
    with (tmp_path / "budget.csv").open() as table:
        last = list(csv.DictReader(table))[-1]
    assert (last["quantity"], float(last["time"])) == ("second", 1.5)
    assert float(last["decay"]) == pytest.approx(1)
    assert {"density.png", "tracer_2.png"} < set(summary["files"])


def test_the_resolved_case_gives_the_same_fingerprint(tmp_path):
    summary = run(SWIRL, "grid.size=[33, 47]", output=tmp_path / "first")
    (tmp_path / "again.toml").write_text(xarray.load_dataset(tmp_path / "first/result.h5").attrs["case"])
    assert run(tmp_path / "again.toml", threads=2)["fingerprint"] == summary["fingerprint"]


@pytest.mark.parametrize(
    ("old", "new", "status", "words"),
    [
        ("initial =", "intial =", 2, ["case.toml:21:", 'did you mean "initial"']),
        ("[512, 512]", "[4000000, 4000000]", 2, ["case.toml:11:", "memory", "smaller grid.size"]),
        ('"closed" ', '"shut" ', 2, ["case.toml:14:", "closed"]),
        ('u = "', 'u = "log(x - 0.5) * ', 1, ["case.toml:16:", "not finite"]),
    ],
)
def test_a_fault_names_its_line(tmp_path, old, new, status, words):
    (tmp_path / "case.toml").write_text(SWIRL.read_text().replace(old, new, 1))
    done = call("run", "case.toml", cwd=tmp_path)
    assert done.returncode == status
    assert all(word in done.stderr for word in words), done.stderr


@pytest.mark.gpu
def test_the_swirl_has_one_fingerprint_on_cpu_and_gpu():
    assert run(SWIRL, device="gpu")["fingerprint"] == run(SWIRL)["fingerprint"]


def test_the_manual_s_case_runs(tmp_path):
    manual = (ROOT / "docs/advection-tutorial.md").read_text()
    (tmp_path / "case.toml").write_text(manual.split("```toml\n")[1].split("```")[0])
    smoke = run(tmp_path / "case.toml", "grid.size=[40, 20]")["tracers"]["smoke"]
    assert smoke["budget"]["inflow"] == pytest.approx(0.6, rel=1e-3)


def test_the_vortex_has_an_error_on_a_grid_of_odd_size():
    summary = run(EXAMPLES / "advection/vortex.toml", "grid.size=[65, 65]")
    assert summary["error"]["l1"] < 0.01
