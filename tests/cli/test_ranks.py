"""Runs under mpirun: one fingerprint, and one message."""

import numpy as np
import pytest
from harness import EXAMPLES, call, run

pytestmark = pytest.mark.mpi
SWIRL = EXAMPLES / "advection/swirl.toml"
CASES = {
    "asynchronous": (
        EXAMPLES / "surface/zgb.toml",
        "lattice.size=[130, 260]",
        "run.time=6",
        "run.average_from=3",
    ),
    "reactor": (EXAMPLES / "reactor/iaea_3d.toml",),
    "advection": (EXAMPLES / "advection/swirl_bodies.toml", "grid.size=[67, 45]", "output.every=0.5"),
}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.suffix in (".csv", ".png")}


def messages(*arguments, ranks=3, cwd=None):
    done = call("run", *arguments, ranks=ranks, cwd=cwd)
    return done.returncode, [line for line in done.stderr.splitlines() if line.startswith("isobit: ")]


@each_case
def test_any_number_of_ranks_writes_the_same_files(case, tmp_path):
    alone = run(*case, output=tmp_path / "1")
    for ranks in (2, 3, 5):
        split = run(*case, ranks=ranks, threads=1 + ranks % 2, output=tmp_path / str(ranks))
        assert (split["ranks"], split["fingerprint"]) == (ranks, alone["fingerprint"])
        assert files_of(tmp_path / str(ranks)) == files_of(tmp_path / "1")


@each_case
@pytest.mark.gpu
def test_ranks_may_share_a_gpu(case):
    split = run(*case, ranks=3, device="gpu")
    assert (split["ranks"], split["fingerprint"]) == (3, run(*case)["fingerprint"])


# Ranks lend only when their speeds differ, which three on fewer cores nearly always do.
@pytest.mark.parametrize("mode", ["exact", "block"])
def test_ranks_that_lend_tiles_keep_the_fingerprint(mode):
    case = (
        EXAMPLES / "surface/zgb.toml",
        "lattice.size=[3003, 2002]",
        f"run={{time=2, mode='{mode}'}}",
        "output={lattice=false}",
    )
    split = run(*case, ranks=3)
    assert split["schedule"]["tiles"] >= 4
    assert split["fingerprint"] == run(*case, threads=2)["fingerprint"]


# Rows this long are more than MPI sends before their receiver asks.
def test_long_halos_travel_during_sweeps():
    case = (
        EXAMPLES / "advection/swirl_bodies.toml",
        "grid.size=[1100, 190]",
        "run={time=0.01, steps=3, transverse=true}",
        "output={}",
    )
    split = run(*case, ranks=3)
    assert 6 * split["schedule"]["halo_layers"] <= 190 // 3
    assert split["fingerprint"] == run(*case)["fingerprint"]


@pytest.mark.parametrize("ends", ["periodic", "open"])
def test_each_rank_reads_its_part_of_a_file(ends, tmp_path):
    noise = np.random.default_rng(3)
    for name in "uv":
        levels = 0.4 + 0.05 * noise.random((3, 11, 9))
        levels[:, :4, :] = np.nan if ends == "open" else levels[:, :4, :]
        np.save(tmp_path / f"{name}.npy", levels)
    np.save(tmp_path / "start.npy", noise.random((31, 23)))
    (tmp_path / "case.toml").write_text(f"""solver = "advection"
        grid = {{ x = [0, 1], y = [0, 1], size = [23, 31] }}
        boundary.default = "{ends}"
        density.initial.file = "start.npy"
        run.time = 1
        [velocity]
        u.file = "u.npy"
        v.file = "v.npy"
        units = "1"
        times = [0, 0.4, 1]
        location = "centres"
        masked = "open"
        """)
    assert run(tmp_path / "case.toml", ranks=5)["fingerprint"] == run(tmp_path / "case.toml")["fingerprint"]


def test_ranks_that_a_case_cannot_use_wait():
    case = (SWIRL, "grid.size=[30, 5]")
    split = run(*case, ranks=3)
    assert (split["ranks"], split["fingerprint"]) == (2, run(*case)["fingerprint"])
    assert "only 2 of the 3 ranks" in split["warnings"][0]


def test_bad_input_is_reported_once(tmp_path):
    status, lines = messages(SWIRL, "--set", "run.tme=1", cwd=tmp_path)
    assert (status, len(lines)) == (2, 1)
    assert 'did you mean "time"' in lines[0]


def test_an_error_on_the_first_rank_alone_ends_all(tmp_path):
    (tmp_path / "summary.json").write_text("{}")
    status, lines = messages(SWIRL, "-o", tmp_path)
    assert (status, len(lines)) == (2, 1)
    assert "already holds summary.json" in lines[0]


def test_bad_data_in_the_last_slab_is_reported_once(tmp_path):
    speeds = np.zeros((30, 30))
    speeds[-1, 7] = 1e30
    np.save(tmp_path / "u.npy", speeds)
    settings = ["grid.size=[30, 30]", "velocity={u={file='u.npy'}, v=0, units='1'}"]
    status, lines = messages(SWIRL, *(word for one in settings for word in ("--set", one)), cwd=tmp_path)
    assert (status, len(lines)) == (2, 1)
    assert "no plausible speed" in lines[0]
    assert not list(tmp_path.rglob("summary.json"))
