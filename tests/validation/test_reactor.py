"""The reactor solver against the public benchmarks, and its importers against real files."""

import numpy as np
import pytest
from cli.reactor_support import case, solve
from harness import call, run
from validation.reactor_cases import NAMES, case_text, load, mesh_setting

# These data say that their extrapolation is not converged.
UNCONVERGED = {"iaea_3d": [1.25, 1.25, 2.5], "lra_3d": [0.9375, 0.9375, 3.75]}
# The data's powers have four decimals.
ROUNDING = 5e-5


@pytest.fixture
def benchmark(request, reference, tmp_path):
    data = load(reference, request.param)
    path = tmp_path / "benchmark.toml"
    path.write_text(case_text(data))
    return data, path


def rows_match(benchmark, iteration, fewest, most):
    data, path = benchmark
    for row in data["computed"]["k_eff_by_mesh"]:
        if row.get("drift") or not fewest < row["cells"] <= most:
            continue
        settings = ["run.method=finite-difference", f"run.iteration={iteration}", "run.estimate_error=false"]
        summary = run(path, mesh_setting(data, row), *settings)
        assert summary["unknowns"] == row["cells"] * data["groups"]
        assert summary["k_eff"] == pytest.approx(row["k_eff"], abs=1e-6)
        assert iteration == "sor" or summary["iterations"] <= 14


@pytest.mark.parametrize("benchmark", NAMES, indirect=True)
def test_finite_differences_match_every_mesh(benchmark):
    rows_match(benchmark, "multigrid", 0, np.inf)
    rows_match(benchmark, "sor", 0, 20_000)


@pytest.mark.slow
@pytest.mark.parametrize("benchmark", NAMES, indirect=True)
def test_sor_matches_the_fine_meshes(benchmark):
    rows_match(benchmark, "sor", 20_000, np.inf)


def assert_powers_agree(powers, expected, share):
    np.testing.assert_allclose(powers, expected, rtol=share, atol=ROUNDING)


@pytest.mark.parametrize("benchmark", NAMES, indirect=True)
def test_defaults_are_within_10_pcm_and_half_a_percent(benchmark):
    data, path = benchmark
    summary = run(path)
    k_eff = 0.99638 if data["name"] == "lra_3d" else data["computed"]["k_eff_extrapolated"]
    assert summary["k_eff"] == pytest.approx(k_eff, abs=1e-4)
    assert abs(summary["balance"]["residual"]) < 1e-6
    if data["name"] in UNCONVERGED:
        expected = run(path, "geometry.mesh=[2.5, 2.5, 7.5]", "run.estimate_error=false")["region_power"]
    else:
        expected = data["computed"].get("assembly_power_extrapolated", [[1]])[::-1]
    expected = np.array(expected)
    misses = np.maximum(abs(summary["region_power"] - expected) - ROUNDING, 0)
    worst = (misses[expected > 0] / expected[expected > 0]).max()
    print(
        f"\n{data['name']}: {summary['unknowns']} unknowns, k_eff {summary['k_eff']:.6f},",
        f"{1e5 * (summary['k_eff'] - k_eff):+.1f} pcm, worst power {100 * worst:.2f} %",
    )
    assert_powers_agree(summary["region_power"], expected, 0.005)


@pytest.mark.parametrize("benchmark", UNCONVERGED, indirect=True)
def test_both_methods_converge_to_the_same_powers(benchmark):
    data, path = benchmark
    nodal = run(path, "geometry.mesh=[2.5, 2.5, 7.5]", "run.estimate_error=false")
    settings = ["run.method=finite-difference", "run.estimate_error=false"]
    fine, coarse = (
        run(path, f"geometry.mesh={[factor * width for width in UNCONVERGED[data['name']]]}", *settings)
        for factor in (1, 2)
    )
    assert (4 * fine["k_eff"] - coarse["k_eff"]) / 3 == pytest.approx(nodal["k_eff"], abs=3e-5)
    extrapolated = (4 * np.array(fine["region_power"]) - coarse["region_power"]) / 3
    assert_powers_agree(extrapolated, nodal["region_power"], 0.0035)


@pytest.mark.parametrize(
    ("deck", "as_written", "finite_differences"),
    [
        ("IAEA2D", 1.029600, 1.029647),
        ("FDM", 1.029541, 1.029541),
        ("IAEA3Ds", 1.029082, 1.029131),
        ("adjoint", 1.029090, 1.029131),
        ("BIBLIS", 1.025119, 1.028516),
        ("KOEBERG", 1.007998, 1.011005),
        ("DVP", 1.026826, 1.025252),
    ],
)
def test_komodo_decks_give_komodos_results(reference, tmp_path, deck, as_written, finite_differences):
    path = reference / f"reactor/decks/komodo/{deck}.inp"
    key = "k_adjoint" if deck == "adjoint" else "k_eff"
    summary = run(path)
    assert summary[key] == pytest.approx(as_written, abs=2e-6 if deck == "FDM" else 2e-5)
    assert run(path, "run.method=finite-difference")[key] == pytest.approx(finite_differences, abs=2e-6)
    (tmp_path / "case.toml").write_text(call("convert", path).stdout)
    assert run(tmp_path / "case.toml")["fingerprint"] == summary["fingerprint"]


@pytest.mark.parametrize(("method", "boron"), [("nodal", 1257.32), ("finite-difference", 1324.01)])
def test_the_boron_search_deck(reference, method, boron):
    summary = run(reference / "reactor/decks/komodo/CBCsearch.inp", f"run.method={method}")
    assert summary["search"]["value"] == pytest.approx(boron, abs=0.5)


@pytest.mark.parametrize("method", ["nodal", "finite-difference"])
def test_the_fixed_source_deck_balances(reference, method):
    balance = run(reference / "reactor/decks/komodo/fixed_source.inp", f"run.method={method}")["balance"]
    assert balance["source"] == pytest.approx(20 * (1e5 * (200 + 400 + 200) + 2e5 * 100))
    assert balance["source"] + balance["fission"] == pytest.approx(balance["absorption"] + balance["leakage"])


def test_the_citation_deck(reference):
    summary = run(reference / "reactor/decks/citation/iaea3d_constructed.txt")
    assert summary["k_eff"] == pytest.approx(1.0286448, abs=1e-6)
    assert summary["power_watts"] == pytest.approx(0.25e6)


@pytest.mark.parametrize(
    ("program", "file", "choice", "k_infinity"),
    [
        ("openmc", "random_ray_entropy_mgxs.h5", {}, 1.0),
        ("openmc", "c5g7_uo2_water_mgxs.h5", {"name": "UO2"}, 0.738230),
        ("openmc", "cnrs_salt_p1_mgxs.h5", {"temperature": 900}, 1.103098),
        ("openmc", "cnrs_salt_p1_mgxs.h5", {"temperature": 1200}, 1.103098),
        ("serpent", "pwr_noBU_res.m", {}, 1.153553),
        ("serpent", "pwr_res.m", {"state": 1}, 0.992062),
        ("serpent", "MSFR_base_res.m", {"universe": 1, "state": 1}, 1.121855),
    ],
)
def test_libraries_give_their_k_infinity(reference, tmp_path, program, file, choice, k_infinity):
    material = {program: {"file": str(reference / "reactor/decks" / program / file), **choice}}
    medium = case({"kind": "slab", "x": [1], "map": "F"}, {"default": "reflective"}, {"F": material})
    assert solve(tmp_path, medium)["k_eff"] == pytest.approx(k_infinity, abs=1e-6)


def test_openmcs_first_moment_gives_the_diffusion_coefficient(reference, tmp_path):
    library = {
        "openmc": {"file": str(reference / "reactor/decks/openmc/cnrs_salt_p1_mgxs.h5"), "temperature": 900}
    }
    typed = library | {"diffusion": [2.77639, 1.79070, 1.11515, 1.44781, 1.39711, 1.27981]}
    slab = {"kind": "slab", "x": [100], "map": "F"}
    k_eff = [solve(tmp_path, case(slab, {}, {"F": material}))["k_eff"] for material in (library, typed)]
    assert k_eff[0] == pytest.approx(k_eff[1], abs=1e-6)
