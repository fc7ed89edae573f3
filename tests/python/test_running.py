"""isobit.run and isobit.load: the command line's results, in Python's forms."""

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor

import harness
import numpy as np
import pandas
import pytest
import xarray
from harness import EXAMPLES

import isobit

SWIRL = EXAMPLES / "advection/swirl.toml"
ZGB = EXAMPLES / "surface/zgb.toml"
CASES = {
    "surface": (ZGB, {"lattice.size": [39, 26]}),
    "zacros": (EXAMPLES / "surface/zacros", {}),
    "scan": (ZGB, {"lattice.size": [13, 13], "scan.y": [0.4, 0.5], "scan.replicas": 2}),
    "reactor": (EXAMPLES / "reactor/iaea_3d.toml", {"geometry.mesh": 20}),
    "transient": (EXAMPLES / "reactor/twigl.toml", {}),
    "advection": (EXAMPLES / "advection/swirl_bodies.toml", {"grid.size": [37, 29], "output.every": 0.5}),
}
each_case = pytest.mark.parametrize(("case", "settings"), CASES.values(), ids=CASES)
ENDLESS = (ZGB, {"lattice.size": [130, 130], "run.time": 1e9})


def fingerprint_of(rate):
    return isobit.run(SWIRL, {"grid.size": [100, 100], "density.decay": rate}, threads=2).fingerprint


@each_case
def test_a_result_in_memory_is_the_command_lines(case, settings, tmp_path):
    harness.run(case, *(f"{key}={value}" for key, value in settings.items()), output=tmp_path)
    stored, result = isobit.load(tmp_path), isobit.run(case, settings, device="cpu")
    assert (result.fingerprint, result.case) == (stored.fingerprint, stored.case)
    assert result.summary.keys() == stored.summary.keys() - {"files"}
    xarray.testing.assert_identical(result.to_xarray(), stored.to_xarray())
    with xarray.open_dataset(tmp_path / "result.h5") as direct:
        xarray.testing.assert_equal(result.to_xarray(), direct)
    assert result.tables == stored.tables != []
    for name in result.tables:
        pandas.testing.assert_frame_equal(
            result.to_pandas(name), stored.to_pandas(name), check_dtype=False, check_exact=True
        )
    assert isobit.compare(result, stored).equal


@each_case
@pytest.mark.gpu
def test_the_gpu_gives_the_same_bits(case, settings):
    on_gpu = isobit.run(case, settings, device="gpu")
    assert (on_gpu.summary["device"], on_gpu.fingerprint) == (
        "gpu",
        isobit.run(case, settings, device="cpu").fingerprint,
    )


@each_case
def test_a_dict_runs_as_its_file(case, settings):
    result = isobit.run(case, settings)
    assert isobit.run(isobit.read(case), settings).fingerprint == result.fingerprint
    assert isobit.run(result.case).fingerprint == result.fingerprint


def test_arrays_are_views_that_outlive_their_result():
    result = isobit.run(SWIRL, {"grid.size": [300, 200], "run.steps": 40})
    density, mass = result["density"], result.summary["budget"]["mass"]
    assert not density.flags.owndata
    assert not density.flags.writeable
    assert np.shares_memory(density, result.to_xarray()["density"].values)
    del result
    gc.collect()
    assert isobit.sum(density) / density.size == pytest.approx(mass, rel=1e-15)


def test_errors_have_the_command_lines_messages(tmp_path):
    for setting, value, kind in [
        ("run.tme", 1, isobit.InputError),
        ("density.initial", "log(-x)", isobit.RunError),
    ]:
        with pytest.raises(kind) as caught:
            isobit.run(SWIRL, {setting: value})
        assert (
            harness.call("run", SWIRL, "--set", f"{setting}={value}", cwd=tmp_path).stderr
            == f"isobit: {caught.value}\n"
        )
    case = tomllib.loads(SWIRL.read_text())
    with pytest.raises(isobit.InputError, match=r"^grid\.size\[1\]: must be"):
        isobit.run(case | {"grid": case["grid"] | {"size": [8, -8]}})
    with pytest.raises(isobit.InputError, match="cannot hold a set"):
        isobit.run(SWIRL, {"grid.size": {8}})
    with pytest.raises(ValueError, match='did you mean "gpu"'):
        isobit.check(SWIRL, device="gpuu")
    with pytest.raises(isobit.InputError, match="holds no whole result"):
        isobit.load(tmp_path)


def test_warnings_are_pythons(tmp_path):
    with pytest.warns(isobit.RunWarning, match="holds no checkpoint") as caught:
        isobit.run(SWIRL, {"grid.size": [8, 8]}, output=tmp_path, resume=True)
    assert caught[0].filename == __file__


@pytest.fixture
def interruptible():
    """A shell starts its background jobs with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("keeps", [False, True])
def test_ctrl_c_stops_a_run_that_has_let_other_threads_work(keeps, tmp_path):
    running = threading.Event()
    interrupter = threading.Thread(target=lambda: running.wait() and os.kill(os.getpid(), signal.SIGINT))
    interrupter.start()
    with pytest.raises(KeyboardInterrupt):
        isobit.run(*ENDLESS, output=tmp_path if keeps else None, threads=1, progress=lambda _: running.set())
    interrupter.join()
    assert (tmp_path / "isobit-unfinished/checkpoint.bin").exists() == keeps


def test_a_folder_is_extended_and_never_replaced_unasked(tmp_path):
    case = SWIRL, {"grid.size": [20, 20], "run": {"time": 0.5, "step": 0.01}}
    first = isobit.run(*case, output=tmp_path)
    with pytest.raises(isobit.InputError, match="already holds"):
        isobit.run(*case).save(tmp_path)
    longer = case[1] | {"run.time": 1}
    assert (
        isobit.run(SWIRL, longer, output=tmp_path, resume=True).fingerprint
        == isobit.run(SWIRL, longer).fingerprint
    )
    assert first.table()["time"][-1] == 0.5


def test_threads_and_forked_processes_run_side_by_side(tmp_path):
    rates = [0.1, 0.2, 0.3, 0.4]
    expected = [fingerprint_of(rate) for rate in rates]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(fingerprint_of, rates).get(60) == expected

    def into_folder(rate):
        return isobit.run(
            SWIRL, {"grid.size": [100, 100], "density.decay": rate}, output=tmp_path / str(rate)
        )

    with ThreadPoolExecutor(4) as pool:
        assert [result.fingerprint for result in pool.map(into_folder, rates)] == expected


def test_a_result_can_be_pickled():
    result = isobit.run(*CASES["surface"])
    xarray.testing.assert_identical(pickle.loads(pickle.dumps(result)).to_xarray(), result.to_xarray())


def test_compare_takes_results_and_arrays():
    first, second = (isobit.run(SWIRL, {"grid.size": [20, 20], "density.decay": rate}) for rate in (0, 1e-9))
    comparison = isobit.compare(first, second)
    assert not comparison
    assert "density.decay" in str(comparison)
    near = isobit.compare(first["density"], second["density"], scale_tol=1e-8)
    assert (bool(near), near.equal) == (True, False)


@pytest.mark.parametrize(
    "folder", sorted(harness.ROOT.glob("tests/stored/*/*-finished")), ids=lambda path: path.name
)
def test_stored_results_load_whole(folder):
    result = isobit.load(folder / "results")
    with xarray.open_dataset(folder / "results/result.h5") as direct:
        xarray.testing.assert_equal(result.to_xarray(), direct)
    assert all(len(result.to_pandas(name)) > 0 for name in result.tables)


# Unlike the program, the module shares its HDF5 library with NetCDF.
def test_two_winds_in_one_netcdf4_file_are_read_as_by_the_command_line(tmp_path):
    u, v = 0.3 + 0.1 * np.random.default_rng(5).random((2, 9, 11))
    xarray.Dataset({"u": (("y", "x"), u), "v": (("y", "x"), v)}).to_netcdf(tmp_path / "wind.nc")
    case = tmp_path / "case.toml"
    case.write_text("""solver = "advection"
        grid = { x = [0, 1], y = [0, 1], size = [11, 9] }
        boundary.default = "periodic"
        velocity = { u.file = "wind.nc", v.file = "wind.nc", units = "1", location = "centres" }
        density.initial = "x * y"
        run.time = 1
        """)
    assert isobit.run(case).fingerprint == harness.run(case)["fingerprint"]
