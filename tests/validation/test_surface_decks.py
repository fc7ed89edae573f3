"""The Zacros and kmcos decks of the reference folder against their expected values."""

import csv
import math
import re
import tomllib

import numpy as np
import pytest
from cli.surface_support import check
from harness import call, run

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def decks(reference):
    return reference / "surface/decks"


def rows(path):
    return [line.split() for line in path.read_text().splitlines() if line.strip() and line[0] != "#"]


def facts(deck):
    """The lines of expected.txt that hold a name and a number."""
    return {row[0]: float(row[1]) for row in rows(deck / "expected.txt") if len(row) == 2}


def table(path):
    """The widest lines of a file, of which the first is their header."""
    width = max(map(len, rows(path)))
    header, *body = (row for row in rows(path) if len(row) == width)
    return [dict(zip(header, row, strict=True)) for row in body]


def measured(text):
    """The value and the error of such as 0.0722(1) or 10790(110)."""
    value, error = re.fullmatch(r"([\d.]+)\((\d+)\)", text).groups()
    return float(value), int(error) * 10.0 ** -len(value.partition(".")[2])


def assert_agrees(what, ours, theirs):
    """Both are a value and its standard error. With -s, this prints the manual's figures."""
    print(f"\n{what}: {ours[0]:.6g} +- {ours[1]:.2g}, expected {theirs[0]:.6g} +- {theirs[1]:.2g}", end="")
    assert ours[0] == pytest.approx(theirs[0], abs=4 * math.hypot(ours[1], theirs[1])), what


def assert_runs_agree(what, ours, theirs):
    """The reference has too few runs for a spread, so ours stands for both."""
    spread = np.std(ours, ddof=1)
    assert_agrees(what, *((np.mean(runs), spread / math.sqrt(len(runs))) for runs in (ours, theirs)))


def estimate(entry):
    return entry["value"], entry["error"]


def sampled(deck, folder, *settings):
    """The summary of a run, and the rows of its specnum_output.txt by their time."""
    summary = run(deck, "output.snapshot_interval=none", *settings, output=folder)
    lines = [{key: float(text) for key, text in row.items()} for row in table(folder / "specnum_output.txt")]
    return summary, {round(line["Time"], 9): line for line in lines}


def over_seeds(count, deck, folder, *settings):
    return [sampled(deck, folder / str(seed), f"run.seed={seed}", *settings) for seed in range(1, count + 1)]


def our_name(step):
    return step.removesuffix("_fwd").replace("_rev", " (reverse)")


def assert_zacros_rates(deck, report, kinds):
    steps = [row for row in table(deck / "expected_rates.txt") if row["k_per_s"] != "-"]
    for row in (row for row in steps if ("reverse" if row["step"].endswith("_rev") else "forward") in kinds):
        name = our_name(row["step"])
        assert report["rate_constant"][name] == pytest.approx(float(row["k_per_s"]), rel=0.002, abs=0), name
        assert report["barrier"][name] == pytest.approx(float(row["barrier_eV"]), abs=0.00501), name


def test_a_to_b_follows_its_master_equation(decks, tmp_path):
    deck = decks / "a_to_b"
    summary, samples = sampled(deck, tmp_path, "lattice.size=[40, 50]", "output.interval=0.01")
    sites = summary["sites"]
    for row in table(deck / "expected.txt"):
        for species in "AB":
            share, exact = samples[float(row["time_s"])][species + "*"] / sites, float(row[species])
            error = math.sqrt(exact * (1 - exact) / sites)
            assert_agrees(f"{species} at {row['time_s']} s", (share, error), (exact, 0))
    assert_agrees("TOF of B", estimate(summary["tof"]["B"]), (0.145271, 0))


@pytest.mark.parametrize("x", ["0.50", pytest.param("0.45", marks=slow), "0.42"])
def test_zgb_steady_state(decks, x):
    deck = decks / "zgb_square"
    report = check(deck)
    assert report["instances_at_start"] == 5 * report["sites"]
    (row,) = (row for row in table(deck / "expected.txt") if row["x_CO"] == x)
    summary = run(deck, f"parameters.x_CO={x}", f"parameters.x_O2=1-{x}", "run.average_from=30")
    for species in ("CO", "O"):
        ours = estimate(summary["mean_coverage"][species])
        assert_agrees(species, ours, measured(row["coverage_" + species]))
    assert_agrees("TOF", estimate(summary["tof"]["CO2"]), measured(row["CO2_per_site_per_s"]))


def test_zgb_ends_normally_when_poisoned(decks):
    summary = run(decks / "zgb_square", "parameters.x_CO=0.7", "parameters.x_O2=0.3")
    assert (summary["state"], summary["coverage"]["CO"]) == ("poisoned", 1)


def test_water_gas_shift(decks, tmp_path):
    deck = decks / "wgs_pt111"
    assert_zacros_rates(deck, check(deck), ["forward"])
    runs = over_seeds(
        8, deck, tmp_path, f"run.time={facts(deck)['time_at_499000_events_s']}", "run.events=1e9"
    )
    assert np.mean([samples[max(samples)]["CO2"] for _, samples in runs]) == pytest.approx(132, abs=12)
    for row in table(deck / "expected_event_counts.txt"):
        counts = [summary["reactions"][our_name(row["step"])]["events"] for summary, _ in runs]
        ours = np.mean(counts), np.std(counts, ddof=1) / math.sqrt(8)
        assert_agrees(row["step"], ours, (float(row["mean"]), float(row["sd"]) / math.sqrt(8)))


def test_water_gas_shift_has_the_lattice_and_the_columns_of_zacros(decks, tmp_path):
    deck = decks / "wgs_pt111"
    # No two of these molecules are neighbours.
    places = {"CO*": [(0, 0), (0, 2), (1, 0), (1, 2)], "H2O*": [(2, 0)], "H*": [(2, 2), (3, 0)]}
    tables = [
        f"{{ species = '{name}', at = {[[*cell, 0] for cell in cells]} }}" for name, cells in places.items()
    ]
    _, samples = sampled(deck, tmp_path, f"start.molecules=[{', '.join(tables)}]", "run.events=10")
    assert list(samples[0]) == rows(deck / "expected_specnum.txt")[0]
    assert samples[0]["Energy"] == pytest.approx(-9.908)

    lattice = tomllib.loads(call("convert", deck).stdout)["lattice"]
    wide, high = lattice["size"]
    number = np.arange(1, 41).reshape(wide, high, 2)
    ours = {
        frozenset((number[x, y, start], number[(x + dx) % wide, (y + dy) % high, end]))
        for start, end, (dx, dy) in ([*bond, (0, 0)][:3] for bond in lattice["bonds"])
        for x, y in np.ndindex(wide, high)
    }
    sites = rows(deck / "expected_lattice.txt")[2:]
    assert ours == {frozenset((int(site[0]), int(other))) for site in sites for other in site[5:]}


def test_dry_reforming_has_the_instances_and_rate_constants_of_zacros(decks):
    deck = decks / "drm_pt_hfc"
    report, expected = check(deck), facts(deck)
    assert len(report["rate_constant"]) == expected["directed_steps"]
    assert (report["sites"], report["instances_at_start"]) == (
        expected["sites"],
        expected["instances_at_start"],
    )
    # Zacros prints the constants of a lattice without interactions.
    clusters = tomllib.loads(call("convert", deck).stdout)["cluster"]
    pairs = [
        f"cluster[{index}].energy=0" for index, cluster in enumerate(clusters) if "+" in cluster["pattern"]
    ]
    assert_zacros_rates(deck, check(deck, *pairs), ["forward", "reverse"])


@slow
def test_dry_reforming_turns_over_as_in_zacros(decks, tmp_path):
    deck, end = decks / "drm_pt_hfc", 4.24
    runs = over_seeds(6, deck, tmp_path, f"run.time={end}", "run.check_stiffness=false")
    expected = facts(deck)
    for gas in ("CH4", "CO2", "CO", "H2", "H2O"):
        assert_runs_agree(gas, [one["tof"][gas]["value"] * one["sites"] for one, _ in runs], [expected[gas]])
    # The stored mean is over samples that are taken by events, which favour the busier states.
    carbon = [np.mean([line["C_Pt*"] for time, line in lines.items() if time > end / 2]) for _, lines in runs]
    assert_runs_agree("C_Pt*", carbon, [expected["C_Pt*"]])


def test_co_oxidation_on_palladium(decks, tmp_path):
    deck = decks / "co_oxidation_pd111"
    report, expected = check(deck), facts(deck)
    assert (report["sites"], report["instances_at_start"]) == (
        expected["sites"],
        expected["instances_at_start"],
    )
    runs = [samples for _, samples in over_seeds(12, deck, tmp_path, "run.time=30")]
    assert runs[0][0]["O*"] == expected["O_at_start"]
    assert runs[0][0]["Energy"] == pytest.approx(expected["energy_at_start_eV"], abs=5e-5)
    for row in table(deck / "expected.txt"):
        for ours, theirs in (("CO*", "CO"), ("O*", "O"), ("Nevents", "events")):
            values = [samples[float(row["time_s"])][ours] for samples in runs]
            assert_runs_agree(
                f"{theirs} at {row['time_s']} s", values, [float(row[f"{theirs}_{n}"]) for n in "123"]
            )


@pytest.mark.parametrize("end", [40, pytest.param(55, marks=slow)])
def test_nitrogen_desorbs_under_a_ramp(decks, tmp_path, end):
    deck = decks / "n2_tpd_ni_pt"
    runs = [samples for _, samples in over_seeds(8, deck, tmp_path, f"run.time={end}", "output.interval=5")]
    for row in (row for row in table(deck / "expected.txt") if float(row["time_s"]) <= end):
        lines = [samples[float(row["time_s"])] for samples in runs]
        assert lines[0]["Temperature"] == float(row["T_K"])
        for ours, theirs in (("N*", "N_atoms"), ("Nevents", "events")):
            assert_runs_agree(
                f"{theirs} at {row['T_K']} K", [line[ours] for line in lines], [float(row[theirs])]
            )


@pytest.mark.parametrize("name", ["ruo2.xml", "ruo2.ini"])
def test_ruo2_has_the_rate_constants_of_kmcos(decks, name):
    deck = decks / "ruo2_co_oxidation"
    expected = {step: float(rate) for step, rate in rows(deck / "expected_rates.txt")}
    report = check(deck / name, "lattice.size=[20, 20]", "run.time=1")
    assert report["rate_constant"] == pytest.approx(expected, rel=1e-6, abs=0)


def test_ruo2_runs_alike_from_both_formats(decks):
    paths = [decks / "ruo2_co_oxidation" / name for name in ("ruo2.xml", "ruo2.ini")]
    assert len({run(path, "lattice.size=[20, 20]", "run.events=1e5")["fingerprint"] for path in paths}) == 1


@pytest.mark.parametrize(
    "pressure", ["1", pytest.param("3", marks=slow), "7", pytest.param("20", marks=slow)]
)
def test_ruo2_steady_state(decks, pressure):
    deck = decks / "ruo2_co_oxidation"
    (row,) = (row for row in table(deck / "expected.txt") if row["p_COgas_bar"] == pressure)
    if pressure == "7":
        # The file says that this row's errors are too small, and gives these from longer runs.
        row = {key: row[key] for key in ("CO_br", "O_br", "events_per_cell_per_s")}
        row |= {"CO2_per_cell_per_s": "77700(50)", "CO_cus": "0.6541(4)"}
    time = 3e7 / 400 / float(row["events_per_cell_per_s"])
    settings = [f"parameters.p_COgas={pressure}", f"run.time={time}", f"run.average_from={time / 3}"]
    summary = run(deck / "ruo2.xml", "lattice.size=[20, 20]", *settings)
    assert_agrees("TOF", estimate(summary["tof_per_cell"]["CO2"]), measured(row["CO2_per_cell_per_s"]))
    for key in (key for key in ("CO_br", "CO_cus", "O_br", "O_cus") if key in row):
        species, site = key.split("_")
        assert_agrees(key, estimate(summary["mean_coverage_by_site_type"][site][species]), measured(row[key]))


def test_lattice_gas_is_the_ising_model(decks, tmp_path):
    deck = decks / "lattice_gas/lattice_gas.xml"
    exact = {row["quantity"]: (float(row["exact"]), 0) for row in table(deck.parent / "expected.txt")}
    settings = ["lattice.size=[32, 32]", "run.time=600", "run.average_from=100"]
    coverages, desorptions, bonds = [], [], []
    for seed in range(8):
        folder = tmp_path / str(seed)
        pairs = "output={ pair_shells = 1, pair_samples = 200 }"
        summary = run(deck, *settings, f"run.seed={seed}", pairs, output=folder)
        coverages.append(summary["mean_coverage"]["X"]["value"])
        desorptions.append(summary["tof"]["desorption"]["value"])
        with (folder / "pairs.csv").open() as file:
            bonds += [
                float(row["probability"])
                for row in csv.DictReader(file)
                if list(row.values()).count("X") == 2
            ]
    for (name, value), runs in zip(exact.items(), (coverages, desorptions, bonds), strict=True):
        assert_agrees(name, (np.mean(runs), np.std(runs, ddof=1) / math.sqrt(8)), value)
    ordered = run(deck, *settings, "parameters.K=0.5")
    assert_agrees("coverage at K = 0.5", estimate(ordered["mean_coverage"]["X"]), (0.044340, 0))
