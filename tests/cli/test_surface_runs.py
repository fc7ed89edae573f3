"""Long and large surface runs through the command line: resuming, extending, ranks, and Zacros's table."""

import csv
import json

import h5py
import numpy as np
import pytest
from cli.surface_support import refusal
from harness import EXAMPLES, call, run

SURFACE = EXAMPLES / "surface"
ZGB = SURFACE / "zgb.toml"
BRANCHES = SURFACE / "rate_control.toml"
WATCHED = ("output={snapshot_interval=7, pair_shells=2, specnum=true}", "start.coverage={CO=0.2, O=0.4}")


def attempt(case, folder, *settings, ranks=1):
    words = [word for setting in settings for word in ("--set", setting)]
    return call(
        "run",
        case,
        "-o",
        folder,
        "--resume",
        "--json",
        "--device",
        "cpu",
        "--threads",
        1,
        *words,
        ranks=ranks,
    )


def resumed(case, folder, *settings, ranks=1):
    done = attempt(case, folder, *settings, ranks=ranks)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def assert_same_files(one, other):
    names = sorted(path.name for path in one.iterdir())
    assert names == sorted(path.name for path in other.iterdir())
    for name in names:
        if name.endswith((".csv", ".txt", ".png")):
            assert (one / name).read_bytes() == (other / name).read_bytes(), name
    with h5py.File(one / "result.h5") as first, h5py.File(other / "result.h5") as second:
        assert list(first) == list(second)
        for name in first:
            np.testing.assert_array_equal(first[name][()], second[name][()], err_msg=name)


@pytest.mark.parametrize("mode", ["asynchronous", "block", "rejection-free"])
def test_a_run_that_is_stopped_after_each_piece_writes_the_same_files(tmp_path, mode):
    settings = ("lattice.size=[39,26]", f"run={{time=20, mode='{mode}'}}", *WATCHED)
    whole = run(ZGB, *settings, output=tmp_path / "whole")
    stops = 0
    while (done := attempt(ZGB, tmp_path / "pieces", *settings, "checkpoint.wall_time=0")).returncode != 0:
        assert "stopped by checkpoint.wall_time" in done.stderr
        stops += 1
    assert stops >= 3
    assert json.loads(done.stdout)["fingerprint"] == whole["fingerprint"]
    assert_same_files(tmp_path / "whole", tmp_path / "pieces")


def test_an_extended_run_keeps_its_interval_and_its_averaging(tmp_path):
    size = "lattice.size=[39,26]"
    run(ZGB, size, "run={time=8}", output=tmp_path / "grown")
    grown = resumed(ZGB, tmp_path / "grown", size, "run={time=30}")
    assert grown["averaging"]["from"] == 4
    whole = run(ZGB, size, "run={time=30, average_from=4}", "output.interval=0.08", output=tmp_path / "whole")
    assert grown["fingerprint"] == whole["fingerprint"]
    assert_same_files(tmp_path / "whole", tmp_path / "grown")


def test_a_run_goes_on_to_a_smaller_error(tmp_path):
    step = "rate_control.steps=['to B']"
    first = run(BRANCHES, step, "run.until.error=0.05", output=tmp_path)
    finer = resumed(BRANCHES, tmp_path, step, "run.until.error=0.005")
    assert finer["time"] > first["time"]
    assert finer["fingerprint"] == run(BRANCHES, step, "run.until.error=0.005")["fingerprint"]


def test_a_rule_that_is_not_met_fails_with_its_results(tmp_path):
    done = call(
        "run", BRANCHES, "--set", "run.time=300", "--set", "rate_control.steps=['to B']", "-o", tmp_path
    )
    assert done.returncode == 1
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["converged"], summary["ended_by"]) == (False, "time")
    assert "run.time came before run.until was met" in summary["warnings"][0]


@pytest.mark.mpi
@pytest.mark.parametrize("mode", ["asynchronous", "extended-block"])
def test_ranks_write_the_same_files_and_hand_over_to_others(tmp_path, mode):
    settings = (
        "lattice.size=[39,65]",
        f"run={{mode='{mode}', average_from=3}}",
        *WATCHED,
        "output.interval=1",
    )
    whole = run(ZGB, *settings, "run.time=15", output=tmp_path / "whole")
    assert run(ZGB, *settings, "run.time=6", output=tmp_path / "split", ranks=3)["ranks"] == 3
    assert (
        resumed(ZGB, tmp_path / "split", *settings, "run.time=15", ranks=5)["fingerprint"]
        == whole["fingerprint"]
    )
    assert_same_files(tmp_path / "whole", tmp_path / "split")
    again = ("lattice.size=[39,65]", f"run={{mode='{mode}', time=2}}", f"start.result='{tmp_path / 'whole'}'")
    assert run(ZGB, *again, ranks=2)["fingerprint"] == run(ZGB, *again)["fingerprint"]


@pytest.mark.mpi
def test_ranks_read_their_slabs_of_a_start_and_pool_those_that_are_thin(tmp_path):
    sites = np.random.default_rng(1).integers(0, 2, (67, 301))
    with h5py.File(tmp_path / "start.h5", "w") as file:
        file["lattice"], file["other"] = sites, [1]
    start = f"start={{lattice={{file='{tmp_path / 'start.h5'}'}}, species=['*', 'O']}}"
    settings = ("lattice.size=[301,67]", "run={time=3}", "output.snapshot_interval=3", start)
    split = run(ZGB, *settings, output=tmp_path / "split", ranks=4)
    assert split["schedule"]["pool"] > 1
    assert split["fingerprint"] == run(ZGB, *settings)["fingerprint"]
    with h5py.File(tmp_path / "split/result.h5") as result:
        assert (result["species"].asstr()[()][result["snapshots"][0]] == np.where(sites, "O", "empty")).all()


@pytest.mark.parametrize("mode", ["asynchronous", "rejection-free"])
def test_the_table_of_zacros_counts_molecules_and_energy(tmp_path, mode):
    settings = (
        "lattice.size=[12,10]",
        "parameters.K=0.3",
        "output={specnum=true, snapshot_interval=5, interval=5}",
    )
    summary = run(SURFACE / "lattice_gas.toml", *settings, f"run={{time=20, mode='{mode}'}}", output=tmp_path)
    header, *lines = (line.split() for line in (tmp_path / "specnum_output.txt").read_text().splitlines())
    assert header == ["Entry", "Nevents", "Time", "Temperature", "Energy", "A*", "A"]
    entry, events, time, _, energy, held, made = np.array(lines, dtype=float).T
    with h5py.File(tmp_path / "result.h5") as result:
        lattices = result["snapshots"][()].astype(int)
    bonds = sum((lattices * np.roll(lattices, 1, axis)).sum(axis=(1, 2)) for axis in (1, 2))
    assert (list(entry), list(time), events[-1]) == ([1, 2, 3, 4, 5], [0, 5, 10, 15, 20], summary["events"])
    assert list(held) == list(lattices.sum(axis=(1, 2))) == list(120 - made)
    assert energy == pytest.approx(-1.2 * bonds)


def test_a_scan_maps_selectivity_and_rate_control(tmp_path):
    settings = ("run.until.error=0.05", "rate_control.steps=['to B']", "scan={b=[1, 3], c=[0.5, 1]}")
    summary = run(BRANCHES, *settings, threads=2, output=tmp_path)
    assert {"tof.B", "selectivity.B", "rate_control.steps.to B"} <= set(summary["maps"])
    with (tmp_path / "scan.csv").open() as table:
        for row in csv.DictReader(table):
            exact = float(row["b"]) / (float(row["b"]) + float(row["c"]))
            assert float(row["selectivity.B.value"]) == pytest.approx(
                exact, abs=4 * float(row["selectivity.B.error"])
            )


@pytest.mark.parametrize(
    ("setting", "advice"),
    [
        ("run={until='steady'}", "needs a limit"),
        ("run.until=stedy", 'must be "steady"'),
        ("run.until.tof=D", 'a gas "D"'),
        ("run.until.error=5", "0.01 for 1 %"),
        ("run={events=100, mode='asynchronous'}", "it has a limit on events"),
        ("run={time=1, mode='block'}", "multiple of 3"),
        ("rate_control.steps=['to D']", "to B"),
        ("rate_control.factor=1", "above 1"),
        ("output.selectivity=['B']", "two products"),
        ("output.interval={time=1, events=1}", "either `time` or `events`"),
        ("output.interval={time=1, factor=1}", "at least 1.001"),
        ("conditions={temperature=300, ramp=1}", "steady state"),
    ],
)
def test_bad_settings_are_refused(setting, advice):
    assert advice in refusal(BRANCHES, setting)
