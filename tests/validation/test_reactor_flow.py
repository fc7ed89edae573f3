"""Flowing fuel against the CNRS benchmark's data."""

import tomllib

import h5py
import numpy as np
import pytest
from harness import EXAMPLES, run
from validation.reactor_cases import load

CNRS = EXAMPLES / "reactor/cnrs_flow.toml"


def test_the_example_has_the_benchmark_s_constants(reference):
    data, example = load(reference, "cnrs_msr_2d"), tomllib.loads(CNRS.read_text())
    for key, values in example["material"]["salt"].items():
        assert values == data["materials"]["1"][key]
    for key, name in [("beta", "beta"), ("decay", "decay_per_s"), ("chi_delayed", "chi_delayed")]:
        assert example["kinetics"][key] == data["kinetics"][name]


def test_the_tabulated_flow_costs_what_the_fitted_one_does(reference, tmp_path):
    stream = np.array(load(reference, "cnrs_msr_2d")["flow"]["stream_function_cm2_per_s"])
    np.save(tmp_path / "u.npy", np.diff(stream, axis=0) / 2)
    np.save(tmp_path / "v.npy", -np.diff(stream, axis=1) / 2)
    files = ", ".join(f"{name} = {{file = '{tmp_path / name}.npy'}}" for name in "uv")
    for mesh in (2, 1):
        fitted = run(CNRS, f"geometry.mesh={mesh}")
        tabulated = run(
            CNRS, f"geometry.mesh={mesh}", f"flow.velocity={{{files}, units='cm/s', location='faces'}}"
        )
        assert -61.5 < tabulated["drift_reactivity_pcm"] < -59.5
        assert tabulated["drift_reactivity_pcm"] == pytest.approx(fitted["drift_reactivity_pcm"], abs=0.1)
        assert tabulated["flow"]["correction"] < (1e-6 if mesh == 2 else 0.05)


def test_the_fission_rate_across_the_middle_matches_moltres(reference, tmp_path):
    data = load(reference, "cnrs_msr_2d")
    (expected,) = (row["value"] for row in data["reference"]["other"] if "fissions per m3" in row["what"])
    run(CNRS, "flow.speed=0", output=tmp_path / "results")
    with h5py.File(tmp_path / "results/result.h5") as file:
        fissions = 1e6 * file["power_density"][99:101].mean(axis=0) / data["kinetics"]["joule_per_fission"]
        found = np.interp(np.arange(25, 200, 25), file["x"], fissions)
    np.testing.assert_allclose(found, expected[1:-1], rtol=0.003)
