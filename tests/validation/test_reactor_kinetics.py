"""The examples of transients against the public benchmarks, and delayed neutrons from real files."""

import pytest
from cli.kinetics_support import follow_file
from cli.reactor_support import case, solve
from harness import EXAMPLES
from numpy.testing import assert_allclose
from validation.reactor_cases import load


def assert_follows(result, history, share):
    ratios = result.power_at(history["time_s"]) / history["relative_power"]
    print(f"\nlargest difference in power: {100 * abs(ratios - 1).max():.2f} %")
    assert_allclose(ratios, 1, rtol=share)


@pytest.mark.parametrize("method", ["nodal", "finite-difference"])
@pytest.mark.parametrize(("name", "ramp_time"), [("step", 0), ("ramp", 0.2)])
def test_twigl(reference, name, ramp_time, method):
    settings = [f"parameters.ramp_time={ramp_time}", f"run.method={method}"]
    finest = load(reference, "twigl_2d")["computed"]["transients"][name][-1]
    assert_follows(follow_file(EXAMPLES / "reactor/twigl.toml", *settings), finest, 0.003)


@pytest.mark.parametrize(
    ("example", "benchmark", "name", "mesh"),
    [("twigl", "twigl_2d", "ramp", "2"), ("rz_ramp", "dodds_rz", "ramp", "[8, 18.75]")],
)
def test_finite_differences_match_the_history_of_their_mesh(reference, example, benchmark, name, mesh):
    settings = ["run.method=finite-difference", f"geometry.mesh={mesh}", "transient.tolerance=1e-7"]
    coarsest = load(reference, benchmark)["computed"]["transients"][name][0]
    assert_follows(follow_file(EXAMPLES / f"reactor/{example}.toml", *settings), coarsest, 3e-4)


@pytest.mark.parametrize("source", ["example", "deck"])
def test_lmw_is_near_komodos_run(reference, source):
    path = (
        EXAMPLES / "reactor/lmw.toml" if source == "example" else reference / "reactor/decks/komodo/LMW.inp"
    )
    komodo = load(reference, "lmw_3d")["reference"]["transients"]["rod_manoeuvre"][0]["value"]
    assert_follows(follow_file(path), komodo, 0.015)


def test_lra(reference):
    summary = follow_file(EXAMPLES / "reactor/lra_2d.toml").summary
    peak, end = summary["peak_power"], summary["transient"]
    print(f"\nfirst peak: {1e-6 * peak['relative']:.0f} W/cm3 at {peak['time']:.3f} s")
    for published in load(reference, "lra_2d")["reference"]["transients"]["blade_drop"]:
        value = published["value"]
        assert peak["time"] == pytest.approx(value["first_peak_time_s"], abs=0.01)
        assert 1e-6 * peak["relative"] == pytest.approx(value["first_peak_mean_power_w_per_cm3"], rel=0.05)
        assert 1e-6 * end["relative_power"] == pytest.approx(value["mean_power_at_3s_w_per_cm3"], rel=0.03)
        assert end["mean_temperature"] == pytest.approx(value["mean_temperature_at_3s_k"], rel=0.03)


def test_the_rz_ramp_is_near_the_limit_of_fine_meshes():
    limit = {"time_s": [1, 2, 3, 4], "relative_power": [1.642, 2.129, 2.493, 2.876]}
    assert_follows(follow_file(EXAMPLES / "reactor/rz_ramp.toml"), limit, 0.005)


def test_the_reactivity_of_a_tripped_pump_ends_at_the_steady_loss():
    result = follow_file(EXAMPLES / "reactor/pump_trip.toml")
    assert result.history["reactivity_pcm"][-1] == pytest.approx(
        -result.summary["drift_reactivity_pcm"], rel=0.02
    )


def infinite_medium(folder, material):
    medium = case({"kind": "slab", "x": [1], "map": "F"}, {"default": "reflective"}, {"F": material})
    return solve(folder, medium, "transient.end=1")


def test_openmcs_salt_has_the_families_of_the_benchmark(reference, tmp_path):
    data = load(reference, "cnrs_msr_2d")
    kinetics = data["kinetics"]
    typed = data["materials"]["1"] | {key: kinetics[key] for key in ("beta", "chi_delayed")}
    typed |= {"decay": kinetics["decay_per_s"], "velocity": kinetics["speed_cm_per_s"]}
    library = {"file": str(reference / "reactor/decks/openmc/cnrs_salt_p1_mgxs.h5"), "temperature": 900}
    read, expected = infinite_medium(tmp_path, {"openmc": library}), infinite_medium(tmp_path, typed)
    for key in ("beta_eff_by_family", "generation_time"):
        assert_allclose(read[key], expected[key], rtol=1e-4)


@pytest.mark.parametrize(
    ("file", "choice", "beta_eff"),
    [
        ("pwr_noBU_res.m", {}, 6.87367e-3),
        ("pwr_res.m", {"state": 1}, 6.82314e-3),
        ("MSFR_base_res.m", {"universe": 1, "state": 1}, 3.01978e-3),
    ],
)
def test_serpents_fuels_have_its_effective_delayed_fraction(reference, tmp_path, file, choice, beta_eff):
    """The values are ADJ_PERT_BETA_EFF, which is not read, and has a deviation of up to 3 %."""
    library = {"file": str(reference / "reactor/decks/serpent" / file), **choice}
    assert infinite_medium(tmp_path, {"serpent": library})["beta_eff"] == pytest.approx(beta_eff, rel=0.05)
