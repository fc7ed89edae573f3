"""Flowing fuel against closed forms and trajectories, and what must hold for any flow."""

import copy
import tomllib

import numpy as np
import pytest
from cli.flow_support import EDDIES, FAMILIES, GIVEN_MESH, K, cavity, drift, velocity_of_eddies
from cli.reactor_support import FUEL, METHODS, WATER, case, solve, solve_with_arrays
from harness import EXAMPLES, run
from numpy import cos, exp, pi, sin
from scipy.special import j0, jn_zeros

CNRS = EXAMPLES / "reactor/cnrs_flow.toml"
GRAPHITE = tomllib.loads((EXAMPLES / "reactor/graphite_loop.toml").read_text())
del GRAPHITE["solver"]
BARE = {"default": "zero-flux"}
ROOT_OF_J0 = jn_zeros(0, 1)[0]


def share_kept(decay, core_time, loop_time, mixing):
    """The worth of a family in plug flow over that at rest, for a sine along the channels.

    The loop mixes the channels, which leaves what returns `mixing` of its importance.
    """
    a = np.asarray(decay) * core_time
    ends = pi * (1 + exp(-a)) / (a * a + pi * pi)
    surviving = 0 if loop_time is None else exp(-np.asarray(decay) * loop_time)
    returned = mixing * surviving * ends / (1 - surviving * exp(-a))
    return a * a / (a * a + pi * pi) + 2 * a * ends * (pi / (a * a + pi * pi) + returned)


def test_the_cnrs_benchmark():
    fine, coarse = run(CNRS), run(CNRS, "geometry.mesh=2")
    assert fine["reactivity_at_rest_pcm"] == pytest.approx(466, abs=5)
    assert -61.5 < fine["drift_reactivity_pcm"] < -59.5
    assert coarse["drift_reactivity_pcm"] == pytest.approx(fine["drift_reactivity_pcm"], abs=0.6)
    assert fine["drift_reactivity_pcm"] == pytest.approx(
        1e5 * (1 / fine["k_eff_at_rest"] - 1 / fine["k_eff"])
    )
    assert fine["flow"]["correction"] < 1e-6


def test_the_graphite_example_loses_what_plug_flow_must(tmp_path):
    flowing = solve(tmp_path, GRAPHITE)
    still = {key: table for key, table in GRAPHITE.items() if key != "flow"}
    _, arrays = solve_with_arrays(tmp_path, still, "run.adjoint=true", "geometry.mesh=[0.5, 5]")
    lattice = arrays["r"] < 70
    rings = arrays["r"][lattice]
    births = arrays["flux"][16, lattice] @ GRAPHITE["material"]["lattice"]["nu_fission"]
    importance = arrays["adjoint_flux"][16, lattice, 0]
    mixing = (rings @ births) * (rings @ importance) / (rings.sum() * (rings @ (births * importance)))
    beta = np.array(GRAPHITE["kinetics"]["beta"])
    kept = beta @ share_kept(GRAPHITE["kinetics"]["decay"], 165 / 19.5, 16.7, mixing)
    # The closed form is of first order in the delayed fraction.
    lost = (beta.sum() - kept) / (1 - beta.sum() + kept) / flowing["k_eff_at_rest"]
    assert flowing["drift_reactivity_pcm"] == pytest.approx(-1e5 * lost, rel=0.003)
    assert flowing["beta_eff_flow"] == pytest.approx(kept / (1 - beta.sum() + kept), rel=0.006)
    assert flowing["flow"]["core_time"] == pytest.approx(165 / 19.5, rel=1e-6)
    assert flowing["flow"]["volume"] == pytest.approx(0.225 * pi * 70**2 * 165, rel=1e-6)


@pytest.mark.parametrize("loop_time", [None, 0, 7])
@pytest.mark.parametrize("speed", [12, -150])
@pytest.mark.parametrize(
    ("geometry", "mixing"),
    [
        ({"kind": "slab", "x": [120], "mesh": 0.5}, 1),
        ({"kind": "xy", "x": [90], "y": [120], "mesh": 1.5}, 8 / pi**2),
        ({"kind": "rz", "r": [60], "z": [120], "mesh": 1.5}, 4 / ROOT_OF_J0**2),
        ({"kind": "xyz", "x": [90], "y": [70], "z": [120], "mesh": [3, 2.5, 4]}, 64 / pi**4),
    ],
    ids=["slab", "xy", "rz", "xyz"],
)
def test_plug_flow_through_a_bare_core(tmp_path, geometry, mixing, speed, loop_time):
    beta = np.array([2e-5, 4e-5])
    flow = {"channels": {"F": speed}, "fluid": {"F": 0.3}} | (
        {} if loop_time is None else {"loop_time": loop_time}
    )
    kinetics = FAMILIES | {"beta": list(beta)}
    summary = solve(
        tmp_path, case(geometry | {"map": "F"}, BARE, kinetics=kinetics, flow=flow, run=GIVEN_MESH)
    )
    kept = beta @ share_kept(FAMILIES["decay"], 120 / abs(speed), loop_time, mixing)
    within = (3e-3 if geometry["kind"] == "xyz" else 5e-4) * beta.sum()
    assert summary["beta_eff_flow"] == pytest.approx(kept, abs=within)
    assert 1e-5 * summary["drift_reactivity_pcm"] * summary["k_eff"] == pytest.approx(
        kept - beta.sum(), abs=within
    )


def along_trajectories(points, velocity, source, decay):
    """The steady concentration: what was born on the way to each point, less what has decayed."""
    step, total = 0.25, 0
    for number in range(120):
        # Simpson's rule, with a Runge-Kutta step between its points.
        total = total + (1 if number == 0 else 2 + 2 * (number % 2)) * exp(-decay * number * step) * source(
            *points
        )
        a = -velocity(*points)
        b = -velocity(*(points + step / 2 * a))
        c = -velocity(*(points + step / 2 * b))
        points = points + step / 6 * (a + 2 * b + 2 * c - velocity(*(points + step * c)))
    return total * step / 3


EDDY_CASES = {
    "xy": (
        {"stream_function": EDDIES},
        velocity_of_eddies,
        lambda x, y: sin(K * x) * sin(K * y),
    ),
    "rz": (
        {"stream_function": "4 * r^2 * (1 - r/100) * sin(pi*z/100)"},
        lambda r, z: 4 * np.array([K * r * (1 - r / 100) * cos(K * z), -(2 - 3 * r / 100) * sin(K * z)]),
        lambda r, z: j0(ROOT_OF_J0 * r / 100) * sin(K * z),
    ),
    "xyz": (
        {
            "u": "9 * sin(2*pi*x/100) * cos(pi*y/100) * cos(pi*z/100)",
            "v": "-6 * cos(2*pi*x/100) * sin(pi*y/100) * cos(pi*z/100)",
            "w": "-12 * cos(2*pi*x/100) * cos(pi*y/100) * sin(pi*z/100)",
        },
        lambda x, y, z: np.array(
            [
                9 * sin(2 * K * x) * cos(K * y) * cos(K * z),
                -6 * cos(2 * K * x) * sin(K * y) * cos(K * z),
                -12 * cos(2 * K * x) * cos(K * y) * sin(K * z),
            ]
        ),
        lambda x, y, z: sin(K * x) * sin(K * y) * sin(K * z),
    ),
}


@pytest.mark.parametrize("kind", EDDY_CASES)
def test_precursors_converge_to_those_of_trajectories_at_second_order(tmp_path, kind):
    formulas, velocity, source = EDDY_CASES[kind]
    errors = []
    for cells in (8, 16) if kind == "xyz" else (16, 32):
        # Cells of two widths along each axis.
        geometry = {"kind": kind, "map": "F F\nF F", "cells": {axis: [cells, cells] for axis in kind}}
        geometry |= {axis: [40, 60] for axis in kind}
        kinetics = {"beta": 1e-6, "decay": 0.4}
        tables = case(geometry, BARE, kinetics=kinetics, flow={"velocity": formulas}, run=GIVEN_MESH)
        summary, arrays = solve_with_arrays(tmp_path, tables)
        points = np.array(np.meshgrid(*(arrays[axis] for axis in kind[::-1]), indexing="ij")[::-1])
        points, found, flux = (
            array.reshape(shape)
            for array, shape in [
                (points, (len(kind), -1)),
                (arrays["precursors"], -1),
                (arrays["flux"], (-1, 2)),
            ]
        )
        sample = np.random.default_rng(1).choice(len(found), 1000)
        amplitude = 1e-6 * (flux @ FUEL["nu_fission"]).sum() / source(*points).sum() / summary["k_eff"]
        expected = amplitude * along_trajectories(points[:, sample], velocity, source, 0.4)
        errors.append(np.abs(found[sample] - expected).sum() / expected.sum())
    assert errors[1] < 0.005
    assert np.log2(errors[0] / errors[1]) > 1.8


def test_a_flow_along_lines_of_equal_flux_costs_nothing(tmp_path):
    tables = cavity({"stream_function": "3000 * sin(pi*x/100) * sin(pi*y/100)"}) | {"boundary": BARE}
    coarse, fine = (drift(tmp_path, tables, f"geometry.mesh={mesh}") for mesh in (4, 2))
    assert abs(fine) < min(abs(coarse) / 4, 0.001 * 1e5 * sum(FAMILIES["beta"]))


@pytest.mark.parametrize("method", METHODS)
def test_a_stopped_pump_gives_the_core_at_rest(tmp_path, method):
    tables = cavity({"stream_function": EDDIES}, mesh=10, speed=0)
    tables["kinetics"]["chi_delayed"] = [0.4, 0.6]
    stopped = solve(tmp_path, tables, f"run.method={method}")
    del tables["flow"]
    assert stopped["k_eff"] == pytest.approx(
        solve(tmp_path, tables, f"run.method={method}")["k_eff"], abs=1e-8
    )
    assert stopped["drift_reactivity_pcm"] == pytest.approx(0, abs=1e-3)


def test_the_methods_and_the_chosen_mesh_agree(tmp_path):
    tables = cavity({"stream_function": EDDIES}, mesh=1)
    fine = drift(tmp_path, tables)
    assert drift(tmp_path, tables, "run.method=nodal", "geometry.mesh=2.5") == pytest.approx(fine, rel=0.005)
    assert drift(tmp_path, tables, "run.iteration=sor", "geometry.mesh=2.5") == pytest.approx(fine, rel=0.005)
    assert drift(tmp_path, tables, "run={}", "geometry.mesh=auto") == pytest.approx(fine, abs=0.3)


def random_core(random):
    """Fuel, a salt without fuel, solids and holes, in whatever mending leaves of a random flow."""
    kind = random.choice(["xy", "rz", "xyz"])
    words = random.choice(["F", "S", "W", "."], (4, 4), p=[0.3, 0.45, 0.15, 0.1])
    words[1:3, 1:3] = [["F", "S"], ["S", "F"]]
    words[0] = np.where(words[0] == ".", "W", words[0])
    geometry = {
        "kind": kind,
        "map": "\n".join(" ".join(row) for row in words),
        "mesh": 7 if kind == "xyz" else 2.5,
    }
    geometry |= {axis: list(random.uniform(4, 30, 4)) for axis in kind}
    speed = 10 ** random.uniform(-1, 3)
    velocity = {
        name: f"{speed} * sin({random.uniform(0, 6)} + "
        + " + ".join(f"{random.normal() / 15} * {axis}" for axis in kind)
        + ")"
        for name in {"xy": "uv", "rz": "uw", "xyz": "uvw"}[kind]
    }
    flow = {"velocity": velocity, "fluid": {"F": random.uniform(0.1, 1), "S": 1}, "max_correction": 1.1}
    if random.random() < 0.5:
        flow["open"] = [f"{kind[-1]}_min", f"{kind[-1]}_max"]
    return case(
        geometry,
        {},
        {"F": FUEL, "S": WATER, "W": WATER},
        kinetics=FAMILIES,
        flow=flow,
        run={"estimate_error": False},
    )


@pytest.mark.parametrize("seed", range(24))
def test_precursors_are_kept_and_never_negative(tmp_path, seed):
    tables = random_core(np.random.default_rng(seed))
    summary, arrays = solve_with_arrays(tmp_path, tables)
    volumes = 1
    for axis in tables["geometry"]["kind"]:
        edges = arrays[f"{axis}_edge"]
        volumes = np.multiply.outer(np.diff(pi * edges**2 if axis == "r" else edges), volumes)
    balance = summary["balance"]
    decays = (volumes * (arrays["precursors"] @ FAMILIES["decay"])).sum()
    assert arrays["precursors"].min() >= 0
    assert decays + balance["carried_out"] == pytest.approx(
        sum(FAMILIES["beta"]) * balance["fission"], rel=2e-5
    )
    assert "open" in tables["flow"] or balance["carried_out"] == 0
    assert abs(balance["residual"]) < 1e-6


def test_a_finer_mesh_takes_no_more_steps_in_the_cavity():
    coarse, fine = (run(CNRS, f"geometry.mesh={mesh}", "run.estimate_error=false") for mesh in (2, 0.8))
    assert fine["flow"]["iterations"] <= coarse["flow"]["iterations"]
    assert fine["drift_reactivity_pcm"] == pytest.approx(coarse["drift_reactivity_pcm"], abs=0.3)


@pytest.mark.parametrize("pipe", ["S S", "S ."])
def test_salt_far_from_all_neutrons_does_not_keep_the_flux_from_settling(tmp_path, pipe):
    """It is either upstream behind an absorber, or an eddy that is cut off."""
    geometry = {"kind": "xy", "x": [200, 20, 90], "y": [90], "map": pipe + " F", "mesh": 3}
    eddy = {
        "stream_function": "300 * sin(pi*y/90) * (sin(pi*x/200) * (x < 200) + sin(pi*(x-220)/90) * (x > 220))"
    }
    flow = {"velocity": eddy} if "." in pipe else {"velocity": {"u": 20, "v": 0}, "open": ["x_min", "x_max"]}
    materials = {"F": FUEL, "S": WATER | {"absorption": [0.3, 0.5]}}
    tables = case(geometry, {}, materials, kinetics=FAMILIES, flow=flow | {"fluid": ["F", "S"]})
    summary = solve(tmp_path, tables)
    assert summary["iterations"] < 60
    assert summary["k_eff"] == pytest.approx(
        solve(tmp_path, tables, "run.tolerance=1e-10")["k_eff"], abs=1e-6
    )


def test_a_source_is_multiplied_as_the_flowing_k_eff_says(tmp_path):
    tables = cavity({"stream_function": EDDIES}) | {"boundary": BARE}
    k_eff = solve(tmp_path, tables)["k_eff"]
    fluxes = []
    for gap in (1e-4, 2e-4):
        nu_fission = [value * (1 - gap) / k_eff for value in FUEL["nu_fission"]]
        tables["material"]["F"] |= {"nu_fission": nu_fission, "source": [1, 0]}
        fluxes.append(solve(tmp_path, tables)["balance"]["fission"])
    assert fluxes[0] / fluxes[1] == pytest.approx(2, rel=1e-3)


@pytest.mark.parametrize(
    "flow", [{"channels": {"F": 30}, "loop_time": 3}, {"velocity": {"stream_function": EDDIES}}]
)
def test_a_rod_in_flowing_fuel_is_worth_what_its_absorber_is(tmp_path, flow):
    """Rods also make an x-y core a single layer, whose cells are stored in another way."""
    tables = cavity({}) | {"flow": flow}
    plain = solve(tmp_path, tables)["k_eff"]
    poisoned = solve(tmp_path, tables, "material.F.absorption=[0.01, 0.09]")["k_eff"]
    tables["material"]["F"]["rodded"] = {"absorption": [0, 0.005]}
    tables["rods"] = {"map": "A", "bank": {"A": {"insertion": 0}}, "worths": True}
    summary = solve(tmp_path, tables)
    assert summary["k_eff"] == pytest.approx(plain, abs=1e-8)
    assert summary["rod_worth_pcm"]["A"] == pytest.approx(1e5 * (1 / poisoned - 1 / plain), abs=0.01)


def test_a_search_finds_the_critical_speed_of_the_pump(tmp_path):
    tables = copy.deepcopy(GRAPHITE) | {
        "search": {"parameter": "flow.speed", "range": [0, 3], "k_eff": 1.001}
    }
    tables["flow"]["speed"] = 1
    found = solve(tmp_path, tables, "geometry.mesh=2")["search"]["value"]
    again = solve(tmp_path, GRAPHITE, "geometry.mesh=2", f"flow.speed={found}")
    assert again["k_eff"] == pytest.approx(1.001, abs=2e-6)
    assert again["flow"]["core_time"] == pytest.approx(165 / 19.5 / found, rel=1e-6)
