"""Checkpoints: a run that is stopped in any way ends as an unbroken one, or is refused with the reason."""

import json
import random
import resource
import shutil
import signal
import struct
import subprocess
import time
from functools import cache
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import EXAMPLES, PROGRAM, call, launcher, run

SWIRL = (EXAMPLES / "advection/swirl.toml", "grid.size=[37, 29]", "output.every=T/40")
ZGB = (EXAMPLES / "surface/zgb.toml", "lattice.size=[91, 78]", "output.snapshot_interval=30")
SCAN = (EXAMPLES / "surface/zgb.toml", "lattice.size=[65, 65]", "scan.y={from=0.4, to=0.5, count=24}")
KINDS = {
    "advection": SWIRL,
    "asynchronous": ZGB,
    "rejection-free": (*ZGB, "run.mode=rejection-free", "lattice.size=[26, 26]"),
    "scan": SCAN,
    "transient": (EXAMPLES / "reactor/twigl.toml",),
}
each_kind = pytest.mark.parametrize("case", KINDS.values(), ids=KINDS)
ENDLESS = (*SWIRL, "output={}", "run={time=1e6, step=0.01}")
EVERY_PIECE = "checkpoint.interval=0"
ONE_PIECE = "checkpoint.wall_time=0"
UNFINISHED = "isobit-unfinished/checkpoint.bin"


def arguments(case, folder, *settings, options=("--resume", "--device", "cpu", "--threads", "1")):
    sets = [word for setting in (*case[1:], *settings) for word in ("--set", setting)]
    return ["run", str(case[0]), "-o", str(folder), "--json", *options, *sets]


def start(*words, ranks=1, **options):
    command = [*launcher(ranks), PROGRAM, *words]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)


def wait_for(path, process):
    while not path.exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.001)


@cache
def unbroken(*case):
    return run(*case)["fingerprint"]


def finish(case, folder, *settings, ranks=1, **options):
    done = call(*arguments(case, folder, *settings, **options), ranks=ranks)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def stop_early(case, folder, *settings, ranks=1, **options):
    done = call(*arguments(case, folder, ONE_PIECE, *settings, **options), ranks=ranks)
    assert done.returncode == 1
    assert "--resume" in done.stderr
    assert [path.name for path in folder.iterdir()] == ["isobit-unfinished"]


def refusal(case, folder, *settings, **options):
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    done = call(*arguments(case, folder, *settings, **options))
    assert done.returncode == 2, done.stderr
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    return done.stderr


def assert_same_files(first, second):
    assert {path.name for path in first.iterdir()} == {path.name for path in second.iterdir()}
    for path in first.iterdir():
        if path.suffix in (".csv", ".png", ".txt"):
            assert path.read_bytes() == (second / path.name).read_bytes(), path.name
    with h5py.File(first / "result.h5") as ours, h5py.File(second / "result.h5") as theirs:
        assert ours.attrs["fingerprint"] == theirs.attrs["fingerprint"]
        assert set(ours) == set(theirs)
        for name in ours:
            np.testing.assert_array_equal(ours[name][()], theirs[name][()])


@each_kind
def test_a_run_in_legs_writes_the_files_of_an_unbroken_one(case, tmp_path):
    run(*case, output=tmp_path / "unbroken")
    for _ in range(2):
        stop_early(case, tmp_path / "legs")
    finish(case, tmp_path / "legs", options=["--resume", "--device", "cpu", "--threads", "3"])
    assert_same_files(tmp_path / "unbroken", tmp_path / "legs")
    (tmp_path / "legs/checkpoint.bin").unlink()
    assert call("compare", tmp_path / "unbroken", tmp_path / "legs").returncode == 0


@each_kind
@pytest.mark.mpi
def test_legs_may_have_any_number_of_ranks(case, tmp_path):
    stop_early(case, tmp_path, ranks=3)
    stop_early(case, tmp_path)
    assert finish(case, tmp_path, ranks=2)["fingerprint"] == unbroken(*case)


@each_kind
@pytest.mark.gpu
def test_legs_may_be_on_either_device(case, tmp_path):
    on_gpu = {"options": ["--resume", "--device", "gpu"]}
    stop_early(case, tmp_path)
    call(*arguments(case, tmp_path, ONE_PIECE, **on_gpu))
    assert finish(case, tmp_path)["fingerprint"] == unbroken(*case)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1], ids=lambda n: n.name)
def test_a_signal_leaves_a_checkpoint(number, tmp_path):
    with start(*arguments(ENDLESS, tmp_path)) as process:
        wait_for(tmp_path / "isobit-unfinished/budget.csv", process)
        process.send_signal(number)
        assert process.wait() == 128 + number
        assert "--resume" in process.stderr.read()
    reached = float(refusal(ENDLESS, tmp_path, "run.time=1e-9").split("must be after ")[1].split(",")[0])
    end = f"run.time={reached + 0.055}"
    assert finish(ENDLESS, tmp_path, end)["fingerprint"] == unbroken(*ENDLESS, end)


@pytest.mark.mpi
def test_a_signal_to_the_launcher_stops_all_ranks(tmp_path):
    with start(*arguments(ENDLESS, tmp_path), ranks=3) as process:
        wait_for(tmp_path / "isobit-unfinished/budget.csv", process)
        process.send_signal(signal.SIGUSR1)
        assert process.wait() == 128 + signal.SIGUSR1
        assert process.stderr.read().count("--resume") == 1
    assert (tmp_path / UNFINISHED).exists()


@each_kind
def test_a_kill_at_any_moment_loses_nothing_and_feigns_nothing(case, tmp_path):
    draw = random.Random(1)
    kills = 0
    while True:
        with start(*arguments(case, tmp_path, EVERY_PIECE)) as process:
            try:
                assert process.wait(timeout=draw.uniform(0, 0.03) * 1.2**kills) == 0, process.stderr.read()
                break
            except subprocess.TimeoutExpired:
                process.kill()
        kills += 1
        if (tmp_path / "summary.json").exists():
            with h5py.File(tmp_path / "result.h5") as result:
                assert result.attrs["fingerprint"] == unbroken(*case)
    assert kills > 0
    assert json.loads((tmp_path / "summary.json").read_text())["fingerprint"] == unbroken(*case)


def disk_with(room):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    return limit_file_size


@pytest.mark.parametrize("room", [3000, 14000, 60000, 300000])
def test_a_full_disk_keeps_the_last_checkpoint(room, tmp_path):
    stop_early(SWIRL, tmp_path)
    with start(*arguments(SWIRL, tmp_path, EVERY_PIECE), preexec_fn=disk_with(room)) as process:
        assert process.wait() == 1
        assert "cannot write" in process.stderr.read()
    assert not (tmp_path / "summary.json").exists()
    summary = finish(SWIRL, tmp_path)
    assert (summary["fingerprint"], summary["warnings"]) == (unbroken(*SWIRL), [])


def test_large_results_are_as_safe_on_threads(tmp_path):
    """They are written behind, and hashed in pieces."""
    case = (*SWIRL, "grid.size=[401, 399]", "run={time=0.02, step=0.001}", "output.every=0.001")
    options = ["--resume", "--device", "cpu", "--threads", "4"]
    with start(*arguments(case, tmp_path, options=options), preexec_fn=disk_with(20_000_000)) as process:
        assert process.wait() == 1
        assert "cannot write" in process.stderr.read()
    assert not any(tmp_path.iterdir())

    assert finish(case, tmp_path, options=options)["fingerprint"] == unbroken(*case)
    whole = (tmp_path / "result.h5").read_bytes()
    (tmp_path / "result.h5").write_bytes(
        whole[:9_000_000] + bytes([whole[9_000_000] ^ 1]) + whole[9_000_001:]
    )
    assert "result.h5, which is damaged" in refusal(case, tmp_path, "run.time=0.021", options=options)
    (tmp_path / "result.h5").write_bytes(whole)
    assert finish(case, tmp_path, "run.time=0.021")["fingerprint"] == unbroken(*case, "run.time=0.021")


@pytest.mark.parametrize(
    ("name", "spoil", "reason"),
    [
        ("checkpoint.bin", lambda data: data[:-100], "damaged: it does not have its full length"),
        ("checkpoint.bin", lambda data: b"", "damaged: it is cut short"),
        ("checkpoint.bin", lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:], "checksum"),
        ("checkpoint.bin", lambda data: data[:20] + struct.pack("<I", 2) + data[24:], "the newer format 2"),
        ("budget.csv", lambda data: data.replace(b"density", b"Density"), "budget.csv, which is damaged"),
        ("arrays-0.part", lambda data: data[:-1], "arrays-0.part, which is damaged"),
    ],
)
def test_a_spoilt_checkpoint_is_refused(name, spoil, reason, tmp_path):
    stop_early(SWIRL, tmp_path)
    path = tmp_path / "isobit-unfinished" / name
    path.write_bytes(spoil(path.read_bytes()))
    assert reason in refusal(SWIRL, tmp_path)
    assert finish(SWIRL, tmp_path, options=["--overwrite"])["fingerprint"] == unbroken(*SWIRL)


def test_another_case_is_refused(tmp_path):
    stop_early(SWIRL, tmp_path)
    assert "grid.size was [37, 29] and is [37, 30] now" in refusal(SWIRL, tmp_path, "grid.size=[37, 30]")
    assert "density.decay was not set" in refusal(SWIRL, tmp_path, "density.decay=1")
    assert "output.times" in refusal(SWIRL, tmp_path, "output.times=[0.01]")
    assert "solver was advection" in refusal(ZGB, tmp_path)
    assert "go on with --resume" in refusal(SWIRL, tmp_path, options=[])


def test_a_changed_input_file_is_refused(tmp_path):
    np.save(tmp_path / "start.npy", np.ones((29, 37)))
    case = (*SWIRL, f"density.initial={{file='{tmp_path}/start.npy'}}")
    stop_early(case, tmp_path / "results")
    np.save(tmp_path / "start.npy", np.full((29, 37), 2.0))
    assert "start.npy: has changed since the checkpoint" in refusal(case, tmp_path / "results")


def test_two_runs_cannot_share_a_folder(tmp_path):
    with start(*arguments(ENDLESS, tmp_path)) as process:
        wait_for(tmp_path / "isobit-unfinished/budget.csv", process)
        done = [call(*arguments(SWIRL, tmp_path, options=[option])) for option in ("--resume", "--overwrite")]
        process.kill()
    for second in done:
        assert second.returncode == 2
        assert "another run is writing there" in second.stderr


@pytest.mark.parametrize("first_choice", ["run.tolerance=0.002", "run.steps=50", "run.step=0.03"])
def test_an_extended_run_keeps_its_step(first_choice, tmp_path):
    case = (EXAMPLES / "advection/rotating_cone.toml", "grid.size=[37, 29]", "run={time=1}", first_choice)
    first = finish(case, tmp_path / "legs")
    assert finish(case, tmp_path / "legs", "run.time=1.7")["step"] == first["step"]
    assert (
        call(*arguments(case, tmp_path / "legs", "run.time=90", ONE_PIECE, "output.times=[2]")).returncode
        == 1
    )
    finish(case, tmp_path / "legs", "run.time=3.1", "output.times=[2]")
    with h5py.File(tmp_path / "legs/result.h5") as result:
        (tmp_path / "stored.toml").write_text(result.attrs["case"])
    assert run(tmp_path / "stored.toml", output=tmp_path / "unbroken")["step"] == first["step"]
    assert_same_files(tmp_path / "unbroken", tmp_path / "legs")


def test_an_extension_may_give_its_number_of_steps(tmp_path):
    case = (EXAMPLES / "advection/rotating_cone.toml", "grid.size=[37, 29]", "run={time=1, steps=40}")
    finish(case, tmp_path)
    longer = ("run.time=2", "run.steps=80")
    assert finish(case, tmp_path, *longer)["fingerprint"] == unbroken(*case, *longer)
    finer = finish(case, tmp_path, "run.time=3", "run.steps=300")
    assert (finer["step"], finer["steps"]) == (0.01, 79 + 103)
    assert "an unbroken run has other bits" in finer["warnings"][0]


@pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parents[1].glob("stored/*/*")), ids=lambda path: path.name
)
def test_stored_results_open_and_go_on(stored, tmp_path):
    """Each folder was written by the first release of its format, and is never written again."""
    shutil.copytree(stored, tmp_path, dirs_exist_ok=True)
    case, results = (tmp_path / "case.toml",), tmp_path / "results"
    expected = json.loads((tmp_path / "expected.json").read_text())
    if (results / "result.h5").exists():
        assert call("compare", results, stored / "results").returncode == 0
        with h5py.File(results / "result.h5") as result:
            assert (
                result.attrs["fingerprint"]
                == json.loads((results / "summary.json").read_text())["fingerprint"]
            )
    assert finish(case, results, *expected["settings"])["fingerprint"] == expected["fingerprint"]
