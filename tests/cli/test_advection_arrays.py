"""Velocities and starting values from arrays without coordinates."""

import numpy as np
import pytest
from harness import call, run

NX, NY = 40, 30
BLOB = "exp(-60*((x - 0.5)^2 + (y - 0.7)^2))"
CASE = f"""solver = "advection"
grid = {{ x = [0, 1], y = [0, 1], size = [{NX}, {NY}] }}
boundary.default = "open"
density.initial = "{BLOB}"
run = {{ time = 1, steps = 20, transverse = false }}
[velocity]
"""
FILES = 'u.file = "u.npy"\nv.file = "v.npy"\nunits = "1"\n'
FORMULAS = 'u = "(0.5 - y + 0.2*x) * (1 + t)"\nv = "(x - 0.5) * (1 + t)"\n'


def points(count, on_edges):
    return np.linspace(0, 1, count + 1) if on_edges else (np.arange(count) + 0.5) / count


def save_levels(folder, place, nx=NX, ny=NY, times=(0, 0.4, 1)):
    growth = 1 + np.array(times)[:, None, None]
    x, y = np.meshgrid(points(nx, place != "centres"), points(ny, place == "corners"))
    np.save(folder / "u.npy", (0.5 - y + 0.2 * x) * growth)
    x, y = np.meshgrid(points(nx, place == "corners"), points(ny, place != "centres"))
    np.save(folder / "v.npy", np.asfortranarray((x - 0.5) * growth))


def write_case(folder, velocity):
    (folder / "case.toml").write_text(CASE + velocity)
    return folder / "case.toml"


def figures(summary):
    return [summary["max"], summary["budget"]["mass"], summary["budget"]["outflow"]]


def refusal(case, *settings):
    done = call("run", case, *(word for setting in settings for word in ("--set", setting)), cwd=case.parent)
    assert done.returncode == 2, done.stderr
    return done.stderr


@pytest.mark.parametrize("place", ["centres", "faces", "corners"])
@pytest.mark.parametrize("own_size", [False, True])
def test_a_linear_flow_equals_its_formula_wherever_its_points_lie(tmp_path, place, own_size):
    save_levels(tmp_path, place, *((7, 9) if own_size else (NX, NY)))
    location = f'location = "{place}"\n' if own_size else ""
    from_files = run(write_case(tmp_path, FILES + location + "times = [0, 0.4, 1]"))
    assert figures(from_files) == pytest.approx(figures(run(write_case(tmp_path, FORMULAS))), rel=1e-11)


def test_hdf5_holds_both_components(tmp_path):
    import h5py

    save_levels(tmp_path, "faces", times=(0, 1))
    with h5py.File(tmp_path / "flow.h5", "w") as file:
        file["flow/across"], file["v"] = np.load(tmp_path / "u.npy"), np.load(tmp_path / "v.npy")
    velocity = 'u = { file = "flow.h5", variable = "flow/across" }\nv.file = "flow.h5"\nunits = "1"\n'
    from_hdf5 = run(write_case(tmp_path, velocity + "interval = 1"))
    assert from_hdf5["fingerprint"] == run(write_case(tmp_path, FILES + "interval = 1"))["fingerprint"]


def test_what_an_array_does_not_say_is_asked_for(tmp_path):
    save_levels(tmp_path, "centres", 7, 9)
    assert "velocity.units" in refusal(write_case(tmp_path, FILES.replace('units = "1"', "")))
    case = write_case(tmp_path, FILES)
    assert "`times` or `interval`" in refusal(case)
    assert 'location = "centres"' in refusal(case, "velocity.interval=0.5")
    assert "the run needs 0 to 1" in refusal(case, "velocity.interval=0.4", "velocity.location=centres")
    assert "missing.npy" in refusal(case, "velocity.u.file=missing.npy")


def masked_case(folder):
    u, v = np.ones((NY, NX + 1)), np.full((NY + 1, NX), 0.1)
    u[:, 31] = np.nan
    np.save(folder / "u.npy", u)
    np.save(folder / "v.npy", v)
    return write_case(folder, FILES)


def test_a_mask_is_what_the_case_says(tmp_path):
    case = masked_case(tmp_path)
    assert 'velocity.masked = "solid" or "open"' in refusal(case)
    walls = ["boundary.default=closed", "density.initial=x < 0.5", "velocity.v=0"]
    assert run(case, *walls, "velocity.masked=solid")["max"] == pytest.approx(20)
    assert run(case, *walls, "velocity.masked=open")["budget"]["outflow"] == pytest.approx(0.5, abs=1e-14)
    fed = run(case, *walls, "velocity.masked={inflow=2}", "tracer.a={initial=0, inflow=0.25}")
    assert fed["budget"]["inflow"] == pytest.approx(2)
    assert fed["tracers"]["a"]["budget"]["mass"] == pytest.approx(0.5)
    assert max(fed["mass_error"], fed["tracers"]["a"]["mass_error"]) < 1e-15


def test_starting_values_come_from_arrays(tmp_path):
    values = np.random.default_rng(1).random((NY, NX))
    np.save(tmp_path / "start.npy", values.astype(np.float32))
    case = write_case(tmp_path, FORMULAS)
    start = f"{{file='{tmp_path}/start.npy'}}"
    summary = run(case, f"density.initial={start}", f"tracer.a.initial={start}")
    assert summary["budget"]["initial"] == pytest.approx(values.mean(), rel=1e-7)
    assert summary["tracers"]["a"]["budget"]["initial"] == pytest.approx((values**2).mean(), rel=1e-7)
    assert "the grid needs" in refusal(case, f"density.initial={start}", f"grid.size=[{NY}, {NX}]")


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_arrays_give_one_fingerprint(tmp_path, device):
    def expect_same(case, *settings):
        other = run(case, *settings, device=device, threads=16)
        assert other["fingerprint"] == run(case, *settings)["fingerprint"]

    save_levels(tmp_path, "corners", 7, 9)
    case = write_case(tmp_path, FILES + 'location = "corners"\ninterval = 0.5')
    expect_same(case, "grid.size=[211, 67]")
    np.save(tmp_path / "start.npy", np.random.default_rng(1).random((NY, NX)))
    for masked in ("solid", "open", "{inflow=1}"):
        start = f"tracer.a.initial={{file='{tmp_path}/start.npy'}}"
        expect_same(masked_case(tmp_path), f"velocity.masked={masked}", start)


@pytest.mark.parametrize("device", ["cpu", pytest.param("gpu", marks=pytest.mark.gpu)])
def test_a_large_level_is_read_in_slices_and_interpolated_along_all_axes(tmp_path, device):
    z, y, x = np.meshgrid(*(points(count, True) for count in (40, 90, 100)), indexing="ij")
    flow = {"u": "0.5 - y + 0.2*z", "v": "x - 0.5 - 0.1*z", "w": "0.3*x - 0.2*y + 0.1*z"}
    values = {"u": 0.5 - y + 0.2 * z, "v": x - 0.5 - 0.1 * z, "w": 0.3 * x - 0.2 * y + 0.1 * z}
    grid = ["grid.z=[0, 1]", "grid.size=[530, 7, 9]", "run.time=0.05"]

    def from_files(order):
        for name, array in values.items():
            np.save(tmp_path / f"{name}.npy", np.asarray(array, order=order))
        case = write_case(tmp_path, FILES + 'w.file = "w.npy"\nlocation = "corners"')
        return run(case, *grid, device=device, threads=1 if device == "gpu" else 3)

    sliced = from_files("C")
    assert sliced["fingerprint"] == from_files("F")["fingerprint"]  # which is read whole
    formulas = write_case(tmp_path, "".join(f'{name} = "{text}"\n' for name, text in flow.items()))
    assert figures(sliced) == pytest.approx(figures(run(formulas, *grid)), rel=1e-11)
