import numpy as np
import pytest
from harness import EXAMPLES

import isobit

WAVE = {
    "solver": "advection",
    "parameters": {"speed": 1},
    "grid": {"x": [0, 1], "y": [0, 1], "size": [64, 4]},
    "boundary": {"default": "periodic"},
    "velocity": {"u": "speed", "v": 0.3},
    "density": {"initial": "2 + sin(2*pi*x)"},
    "tracer": {"dye": {"initial": 0.5}},
    "run": {"time": 1, "step": 0.03},
}


def wave(shift):
    edges = 2 * np.pi * (np.linspace(0, 1, 65) - shift)
    return np.tile(2 - np.diff(np.cos(edges)) / np.diff(edges), (4, 1))


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
@pytest.mark.parametrize("name", ["swirl_bodies", "manufactured", "cylinder"])
def test_looking_changes_nothing_and_shows_a_run_that_ends_there(name, device):
    case = EXAMPLES / f"advection/{name}.toml"
    settings = {
        "grid.size": [31, 29],
        "output": {"every": 0.2},
        "run": {"time": 0.5, "step": 0.011, "transverse": False},
    }
    simulation = isobit.Simulation(case, settings, device=device)
    for time in (0.1234, 0.2, 0.21, 0.499, 0.5):
        simulation.advance(time)
        shorter = isobit.run(case, settings | {"run.time": time})
        assert simulation.time == time
        assert simulation.inspect()["density"] == pytest.approx(shorter["density"], rel=1e-13, abs=1e-15)
    assert simulation.finish().fingerprint == isobit.run(case, settings).fingerprint


def test_a_change_of_the_flow_counts_from_the_present():
    simulation = isobit.Simulation(WAVE)
    assert simulation.inspect()["density"] == pytest.approx(wave(0))
    simulation.advance(0.4)
    simulation.change({"parameters.speed": -2})
    assert simulation.time == 0.4
    simulation.advance(7)
    simulation.change({"run.time": 1.1})
    result = simulation.finish()
    assert result["density"] == pytest.approx(wave(0.4 - 2 * 0.7), rel=1e-9)
    assert [change["time"] for change in result.summary["changes"]] == [0.4, 1]


def test_a_changed_flow_gets_a_step_of_its_own():
    simulation = isobit.Simulation(WAVE | {"run": {"time": 1}})
    simulation.advance(0.4)
    simulation.change({"velocity.u": "1 + sin(2*pi*x) / 2"})
    summary = simulation.finish().summary
    assert summary["step"] < 0.1
    assert (summary["warnings"], summary["halved_sweeps"]) == ([], 0)


def test_a_replaced_field_moves_on_and_is_booked_as_a_source():
    simulation = isobit.Simulation(WAVE)
    simulation.advance(0.4)
    simulation.replace(density=2 * wave(0), mixing_ratio=np.full((1, 4, 64), 3))
    result = simulation.finish()
    assert result["density"] == pytest.approx(2 * wave(0.6), rel=1e-9)
    assert (result["mixing_ratio"] == 3).all()
    dye = result.summary["tracers"]["dye"]
    assert (result.summary["budget"]["source"], dye["budget"]["source"]) == pytest.approx((2, 11))
    assert max(result.summary["mass_error"], dye["mass_error"]) < 1e-15


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (lambda simulation: simulation.advance(0.1), "is at 0.4"),
        (lambda simulation: simulation.change({"grid.size": [32, 4]}), "would change the grid"),
        (lambda simulation: simulation.change({"boundary.solid": "x > 0.9"}), "which cells are fluid"),
        (lambda simulation: simulation.change({"run.time": 0.3}), "must be after 0.4"),
        (lambda simulation: simulation.change({"parameters.sped": 3}), 'did you mean "speed"'),
        (lambda simulation: simulation.replace(density=np.ones((64, 4))), r"needs \(4, 64\)"),
        (lambda simulation: simulation.replace(density=-wave(0)), "is negative"),
        (lambda simulation: simulation.replace(density=np.nan * wave(0)), "is not finite"),
        (lambda simulation: simulation.replace(dye=wave(0)), "density and mixing_ratio"),
    ],
)
def test_a_refused_change_leaves_the_state(action, reason):
    simulation = isobit.Simulation(WAVE)
    simulation.advance(0.4)
    with pytest.raises(isobit.InputError, match=reason):
        action(simulation)
    assert simulation.finish().fingerprint == isobit.run(WAVE).fingerprint
