"""Transients against theory, and against SciPy on the same equations."""

import numpy as np
import pytest
from cli.kinetics_support import (
    GENERATION,
    KINETICS,
    QUANTITY,
    SPEED,
    YIELD,
    SlabOracle,
    follow,
    follow_file,
    medium,
    point_kinetics,
    tilted_slab,
)
from cli.reactor_support import FUEL, METHODS, WATER, case, solve
from harness import EXAMPLES
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp


def test_the_delayed_fraction_and_the_generation_time_are_weighted_with_the_adjoint(tmp_path):
    tables = tilted_slab()
    del tables["transient"]
    summary = solve(tmp_path, tables, "run.adjoint=true", "run.tolerance=1e-9")
    oracle = SlabOracle(tables)
    assert_allclose(summary["beta_eff_by_family"], oracle.beta_eff(), rtol=1e-7)
    assert summary["beta_eff"] == pytest.approx(oracle.beta_eff().sum(), rel=1e-7)
    assert summary["generation_time"] == pytest.approx(oracle.generation_time(), rel=1e-7)


def test_a_tilting_slab_follows_the_oracle(tmp_path):
    tables = tilted_slab()
    result = follow(tmp_path, tables, "transient.snapshots=[0.25]")
    oracle = SlabOracle(tables)
    assert result.history["relative_power"][-1] > 1.5
    assert_allclose(result.history["relative_power"], oracle.powers(result.history["time_s"]), rtol=1e-3)
    assert list(result.arrays["time"]) == [0, 0.25, 1]
    assert list(result.arrays["family"]) == [1, 2]
    flux, precursors = oracle.states(result.arrays["time"])
    unit = result.arrays["flux"].sum() / oracle.flux.sum()
    assert_allclose(result.arrays["flux_snapshots"].reshape(3, -1), unit * flux, rtol=1e-3)
    assert_allclose(result.arrays["precursor_snapshots"].reshape(3, -1), unit * precursors, rtol=1e-3)
    watts = result.arrays["power_snapshots"].sum(axis=1) * oracle.WIDTH
    assert_allclose(watts / watts[0], result.power_at([0, 0.25, 1]), rtol=1e-9)


def test_fixed_steps_are_of_second_order(tmp_path):
    exact = SlabOracle(tilted_slab()).powers([0, 1])[-1]
    results = [
        follow(tmp_path, tilted_slab(), f"transient.step={step}", "transient.tolerance=1e-10").summary
        for step in (0.02, 0.01, 0.005)
    ]
    assert [summary["transient"]["steps"] for summary in results] == [50, 100, 200]
    errors = np.array([summary["transient"]["relative_power"] - exact for summary in results])
    assert_allclose(errors[:-1] / errors[1:], 4, rtol=0.15)


def test_the_error_follows_the_tolerance(tmp_path):
    oracle = SlabOracle(tilted_slab())
    errors = []
    for tolerance in (1e-4, 1e-6, 1e-8):
        history = follow(tmp_path, tilted_slab(), f"transient.tolerance={tolerance}").history
        errors.append(np.abs(history["relative_power"] / oracle.powers(history["time_s"]) - 1).max())
    assert errors[1] < errors[0] / 8
    assert errors[2] < errors[1] / 8


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("reactivity", "end", "error"), [(0.003, 10, 2e-3), (-0.05, 100, 3e-3), (0.0075, 0.5, 5e-3)]
)
def test_a_homogeneous_core_follows_point_kinetics(tmp_path, method, reactivity, end, error):
    tables = medium({"end": end, "feedback": {"x": {"time": 0, "value": reactivity}}})
    result = follow(tmp_path, tables, f"run.method={method}")
    assert result.summary["generation_time"] == pytest.approx(GENERATION)
    for table in (result.history, result.steps):
        expected = point_kinetics(lambda *_: reactivity, table["time_s"])[0]
        assert_allclose(table["relative_power"], expected, rtol=error)
    assert_allclose(result.history["reactivity_pcm"][1:], 1e5 * reactivity, atol=0.1)


def test_long_fixed_steps_do_not_ring_after_a_scram(tmp_path):
    tables = medium({"end": 60, "step": 5, "feedback": {"x": {"time": 0, "value": -0.1}}})
    steps = follow(tmp_path, tables).steps
    assert (np.diff(steps["relative_power"]) < 0).all()
    expected = point_kinetics(lambda *_: -0.1, steps["time_s"])[0]
    assert steps["relative_power"][-1] == pytest.approx(expected[-1], rel=0.1)


def test_a_brief_late_pulse_is_not_stepped_over(tmp_path):
    pulse = {"time": [50, 50, 50.01, 50.01], "value": [0, 0.005, 0.005, 0]}
    peak = follow(tmp_path, medium({"end": 100, "feedback": {"x": pulse}})).summary["peak_power"]
    assert peak["time"] == pytest.approx(50.01)
    assert peak["relative"] == pytest.approx(point_kinetics(lambda *_: 0.005, [0, 0.01])[0][-1], rel=1e-3)


@pytest.mark.parametrize("law", ["linear", "square-root"])
def test_doppler_feedback_ends_a_burst(tmp_path, law):
    coefficient, measure = (1e-5, lambda kelvin: kelvin) if law == "linear" else (4e-4, np.sqrt)
    transient = {
        "end": 1,
        "sample": 0.001,
        "feedback": {"x": {"time": 0, "value": 0.009}},
        "heating": {"feedback": "T", "heat_capacity": 2},
    }
    tables = medium(transient, T={"absorption": [coefficient * YIELD]})
    tables["feedback"]["T"] = {"value": 500, "reference": 500, "law": law}
    result = follow(tmp_path, tables, "power.watts=30")
    times = result.history["time_s"]
    power, energy = point_kinetics(
        lambda _, heat: 0.009 - coefficient * (measure(500 + heat / 2) - measure(500)), times
    )
    assert result.summary["peak_power"]["relative"] == pytest.approx(power.max(), rel=3e-3)
    assert result.summary["peak_power"]["time"] == pytest.approx(times[power.argmax()], abs=1e-3)
    assert result.summary["transient"]["mean_temperature"] == pytest.approx(500 + energy[-1] / 2, rel=1e-3)
    assert_allclose(result.arrays["heating_snapshots"][-1], energy[-1] / 2, rtol=2e-3)


def test_a_source_that_is_cut_off_leaves_the_delayed_neutrons(tmp_path):
    tables = medium({"end": 20, "feedback": {"on": {"time": 0, "value": 0}}}, on={"source": [7]})
    tables["material"]["F"]["source"] = [7]
    tables["feedback"] = {"x": {"value": -0.01, "reference": 0}, "on": {"value": 1, "reference": 1}}
    history = follow(tmp_path, tables).history
    assert_allclose(
        history["relative_power"], point_kinetics(lambda *_: -0.01, history["time_s"])[0], rtol=3e-3
    )
    assert_allclose(history["reactivity_pcm"], -1000, atol=0.1)


@pytest.mark.parametrize(
    "command",
    [
        "lmw.toml",
        "lmw.toml rods.bank.A.tip=100.1 rods.bank.B.tip=73",
        "lmw.toml run.method=finite-difference geometry.mesh=10",
        "pump_trip.toml flow.speed=1",
        "pump_trip.toml flow.speed=0",
        "cnrs_flow.toml geometry.mesh=8",
        "cnrs_flow.toml geometry.mesh=20 run.method=nodal",
    ],
)
def test_a_core_that_is_left_alone_stays_flat(command):
    name, *settings = command.split()
    history = follow_file(EXAMPLES / "reactor" / name, *settings, "transient={end=20}").history
    assert_allclose(history["relative_power"], 1, atol=1e-5)
    assert_allclose(history["reactivity_pcm"], 0, atol=0.01)


def test_a_rod_crosses_wide_cells_without_cusps(tmp_path):
    tables = case(
        {"kind": "xyz", "x": [10], "y": [10], "z": [20, 160, 20], "layers": ["W", "F", "W"]},
        {"default": "reflective", "z_min": "vacuum", "z_max": "vacuum"},
        {"F": FUEL | {"rodded": {"absorption": [0.001, 0.01]}}, "W": WATER},
        kinetics=KINETICS,
        rods={"map": "A", "bank": {"A": {"tip": 160}}},
        transient={"end": 6, "rods": {"A": {"time": [0, 6], "tip": [160, 100]}}},
    )
    tables["geometry"]["maps"] = {"W": "W", "F": "F"}
    runs = [follow(tmp_path, tables, f"geometry.mesh=[10, 10, {size}]").history for size in (20, 10, 2)]
    slopes = [np.diff(history["reactivity_pcm"]) for history in runs]
    # With cut cells mixed by volume, the slope would be wrong by 100 % and 50 %.
    assert_allclose(slopes[0], slopes[2], rtol=0.2)
    assert_allclose(slopes[1], slopes[2], rtol=0.08)
    assert_allclose(runs[1]["relative_power"], runs[2]["relative_power"], rtol=0.01)
    # Noise from the iteration must not pass for an error of the steps.
    assert follow(tmp_path, tables, "geometry.mesh=[10, 10, 5]").summary["transient"]["steps"] < 200


def ring_of_parcels(speed, times):
    """Point kinetics with one family, followed in parcels round a ring whose first 40 % is the core."""
    beta, decay, count, circuit = 0.0065, 0.2, 500, 10

    def rates(time, state):
        power, travel, precursors = state[0], state[1], state[2:]
        lower = (np.arange(count) + count * travel / circuit + 1) % count - 1
        inside = np.clip(np.minimum(lower + 1, 0.4 * count - lower), 0, 1)
        delayed = decay * (inside @ precursors) / (0.4 * count)
        change = ((loss - beta) * power + delayed) / (100 * GENERATION)
        return np.concatenate([[change, speed(time)], beta * power * inside - decay * precursors])

    start = np.full(count, beta / decay) * (np.arange(count) < 0.4 * count)
    if speed(0) > 0:
        age = (np.arange(count) + 0.5) * circuit / count
        leaving = beta / decay * np.expm1(-4 * decay) / np.expm1(-circuit * decay)
        entering = leaving * np.exp(-6 * decay)
        in_core = beta / decay + (entering - beta / decay) * np.exp(-decay * age)
        start = np.where(age < 4, in_core, leaving * np.exp(-decay * (age - 4)))
    loss = beta - decay * start[: int(0.4 * count)].mean()
    return solve_ivp(rates, (0, times[-1]), [1, 0, *start], t_eval=times, rtol=1e-6, atol=1e-9).y[0]


@pytest.mark.parametrize(
    ("formula", "speed"),
    [
        ("exp(-t / 4)", lambda time: np.exp(-time / 4)),
        ("1 - exp(-t / 2)", lambda time: 1 - np.exp(-time / 2)),
        ("1 - t / 15", lambda time: max(1 - time / 15, 0)),
    ],
)
def test_a_pump_that_stops_or_starts_follows_its_parcels_of_fuel(tmp_path, formula, speed):
    tables = case(
        {"kind": "slab", "x": [100], "map": "F", "mesh": 0.5},
        {"default": "reflective"},
        {"F": {"diffusion": [1e5], "absorption": [YIELD], "nu_fission": [YIELD]}},
        kinetics={"velocity": [SPEED / 100], "beta": 0.0065, "decay": 0.2},
        flow={"channels": {"F": 25}, "loop_time": 6, "speed": formula},
        transient={"end": 15},
    )
    result = follow(tmp_path, tables)
    history = result.history
    assert abs(np.log(history["relative_power"][-1])) > 0.5
    assert_allclose(history["relative_power"], ring_of_parcels(speed, history["time_s"]), rtol=4e-3)
    # The cross sections stay as they are, so all change in the reactivity is that of the drift.
    at_rest = history["reactivity_pcm"] - history["drift_reactivity_pcm"]
    assert_allclose(at_rest, -result.summary["drift_reactivity_pcm"] * result.summary["k_eff"], atol=0.01)


def test_a_transient_starts_from_the_result_of_a_search(tmp_path):
    tables = tilted_slab()
    tables["material"]["F"]["change"] = {"boron": {"absorption": [0, 1e-5]}}
    tables["material"]["G"]["change"] |= tables["material"]["F"]["change"]
    tables["feedback"]["boron"] = QUANTITY
    found = follow(tmp_path, tables, 'search={parameter="feedback.boron.value", range=[0, 9000]}')
    given = follow(tmp_path, tables, f"feedback.boron.value={found.summary['search']['value']!r}")
    assert found.summary["k_eff"] == pytest.approx(1, abs=1e-7)
    assert_allclose(found.history["relative_power"], given.history["relative_power"], rtol=1e-4)
