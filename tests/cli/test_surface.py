"""The surface solver through the command line: its files, its starts, its refusals, and `isobit modes`."""

import csv
import itertools
import json
import math

import numpy as np
import pytest
import xarray as xr
from harness import EXAMPLES, call, run
from scipy.linalg import null_space

SURFACE = EXAMPLES / "surface"
ZGB = SURFACE / "zgb.toml"
SMALL = ("lattice.size=[39,26]", "run.time=10", "run.average_from=5")


def settings(*pairs):
    return [word for pair in pairs for word in ("--set", pair)]


@pytest.mark.parametrize("example", sorted(SURFACE.glob("*.toml")), ids=lambda path: path.stem)
def test_examples_are_valid(example):
    done = call("check", example)
    assert (done.returncode, done.stderr) == (0, "")


def test_files_agree_with_the_summary(tmp_path):
    summary = run(ZGB, *SMALL, "output.snapshot_interval=4", "output.pair_shells=1", output=tmp_path)
    assert (summary["mode"], summary["sites"], summary["time"]) == ("asynchronous", 39 * 26, 10)
    assert summary["tof_per_cell"] == summary["tof"]
    with xr.open_dataset(tmp_path / "result.h5", engine="netcdf4") as result:
        lattice = result.lattice.values
        assert result.lattice.dims == ("y", "x")
        assert list(result.snapshot_time) == [0, 4, 8, 10]
        assert (result.snapshots[-1] == lattice).all()
        for state, name in enumerate(result.species.values):
            assert summary["coverage"][name] == (lattice == state).mean()
            assert result.coverage.sel(time=4, species=name) == (result.snapshots[1] == state).mean()
        assert result.events[-1].sum() == summary["events"]
        assert result.tof.sel(gas="CO2")[51:].mean() == pytest.approx(summary["tof"]["CO2"]["value"])
        along_x = list(result.pair_offset[:, 0]).index(1)
        both_oxygen = ((lattice == 2) & (np.roll(lattice, -1, axis=1) == 2)).mean()
        assert result.pair_probability[along_x].sel(species="O", other_species="O") == both_oxygen
    with (tmp_path / "coverage.csv").open() as table:
        assert float(list(csv.DictReader(table))[-1]["CO"]) == summary["coverage"]["CO"]
    assert (tmp_path / "lattice.png").exists()


def test_the_resolved_case_gives_the_same_result(tmp_path):
    first = run(ZGB, *SMALL, "run.mode=block", output=tmp_path / "first")
    with xr.open_dataset(tmp_path / "first/result.h5", engine="netcdf4") as result:
        (tmp_path / "again.toml").write_text(result.attrs["case"])
    assert run(tmp_path / "again.toml")["fingerprint"] == first["fingerprint"]


def test_starts_from_an_earlier_result(tmp_path):
    shape = (*SMALL, "lattice.kind=honeycomb")
    first = run(ZGB, *shape, output=tmp_path / "first")
    start = f"start.result='{tmp_path / 'first'}'"
    run(ZGB, *shape, start, "species=['O','CO']", output=tmp_path / "second")
    with (tmp_path / "second/coverage.csv").open() as table:
        row = next(csv.DictReader(table))
    assert {name: float(row[name]) for name in first["coverage"]} == first["coverage"]
    done = call("check", ZGB, *settings(start))
    assert done.returncode == 2
    assert "has a lattice of 26 x 39 x 2 sites" in done.stderr


def small_system_in_steady_state():
    """Solves the master equation of small_system.toml, whose even sites are bridges and odd ones cus."""
    bonds = [(0, 1), (2, 3), (4, 5), (0, 2), (2, 4), (1, 3), (3, 5)]
    directed = bonds + [(b, a) for a, b in bonds]
    repulsion = 0.02 / (8.617333262e-5 * 600)

    def energy(state):
        return repulsion * sum(state[a] == state[b] == "C" for a, b in bonds)

    def changed(state, sites, species):
        new = dict(zip(sites, species, strict=True))
        return "".join(new.get(site, old) for site, old in enumerate(state))

    def settled(state, chance=1.0, made=0):
        pairs = [(a, b) for a, b in directed if state[a] + state[b] == "CO" and b % 2 == 0]
        if not pairs:
            yield state, chance, made
        for pair in pairs:
            yield from settled(changed(state, pair, "**"), chance / len(pairs), made + 1)

    def steps(state):
        for site in (1, 3, 5):
            if state[site] == "*":
                yield changed(state, [site], "C"), 1.5
            if state[site] == "C":
                after = changed(state, [site], "*")
                yield after, 0.9 * math.exp(energy(state) - energy(after))
        for a, b in bonds:
            if state[a] == state[b] != "C":
                yield (
                    (changed(state, (a, b), "OO"), 0.3)
                    if state[a] == "*"
                    else (changed(state, (a, b), "**"), 0.6)
                )
        for a, b in directed:
            if state[a] + state[b] == "O*":
                yield changed(state, (a, b), "*O"), 0.4
            if state[a] + state[b] == "C*":
                after = changed(state, (a, b), "*C")
                yield after, 0.5 * min(1, math.exp(energy(state) - energy(after)))

    states = ["".join(state) for state in itertools.product("*CO", repeat=6)]
    number = {state: index for index, state in enumerate(states)}
    flows, production = np.zeros((len(states), len(states))), np.zeros(len(states))
    for state in states:
        for after, rate in steps(state):
            for end, chance, made in settled(after):
                flows[number[end], number[state]] += rate * chance
                flows[number[state], number[state]] -= rate * chance
                production[number[state]] += rate * chance * made
    (weights,) = null_space(flows).T
    weights /= weights.sum()
    bridge_co = weights @ [state[::2].count("C") / 3 for state in states]
    return bridge_co, weights @ [state.count("O") / 6 for state in states], weights @ production / 6


@pytest.mark.parametrize("mode", ["asynchronous", "rejection-free"])
def test_a_small_system_obeys_its_master_equation(mode):
    summary = run(SURFACE / "small_system.toml", "run.time=1e6", f"run.mode={mode}")
    found = (
        summary["mean_coverage_by_site_type"]["bridge"]["CO"],
        summary["mean_coverage"]["O"],
        summary["tof"]["CO2"],
    )
    for mean, exact in zip(found, small_system_in_steady_state(), strict=True):
        assert mean["value"] == pytest.approx(exact, abs=4 * mean["error"])
        assert mean["error"] < 0.005 * exact
    assert summary["tof_per_cell"]["CO2"]["value"] == 2 * summary["tof"]["CO2"]["value"]


def test_the_synchronous_mode_updates_all_cells_from_the_old_state(tmp_path):
    case = tmp_path / "shift.toml"
    case.write_text("""solver = "surface"
        lattice = { kind = "chain", size = 100000 }
        start.coverage.A = 0.5
        reaction = [{ equation = "A* + A* -> A* + *", rate = 1, offsets = [0, 1], symmetry = "none" }]
        run = { time = 1, mode = "synchronous" }""")
    summary = run(case)
    assert summary["coverage"]["A"] == pytest.approx(0.25, abs=0.004)
    # The averaged half of the run is shorter than its one step.
    assert summary["reactions"]["A* + A* -> A* + *"]["rate"]["value"] == summary["events"] / 100000


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("size =", "sise =", 9, 'did you mean "size"'),
        ('rate = "y"', 'rate = "-y"', 16, "negative"),
        ("[455, 455]", "[1000000, 1000000]", 9, "use a smaller lattice.size"),
        ("[455, 455]", "[10000000000, 10000000000]", 9, "use a smaller lattice.size"),
        ("[455, 455]", "[455, 0]", 9, "1 or more"),
        ("[455, 455]", "[455, 1]", 20, "use a larger lattice.size"),
        ("-> O* + O*", "-> O*", 20, "2 sites on the left and 1 on the right"),
        ("-> O* + O*", "-> O + O", 20, "must end in *"),
        ("-> O* + O*", "-> O* O*", 20, "join terms with +"),
        ("-> O* + O*", "= O* + O*", 20, "no arrow"),
        ("* -> O* + O*", "2 * -> 3 O*", 20, "say where they lie"),
        ("CO(g) + * -> CO*", "CO* + * -> CO* + *", 15, "changes nothing"),
        ('CO(g) + * -> CO*"', 'CO* + * <-> * + CO*"\nreverse_rate = 1', 15, "its own reverse"),
        ("* -> CO*", "* <-> CO*", 13, "reverse_rate"),
        ("time = 100", 'time = 1e20\nmode = "asynchronous"', 29, "use a shorter time, or the exact mode"),
        ("time = 100", "time = 10", 30, "before run.time"),
        ("seed = 1", 'mode = "synchronous"', 31, "only their own cell"),
        ("seed = 1", 'mode = "block"\ntemplate = 9', 32, "a larger run.template"),
        ("seed = 1", "[start.coverage]\nCO = 0.6\nO = 0.6", 31, "add up to 1.2"),
        ("seed = 1", "[start.coverage]\nC0 = 0.6", 32, "CO"),
        ("seed = 1", '[start]\nresult = "nowhere"', 32, "folder of a finished run"),
        ("seed = 1", '[[interaction]]\nspecies = ["O", "O"]\nenergy = 1', 31, "needs a temperature"),
    ],
)
def test_bad_input_is_refused_at_its_line(tmp_path, old, new, line, advice):
    case = tmp_path / "case.toml"
    case.write_text(ZGB.read_text().replace(old, new, 1))
    done = call("run", case, "-o", tmp_path / "out", "--device", "cpu")
    assert done.returncode == 2
    assert f"case.toml:{line}: " in done.stderr
    assert advice in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_lattice_that_the_template_does_not_tile_is_refused(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(ZGB.read_text().replace("455, 455", "455, 100"))
    done = call("check", case, *settings("run.mode=block"))
    assert done.returncode == 2
    assert "case.toml:9: " in done.stderr
    assert "use 104" in done.stderr


def test_endless_instant_reactions_are_reported(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(ZGB.read_text().replace("CO2(g) + * + *", "O* + CO*"))
    done = call("run", case, "-o", tmp_path / "out", *settings(*SMALL))
    assert done.returncode == 2
    assert "without end" in done.stderr


def test_a_misspelt_species_draws_a_warning(tmp_path):
    case = tmp_path / "case.toml"
    case.write_text(ZGB.read_text().replace("CO* + O*", "C0* + O*"))
    assert "nothing makes C0*" in call("check", case).stderr


def modes(*arguments):
    done = call(
        "modes", ZGB, *settings("lattice.size=[65,65]", "run.time=4", "run.average_from=0"), *arguments
    )
    return done.returncode, done.stdout


def test_modes_adds_runs_until_the_tolerance_is_met():
    reports = [
        json.loads(modes("--json", "--tolerance", 0.005, "--threads", threads)[1]) for threads in (1, 2)
    ]
    for report in reports:
        assert list(report["not_run"]) == [
            "synchronous",
            "block 9",
            "block 49",
            "extended-block 9",
            "extended-block 49",
        ]
        for mode in report["modes"].values():
            assert mode["half_width"] <= 0.005
            assert mode.pop("speed") * mode.pop("trials_per_second") > 0
    assert reports[0] == reports[1]
    assert reports[0]["modes"]["block 13"]["runs"] > reports[0]["modes"]["asynchronous"]["runs"]


def test_modes_prints_its_tables_and_fails_if_it_runs_out_of_runs():
    status, text = modes("--most-runs", 4)
    assert status == 1
    assert "known only to" in text
    assert "Coverage of CO" in text
