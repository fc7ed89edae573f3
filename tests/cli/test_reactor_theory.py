"""The reactor solver against closed forms, symmetries and an independent solver."""

import json
import math

import numpy as np
import pytest
import reactor_scipy
from cli.reactor_support import FUEL, METHODS, ONE_GROUP, WATER, case, solve, solve_with_arrays, write
from harness import call
from scipy.optimize import brentq
from scipy.special import jn_zeros

BESSEL_ZERO = jn_zeros(0, 1)[0]
K_INFINITY = (0.002 + 0.135 * 0.02 / 0.085) / 0.03


def bare_k(buckling):
    return (0.002 + 0.135 * 0.02 / (0.085 + 0.4 * buckling)) / (0.03 + 1.5 * buckling)


def test_check_gives_the_k_infinity_of_each_fuel_that_has_one(tmp_path):
    endless = FUEL | {"absorption": [0.01, 0]}
    materials = {"W": WATER, "F": FUEL, "half": {"like": "F", "nu_fission": [0.001, 0.0675]}, "E": endless}
    tables = case({"kind": "slab", "x": [50, 20], "map": "F W", "buckling": 1e-3}, materials=materials)
    report = json.loads(call("check", write(tmp_path, tables), "--json").stdout)
    assert report["k_infinity"] == pytest.approx({"F": K_INFINITY, "half": K_INFINITY / 2}, rel=1e-14)


@pytest.mark.parametrize(
    ("geometry", "buckling"),
    [
        ({"kind": "slab", "x": [90]}, (math.pi / 90) ** 2),
        ({"kind": "cylinder", "r": [60]}, (BESSEL_ZERO / 60) ** 2),
        ({"kind": "cylinder", "r": [60], "buckling": 1e-3}, (BESSEL_ZERO / 60) ** 2 + 1e-3),
        ({"kind": "sphere", "r": [70]}, (math.pi / 70) ** 2),
        ({"kind": "xy", "x": [90], "y": [130]}, (math.pi / 90) ** 2 + (math.pi / 130) ** 2),
        ({"kind": "xyz", "x": [90], "y": [130], "z": [200]}, sum((math.pi / a) ** 2 for a in (90, 130, 200))),
        ({"kind": "rz", "r": [60], "z": [140]}, (BESSEL_ZERO / 60) ** 2 + (math.pi / 140) ** 2),
        # The lowest eigenvalue of a regular hexagon with unit sides is 7.155339.
        ({"kind": "hexagonal", "pitch": 120}, 7.155339 * 3 / 120**2),
        (
            {"kind": "hexagonal-z", "pitch": 150, "z": [200]},
            7.155339 * 3 / 150**2 + (math.pi / 200) ** 2,
        ),
    ],
    ids=lambda value: value["kind"] if isinstance(value, dict) else "",
)
def test_the_default_mesh_gives_a_bare_core_within_10_pcm(tmp_path, geometry, buckling):
    summary = solve(tmp_path, case({**geometry, "map": "F"}, {"default": "zero-flux"}))
    error = 1e5 * abs(summary["k_eff"] - bare_k(buckling))
    assert error < 10
    assert error < 3 * summary["error_estimate"]["k_eff_pcm"] + 0.3
    assert abs(summary["balance"]["residual"]) < 1e-6


def test_the_nodal_method_is_exact_in_a_slab(tmp_path):
    materials = {"F": ONE_GROUP, "W": {"diffusion": [0.7], "absorption": [0.01]}}
    kappa = math.sqrt(0.01 / 0.7)
    current = (
        0.7
        * kappa
        * (0.7 * kappa * math.tanh(kappa * 15) + 0.3)
        / (0.7 * kappa + 0.3 * math.tanh(kappa * 15))
    )
    wave = brentq(lambda b: 1.2 * b * math.tan(b * 40) - current * 1.1 / 0.9, 1e-6, math.pi / 80 - 1e-9)
    materials["F"] = {**ONE_GROUP, "discontinuity": {"x_max": [1.1]}}
    materials["W"]["discontinuity"] = {"x_min": [0.9]}
    slab = case(
        {"kind": "slab", "x": [40, 15], "map": "F W", "mesh": 20}, {"x_min": 0, "x_max": 0.3}, materials
    )
    summary = solve(tmp_path, slab, "run.tolerance=1e-11", "run.adjoint=true")
    assert summary["k_eff"] == pytest.approx(0.025 / (0.02 + 1.2 * wave**2), abs=1e-9)
    assert summary["k_adjoint"] == pytest.approx(summary["k_eff"], abs=1e-9)


def random_core(seed, source=False):
    random = np.random.default_rng(seed)
    groups = [1, 2, 3, 4, 7][seed % 5]
    materials = {}
    for name in "ABC":
        materials[name] = {
            "diffusion": random.uniform(0.3, 2.5, groups).tolist(),
            "absorption": random.uniform(0.005, 0.08, groups).tolist(),
            "nu_fission": (random.uniform(0, 0.02 if source else 0.1, groups) * (name != "C")).tolist(),
            "chi": random.dirichlet(np.ones(groups)).tolist(),
            "scatter": np.triu(random.uniform(0, 0.04, (groups, groups)), -(seed % 3)).tolist(),
        }
    if source:
        materials["C"]["source"] = random.uniform(0, 5, groups).tolist()
    layers = random.choice(list("ABC"), (2, 3, 3))
    layers[:, 1, 1], layers[0, 0, 0], layers[1, 2, 2] = ("A", "C"), ".", "."
    maps = {str(index): "\n".join(" ".join(row) for row in layer) for index, layer in enumerate(layers)}
    widths = {
        axis: random.uniform(3, 14, count).tolist() for axis, count in zip("xyz", (3, 3, 2), strict=True)
    }
    boundary = {
        "default": random.uniform(0.1, 0.6, groups).tolist(),
        "y_min": "reflective",
        "y_max": "zero-flux",
    }
    axis = "xyz"[seed % 3]
    boundary |= {f"{axis}_min": "periodic", f"{axis}_max": "periodic"}
    geometry = {"kind": "xyz", **widths, "mesh": 4.0, "layers": list(maps), "maps": maps}
    return case(geometry, boundary, materials, run={"method": "finite-difference"})


@pytest.mark.parametrize("iteration", ["multigrid", "sor"])
@pytest.mark.parametrize("seed", range(10))
def test_random_cores_match_scipy_to_the_tolerance(tmp_path, seed, iteration):
    core = random_core(seed)
    system = reactor_scipy.build(core)
    summary, arrays = solve_with_arrays(tmp_path, core, f"run.iteration={iteration}", "run.adjoint=true")
    transposed = reactor_scipy.System(system.losses.T, system.fission.T, system.source, system.inside)
    for key, name, problem in (("k_eff", "flux", system), ("k_adjoint", "adjoint_flux", transposed)):
        k_eff, expected = problem.fundamental_mode()
        assert summary[key] == pytest.approx(k_eff, rel=1e-6)
        flux = arrays[name][system.inside].ravel()
        assert flux / flux.sum() == pytest.approx(expected / expected.sum(), rel=1e-5)


def harsh_core(seed):
    """Constants and widths that span decades, with holes that often cut the core into islands."""
    random = np.random.default_rng(seed)
    groups = int(random.choice([1, 2, 2, 3, 5]))

    def decades(low, high, size=groups):
        return 10 ** random.uniform(low, high, size)

    materials = {
        name: {
            "diffusion": decades(-1.5, 2).tolist(),
            "absorption": decades(-4, 0).tolist(),
            "nu_fission": (decades(-3, -0.5) * (name in "AB")).tolist(),
            "chi": random.dirichlet(np.ones(groups)).tolist(),
            "scatter": np.triu(decades(-4, -0.5, (groups, groups)), -(seed % 2)).tolist(),
        }
        for name in "ABCD"
    }
    words = random.choice(list("ABCD."), (5, 5))
    words[2, 2] = "A"
    geometry = {"kind": "xyz", **{axis: decades(0, 1.7, 5).tolist() for axis in "xy"}, "z": [1.0]}
    geometry |= {
        "mesh": random.uniform(1.5, 6),
        "layers": ["all"],
        "maps": {"all": "\n".join(map(" ".join, words))},
    }
    boundary = {
        "default": str(random.choice(["reflective", "vacuum", "zero-flux"])),
        "z_min": "reflective",
        "z_max": "reflective",
    }
    return case(geometry, boundary, materials, run={"method": "finite-difference", "estimate_error": False})


# An iteration over all islands at once stalls on the first three and takes the wrong island on the next two.
# The last three have a cell that is nearly critical by itself.
HARDEST = [119, 316, 371, 151, 692, 214, 477, 1130]


@pytest.mark.parametrize(
    "seed", [*HARDEST, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(100))]
)
def test_harsh_cores_match_scipy(tmp_path, seed):
    core = harsh_core(seed)
    k_eff, _ = reactor_scipy.build(core).fundamental_mode()
    assert solve(tmp_path, core)["k_eff"] == pytest.approx(k_eff, rel=3e-6)


# By cause: fuel that is thin across its nodes; an island of one cell; cells that run away; currents that
# swing; coarse levels that mislead; and a flux that falls steeply.
HARDEST_FOR_NODES = [70, 142, 554, 81, 830, 65, 1254, 353]


@pytest.mark.parametrize(
    "seed", [*HARDEST_FOR_NODES, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(100))]
)
def test_the_nodal_method_solves_harsh_cores(tmp_path, seed):
    core = harsh_core(seed)
    summary, arrays = solve_with_arrays(tmp_path, core, "run.method=nodal")
    assert abs(summary["balance"]["residual"]) < 1e-5
    assert arrays["flux"].min() >= 0
    if seed in HARDEST_FOR_NODES:
        fine = solve(tmp_path, core, "geometry.mesh=0.4")
        assert summary["k_eff"] == pytest.approx(fine["k_eff"], rel=0.015)


def test_faint_flux_that_never_settles_draws_a_warning(tmp_path):
    path = write(tmp_path, harsh_core(648))
    done = call("run", path, "--set", "run.method=nodal", "--json", "-o", tmp_path / "out")
    assert "below about 1e-08 of its mean" in done.stderr
    assert abs(json.loads(done.stdout)["balance"]["residual"]) < 1e-6


def test_nodes_are_halved_with_a_warning_where_they_do_not_converge(tmp_path):
    core = harsh_core(1320)
    done = call("run", write(tmp_path, core), "--set", "run.method=nodal", "--json", "-o", tmp_path / "out")
    assert "each cell was cut in" in done.stderr
    assert max(json.loads(done.stdout)["mesh"][:2]) <= core["geometry"]["mesh"] / 2


@pytest.mark.parametrize(
    ("geometry", "buckling", "error"),
    [
        ({"kind": "slab", "x": [90], "mesh": 90}, (math.pi / 90) ** 2, 1e-5),
        (
            {"kind": "xy", "x": [600], "y": [30], "mesh": [50, 5]},
            (math.pi / 600) ** 2 + (math.pi / 30) ** 2,
            0.003,
        ),
    ],
)
def test_nodes_may_be_wider_than_the_flux_bends(tmp_path, geometry, buckling, error):
    summary = solve(tmp_path, case({**geometry, "map": "F"}, {"default": "zero-flux"}))
    assert summary["k_eff"] == pytest.approx(bare_k(buckling), rel=error)
    assert summary["mesh"] == np.atleast_1d(geometry["mesh"]).tolist()


@pytest.mark.parametrize("method", METHODS)
def test_islands_do_not_feel_each_other(tmp_path, method):
    materials = {"F": FUEL, "G": FUEL | {"absorption": [0.01, 0.09]}, "S": WATER | {"source": [1, 0]}}
    geometry = {"kind": "xy", "x": [30, 4, 30, 4, 30], "y": [40], "mesh": 2}

    def solved(picture):
        used = {name: material for name, material in materials.items() if name in picture}
        return solve_with_arrays(
            tmp_path, case(geometry | {"map": picture}, {}, used), f"run.method={method}"
        )

    (summary, arrays), (alone, expected) = solved("G . F . G"), solved(". . F . .")
    assert summary["k_eff"] == pytest.approx(alone["k_eff"], abs=2e-6)
    assert arrays["flux"] == pytest.approx(3 * expected["flux"], rel=1e-4)
    twins, _ = solved("F . G . F")
    assert twins["region_power"][0] == pytest.approx([1.5, 0, 0, 0, 1.5], rel=1e-4)
    assert abs(twins["balance"]["residual"]) < 1e-6
    both, left = solved("S . F . S")[1]["flux"], solved("S . . . .")[1]["flux"]
    assert both == pytest.approx(left + left[:, ::-1], rel=1e-4)


@pytest.mark.parametrize("iteration", ["multigrid", "sor"])
@pytest.mark.parametrize("seed", range(5))
def test_random_sources_match_scipy(tmp_path, seed, iteration):
    core = random_core(seed, source=True)
    system = reactor_scipy.build(core)
    _, arrays = solve_with_arrays(tmp_path, core, f"run.iteration={iteration}")
    assert arrays["flux"][system.inside].ravel() == pytest.approx(system.driven_flux(), rel=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("nu_fission", [0, 0.0199, 0.02118])
def test_a_source_in_a_slab_is_multiplied_as_theory_says(tmp_path, method, nu_fission):
    material = {**ONE_GROUP, "nu_fission": [nu_fission], "source": [7.0]}
    slab = case({"kind": "slab", "x": [100], "map": "F"}, {"default": "zero-flux"}, {"F": material})
    summary = solve(tmp_path, slab, f"run.method={method}")
    half = 50 * np.sqrt(complex(0.02 - nu_fission) / 1.2)
    mean_flux = 7 / (0.02 - nu_fission) * (1 - np.tanh(half) / half).real
    assert summary["balance"]["absorption"] == pytest.approx(0.02 * 100 * mean_flux, rel=4e-3)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "corner", ["x_min y_min", "x_max y_min", "x_max y_max", "x_min y_max", "x_max", "y_min"]
)
def test_a_rotational_part_gives_the_whole_core(tmp_path, method, corner):
    quarter = np.array([list("WFW"), list("FFW"), list("FWF")])
    whole = np.block([[np.rot90(quarter), quarter], [np.rot90(quarter, 2), np.rot90(quarter, 3)]])
    widths = np.array([20.0, 15, 10, 10, 15, 20])
    halves = {"min": slice(3, 6), "max": slice(0, 3)}
    parts = {side[0]: halves[side[2:]] for side in corner.split()}

    def power(columns, rows, boundary):
        text = "\n".join(" ".join(row) for row in whole[::-1][rows, columns][::-1])
        geometry = {
            "kind": "xy",
            "x": widths[columns].tolist(),
            "y": widths[rows].tolist(),
            "map": text,
            "mesh": 5,
        }
        summary = solve(tmp_path, case(geometry, boundary), f"run.method={method}", "run.tolerance=1e-9")
        return summary["k_eff"], np.array(summary["region_power"])[::-1]

    columns, rows = parts.get("x", slice(None)), parts.get("y", slice(None))
    k_whole, power_whole = power(slice(None), slice(None), {})
    k_part, power_part = power(columns, rows, dict.fromkeys(corner.split(), "rotational"))
    assert k_part == pytest.approx(k_whole, abs=1e-8)
    assert power_part == pytest.approx(power_whole[rows, columns], abs=1e-6)


@pytest.mark.parametrize("method", METHODS)
def test_a_hexagonal_sector_gives_the_whole_core(tmp_path, method):
    sector = {(0, 0): "W", (1, 0): "F", (2, 0): "F", (1, 1): "F", (3, 0): "W", (2, 1): "F", (1, 2): "W"}
    hexagons = {}
    for place, name in sector.items():
        for _ in range(6):
            hexagons[place] = name
            place = (-place[1], place[0] + place[1])

    def summary(span, boundary):
        text = "\n".join(" ".join(hexagons.get((i, j), ".") for i in span) for j in reversed(span))
        geometry = {"kind": "hexagonal", "pitch": 18, "map": text, "cuts": 3}
        return solve(tmp_path, case(geometry, boundary), "run.tolerance=1e-9", f"run.method={method}")

    whole, part = summary(range(-3, 4), {}), summary(range(4), {"x_min": "rotational", "y_min": "rotational"})
    assert part["unknowns"] * 6 == whole["unknowns"]
    assert part["k_eff"] == pytest.approx(whole["k_eff"], abs=1e-8)
    assert part["region_power"] == pytest.approx(np.array(whole["region_power"])[:4, 3:], abs=1e-6)


def test_a_periodic_hexagonal_lattice_does_not_depend_on_where_it_is_cut(tmp_path):
    boundary = dict.fromkeys(["x_min", "x_max", "y_min", "y_max"], "periodic")
    maps = ["F F", "W F F\nF F W", "F W F\nF F W", "W F F\nW F F\nW F F", "F W F"]
    k_eff = [
        solve(tmp_path, case({"kind": "hexagonal", "pitch": 15, "map": text, "cuts": 3}, boundary))["k_eff"]
        for text in maps
    ]
    assert k_eff[0] == pytest.approx(K_INFINITY, abs=1e-6)
    assert k_eff[3] == pytest.approx(k_eff[4], abs=1e-6)
    assert k_eff[1] < K_INFINITY


def test_both_methods_converge_to_one_answer_in_hexagonal_z(tmp_path):
    maps = {"low": "W W .\nF F W\nF F W", "high": "W W .\nW F W\nW F W"}
    geometry = {"kind": "hexagonal-z", "pitch": 25, "z": [60, 30], "layers": list(maps), "maps": maps}
    core = case(geometry, {"default": 0.1, "z_min": "reflective"})
    nodal = solve(tmp_path, core, "run.adjoint=true")
    coarse, fine = (
        solve(
            tmp_path,
            core,
            "run.method=finite-difference",
            f"geometry.cuts={cuts}",
            f"geometry.mesh={15 / cuts}",
        )
        for cuts in (6, 12)
    )
    assert nodal["k_eff"] == pytest.approx((4 * fine["k_eff"] - coarse["k_eff"]) / 3, abs=1e-4)
    assert nodal["k_adjoint"] == pytest.approx(nodal["k_eff"], abs=5e-5)
    extrapolated = (4 * np.array(fine["region_power"]) - coarse["region_power"]) / 3
    assert nodal["region_power"] == pytest.approx(extrapolated, rel=0.003)


def test_a_trial_mesh_that_does_not_converge_does_not_fail_the_run(tmp_path):
    void = {"diffusion": [300, 200], "absorption": [1e-7, 1e-6], "scatter": [[0, 1e-6], [0, 0]]}
    geometry = {"kind": "hexagonal", "pitch": 21, "map": "W F F\nV F F\nF W F"}
    core = case(geometry, {"default": "zero-flux"}, {"F": FUEL, "W": WATER, "V": void})
    assert solve(tmp_path, core)["k_eff"] == pytest.approx(
        solve(tmp_path, core, "geometry.cuts=24")["k_eff"], abs=1e-4
    )


def test_an_albedo_is_the_share_that_comes_back(tmp_path):
    geometry = {"kind": "sphere", "r": [50], "map": "F", "mesh": 1}
    by_albedo = solve(tmp_path, case(geometry, {"default": {"albedo": [0, 0.6]}}))
    by_ratio = solve(tmp_path, case(geometry, {"r_max": ["vacuum", 0.125]}))
    assert by_albedo["k_eff"] == pytest.approx(by_ratio["k_eff"], abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_the_adjoint_predicts_a_small_change(tmp_path, method):
    geometry = {"kind": "xy", "x": [30, 10, 20], "y": [40, 20], "map": "W W W\nF P W", "mesh": 2}
    core = case(
        geometry, {"x_min": 0, "y_min": 0}, {"F": FUEL, "P": FUEL, "W": WATER}, run={"method": method}
    )
    before, arrays = solve_with_arrays(tmp_path, core, "run.adjoint=true", "run.tolerance=1e-10")
    after = solve(tmp_path, core, "material.P.absorption=[0.01, 0.08501]", "run.tolerance=1e-10")
    flux, adjoint = arrays["flux"][:20, :20], arrays["adjoint_flux"][:20, :20]
    change = 1e-5 * (flux * adjoint)[:, 15:, 1].sum() / (flux @ FUEL["nu_fission"] * adjoint[..., 0]).sum()
    assert 1 / after["k_eff"] - 1 / before["k_eff"] == pytest.approx(change, rel=0.01)
