"""Ranks on nodes that share no folder: each reads its own copy of the input."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from harness import PROGRAM, call, launcher, run

pytestmark = pytest.mark.mpi
CASE = """solver = "advection"
grid = { x = [0, 1], y = [0, 1], size = [23, 31] }
boundary.default = "periodic"
density.initial.file = "start.npy"
velocity = { u = 0.4, v = 0.3 }
run = { time = 1, steps = 20 }
"""
RUN = ("run", "case.toml", "-o", "out", "--json", "--device", "cpu", "--threads", "1")


def write_start(folder, seed):
    np.save(folder / "start.npy", np.random.default_rng(seed).random((31, 23)))


@pytest.fixture
def nodes(tmp_path):
    folders = [tmp_path / name for name in "abc"]
    for folder in folders:
        folder.mkdir()
        (folder / "case.toml").write_text(CASE)
        write_start(folder, 1)
    return folders


def call_on(nodes, *words):
    command = launcher(2)[:-2]
    for folder in nodes:
        command += ["-n", "1", "--wdir", folder, PROGRAM, *words, ":"]
    return subprocess.run(command[:-1], capture_output=True, text=True, check=False)


def refusal(nodes, *words):
    done = call_on(nodes, *words)
    (line,) = (line for line in done.stderr.splitlines() if line.startswith("isobit: "))
    assert done.returncode == 2
    return line


def fingerprint(nodes, *words):
    done = call_on(nodes, *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["fingerprint"]


def run_until(time, folder):
    end = f"run={{time={time}, steps={round(20 * time)}}}"
    assert call(*RUN, "--set", end, cwd=folder).returncode == 0


def test_copies_of_the_input_serve(nodes):
    (nodes[1] / "case.toml").write_text("# A comment is no part of a case.\n" + CASE)
    assert fingerprint(nodes, *RUN) == run(nodes[0] / "case.toml")["fingerprint"]


@pytest.mark.parametrize("words", [RUN, ("check", "case.toml")], ids=["run", "check"])
def test_a_stale_case_is_refused(words, nodes):
    (nodes[2] / "case.toml").write_text(CASE.replace("0.4", "0.5"))
    assert "rank 2 has read another case than rank 0" in refusal(nodes, *words)
    assert not (nodes[0] / "out").exists()


@pytest.mark.parametrize("words", [RUN, ("check", "case.toml")], ids=["run", "check"])
def test_a_stale_input_file_is_refused(words, nodes):
    write_start(nodes[1], 2)
    assert "start.npy: rank 1 does not have the same file as rank 0" in refusal(nodes, *words)
    assert not (nodes[0] / "out").exists()


def test_an_error_on_one_rank_ends_all_and_names_it(nodes):
    (nodes[1] / "start.npy").unlink()
    line = refusal(nodes, *RUN)
    assert "start.npy" in line
    assert "(on rank 1, node " in line


def test_copies_of_a_checkpoint_serve(nodes):
    run_until(0.5, nodes[0])
    for node in nodes[1:]:
        shutil.copytree(nodes[0] / "out", node / "out")
    assert fingerprint(nodes, *RUN, "--resume") == run(nodes[0] / "case.toml")["fingerprint"]


@pytest.mark.parametrize("last", [None, 0.25], ids=["missing", "stale"])
def test_every_rank_needs_the_same_checkpoint(last, nodes):
    for node, time in zip(nodes, (0.5, 0.5, last), strict=True):
        if time:
            run_until(time, node)
    before = (nodes[0] / "out/result.h5").read_bytes()
    assert "checkpoint.bin: rank 2 does not have the same file" in refusal(nodes, *RUN, "--resume")
    assert (nodes[0] / "out/result.h5").read_bytes() == before
