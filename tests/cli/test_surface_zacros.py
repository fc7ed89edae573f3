"""Zacros decks: what their keywords mean, and what is refused."""

import csv
import json
import math
import shutil
import tomllib

import pytest
from cli.surface_support import assert_estimates, check, refusal, with_settings
from harness import EXAMPLES, call, run

EXAMPLE = EXAMPLES / "surface/zacros"
SIMULATION = """temperature 500
pressure 4
n_gas_species 1
gas_specs_names O2
gas_energies 0
gas_molar_fracs 0.5
n_surf_species 1
surf_specs_names O*
surf_specs_dent 1
max_time 400
finish
"""
ADSORPTION = """mechanism
reversible_step O2*-B,*-A<-->(0,1)
  gas_reacs_prods O2 -1
  sites 2
  neighboring 1-2
  initial
    1 * 1
    2 * 1
  final
    1 O* 1
    2 O* 1
  pre_expon 1.5
  pe_ratio 2
  activ_eng 0
end_reversible_step
end_mechanism
"""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.fixture
def deck(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "deck")


@pytest.fixture
def dimers(tmp_path):
    def write(lattice="default_choice\nrectangular_periodic 1.0 10 10"):
        (tmp_path / "simulation_input.dat").write_text(SIMULATION)
        (tmp_path / "lattice_input.dat").write_text(f"lattice {lattice}\nend_lattice\n")
        (tmp_path / "energetics_input.dat").write_text("energetics\nend_energetics\n")
        (tmp_path / "mechanism_input.dat").write_text(ADSORPTION)
        return tmp_path

    return write


def test_a_deck_runs_as_its_conversion_does(tmp_path):
    assert check(EXAMPLE)["warnings"] == []
    (tmp_path / "case.toml").write_text(call("convert", EXAMPLE).stdout)
    summaries = [run(path) for path in (EXAMPLE, EXAMPLE / "mechanism_input.dat", tmp_path / "case.toml")]
    assert summaries[0]["events"] > 100
    assert len({summary["fingerprint"] for summary in summaries}) == 1


def test_a_symmetric_step_counts_each_ordering(dimers):
    summary = run(dimers(), "run.average_from=10")
    # On at 1.5 * 2 bar and off at 0.75, so theta / (1 - theta) is the root of 4.
    assert_estimates(summary["mean_coverage"]["O"], 2 / 3)
    assert next(iter(summary["reactions"].values()))["events"] / 400 / 100 == pytest.approx(
        4 * 3 / 9, rel=0.03
    )


@pytest.mark.parametrize(
    ("name", "sites", "neighbours"), [("rectangular", 20, 4), ("hexagonal", 40, 6), ("triangular", 80, 3)]
)
def test_default_lattices_are_named_by_their_neighbours(dimers, name, sites, neighbours):
    report = check(dimers(f"default_choice\n{name}_periodic 2.5 4 5"))
    assert (report["sites"], report["instances_at_start"]) == (sites, sites * neighbours)


@pytest.mark.parametrize(("box", "straight"), [("", 4), ("cell_vectors\n4 0\n0 4\n", 8)])
def test_an_explicit_ring_is_straight_across_the_edge_of_a_box(dimers, box, straight):
    sites = "".join(f"{n + 1} {n} 0 top 2 {(n + 1) % 4 + 1} {(n - 1) % 4 + 1}\n" for n in range(4))
    counts = "n_sites 4\nmax_coord 2\nn_site_types 1\nsite_type_names top\n"
    deck = dimers(f"explicit\n{box}{counts}lattice_structure\n{sites}end_lattice_structure")
    assert check(deck)["instances_at_start"] == 8
    row = "reaction=[{ equation = '3 * -> 3 O*', rate = 1, bonds = '1-2 2-3', angles = { 1-2-3 = 180 } }]"
    assert check(deck, row)["instances_at_start"] == straight
    edit(deck / "lattice_input.dat", "top 2 2 4", "top 1 2")
    assert "site 1 does not have this one among its own neighbours" in refusal(deck)


def test_specnum_counts_molecules_and_their_energy(deck, tmp_path):
    (deck / "state_input.dat").write_text(
        "initial_state\nseed_on_sites O2** 41 42\nseed_on_sites O* 1\nseed_on_sites O* 3\n"
        "seed_on_sites O* 80\nend_initial_state"
    )
    edit(deck / "simulation_input.dat", "620.0", "ramp 620.0 500")
    run(deck, output=tmp_path / "out")
    header, first, *rest = map(str.split, (tmp_path / "out/specnum_output.txt").read_text().splitlines())
    assert header == ["Entry", "Nevents", "Time", "Temperature", "Energy", "O*", "O2**", "CO*", "O2", "CO"]
    energy = -0.8 + 2 * -0.7 - 0.6 + 0.15
    assert list(map(float, first)) == pytest.approx([1, 0, 0, 620, energy, 3, 1, 0, 0, 0])
    assert (len(rest), float(rest[-1][3])) == (20, 630)
    for _, _, _, _, _, atoms, molecules, co, o2_made, co_made in (map(float, line) for line in rest):
        assert (atoms + 2 * molecules + 2 * o2_made, co + co_made) == (5, 0)


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("snapshots on event", "output", {"snapshot_interval": {"events": 1}}),
        ("species_numbers on event 50", "output", {"interval": {"events": 50}, "specnum": True}),
        ("process_statistics on logtime 1D-3 2", "output", {"interval": {"time": 1e-3, "factor": 2}}),
        ("MAX_STEPS 1e3\nrandom_seed 12", "run", {"time": 400, "events": 1000, "seed": 12}),
        ("wall_time 3600", "checkpoint", {"wall_time": 3600}),
        ("enable_stiffness_scaling prats2024\nmin_noccur 5", "stiffness", {"min_events": 5}),
        ("min_noccur 5", "stiffness", None),
    ],
)
def test_keywords_become_settings(dimers, line, key, value):
    deck = dimers()
    edit(deck / "simulation_input.dat", "finish", line + "\nfinish")
    assert tomllib.loads(call("convert", deck).stdout).get(key) == value


def test_wall_time_leaves_a_run_to_be_resumed(dimers):
    deck = dimers()
    unbroken = run(deck, "run.time=5000")["fingerprint"]
    edit(deck / "simulation_input.dat", "max_time 400", "wall_time 0")
    assert "--set run.time" in refusal(deck)
    command = ["run", deck, "--set=run.time=5000", "--device=cpu", "--json", "-o", deck / "out"]
    stopped = call(*command)
    assert stopped.returncode == 1
    assert "stopped by checkpoint.wall_time" in stopped.stderr
    assert not (deck / "out/summary.json").exists()
    resumed = call(*command, "--resume", "--set=checkpoint.wall_time=600")
    assert json.loads(resumed.stdout)["fingerprint"] == unbroken


def test_a_deck_is_scanned(dimers):
    deck = dimers()
    scan = ["scan.pressure=[1, 9]", "scan.x_O2=[0.5, 1]"]
    summary = run(deck, *scan, threads=2, output=deck / "out")
    rows = list(csv.DictReader((deck / "out/scan.csv").read_text().splitlines()))
    assert len(rows) == 4
    for row in rows:
        root = math.sqrt(2 * float(row["pressure"]) * float(row["x_O2"]))
        assert float(row["mean_coverage.O.value"]) == pytest.approx(root / (1 + root), abs=0.01)
    (deck / "scan.toml").write_text(with_settings("convert", deck, *scan).stdout)
    assert run(deck / "scan.toml")["fingerprint"] == summary["fingerprint"]


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("simulation", "no_restart", "electric_field 2", 'dat:20: the keyword "electric_field" is not supp'),
        ("simulation", "max_time ", "max_tme ", 'did you mean "max_time"?'),
        ("simulation", "no_restart", "pressure 2", "pressure is also on line 4"),
        ("simulation", "0.9     0.1", "0.9", "dat:10: gas_molar_fracs takes 2 values here, not 1"),
        ("simulation", "620.0", "620,0", 'dat:3: "620,0" is not a finite number'),
        ("simulation", "species      3", "species 255", "255 must be a whole number from 1 to 254"),
        ("lattice", "periodic_cell", "amorphous", 'the lattice "amorphous" is not supported'),
        ("lattice", "2-1 north", "2-3 north", "dat:15: a bond is two sites from 1 to 2"),
        ("energetics", "1 CO* 1", "1 CO 1", 'dat:30: "CO" is not among the surf_specs_names'),
        ("energetics", "1 O2** 2", "2 O2** 2", "a foot of O2** is missing"),
        ("mechanism", "prox_factor", "pre_exp_scaling", 'dat:17: the keyword "pre_exp_scaling" is not supp'),
        ("mechanism", "pe_ratio     2.0e-3", "", 'dat:3: "O2_adsorption" has no pe_ratio'),
        ("mechanism", "2.0e+7", "-2.0e+7", "mechanism_input.dat:14: reaction[0].prefactor: must be 0 or"),
        ("mechanism", "end_mechanism", "", "the file ends before end_mechanism"),
        ("state", "3 4", "3 97", "dat:2: 97 must be a whole number from 1 to 96"),
    ],
)
def test_faults_are_refused_at_their_line(deck, file, old, new, message):
    edit(deck / f"{file}_input.dat", old, new)
    assert message in refusal(deck)
