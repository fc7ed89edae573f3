"""What every solver's users rely on: options, exit statuses and the result folder."""

import csv
import json
import os
import pty
import resource
import signal
import subprocess

import h5py
import pytest
import xarray
from harness import EXAMPLES, PROGRAM, call, run
from PIL import Image

ZGB = EXAMPLES / "surface/zgb.toml"
IAEA = EXAMPLES / "reactor/iaea_3d.toml"
SWIRL = EXAMPLES / "advection/swirl.toml"
SMALL = {ZGB: ["lattice.size=[39, 26]"], IAEA: ["geometry.mesh=20"], SWIRL: ["grid.size=[37, 29]"]}
SMALL_SWIRL = [SWIRL, "--set", *SMALL[SWIRL]]
each_case = pytest.mark.parametrize("case", SMALL, ids=lambda case: case.stem)


@each_case
def test_result_folder_opens_everywhere(case, tmp_path):
    summary = run(case, *SMALL[case], output=tmp_path)
    del summary["seconds"]["process"]
    assert json.loads((tmp_path / "summary.json").read_text()) == summary
    assert 0 < summary["seconds"]["solve"] < summary["seconds"]["total"]
    assert {path.name for path in tmp_path.iterdir()} == {"summary.json", *summary["files"]}

    for engine in ("netcdf4", "h5netcdf"):
        with xarray.open_dataset(tmp_path / "result.h5", engine=engine) as result:
            assert result.attrs["fingerprint"] == summary["fingerprint"]
            assert result.attrs["format_version"] == 1
            assert result.load().data_vars
            assert set(result.dims) <= set(result.coords)

    tables, pictures = list(tmp_path.glob("*.csv")), list(tmp_path.glob("*.png"))
    assert tables
    assert pictures
    for table in tables:
        rows = list(csv.reader(table.read_text().splitlines()))
        assert len(rows) > 1
        assert {len(row) for row in rows} == {len(rows[0])}
    for picture in pictures:
        with Image.open(picture) as image:
            assert len(image.getcolors()) > 1


@each_case
def test_stored_case_gives_the_same_result(case, tmp_path):
    first = run(case, *SMALL[case], output=tmp_path / "first")
    with h5py.File(tmp_path / "first/result.h5") as result:
        (tmp_path / "stored.toml").write_text(result.attrs["case"])
    assert run(tmp_path / "stored.toml", threads=3)["fingerprint"] == first["fingerprint"]


@each_case
def test_check_describes_without_writing(case, tmp_path):
    done = call("check", case, "--json", "--device", "cpu", cwd=tmp_path)
    assert json.loads(done.stdout)["memory_bytes"] > 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("case", "right", "wrong", "advice"),
    [
        (ZGB, "average_from = 50", "avarage_from = 50", 'did you mean "average_from"?'),
        (ZGB, 'rate = "y"', 'rate = "-y"', "0 or more"),
        (ZGB, "size = [455, 455]", "size = [45500000, 45500000]", "memory"),
        (IAEA, "2 2 3 2 2 2 1 1 4", "2 2 3 2 2 2 1 1", "9"),
        (IAEA, "diffusion = [2.0, 0.3]", "diffusion = [2.0, -0.3]", "greater than 0"),
        (IAEA, "# mesh = 2.5", "mesh = 0.02", "memory"),
        (SWIRL, "size = [512, 512]", "size = [900000, 900000]", "memory"),
        (SWIRL, "[velocity]", "[velocty]", 'did you mean "velocity"?'),
        (SWIRL, "width = 0.05", "width = 0,05", "TOML"),
        (SWIRL, 'time = "T"', 'time = "TT"', 'did you mean "T"?'),
    ],
)
@pytest.mark.parametrize("command", ["run", "check"])
def test_bad_input_names_file_line_and_remedy(command, case, right, wrong, advice, tmp_path):
    text = case.read_text()
    line = text[: text.index(right)].count("\n") + 1
    (tmp_path / "bad.toml").write_text(text.replace(right, wrong, 1))
    done = call(command, "bad.toml", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"bad.toml:{line}: " in done.stderr
    assert advice in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.toml"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "isobit [OPTIONS] [SUBCOMMAND]"),
        (["run"], "CASE"),
        (["run", "absent.toml"], "No such file"),
        (["run", "."], "directory"),
        (["run", SWIRL, "--threads", "0"], "1 or more"),
        (["run", SWIRL, "--device", "gpus"], 'did you mean "gpu"?'),
        (["run", SWIRL, "--set", "run.tim=1"], 'did you mean "time"?'),
        (["run", SWIRL, "-o", SWIRL], "choose another folder"),
    ],
)
def test_bad_arguments(arguments, advice, tmp_path):
    done = call(*arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert advice in done.stderr


def test_asking_for_an_absent_gpu(monkeypatch, tmp_path):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    done = call("run", *SMALL_SWIRL, "--device", "gpu", cwd=tmp_path)
    assert done.returncode == 2
    assert "--device cpu" in done.stderr


def test_results_are_replaced_only_when_asked(tmp_path):
    for _ in range(2):
        done = call("run", *SMALL_SWIRL, cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, "")
    assert {path.name for path in tmp_path.iterdir()} == {"swirl.results", "swirl-2.results"}

    summary = tmp_path / "swirl.results/summary.json"
    before = summary.read_text()
    again = ["run", *SMALL_SWIRL, "--set", "run.time=T/2", "-o", summary.parent]
    assert call(*again).returncode == 2
    assert summary.read_text() == before
    assert call(*again, "--overwrite").returncode == 0
    assert json.loads(summary.read_text())["fingerprint"] != json.loads(before)["fingerprint"]


def test_a_failed_write_keeps_the_earlier_result(tmp_path):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    run(SWIRL, *SMALL[SWIRL], output=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    command = [PROGRAM, "run", *SMALL_SWIRL, "-o", tmp_path, "--overwrite"]
    done = subprocess.run(command, preexec_fn=limit_file_size, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "cannot write" in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_progress_shows_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    command = [PROGRAM, "run", ZGB, "--set", "run.time=1e6", "--device", "cpu", "--threads", "1"]
    with subprocess.Popen(command, stderr=terminal, cwd=tmp_path) as process:
        os.close(terminal)
        shown = os.read(screen, 1000).decode()
        process.kill()
    os.close(screen)
    assert "%" in shown
    assert "left" in shown
