"""Searches, rods, feedback, outputs, and the iteration on hard cores."""

import csv
import math

import numpy as np
import pytest
import reactor_models
from cli.reactor_support import (
    FUEL,
    METHODS,
    ONE_GROUP,
    WATER,
    case,
    refusal,
    solve,
    solve_with_arrays,
    write,
)
from harness import EXAMPLES, run

MIRRORS = {"default": "reflective"}


def test_the_iaea_example_is_right_by_default():
    summary = run(EXAMPLES / "reactor/iaea_3d.toml")
    assert summary["method"] == "nodal"
    assert summary["k_eff"] == pytest.approx(1.02907, abs=3e-5)
    assert summary["peaking"] == np.max(summary["region_power"])
    assert summary["region_power"][-1][0] == pytest.approx(0.729, abs=0.003)
    assert summary["region_power"][0] == [0] * 9


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("model", "meshes", "most"),
    [
        (reactor_models.reflected, [10, 2.5, 0.6], 15),
        (reactor_models.reflected, ["[0.3, 20]", "[20, 0.1]"], 25),
        (reactor_models.with_voids, [5, 2.5, 1.25], 22),
        (reactor_models.wide, [20, 10], 16),
        (reactor_models.twins, [5, 2.5, 1.3], 40),
        (reactor_models.many_groups, [20, 10], 20),
    ],
    ids=["refined", "stretched", "voids", "wide", "twins", "70 groups"],
)
def test_iterations_stay_few_and_the_tolerance_holds(tmp_path, method, model, meshes, most):
    path = tmp_path / "core.toml"
    path.write_text(model())
    settings = [f"run.method={method}", "run.estimate_error=false"]
    summaries = [run(path, *settings, f"geometry.mesh={mesh}") for mesh in meshes]
    assert max(summary["iterations"] for summary in summaries) <= most
    exact = run(path, *settings, f"geometry.mesh={meshes[0]}", "run.tolerance=1e-8")
    assert summaries[0]["k_eff"] == pytest.approx(exact["k_eff"], abs=1e-6)
    assert summaries[0]["region_power"] == pytest.approx(np.array(exact["region_power"]), rel=1e-5)


def test_a_search_finds_the_critical_radius(tmp_path):
    sphere = case({"kind": "sphere", "r": [20], "map": "F"}, {"default": "zero-flux"}, {"F": ONE_GROUP})
    summary = solve(tmp_path, sphere | {"search": {"parameter": "geometry.r[0]", "range": [5, 500]}})
    assert summary["search"]["value"] == pytest.approx(math.pi * math.sqrt(1.2 / 0.005), rel=3e-4)


def with_feedback():
    changes = {"boron": {"absorption": [1e-6]}, "doppler": {"absorption": [1e-4], "transport": [1e-3]}}
    feedback = {
        "boron": {"value": "ppm", "reference": 500},
        "doppler": {"value": 900, "reference": 400, "law": "square-root"},
    }
    geometry = {"kind": "slab", "x": [10], "map": "F", "buckling": 1e-3}
    return case(
        geometry, MIRRORS, {"F": ONE_GROUP | {"change": changes}}, feedback=feedback, parameters={"ppm": 0}
    )


def test_a_search_finds_the_critical_boron_at_a_temperature(tmp_path):
    summary = solve(
        tmp_path, with_feedback() | {"search": {"parameter": "ppm", "range": [0, 9000], "k_eff": 0.98}}
    )
    leakage = 1e-3 / (1 / 1.2 + 3 * 1e-3 * 10)
    assert summary["search"]["value"] == pytest.approx(
        500 + (0.025 / 0.98 - 0.021 - leakage) / 1e-6, abs=0.05
    )


def test_a_search_with_no_root_says_so(tmp_path):
    path = write(tmp_path, with_feedback() | {"search": {"parameter": "ppm", "range": [0, 100]}})
    assert "no root" in refusal(path)


def rodded_core(tip):
    materials = {"F": FUEL | {"rodded": "R"}, "R": {"like": "F", "absorption": [0.01, 0.11]}, "W": WATER}
    geometry = {"kind": "xyz", "x": [20, 40, 20], "y": [40], "z": [150], "map": "F F W"}
    rods = {"map": "A . .", "bank": {"A": {"tip": tip}}}
    return case(geometry, {"x_min": 0, "y_min": 0, "y_max": 0}, materials, rods=rods)


def test_a_rod_is_the_same_as_a_layer_of_its_material(tmp_path):
    layered = rodded_core(0)
    del layered["rods"], layered["geometry"]["map"]
    layered["geometry"] |= {
        "z": [63.5, 86.5],
        "layers": ["out", "in"],
        "maps": {"out": "F F W", "in": "R F W"},
    }
    by_rod, by_layers = (solve(tmp_path, core, "geometry.mesh=10") for core in (rodded_core(63.5), layered))
    assert by_rod["k_eff"] == pytest.approx(by_layers["k_eff"], abs=1e-9)


def test_worths_are_those_of_separate_runs_and_cost_less(tmp_path):
    run(write(tmp_path, rodded_core(150)), "rods.worths=7", "geometry.mesh=10", output=tmp_path / "worths")
    with (tmp_path / "worths/rod_worths.csv").open() as file:
        worths = [float(row["worth_pcm"]) for row in csv.DictReader(file)]
    alone = [solve(tmp_path, rodded_core(150 - 25 * step), "geometry.mesh=10") for step in range(7)]
    assert worths == pytest.approx([1e5 / one["k_eff"] - 1e5 / alone[0]["k_eff"] for one in alone], abs=0.2)
    together = solve(tmp_path, rodded_core(150), "rods.worths=7", "geometry.mesh=10")
    assert together["rod_worth_pcm"]["A"] == pytest.approx(worths[-1])
    assert together["all_iterations"] - alone[0]["all_iterations"] < sum(one["iterations"] for one in alone)


def test_a_search_finds_the_critical_rod_position(tmp_path):
    target = solve(tmp_path, rodded_core(71))["k_eff"]
    search = {"parameter": "rods.bank.A.tip", "range": [0, 150], "k_eff": target}
    assert solve(tmp_path, rodded_core(150) | {"search": search})["search"]["value"] == pytest.approx(
        71, abs=0.05
    )


def test_the_power_is_the_stated_wattage(tmp_path):
    geometry = {"kind": "rz", "r": [60, 20], "z": [100], "map": "F W", "mesh": 2}
    materials = {"F": FUEL | {"fission": [0.001, 0.05]}, "W": WATER}
    power = {"watts": 8e6, "fraction": 0.5, "joules_per_fission": 3e-11}
    summary, arrays = solve_with_arrays(
        tmp_path, case(geometry, {"default": "zero-flux"}, materials, power=power)
    )
    volumes = np.outer(np.diff(arrays["z_edge"]), math.pi * np.diff(arrays["r_edge"] ** 2))
    assert (arrays["power_density"] * volumes).sum() == pytest.approx(4e6)
    assert arrays["power_density"][:, :30] == pytest.approx(3e-11 * arrays["flux"][:, :30] @ [0.001, 0.05])
    assert summary["axial_peaking"] == pytest.approx(math.pi / 2, rel=1e-3)
    assert summary["cell_peaking"] == pytest.approx(
        arrays["power_density"].max() / 4e6 * volumes[:, :30].sum()
    )


@pytest.mark.parametrize("key", ["fission", "kappa_fission"])
@pytest.mark.parametrize(
    ("half", "expected"),
    [
        ({"like": "F", "nu_fission": [0, 0.0675]}, [0, 0.025]),
        ({"like": "F", "nu_fission": [0.027, 0.135]}, [0.01, 0.05]),
        ({"like": "F", "change": {"burnup": {"nu_fission": [0, -0.027]}}}, [0, 0.03]),
        ({"like": "F", "nu_fission": [0, 0]}, [0, 0]),
    ],
)
def test_the_power_follows_a_nu_fission_that_is_replaced_or_changed(tmp_path, key, half, expected):
    fuel = FUEL | {"nu_fission": [0, 0.135], key: [0, 0.05]}
    geometry = {"kind": "slab", "x": [30, 30], "map": "F H", "mesh": 30}
    core = case(geometry, MIRRORS, {"F": fuel, "H": half}, feedback={"burnup": {"value": 2, "reference": 0}})
    _, arrays = solve_with_arrays(tmp_path, core)
    power, flux = arrays["power_density"], arrays["flux"]
    assert power[1] / power[0] == pytest.approx((flux[1] @ expected) / (flux[0] @ fuel[key]))


def test_the_delayed_spectrum_joins_the_prompt_one(tmp_path):
    geometry = {"kind": "slab", "x": [10], "map": "F"}
    mixed = solve(tmp_path, case(geometry, MIRRORS, kinetics={"beta": [0.04, 0.06], "chi_delayed": [0, 1]}))
    assert mixed["k_eff"] == pytest.approx(0.9 * (0.002 + 0.135 * 0.02 / 0.085) / 0.03 + 0.1 * 0.135 / 0.085)


@pytest.mark.parametrize("method", METHODS)
def test_a_group_that_no_neutron_reaches_and_a_detached_region_stay_empty(tmp_path, method):
    fuel = FUEL | {"chi": [0, 1], "nu_fission": [0, 0.1]}
    geometry = {"kind": "xy", "x": [50, 5, 20], "y": [60], "map": "F . W", "mesh": 2}
    summary, arrays = solve_with_arrays(
        tmp_path, case(geometry, {"default": "zero-flux"}, {"F": fuel, "W": WATER}), f"run.method={method}"
    )
    assert summary["k_eff"] == pytest.approx(0.1 / (0.085 + 0.4 * math.pi**2 * (50**-2 + 60**-2)), abs=5e-5)
    assert max(arrays["flux"][..., 0].max(), arrays["flux"][:, 25:].max()) < 1e-20 * arrays["flux"].max()


@pytest.mark.parametrize("method", METHODS)
def test_coarse_corrections_that_cancel_are_not_taken_for_convergence(tmp_path, method):
    graphite = {"diffusion": [1.1, 0.85], "absorption": [1e-5, 3e-4], "scatter": [[0, 0.003], [1e-4, 0]]}
    materials = {"F": FUEL, "G": FUEL | {"absorption": [0.01, 0.12]}, "W": WATER, "C": graphite}
    maps = {
        "a": "F F W W C\nF F F . F\nF F F F .\nF G F F C\nG F G F W",
        "b": "F G . . W\nF F F C .\nW . F G F\nC W F C G\nF C G C W",
    }
    geometry = {"kind": "xyz", "x": [27.8, 17.5, 25.8, 13.7, 18.8], "y": [13.9, 12.4, 19.1, 21.5, 26.1]}
    geometry |= {"z": [21.0, 45.2], "layers": list(maps), "maps": maps}
    geometry["cells"] = {"x": [32, 24, 32, 16, 24], "y": [16, 16, 24, 24, 32], "z": [2, 5]}
    summary = solve(
        tmp_path, case(geometry, {}, materials), f"run.method={method}", "run.estimate_error=false"
    )
    assert abs(summary["balance"]["residual"]) < 1e-6
    assert summary["iterations"] < 40


def test_cells_that_are_nearly_critical_alone_converge(tmp_path):
    def material(diffusion, absorption, nu_fission=0):
        return {"diffusion": [diffusion], "absorption": [absorption], "nu_fission": [nu_fission], "chi": [1]}

    materials = {"A": material(0.19, 0.0086, 0.06), "B": material(0.9, 0.0038, 0.187)}
    materials |= {"C": material(0.76, 0.0029), "D": material(1.68, 0.085), "E": material(0.4, 0.0004)}
    geometry = {"kind": "xy", "x": [4.4, 5.9, 1.2, 3.6, 27.8, 7.7, 1.4], "y": [1.1, 15.3, 1.6], "mesh": 4.02}
    geometry["map"] = "A A B C . C D\nA D B D D D C\nD C A E B D D"
    boundary = {"x_min": "reflective", "x_max": "reflective", "y_min": "zero-flux"}
    core = case(geometry, boundary, materials, run={"method": "finite-difference"})
    summary = solve(tmp_path, core)
    assert summary["k_eff"] == pytest.approx(solve(tmp_path, core, "run.iteration=sor")["k_eff"], rel=2e-6)
    assert summary["iterations"] < 60
