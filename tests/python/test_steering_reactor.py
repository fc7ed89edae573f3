"""A transient that is paused and changed, against point kinetics and cases that plan the same change."""

import numpy as np
import pytest
from harness import EXAMPLES
from scipy.linalg import expm

import isobit

DEVICES = ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)]
BETA, DECAY, GENERATION = 0.0065, 0.2, 1e-4
MEDIUM = {
    "solver": "reactor",
    "parameters": {"rho": 0},
    "geometry": {"kind": "slab", "x": [30], "map": "F", "mesh": 10},
    "boundary": {"default": "reflective"},
    "material": {"F": {"diffusion": [1], "absorption": ["0.02 * (1 - rho)"], "nu_fission": [0.02]}},
    "kinetics": {"velocity": [5e5], "beta": BETA, "decay": DECAY},
    "transient": {"end": 3, "tolerance": 1e-7},
}
STEADY = np.array([1, BETA / DECAY / GENERATION])
COARSE = {
    "twigl": {"geometry.mesh": 8},
    "pump_trip": {"geometry.mesh": 12, "transient.end": 12},
    "lmw": {"geometry.mesh": 20, "transient.end": 4},
    "lra_2d": {"geometry.mesh": 15, "transient.end": 0.4},
}


def point_kinetics(state, reactivity, time):
    rates = np.array([[(reactivity - BETA) / GENERATION, DECAY], [BETA / GENERATION, -DECAY]])
    return expm(rates * time) @ state


def example(name, **changes):
    return EXAMPLES / f"reactor/{name}.toml", COARSE[name] | {"run.estimate_error": False} | changes


def power(source):
    result = source.inspect() if isinstance(source, isobit.Simulation) else source
    return result.summary["transient"]["relative_power"]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", COARSE)
def test_looking_changes_nothing_and_shows_the_snapshot_of_that_time(name, device):
    case, settings = example(name, **{"transient.snapshots": [0.1, 0.2, 0.2001]})
    whole = isobit.run(case, settings, device="cpu", threads=1)
    simulation = isobit.Simulation(case, settings, device=device, threads=1)
    for index, time in enumerate(whole["time"]):
        simulation.advance(time)
        shown = simulation.inspect()
        assert simulation.time == shown.table("history")["time_s"][-1] == time
        assert (shown["flux"] == whole["flux_snapshots"][index]).all()
        assert (shown["precursors"] == whole["precursor_snapshots"][index]).all()
    assert simulation.finish().fingerprint == whole.fingerprint


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", ["nodal", "finite-difference"])
def test_changed_cross_sections_follow_point_kinetics(method, device):
    simulation = isobit.Simulation(MEDIUM, {"run.method": method, "transient.snapshots": 1}, device=device)
    state = STEADY
    for reactivity, until in [(0.003, 0.37), (-0.01, 1.2), (0.001, 4)]:
        state = point_kinetics(state, reactivity, until - simulation.time)
        simulation.change({"parameters.rho": reactivity, "transient.end": 4})
        simulation.advance(until)
        assert power(simulation) == pytest.approx(state[0], rel=1e-4)
    result = simulation.finish()
    assert result.summary["k_eff"] == pytest.approx(1)
    assert result.summary["peak_power"]["time"] == 0.37
    assert result.summary["transient"]["reactivity_pcm"] == pytest.approx(100, rel=1e-3)
    assert list(result["time"]) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("method", ["nodal", "finite-difference"])
def test_replaced_fields_follow_point_kinetics(method, device):
    simulation = isobit.Simulation(MEDIUM, {"run.method": method}, device=device)
    simulation.advance(1)
    shown = simulation.inspect()
    simulation.replace(flux=10 * shown["flux"], precursors=shown["precursors"] / 2)
    assert power(simulation) == pytest.approx(10)
    for time in (0.01, 1):
        simulation.advance(1 + time)
        assert power(simulation) == pytest.approx(point_kinetics(STEADY * [10, 0.5], 0, time)[0], rel=1e-3)
    assert simulation.finish().summary["peak_power"]["relative"] == pytest.approx(10)


@pytest.mark.parametrize("name", ["twigl", "lmw"])
def test_all_fields_scaled_alike_scale_the_rest_of_the_run(name):
    simulation = isobit.Simulation(*example(name), threads=1)
    simulation.advance(0.1)
    shown = simulation.inspect()
    simulation.replace(flux=1e3 * shown["flux"], precursors=1e3 * shown["precursors"])
    assert power(simulation.finish()) == pytest.approx(1e3 * power(isobit.run(*example(name))), rel=1e-3)


def test_steps_may_become_fixed_and_a_source_may_be_switched_on():
    simulation = isobit.Simulation(MEDIUM)
    simulation.advance(1)
    flux = simulation.inspect()["flux"].mean()
    simulation.change({"transient.step": 0.002, "material.F.source": [flux / 5e5], "parameters.rho": -0.01})
    level = STEADY * GENERATION / 0.01
    expected = level + point_kinetics(STEADY - level, -0.01, 2)
    assert power(simulation.finish()) == pytest.approx(expected[0], rel=1e-3)


def test_fuel_that_is_cooled_gives_back_its_reactivity():
    settings = {
        "material.F.change.warmth.absorption": [0.02 * 1e-5],
        "feedback.warmth": {"value": 300, "reference": 300},
        "power.watts": 1e-9,
        "transient.heating": {"feedback": "warmth", "heat_capacity": 1},
    }
    simulation = isobit.Simulation(MEDIUM, settings)
    simulation.replace(heating=np.full(3, 200))
    simulation.advance(1)
    assert simulation.inspect().summary["transient"]["mean_temperature"] == pytest.approx(500)
    simulation.replace(heating=np.zeros(3))
    expected = point_kinetics(point_kinetics(STEADY, -0.002, 1), 0, 2)[0]
    assert power(simulation.finish()) == pytest.approx(expected, rel=1e-4)


def test_rods_that_are_moved_by_a_change_act_as_planned_ones():
    case, settings = example("lmw", **{"transient.rods": {}})
    bank, tip = next((name, bank["tip"]) for name, bank in isobit.read(case)["rods"]["bank"].items())
    simulation = isobit.Simulation(case, settings, threads=1)
    simulation.advance(1)
    simulation.change({f"rods.bank.{bank}.tip": tip - 33})
    planned = isobit.run(case, settings | {"transient.rods": {bank: {"time": 1, "tip": tip - 33}}}, threads=1)
    result = simulation.finish()
    assert power(planned) < 0.9
    assert result["flux_snapshots"] == pytest.approx(planned["flux_snapshots"], rel=5e-4)


@pytest.mark.parametrize("change", [{"flow.speed": 0.3}, {"flow.channels.lattice": 0.3 * 19.5}])
def test_a_slowed_pump_keeps_what_is_in_its_loop(change):
    case, settings = example(
        "pump_trip", **{"flow.speed": 1, "transient.end": 40, "transient.tolerance": 1e-6}
    )
    simulation = isobit.Simulation(case, settings, threads=1)
    simulation.change(change)
    for time in np.arange(1, 40, 2.1):
        simulation.advance(time)
        simulation.change(change)
    planned = isobit.run(case, settings | {"flow.speed": "1 - 0.7 * min(1, 1e4 * t)"}, threads=1)
    assert power(planned) > 1.5
    assert power(simulation.finish()) == pytest.approx(power(planned), rel=1e-3)


def test_what_a_search_has_found_holds_until_it_is_set():
    search = {"parameters.rho": 0.01, "search": {"parameter": "rho", "range": [-0.02, 0.02]}}
    simulation = isobit.Simulation(MEDIUM, search)
    simulation.change({"transient.end": 2})
    simulation.advance(1)
    assert power(simulation) == pytest.approx(1, rel=1e-5)
    simulation.change({"parameters.rho": 0.002})
    assert power(simulation.finish()) == pytest.approx(point_kinetics(STEADY, 0.002, 1)[0], rel=1e-4)


def test_what_is_refused_leaves_the_run_intact():
    case, settings = example("pump_trip")
    simulation = isobit.Simulation(case, settings, threads=1)
    simulation.advance(3)
    for change, message in [
        ({"geometry.z": [170]}, "the geometry"),
        ({"geometry.mesh": 5}, "the mesh"),
        ({"boundary.z_max": "reflective"}, "the boundaries"),
        ({"power.watts": 5}, "the initial power"),
        ({"flow.loop_time": 5}, "loop_time"),
        ({"transient.end": 2}, "end must be after"),
        ({"flow.speed": "3 - 2 * t"}, "must be 0 or more"),
    ]:
        with pytest.raises(isobit.InputError, match=message):
            simulation.change(change)
    flux = simulation.inspect()["flux"]
    for fields, message in [
        ({"power_density": flux[..., 0]}, "these can: flux, precursors"),
        ({"flux": flux[1:]}, "needs"),
        ({"flux": -flux}, "negative"),
        ({"flux": flux * np.nan}, "not finite"),
        ({"flux": 0 * flux}, "0 everywhere"),
    ]:
        with pytest.raises(isobit.InputError, match=message):
            simulation.replace(**fields)
    assert simulation.finish().fingerprint == isobit.run(case, settings, threads=1).fingerprint


def words_of(text):
    return np.array([row.split() for row in text.strip().splitlines()])


def test_maps_of_rods_and_of_hexagons_may_be_arrays():
    case, settings = example("lmw", **{"transient.end": 0.1})
    rods = words_of(isobit.read(case)["rods"]["map"])
    expected = isobit.run(case, settings).fingerprint
    assert isobit.run(case, settings | {"rods.map": rods}).fingerprint == expected

    case = EXAMPLES / "reactor/hexagonal.toml"
    names = words_of(isobit.read(case)["geometry"]["map"])
    numbers = np.ma.masked_equal(np.char.replace(names, ".", "0").astype(int), 0)
    expected = isobit.run(case, {"geometry.cuts": 1}).fingerprint
    for array in (names, numbers):
        assert isobit.run(case, {"geometry.cuts": 1, "geometry.map": array}).fingerprint == expected


@pytest.mark.parametrize("kind", ["xy", "rz"])
def test_the_velocity_of_the_fuel_may_be_an_array(kind):
    across, along, up = "xyv" if kind == "xy" else "rzw"
    case = MEDIUM | {
        "geometry": {"kind": kind, across: [30], along: [100], "map": "F", "mesh": 10},
        "transient": None,
    }

    def drift(velocity):
        flow = {"velocity": velocity, "loop_time": 3}
        return isobit.run(case | {"flow": flow}).summary["drift_reactivity_pcm"]

    expected = drift({"u": 0, up: 25})
    assert abs(expected) > 100
    assert drift({"u": np.zeros((10, 4)), up: np.full((11, 3), 25)}) == pytest.approx(expected, rel=1e-6)
    assert drift({"u": 0, up: np.full((10, 3), 0.25), "units": "m/s"}) == pytest.approx(expected, rel=1e-6)
