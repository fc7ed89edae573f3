"""A surface that is paused, changed and given lattices, against Langmuir's kinetics."""

import numpy as np
import pytest
from harness import EXAMPLES
from scipy.integrate import quad

import isobit

DEVICES = ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)]
ENGINES = ["asynchronous", "rejection-free"]
STAGED = ["block", "extended-block", "synchronous"]
BOLTZMANN = 8.617333262e-5


def langmuir(mode, side=120, **run):
    return {
        "solver": "surface",
        "parameters": {"a": 2, "d": 1},
        "lattice": {"kind": "square", "size": [side, side]},
        "reaction": [{"name": "landing", "equation": "A(g) + * <-> A*", "rate": "a", "reverse_rate": "d"}],
        "run": {"mode": mode, "time": 4} | run,
    }


def relaxed(start, landing, time):
    steady = landing / (landing + 1)
    return steady + (start - steady) * np.exp(-(landing + 1) * time)


def example(name):
    return EXAMPLES / f"surface/{name}.toml"


LOOKED_AT = [(langmuir(mode, 24), {}) for mode in ENGINES + STAGED] + [
    (example("zgb"), {"lattice.size": [40, 33], "run": {"time": 4}, "output.snapshot_interval": 1}),
    (example("zgb"), {"lattice.size": [20, 20], "run": {"events": 3000}}),
    (example("desorption"), {"lattice.size": [20, 20], "conditions.ramp": 50, "run.time": 4}),
    (example("two_sites"), {"run.time": 4}),
    (example("stiff"), {"run.time": 4, "stiffness.check_every": 1000}),
    (example("rate_control"), {"run.until.error": 0.2}),
    (example("dimer_jamming"), {"lattice.size": [8, 8], "run.time": 100, "run.mode": "asynchronous"}),
]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(("case", "settings"), LOOKED_AT)
def test_looking_changes_nothing(case, settings, device):
    simulation = isobit.Simulation(case, settings, device=device, threads=1)
    for time in (0, 1e-9, 0.1234, 0.4, 0.4, 1, 2, 2.01, 3.3):
        simulation.advance(time)
        assert simulation.time == time
        assert sum(simulation.inspect().summary["coverage"].values()) == pytest.approx(1)
    assert simulation.finish().fingerprint == isobit.run(case, settings, device="cpu", threads=1).fingerprint


@pytest.mark.parametrize("mode", ENGINES + STAGED)
def test_a_pause_shows_a_run_that_ends_there(mode):
    simulation = isobit.Simulation(langmuir(mode, 24))
    simulation.advance(1.234)
    shown, shorter = simulation.inspect(), isobit.run(langmuir(mode, 24, time=1.234))
    assert (shown["lattice"] == shorter["lattice"]).all()
    assert shown.summary["events"] == shorter.summary["events"]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("mode", ENGINES)
def test_coverage_relaxes_after_a_jump_in_pressure(mode, device):
    simulation = isobit.Simulation(langmuir(mode), device=device, threads=1)
    simulation.advance(0.7)
    before = simulation.inspect()
    simulation.change({"parameters.a": 0.25, "run.time": 3})
    assert simulation.time == 0.7
    assert (simulation.inspect()["lattice"] == before["lattice"]).all()
    result = simulation.finish()
    times = result["time"]
    assert times == pytest.approx(0.04 * np.arange(76))
    expected = np.where(times < 0.7, relaxed(0, 2, times), relaxed(relaxed(0, 2, 0.7), 0.25, times - 0.7))
    assert result["coverage"][:, 1] == pytest.approx(expected, abs=4 * 0.5 / 120)
    assert (result["events"] @ [1, -1] == np.round(result["coverage"][:, 1] * 120**2)).all()
    assert result.summary["events"] == result["events"][-1].sum()


@pytest.mark.gpu
@pytest.mark.parametrize("mode", ENGINES + STAGED)
def test_a_changed_run_has_the_same_bits_on_a_gpu(mode):
    def steered(device):
        simulation = isobit.Simulation(langmuir(mode, 48), device=device)
        simulation.advance(1)
        simulation.change({"parameters.a": 5})
        simulation.advance(2)
        simulation.replace(lattice=np.eye(48))
        simulation.advance(3.5)
        simulation.change({"run.time": 5})
        return simulation.finish().fingerprint

    assert steered("gpu") == steered("cpu")


@pytest.mark.parametrize("mode", ENGINES)
def test_changes_more_frequent_than_events_leave_no_bias(mode):
    """Waits that were drawn again from the same random numbers, or kept, would show here."""
    simulation = isobit.Simulation(langmuir(mode, 2, time=100), threads=1)
    for piece in range(1, 801):
        simulation.advance(piece / 10)
        simulation.change({"parameters.d": 1 + piece % 2 * 1e-9})
    expected = 4 * 80 * 2 * 2 / 3
    assert simulation.inspect().summary["events"] == pytest.approx(expected, abs=4 * expected**0.5)


@pytest.mark.parametrize("mode", STAGED)
def test_stages_lose_no_time_to_changes(mode):
    simulation = isobit.Simulation(langmuir(mode, 24), threads=1)
    for piece in range(1, 200):
        simulation.advance(piece / 100)
        simulation.change({"run.seed": piece})
    changed, unbroken = simulation.finish().summary, isobit.run(langmuir(mode, 24)).summary
    assert changed["trials"] == unbroken["trials"]
    assert changed["time"] == pytest.approx(unbroken["time"])
    assert changed["mean_coverage"]["A"]["value"] == pytest.approx(2 / 3, abs=0.06)


@pytest.mark.parametrize("mode", ENGINES)
def test_means_after_a_change_have_honest_errors(mode):
    misses = []
    for seed in range(40):
        simulation = isobit.Simulation(langmuir(mode, 4, time=200, seed=seed), threads=1)
        simulation.advance(150)
        simulation.change({"parameters.a": 0.5, "run.time": 350})
        summary = simulation.finish().summary
        assert summary["averaging"]["from"] == 250
        mean = summary["mean_coverage"]["A"]
        misses.append((mean["value"] - 1 / 3) / mean["error"])
    assert 0.6 < np.sqrt(np.mean(np.square(misses))) < 1.3


@pytest.mark.parametrize(
    ("mode", "run", "earliest", "latest"),
    [
        ("asynchronous", {"time": 400, "average_from": 1}, 100, 100),
        ("asynchronous", {"time": 1e5, "until": "steady"}, 101, 1e4),
        ("rejection-free", {"time": 1e5, "until": "steady"}, 101, 1e4),
        ("rejection-free", {"events": 40000}, 200, 300),
        ("rejection-free", {"events": 40000, "average_from": 1}, 100, 100),
    ],
)
def test_means_never_reach_back_past_a_change(mode, run, earliest, latest):
    simulation = isobit.Simulation(langmuir(mode, 10, time=101), threads=1)
    simulation.advance(100)
    simulation.change({"parameters.a": 0.5, "run": {"mode": mode} | run})
    summary = simulation.finish().summary
    assert earliest <= summary["averaging"]["from"] <= latest
    mean = summary["mean_coverage"]["A"]
    assert abs(mean["value"] - 1 / 3) < 4 * mean["error"] < 0.1
    assert summary["events"] == run.get("events", summary["events"])


@pytest.mark.parametrize("mode", ENGINES)
def test_a_pause_shows_means_once_there_are_any(mode):
    simulation = isobit.Simulation(langmuir(mode, 10, time=400))
    simulation.advance(199)
    assert "mean_coverage" not in simulation.inspect().summary
    simulation.advance(300)
    mean = simulation.inspect().summary["mean_coverage"]["A"]
    assert abs(mean["value"] - 2 / 3) < 4 * mean["error"] < 0.04


@pytest.mark.parametrize("mode", ENGINES + STAGED)
def test_a_later_end_alone_keeps_the_means(mode):
    simulation = isobit.Simulation(langmuir(mode, 24))
    simulation.advance(4)
    simulation.change({"run.time": 9})
    unbroken = isobit.run(langmuir(mode, 24, time=9, average_from=2), {"output.interval": 0.04})
    assert simulation.finish().fingerprint == unbroken.fingerprint


def test_the_exact_mode_takes_another_engine_for_stiff_rates():
    simulation = isobit.Simulation(langmuir("exact"))
    simulation.advance(1)
    assert simulation.inspect().summary["mode"] == "asynchronous"
    simulation.change({"parameters.a": 1e12})
    summary = simulation.finish().summary
    assert summary["mode"] == "rejection-free"
    assert summary["reactions"]["landing"]["rate"]["value"] == pytest.approx(1, rel=0.03)


def test_a_ramp_begins_when_it_is_set_and_runs_on_through_other_changes():
    simulation = isobit.Simulation(example("desorption"), {"conditions.ramp": 0})
    simulation.advance(10)
    simulation.change({"conditions.ramp": 5, "run.time": 60})
    simulation.advance(25)
    simulation.change({"run.seed": 7})
    assert simulation.inspect().summary["temperature"] == 375
    simulation.advance(40)
    gone = quad(lambda kelvin: 1e13 / 5 * np.exp(-1.2 / BOLTZMANN / kelvin), 300, 450)[0]
    assert simulation.inspect().summary["coverage"]["CO"] == pytest.approx(np.exp(-gone), abs=0.02)
    result = simulation.finish()
    assert result["temperature"] == pytest.approx(300 + 5 * np.maximum(result["time"] - 10, 0))
    peak = result.summary["desorption"]["CO"]["peak_temperature"]
    assert abs(peak["value"] - 449.2) < 4 * peak["error"] < 4


def test_a_jump_in_temperature_is_followed_and_recorded():
    settings = {"conditions": {"temperature": 100}, "run.time": 12}
    simulation = isobit.Simulation(example("desorption"), settings)
    simulation.advance(10)
    simulation.change({"conditions.temperature": 450})
    result = simulation.finish()
    expected = np.exp(-2e13 * np.exp(-1.2 / BOLTZMANN / 450))
    assert result.summary["coverage"]["CO"] == pytest.approx(expected, abs=0.02)
    assert (result["temperature"] == np.where(result["time"] < 10, 100, 450)).all()


@pytest.mark.parametrize("mode", ENGINES)
@pytest.mark.parametrize("rule", [{}, {"until": "steady"}])
def test_a_surface_that_has_come_to_a_halt_wakes_up(mode, rule):
    simulation = isobit.Simulation(langmuir(mode, time=100, **rule), {"parameters.d": 0}, threads=1)
    simulation.advance(50)
    assert simulation.inspect().summary["state"] == "poisoned"
    simulation.change({"parameters.d": 1})
    simulation.advance(simulation.time + 0.3)
    assert simulation.inspect().summary["coverage"]["A"] == pytest.approx(relaxed(1, 2, 0.3), abs=0.015)
    assert (np.diff(simulation.inspect().table("coverage")["time"]) > 0).all()


def test_molecules_on_two_sites_are_carried_over_whole():
    simulation = isobit.Simulation(example("two_sites"), {"run.time": 30})
    simulation.advance(1)
    before = simulation.inspect()["lattice"]
    with pytest.raises(isobit.InputError, match="covers several sites"):
        simulation.replace(lattice=before)
    simulation.change({"reaction[0].rate": 0})
    assert (simulation.inspect()["lattice"] == before).all()
    assert simulation.finish().summary["molecules"]["C2H4"] == 0


def test_rate_control_is_that_of_the_changed_case():
    simulation = isobit.Simulation(example("rate_control"), {"run": {"time": 50}}, threads=1)
    simulation.advance(40)
    simulation.change({"parameters.p": 0, "parameters.b": 0.5, "run.time": 2000})
    degree = simulation.finish().summary["rate_control"]["steps"]["to B"]
    assert abs(degree["value"] - (1 - 0.5 / 4)) < 4 * degree["error"] < 0.1


@pytest.mark.parametrize("mode", ENGINES)
def test_a_replaced_lattice_relaxes_from_the_present(mode):
    simulation = isobit.Simulation(langmuir(mode), threads=1)
    simulation.advance(1)
    stripe = np.zeros((120, 120), bool)
    stripe[:60] = True
    simulation.replace(lattice=stripe)
    assert (simulation.inspect()["lattice"] == stripe).all()
    simulation.advance(1.3)
    halves = simulation.inspect()["lattice"].reshape(2, -1).mean(axis=1)
    assert halves == pytest.approx(relaxed(np.array([1, 0]), 2, 0.3), abs=0.024)


@pytest.mark.parametrize("mode", ENGINES)
def test_what_is_refused_leaves_the_run_intact(mode):
    case = langmuir(mode, 12)
    simulation = isobit.Simulation(case)
    simulation.advance(1)
    for settings, message in [
        ({"lattice.size": [12, 13]}, "the lattice"),
        ({"reaction[0].equation": "A(g) + * <-> B*"}, "species"),
        ({"start.coverage.A": 0.5}, "start"),
        ({"run.time": 0.5}, "end must be after"),
        ({"run.mode": "exact", "run.events": 5}, "larger run.events"),
        ({"parameters.a": -1}, "rate"),
    ]:
        with pytest.raises(isobit.InputError, match=message):
            simulation.change(settings)
    for fields, message in [
        ({"coverage": [1]}, "lattice alone"),
        ({"lattice": np.zeros((12, 11))}, r"needs \(12, 12\)"),
        *(({"lattice": np.full((12, 12), bad)}, "0 for empty, 1 for A") for bad in (2, -1, 0.5, np.nan)),
    ]:
        with pytest.raises(isobit.InputError, match=message):
            simulation.replace(**fields)
    simulation.advance(4)
    with pytest.raises(isobit.InputError, match=r"later run\.time"):
        simulation.replace(lattice=np.zeros((12, 12)))
    assert simulation.finish().fingerprint == isobit.run(case).fingerprint


def test_a_lattice_on_which_instant_steps_never_end_is_refused():
    case = langmuir("rejection-free", 4)
    case["reaction"].append({"equation": "B* + * -> * + B*", "rate": "instant"})
    with pytest.warns(isobit.RunWarning):
        simulation = isobit.Simulation(case)
    with pytest.raises(isobit.InputError, match="without end"):
        simulation.replace(lattice=2 * np.eye(4))
    assert simulation.finish().summary["coverage"]["B"] == 0


@pytest.mark.parametrize("mode", ENGINES)
def test_a_start_may_be_an_array_of_numbers_or_of_names(mode):
    numbers = np.random.default_rng(1).integers(0, 2, (5, 7, 2))
    case = langmuir(mode) | {"lattice": {"kind": "honeycomb", "size": [7, 5]}}
    starts = [
        {"lattice": numbers},
        {"lattice": numbers.tolist()},
        {"lattice": np.asfortranarray(1.0 - numbers), "species": ["A*", "*"]},
        {"lattice": np.array(["empty", "A"])[numbers]},
    ]
    simulations = [isobit.Simulation(case | {"start": start}) for start in starts]
    assert all((simulation.inspect()["lattice"] == numbers).all() for simulation in simulations)
    assert len({simulation.finish().fingerprint for simulation in simulations}) == 1
    for start, message in [
        ({"lattice": numbers.T}, r"needs \(5, 7, 2\), for \(y, x, site\)"),
        ({"lattice": 2 * numbers}, "holds 2, which is no species"),
        ({"lattice": np.full((5, 7, 2), "B")}, '"B" is in no equation'),
        ({"lattice": numbers, "coverage": {"A": 1}}, "cannot stand beside"),
        ({"species": ["A"]}, "start.lattice"),
    ]:
        with pytest.raises(isobit.InputError, match=message):
            isobit.run(case | {"start": start})
