"""`isobit compare` on arrays, folders and runs."""

import json
import resource
import subprocess

import h5py
import numpy as np
import pytest
from harness import EXAMPLES, PROGRAM, call, run


def compare(left, right, *options):
    done = call("compare", left, right, "--json", *options)
    assert done.returncode in (0, 1), done.stderr
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["passes"] else 1)
    return report | {"arrays": {array["name"]: array for array in report["arrays"]}}


def refusal(*arguments):
    done = call("compare", *arguments)
    assert done.returncode == 2, done.stdout
    return done.stderr


@pytest.fixture
def saved(tmp_path):
    def save(left, right):
        np.save(tmp_path / "a.npy", left)
        np.save(tmp_path / "b.npy", right)
        return tmp_path / "a.npy", tmp_path / "b.npy"

    return save


def nudged(values, steps):
    return (values.view(f"i{values.itemsize}") + steps.astype(f"i{values.itemsize}")).view(values.dtype)


@pytest.mark.parametrize(("dtype", "orders"), [("f2", "CC"), ("f4", "CF"), ("f8", "FF"), ("f8", "CC")])
def test_statistics_match_numpy(saved, dtype, orders, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    random = np.random.default_rng(5)
    a = random.uniform(1, 9, (37, 211, 150)).astype(dtype) * random.choice([-1, 1], 150).astype(dtype)
    steps = np.where(random.random(a.shape) < 1e-3, random.integers(-200, 200, a.shape), 0)
    b = nudged(a, steps)
    found = compare(*saved(np.asarray(a, order=orders[0]), np.asarray(b, order=orders[1])))["arrays"]["array"]
    gap, ulps = abs(a.astype("f8") - b), abs(steps)
    assert (found["count"], found["differing"]) == (a.size, np.count_nonzero(steps))
    assert (found["scale"], found["largest_difference"]) == (max(abs(a).max(), abs(b).max()), gap.max())
    for key, measure in {"first": steps != 0, "worst": ulps, "largest": gap}.items():
        index = np.unravel_index(np.argmax(measure), a.shape)
        assert found[key] == {"index": list(index), "left": a[index], "right": b[index], "ulps": ulps[index]}
    edges = {"1": (1, 1), "2-3": (2, 3), "4-7": (4, 7), "8-15": (8, 15), "16-255": (16, 255)}
    assert found["histogram"] == {k: np.sum((ulps >= lo) & (ulps <= hi)) for k, (lo, hi) in edges.items()}


def test_arrays_in_other_chunks(tmp_path):
    values = np.zeros((50, 70, 90))
    for name, chunks in (("a.h5", (50, 9, 7)), ("b.h5", (3, 20, 11))):
        with h5py.File(tmp_path / name, "w") as file:
            file.create_dataset("u", data=values, chunks=chunks, compression="gzip")
        values[49, 0, 0] = values[1, 69, 89] = 1
    found = compare(tmp_path / "a.h5", tmp_path / "b.h5")["arrays"]["u"]
    assert (found["count"], found["differing"], found["first"]["index"]) == (values.size, 2, [1, 69, 89])


@pytest.mark.parametrize("chunks", [None, (30, 70, 2), (7, 9, 90), (2, 3, 4)])
def test_uncompressed_arrays_of_hdf5_are_read_as_stored(tmp_path, chunks):
    values = np.random.default_rng(2).random((50, 70, 90))
    values[:30, :, 4:6] = 7
    with h5py.File(tmp_path / "a.h5", "w", userblock_size=1024) as file:
        stored = file.create_dataset("u", values.shape, "f8", chunks=chunks, fillvalue=7)
        # In the first of the chunked files, that leaves a chunk unwritten.
        for part in (np.s_[:, :, :4], np.s_[:, :, 6:], np.s_[30:]):
            stored[part] = values[part]
    values[29, 0, 0] += 1
    values[3, 68, 41] += 1e-9
    np.save(tmp_path / "b.npy", values)
    found = compare(tmp_path / "a.h5", tmp_path / "b.npy")["arrays"]["u"]
    assert (found["count"], found["differing"]) == (values.size, 2)
    assert (found["first"]["index"], found["largest"]["index"]) == ([3, 68, 41], [29, 0, 0])


def test_the_report_has_all_the_digits(saved):
    text = call("compare", *saved([[1, 0.1]], [[1, np.nextafter(0.1, 1)]])).stdout
    for part in ("[0, 1], 1 ulp", "0.10000000000000001", "0.10000000000000002", "0x1.999999999999bp-4"):
        assert part in text


def test_zeros_nans_and_infinities_are_named(saved):
    files = saved([0.0, np.nan, np.nan, np.nan, np.inf, -5e-324], [-0.0, 1, -np.nan, np.nan, 1.7e308, 5e-324])
    found = compare(*files)["arrays"]["array"]
    for key in ("signed_zeros", "nan_against_number", "nan_bits", "shared_nans", "infinite"):
        assert found[key] == 1
    assert found["histogram"] == {"2-3": 1}
    assert "+0 against -0" in call("compare", *files).stdout


@pytest.mark.parametrize(
    ("left", "right", "options", "passes"),
    [
        (1.0, 1 + 2**-51, "--ulps 2", True),
        (1.0, 1 + 2**-51, "--ulps 1", False),
        (1.0, 1.001, "--rtol 1e-3", True),
        (1.0, 1.001, "--rtol 1e-4", False),
        (1.0, 1.001, "--rtol 1e-4 --atol 1e-2", True),
        ([1e-20, 5], [-1e-20, 5], "--rtol 1e-3", False),
        ([1e-20, 5], [-1e-20, 5], "--scale-tol 1e-15", True),
        ([0.0, np.nan], [-0.0, -np.nan], "", False),
        ([0.0, np.nan], [-0.0, -np.nan], "--ulps 0", True),
        (1.0, np.nan, "--rtol 9 --ulps 1e30", False),
        (1e308, np.inf, "--rtol 9 --ulps 1e30", False),
        (5, 6, "--ulps 4", False),
        (2**62, 2**62 + 1, "--ulps 4", False),
        (2**62 + 1, float(2**62), "", False),
        (-1, np.uint64(2**64 - 1), "", False),
        (np.float32(0.5), 0.5, "", True),
        (np.float32(0.1), 0.1, "", False),
        (np.float32(0.1), 0.1, "--ulps 0", True),
        ([1 + 2j], [1 + 2.5j], "--rtol 0.1", False),
        (np.zeros((2, 3)), np.zeros((3, 2)), "--rtol 1", False),
        (np.zeros((0, 3)), np.zeros((0, 3)), "", True),
    ],
)
def test_the_gate(saved, left, right, options, passes):
    assert compare(*saved(left, right), *options.split())["passes"] == passes


def test_a_longer_array_is_named_and_its_common_part_compared(saved):
    found = compare(*saved([[1.0, 2], [3, 4]], [[1.0, 2], [3, 5], [6, 7]]))["arrays"]["array"]
    assert "(2, 2) against (3, 2)" in found["mismatch"]
    assert found["first"]["index"] == [1, 1]


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", ">i2", "<u2", ">u4", "i4", ">i8", "u8", ">f2", ">f4", ">f8"]
)
def test_every_type_reads_alike_from_npy_and_hdf5(tmp_path, saved, dtype):
    values = np.arange(-6, 6).reshape(3, 4).astype(dtype)
    stored, wide = saved(values, values.astype("u8" if "u" in dtype else "f8"))
    with h5py.File(tmp_path / "a.h5", "w", userblock_size=512) as file:
        file.create_dataset("group/u", data=values, compression="gzip")
    assert compare(stored, wide)["equal"]
    assert compare(tmp_path / "a.h5", wide)["equal"]


def test_hdf5_records_text_and_attributes(tmp_path):
    files = tmp_path / "a.h5", tmp_path / "b.h5"
    for last, path in enumerate(files, start=1):
        with h5py.File(path, "w") as file:
            fields = [("id", "i4"), ("x", "f8"), ("tag", "S2")]
            file["records"] = np.array([(7, 0.5, b"ab"), (8, last, b"cd")], dtype=fields)
            file["labels"] = ["same", f"word {last}"]
            file["scalar"] = 2.5
            file["scalar"].attrs["units"] = "km"[last - 1 :]
            file.attrs["history"] = path.name
            file[f"only{last}"] = h5py.Empty("f8")
    arrays = compare(*files)["arrays"]
    differing = {name for name, array in arrays.items() if not array["equal"]}
    assert differing == {"records.x", "labels", "scalar@units", "only1", "only2"}
    assert arrays.keys() - differing == {"records.id", "records.tag", "scalar"}
    assert compare(*files, *(f"--ignore={pattern}" for pattern in ("*.x", "l*", "*@*", "only?")))["equal"]


def write_netcdf(path, kind, late):
    # Imported here, so that the GPU checks can be collected on a machine without it.
    with pytest.importorskip("netCDF4").Dataset(path, "w", format=kind) as file:
        file.createDimension("time", None)
        file.createDimension("x", 4)
        file.title = "wind"
        file.createVariable("time", "i4", ("time",))[:] = [0, 6, 12]
        file.createVariable("flag", "i1", ("x",))[:] = [-1, 0, 1, 2]
        u = file.createVariable("u", "f4", ("time", "x"), fill_value=1e20)
        u[:] = [[1, np.inf, 1e20, 0], [2, late, 3, 0], [4, 5, late, 0]]
    if "build isobit with" in call("compare", path, path).stderr:
        pytest.skip("built without NetCDF")
    return path


@pytest.mark.parametrize("kind", ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA", "NETCDF4"])
def test_netcdf(tmp_path, kind):
    left = write_netcdf(tmp_path / "a.nc", kind, 1.5)
    assert compare(left, write_netcdf(tmp_path / "b.nc", "NETCDF4", 1.5))["equal"]
    report = compare(left, write_netcdf(tmp_path / "b.nc", kind, 1.75))
    u = report["arrays"]["u"]
    assert (report["first_time"], u["scale"], u["differing"]) == (6, 5, 2)
    left.write_bytes(left.read_bytes()[:-1])
    assert "a.nc: " in refusal(left, tmp_path / "b.nc")


def test_files_larger_than_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "64")
    for name, last in (("a.npy", 0), ("b.npy", 1)):
        np.lib.format.open_memmap(tmp_path / name, "w+", "f8", (5000, 5000))[-1, -1] = last
    done = subprocess.run(
        [PROGRAM, "compare", tmp_path / "a.npy", tmp_path / "b.npy"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (128 << 20, 128 << 20)),
        capture_output=True,
        check=False,
    )
    assert b"[4999, 4999]" in done.stdout


def test_folders(tmp_path):
    for side, value in (("a", 1.5), ("b", 2.5)):
        (tmp_path / side / "deep").mkdir(parents=True)
        np.array([0, value]).tofile(tmp_path / side / "deep/field.bin")
        (tmp_path / side / f"{side}.log").write_text("done")
    arrays = compare(tmp_path / "a", tmp_path / "b")["arrays"]
    assert arrays["a.log"]["mismatch"] == "only on the left"
    assert arrays["b.log"]["mismatch"] == "only on the right"
    assert "from byte 14" in arrays["deep/field.bin: bytes"]["mismatch"]
    arrays = compare(tmp_path / "a", tmp_path / "b", "--raw", "float64", "--ignore", "*.log")["arrays"]
    assert {name: array["first"]["index"] for name, array in arrays.items()} == {"deep/field.bin: array": [1]}


def test_two_runs(tmp_path):
    case, small = EXAMPLES / "surface/zgb.toml", ("lattice.size=[16,16]", "run.time=2", "run.average_from=1")
    run(case, *small, output=tmp_path / "a")
    run(case, *small, output=tmp_path / "b", threads=2)
    run(case, *small, "run.seed=99", output=tmp_path / "c")
    same = compare(tmp_path / "a", tmp_path / "b")
    assert (same["equal"], same["settings"]) == (True, {"threads": ["1", "2"]})
    other = compare(tmp_path / "a", tmp_path / "c")
    assert (other["equal"], list(other["settings"])) == (False, ["run.seed"])
    with h5py.File(tmp_path / "b/result.h5", "r+") as file:
        file["coverage"][3:5, 0] += 1e-9
        time = file["time"][3]
    assert compare(tmp_path / "a", tmp_path / "b")["first_time"] == time


def test_bad_input(tmp_path, saved):
    left, right = saved(np.zeros(3), np.array(["text"]))
    assert "b.npy: holds records, text" in refusal(left, right)
    assert "missing: does not exist" in refusal(left, tmp_path / "missing")
    assert "two files or two folders" in refusal(left, tmp_path)
    assert "tolerance" in refusal(left, left, "--rtol=-1")
    right.write_bytes(b"")
    assert "nothing to compare" in refusal(right, right)
    right.write_bytes(left.read_bytes() * 2)
    assert "data after its array" in refusal(left, right)
    with h5py.File(right, "w") as file:
        file["wide"] = np.zeros(2, np.longdouble)
    assert "wide has a type that cannot be compared" in refusal(right, right)
    right.write_bytes(right.read_bytes()[:-9])
    assert "cut short" in refusal(right, right)
